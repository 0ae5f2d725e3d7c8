//===--- Constraints.h - Case splits on symbolic values ---------*- C++ -*-===//
//
// Each function here splits a state on a condition. It calls its continuation
// once for each feasible outcome, with a state that records that outcome. The
// state records equality and disequality with constants, and integer bounds.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_CONSTRAINTS_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_CONSTRAINTS_H

#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>

namespace spanner_tidy {

/// Receives a state in which the condition has the value \p IsTrue. If both
/// outcomes are feasible, the true one comes first.
using BranchContinuation =
    llvm::function_ref<void(ProgramState State, bool IsTrue)>;

enum class Signedness : bool { Signed, Unsigned };

/// Splits \p State on `Value == Constant`.
void assumeEqual(ProgramState State, NodeId Value, ConstantValue Constant,
                 BranchContinuation Continue);

/// Splits \p State on `Value == 0`.
void assumeZero(ProgramState State, NodeId Value, BranchContinuation Continue);

/// Splits \p State on `Value < Limit`. \p ValueSign tells whether the type of
/// \p Value admits negative values.
void assumeLessThan(ProgramState State, NodeId Value, int64_t Limit,
                    Signedness ValueSign, BranchContinuation Continue);

/// Returns a value that is 0 if and only if \p LHS and \p RHS are equal.
NodeId getDifference(ProgramState &State, NodeId LHS, NodeId RHS);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_CONSTRAINTS_H
