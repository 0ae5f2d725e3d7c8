//===--- Version.h - The version of spanner-tidy ----------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_VERSION_H
#define SPANNER_TIDY_CHECKS_SUPPORT_VERSION_H

#include "llvm/ADT/StringRef.h"

namespace spanner_tidy {

/// Returns the release number, such as "1.2.0".
llvm::StringRef getVersion();

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_VERSION_H
