//===--- ObjectTransfer.cpp - Allocation, ownership and scopes ------------===//

#include "checks/symbolic/BoundCallable.h"
#include "checks/symbolic/Destructors.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/TransferFunctions.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;
using enum ValueAttributes;

void evalAllocate(const ir::AllocateInst &Inst, ProgramState &State) {
  const NodeId Object = State.resolvePath(Inst.Source);
  State[Object].Kind = ValueKind::NonZero;
  State[Object].Attributes |= HeapAllocated;
  writeValue(State, Inst.Dest, Object);
}

void evalOwn(const ir::OwnInst &Inst, ProgramState &State) {
  const NodeId Pointer = State.resolvePath(Inst.Pointer);
  const NodeId Object = State.getOrCreateValue(Pointer);
  if (Inst.SkipsNull && State[Object].isZero())
    return;
  State[Object].Attributes |= Owned;
  if (!Inst.Deleter || State[Pointer].hasEdge(PathElement::Ownership))
    return;

  // The copies of the pointer share a control block. It is a scope guard that
  // calls the deleter on the object.
  const NodeId Deleter = State.addNode();
  writeObject(State, Deleter,
              readObject(State, State.resolvePath(Inst.Deleter)));
  const NodeId Argument = State.addNode();
  State.setValue(Argument, Object);
  const NodeId ControlBlock = State.addNode(HeapAllocated | Owned);
  const NodeId Callable =
      State.getOrCreateEdgeTarget(ControlBlock, PathElement::Deferred);
  initBoundCallable(State, Callable, /*Placeholders=*/{});
  setBoundTarget(State, Callable, Deleter);
  setBoundArgument(State, Callable, 0, Argument);
  State.setValue(State.getOrCreateEdgeTarget(Pointer, PathElement::Ownership),
                 ControlBlock);
}

void evalDisown(const ir::DisownInst &Inst, ProgramState &State) {
  const NodeId Pointer = State.resolvePath(Inst.Pointer);
  State[State.getOrCreateValue(Pointer)].Attributes &= ~Owned;
  if (const NodeId Ownership =
          State[Pointer].findEdgeTarget(PathElement::Ownership);
      Ownership != NoNode) {
    State.removeEdge(State.getOrCreateValue(Ownership), PathElement::Deferred);
    State.removeEdge(Pointer, PathElement::Ownership);
  }
}

void evalDefer(const ir::DeferInst &Inst, ProgramState &State) {
  const ObjectSnapshot Callable =
      readObject(State, State.resolvePath(Inst.Callee));
  const NodeId Guard = State.resolvePath(Inst.Guard);
  writeObject(State, State.getOrCreateEdgeTarget(Guard, PathElement::Deferred),
              Callable);
}

void evalEndScope(ExecutionContext &Context, const ir::EndScopeInst &Inst,
                  ProgramState State, StateList &Successors) {
  const ir::Function &Body = Context.getBody();
  if (!Inst.Variable)
    return destroyLocals(Context, std::move(State), Body.getFirstLocal(),
                         DeathReason::OutOfScope, Successors);
  const ir::VariableId Variable = Inst.Variable.Root;
  // The caller destroys the parameters.
  if (const NodeId Location = State.findVariable(Variable);
      Location != NoNode && Variable >= Body.getFirstLocal()) {
    if (!Inst.SkipsDestructor)
      State[Location].Attributes |= PendingDestruction;
    if (Body.isScoped(Variable))
      State.unbindVariable(Variable);
  }
  Successors.push_back(std::move(State));
}

void escapeOperands(ExecutionContext &Context, ProgramState &State) {
  SmallVector<NodeId, 4> Locations;
  Context.getInstruction().forEachOperand([&](const ir::AccessPath &Operand) {
    Locations.push_back(State.resolvePath(Operand));
  });
  escapeNodes(State, Locations);
}

} // namespace spanner_tidy
