//===--- RoleClassifier.h - The roles of identifiers ------------*- C++ -*-===//
//
// Divides the tokens of a file into declarations, and decides what each
// identifier does there. Where the tokens alone are ambiguous, as they are
// around macros, an identifier gets every role that it could have.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_ROLECLASSIFIER_H
#define SPANNER_TIDY_DRIVER_SCAN_ROLECLASSIFIER_H

#include "driver/scan/IdentifierIndex.h"
#include "driver/scan/RawTokens.h"

namespace spanner_tidy::driver {

/// Returns the roles of each of \p Tokens, which are those of one file without
/// its directives. Their brackets must be balanced.
std::vector<IdentifierRoles> classifyTokens(TokenRange Tokens);

/// Returns the roles of each of \p Tokens, which are the operands of a #define.
std::vector<IdentifierRoles> classifyMacroTokens(TokenRange Tokens);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_ROLECLASSIFIER_H
