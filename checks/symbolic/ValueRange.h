//===--- ValueRange.h - What is known about one scalar ----------*- C++ -*-===//
//
// A state spreads its constraints on a value over the value's node and its weak
// edges. A ValueRange is a copy of those constraints, which can be compared
// with those of another state and carried over to it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_VALUERANGE_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_VALUERANGE_H

#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>

namespace spanner_tidy {

/// Returns the label of the edge that says that a value is not the constant
/// whose data is \p ConstantData. ValueKind::NonZero says this for 0.
EdgeLabel getDisequalityLabel(int64_t ConstantData);

class ValueRange {
public:
  /// Creates the range of all values.
  ValueRange() = default;
  /// Reads the range of \p Id, which may be NoNode.
  ValueRange(const ProgramState &State, NodeId Id);

  /// Returns true if no value is in both this range and \p Other.
  bool isDisjointFrom(const ValueRange &Other) const;
  /// Narrows this range to \p Other, from which it must not be disjoint.
  void intersectWith(const ValueRange &Other);
  /// Returns a range that contains \p LHS and \p RHS. Bounds that differ are
  /// widened to a sign, so that repeated joins reach a fixed point.
  static ValueRange join(const ValueRange &LHS, const ValueRange &RHS);

  /// Records that \p Id is in this range, from which its own must not be
  /// disjoint.
  void constrainNode(ProgramState &State, NodeId Id) const;

  bool operator==(const ValueRange &) const = default;

private:
  bool isConstant() const {
    return Value.Kind != ValueKind::Unknown && Value.Kind != ValueKind::NonZero;
  }
  bool excludes(ConstantValue Constant) const;

  ConstantValue Value{ValueKind::Unknown};
  int64_t LowerBound = INT64_MIN;
  int64_t UpperBound = INT64_MAX;
  /// Sorted results of getDisequalityLabel.
  llvm::SmallVector<EdgeLabel, 1> Disequalities;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_VALUERANGE_H
