//===--- UserDefinedRelease.h - Release of a user-defined type --*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_USERDEFINEDRELEASE_H
#define SPANNER_TIDY_CHECKS_FIXITS_USERDEFINEDRELEASE_H

#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// Returns the method with which a guard can release the user-defined resource
/// that \p Type is or holds, or null.
const clang::CXXMethodDecl *findReleaseMethod(RuleMatcher &Rules,
                                              clang::QualType Type);

/// Returns the statement that calls \p Method on the resource in \p Holder.
std::string spellReleaseCall(RuleMatcher &Rules, const clang::ValueDecl &Holder,
                             const clang::CXXMethodDecl &Method);

/// Completes \p Plan with a call of the release method of its variable, whose
/// class has no library rule. \p Plan must have its guarded region.
/// \returns false if no method is known to be safe to call.
bool addUserDefinedRelease(const FunctionBodyIndex &Function,
                           ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_USERDEFINEDRELEASE_H
