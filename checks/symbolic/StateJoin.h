//===--- StateJoin.h - One state for the paths of two -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_STATEJOIN_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_STATEJOIN_H

#include "checks/symbolic/ProgramState.h"
#include <optional>

namespace spanner_tidy {

/// Returns a canonical state with the facts that hold in both \p LHS and
/// \p RHS, which must be canonical and have the same signature.
ProgramState joinStates(const ProgramState &LHS, const ProgramState &RHS);

/// Like joinStates, but for any signatures: an object on which the states
/// disagree gets alternatives. Returns nothing if alternatives cannot express
/// the difference, as when a variable holds another resource in each state.
std::optional<ProgramState> mergeStates(const ProgramState &LHS,
                                        const ProgramState &RHS);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_STATEJOIN_H
