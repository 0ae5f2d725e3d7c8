//===--- ValueRange.cpp - What is known about one scalar ------------------===//

#include "checks/symbolic/ValueRange.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

EdgeLabel getDisequalityLabel(int64_t ConstantData) {
  static const uint64_t Hash = ir::hashName("disequality");
  return EdgeLabel::getNamedWeak(ir::combineHashes(Hash, ConstantData));
}

ValueRange::ValueRange(const ProgramState &State, NodeId Id) {
  if (Id == NoNode)
    return;
  const HeapNode &Node = State[Id];
  if (Node.isConstant())
    Value = Node.getConstant();
  else if (Node.Kind != ValueKind::Unknown)
    Value.Kind = ValueKind::NonZero;
  LowerBound = State.getLowerBound(Id);
  UpperBound = State.getUpperBound(Id);
  if (isConstant())
    return;
  // The result of a function, unlike the target of a disequality, is external.
  for (const auto [Label, Target] : Node.Edges)
    if (Label.isNamedWeak() &&
        State[Target].hasAnyAttribute(ValueAttributes::Proven) &&
        !State[Target].hasAnyAttribute(ValueAttributes::External))
      Disequalities.push_back(Label);
}

bool ValueRange::excludes(ConstantValue Constant) const {
  if (isConstant())
    return Value != Constant;
  if (Constant.Kind == ValueKind::Integer &&
      (Constant.Data < LowerBound || Constant.Data > UpperBound ||
       (Constant.Data == 0 && Value.Kind == ValueKind::NonZero)))
    return true;
  return is_contained(Disequalities, getDisequalityLabel(Constant.Data));
}

bool ValueRange::isDisjointFrom(const ValueRange &Other) const {
  if (isConstant())
    return Other.excludes(Value);
  if (Other.isConstant())
    return excludes(Other.Value);
  return LowerBound > Other.UpperBound || Other.LowerBound > UpperBound;
}

void ValueRange::intersectWith(const ValueRange &Other) {
  if (isConstant())
    return;
  if (Other.isConstant()) {
    *this = Other;
    return;
  }
  Value.Kind = std::max(Value.Kind, Other.Value.Kind);
  LowerBound = std::max(LowerBound, Other.LowerBound);
  UpperBound = std::min(UpperBound, Other.UpperBound);
  append_range(Disequalities, Other.Disequalities);
  llvm::sort(Disequalities);
  Disequalities.erase(llvm::unique(Disequalities), Disequalities.end());
}

ValueRange ValueRange::join(const ValueRange &LHS, const ValueRange &RHS) {
  if (LHS == RHS)
    return LHS;
  ValueRange Result;
  if (const ConstantValue Zero = ConstantValue::getInteger(0);
      LHS.excludes(Zero) && RHS.excludes(Zero))
    Result.Value.Kind = ValueKind::NonZero;
  if (const int64_t Bound = std::min(LHS.LowerBound, RHS.LowerBound);
      Bound >= 0 || LHS.LowerBound == RHS.LowerBound)
    Result.LowerBound =
        LHS.LowerBound == RHS.LowerBound ? Bound : std::min<int64_t>(Bound, 1);
  if (const int64_t Bound = std::max(LHS.UpperBound, RHS.UpperBound);
      Bound <= 0 || LHS.UpperBound == RHS.UpperBound)
    Result.UpperBound =
        LHS.UpperBound == RHS.UpperBound ? Bound : std::max<int64_t>(Bound, -1);

  const ValueRange &Symbol = LHS.isConstant() ? RHS : LHS;
  const ValueRange &Other = LHS.isConstant() ? LHS : RHS;
  for (const EdgeLabel Label : Symbol.Disequalities)
    if (Other.isConstant() ? getDisequalityLabel(Other.Value.Data) != Label
                           : is_contained(Other.Disequalities, Label))
      Result.Disequalities.push_back(Label);
  return Result;
}

void ValueRange::constrainNode(ProgramState &State, NodeId Id) const {
  if (State[Id].isConstant() || State[Id].isCallable())
    return;
  if (isConstant())
    return State[Id].setConstant(Value);
  if (Value.Kind == ValueKind::NonZero)
    State[Id].assumeNonZeroIfUnknown();
  if (State.getLowerBound(Id) < LowerBound)
    State.setEdge(Id, EdgeLabel::LowerBound, State.addInteger(LowerBound));
  if (State.getUpperBound(Id) > UpperBound)
    State.setEdge(Id, EdgeLabel::UpperBound, State.addInteger(UpperBound));
  for (const EdgeLabel Label : Disequalities)
    if (!State[Id].hasEdge(Label))
      State.setEdge(Id, Label, State.addNode(ValueAttributes::Proven));
}

} // namespace spanner_tidy
