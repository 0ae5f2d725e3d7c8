//===--- BoundCallable.cpp - Callables with bound arguments ---------------===//

#include "checks/symbolic/BoundCallable.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

static ir::PathElement getTargetField() {
  return ir::PathElement::getTupleField(1);
}

static ir::PathElement getArgumentField(size_t Index) {
  return ir::PathElement::getTupleField(2 + Index);
}

void initBoundCallable(ProgramState &State, NodeId Location,
                       ir::ArgumentSet Placeholders) {
  State.setValue(
      Location,
      State.addConstant({ValueKind::BoundCallable,
                         static_cast<int64_t>(Placeholders.getOpaqueValue())}));
}

void setBoundTarget(ProgramState &State, NodeId Location, NodeId Target) {
  State.setValue(State.getOrCreateEdgeTarget(Location, getTargetField()),
                 Target);
}

void setBoundArgument(ProgramState &State, NodeId Location, size_t Index,
                      NodeId Argument) {
  State.setValue(State.getOrCreateEdgeTarget(Location, getArgumentField(Index)),
                 Argument);
}

NodeId unwrapBoundCallable(ProgramState &State, NodeId Location,
                           SmallVectorImpl<NodeId> &Arguments) {
  constexpr unsigned MaxNesting = 8;
  constexpr size_t MaxBoundArguments = 61;
  for (unsigned Nesting = 0; Nesting != MaxNesting; ++Nesting) {
    const ConstantValue Value =
        State[State.getOrCreateValue(Location)].getConstant();
    if (Value.Kind != ValueKind::BoundCallable)
      break;
    // Placeholders are assumed to be in order. Surplus arguments come last.
    const auto Placeholders = ir::ArgumentSet::getFromOpaqueValue(Value.Data);
    SmallVector<NodeId, 4> TargetArguments;
    ArrayRef<NodeId> Remaining = Arguments;
    for (size_t Index = 0; Index != MaxBoundArguments; ++Index) {
      const NodeId Field =
          State[Location].findEdgeTarget(getArgumentField(Index));
      if (Field == NoNode)
        break;
      const bool IsSupplied =
          Placeholders.contains(Index) && !Remaining.empty();
      TargetArguments.push_back(IsSupplied ? Remaining.front()
                                           : State.getOrCreateValue(Field));
      Remaining = Remaining.drop_front(IsSupplied);
    }
    append_range(TargetArguments, Remaining);
    Arguments = std::move(TargetArguments);
    Location = State.getOrCreateValue(
        State.getOrCreateEdgeTarget(Location, getTargetField()));
  }
  return Location;
}

} // namespace spanner_tidy
