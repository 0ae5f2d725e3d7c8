//===--- ConstantGetters.h - Overrides that agree ---------------*- C++ -*-===//
//
// A virtual method that returns a database or a statement is followed only if
// all of its overrides return the same constant. Otherwise each path would
// choose an override regardless of the object, and two objects would seem to
// return equal values. Virtual methods that return a string are too many to be
// parsed.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_CONSTANTGETTERS_H
#define SPANNER_TIDY_CHECKS_MODELS_CONSTANTGETTERS_H

#include "checks/symbolic/ExecutionContext.h"

namespace spanner_tidy {

/// Follows the current CallInst if it calls such a method.
/// \returns false if it has appended nothing to \p Successors.
bool evalConstantGetter(ExecutionContext &Context, const ProgramState &State,
                        const CallArguments &Arguments, StateList &Successors);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_CONSTANTGETTERS_H
