//===--- StoredClosures.h - Closures in containers --------------*- C++ -*-===//
//
// One location stands for all elements of a container. If a closure is the only
// callable that a local container has received, its captures are exact
// locations nevertheless, and its value has the attribute Proven. They stay
// exact for one invocation: the engine does not know how often a loop over the
// container runs.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_STOREDCLOSURES_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_STOREDCLOSURES_H

#include "checks/symbolic/Memory.h"

namespace spanner_tidy {

/// Stores \p Object in the element \p Location, if it is the first closure in a
/// local container. Otherwise makes the captures of that closure inexact.
/// \returns true if it has stored \p Object.
bool storeOnlyClosure(ProgramState &State, NodeId Location,
                      const ObjectSnapshot &Object);

/// Records that the callable at \p Location is about to be invoked.
void beginClosureInvocation(ProgramState &State, NodeId Location);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_STOREDCLOSURES_H
