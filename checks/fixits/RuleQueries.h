//===--- RuleQueries.h - What the rules say about a call --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RULEQUERIES_H
#define SPANNER_TIDY_CHECKS_FIXITS_RULEQUERIES_H

#include "checks/frontend/RuleMatcher.h"

namespace spanner_tidy {

/// Returns the first effect with the opcode \p ExpectedOpcode in the rule for
/// \p Call, or null.
const Effect *findEffect(RuleMatcher &Rules, const CallParts &Call,
                         ir::Opcode ExpectedOpcode);

inline bool hasEffect(RuleMatcher &Rules, const CallParts &Call,
                      ir::Opcode ExpectedOpcode) {
  return findEffect(Rules, Call, ExpectedOpcode) != nullptr;
}

/// Returns true if \p Call itself releases a resource, by a library's rule or
/// as the release function of a user-defined resource.
bool isReleaseCall(RuleMatcher &Rules, const CallParts &Call);

/// Returns true if \p Call only yields its operand or a part of it, as
/// `std::move` and the `operator*` of a smart pointer do.
bool isAccessor(RuleMatcher &Rules, const CallParts &Call);

/// Returns true if the rules show that \p Call neither moves, stores nor
/// destroys an operand.
bool onlyUsesOperands(RuleMatcher &Rules, const CallParts &Call);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RULEQUERIES_H
