//===--- SearchKeys.h - Search keys of declarations -------------*- C++ -*-===//
//
// Computes what the source of another file must contain in order to reference
// or define a declaration. checks/support/SearchKey.h describes the result.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_SEARCHKEYS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_SEARCHKEYS_H

#include "checks/frontend/RuleMatcher.h"
#include <string>

namespace spanner_tidy {

/// Returns the text of the SearchKey of \p Function, which is user code.
std::string getFunctionSearchKey(const clang::FunctionDecl &Function,
                                 RuleMatcher &Rules);

/// Returns the text of the SearchKey of \p Member, which is a named field or a
/// variable with static storage in user code.
std::string getMemberSearchKey(const clang::ValueDecl &Member,
                               RuleMatcher &Rules);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_SEARCHKEYS_H
