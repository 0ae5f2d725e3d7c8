//===--- ReleaseInDestructor.h - Adds a destructor --------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RELEASEINDESTRUCTOR_H
#define SPANNER_TIDY_CHECKS_FIXITS_RELEASEINDESTRUCTOR_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Makes the destructor of a class release the private member that its
/// constructor acquires, unless a method has done so, and deletes the copy
/// operations of the class:
/// \code
///   ~UnitOfWork() { if (txn_open_) client_.Rollback(txn_); }
/// \endcode
bool buildEdits(const FixContext &Context,
                const ReleaseInDestructorFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RELEASEINDESTRUCTOR_H
