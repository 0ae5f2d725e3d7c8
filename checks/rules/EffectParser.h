//===--- EffectParser.h - The notation of effects ---------------*- C++ -*-===//
//
// docs/rules.md defines the notation: `verb[:kind] operand... +trait...`.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_EFFECTPARSER_H
#define SPANNER_TIDY_CHECKS_RULES_EFFECTPARSER_H

#include "checks/rules/Effect.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace spanner_tidy {

/// Parses an effect such as `acquire:session arg2.*.name`. An unknown word or a
/// missing required operand is an error.
llvm::Expected<Effect> parseEffect(llvm::StringRef Text);

/// Parses one operand of an effect, such as `arg0.$code`.
llvm::Expected<RuleOperand> parseRuleOperand(llvm::StringRef Text);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_EFFECTPARSER_H
