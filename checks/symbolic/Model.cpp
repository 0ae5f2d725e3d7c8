//===--- Model.cpp - The default behavior of a model ----------------------===//

#include "checks/symbolic/Model.h"
#include "checks/symbolic/Alternatives.h"
#include "checks/symbolic/OpaqueCallEvaluator.h"
#include "llvm/ADT/StringExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

ModelAttributes Model::joinAttributes(const HeapNode &LHS,
                                      const HeapNode &RHS) const {
  ModelAttributes Left = LHS.ModelData;
  ModelAttributes Right = RHS.ModelData;
  Left.Tags = Right.Tags = Left.Tags | Right.Tags;
  if (Left == Right)
    return Left;
  ModelAttributes Result;
  Result.Tags = Left.Tags;
  return Result;
}

hash_code Model::computeSignature(const ProgramState &State,
                                  ArrayRef<NodeId> Nodes) const {
  hash_code Hash = 0;
  for (const auto [Index, Id] : enumerate(Nodes))
    if (State[Id].hasAnyTag(Policy.Tracked))
      Hash = hash_combine(Hash, Index, State[Id].ModelData);
  return Hash;
}

void Model::stopTracking(ProgramState &State) const {
  for (const NodeId Id : State.getNodeIds()) {
    if (State[Id].hasAlternatives() || State[Id].hasAnyTag(Policy.HasLifetime))
      State[Id].ModelData = {};
    clearAlternatives(State, Id);
    State[Id].Attributes &= ~ValueAttributes::MovedFrom;
  }
}

void Model::printAttributes(raw_ostream &OS, const HeapNode &Node) const {
  OS << "tags 0x" << utohexstr(std::to_underlying(Node.ModelData.Tags));
}

void Model::evalOpaqueCall(ExecutionContext &Context, ProgramState State,
                           const CallArguments &Arguments,
                           StateList &Successors) {
  OpaqueCallEvaluator(Context, Arguments)
      .evalCall(std::move(State), Successors);
}

} // namespace spanner_tidy
