//===--- ConstantGetters.cpp - Overrides that agree -----------------------===//

#include "checks/models/ConstantGetters.h"
#include "checks/symbolic/CallEvaluator.h"
#include "checks/symbolic/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <iterator>
#include <optional>

using namespace llvm;

namespace spanner_tidy {

/// Returns a hash of the object at \p Location, if all its fields are constant.
static std::optional<uint64_t> hashConstantObject(ProgramState &State,
                                                  NodeId Location) {
  FlattenedOperands Object{.Hash = 0};
  Object.appendObject(State, Location);
  for (const NodeId Value : Object.Values) {
    if (!State[Value].isConstant())
      return std::nullopt;
    Object.Hash = ir::combineHashes(Object.Hash, State[Value].Data);
  }
  return Object.Hash;
}

bool evalConstantGetter(ExecutionContext &Context, const ProgramState &State,
                        const CallArguments &Arguments, StateList &Successors) {
  SymbolicExecutor &Executor = Context.getExecutor();
  const auto *Call = Context.getInstruction().getIf<ir::CallInst>();
  if (!Call || !Call->IsVirtual || !Call->ReturnsSpannerDescriptor ||
      Executor.isMocked(Call->ReceiverClass))
    return false;
  Executor.getDependencies().requestDefinition(Call->Callee);
  StateList Outcomes;
  // The engine has already followed a relevant override.
  for (const LinkedFunction *Callee :
       Context.getProgram().getCallTargets(Context.getPoint()))
    if (Executor.getCallGraph().isRelevant(*Callee) ||
        !CallEvaluator(Context).applySummary(State, *Callee, Arguments,
                                             CallKind::Ordinary, Outcomes,
                                             /*IsUnresolved=*/true))
      return false;
  SmallVector<std::optional<uint64_t>> Hashes;
  for (ProgramState &Outcome : Outcomes)
    if (!Outcome.PendingThrow)
      Hashes.push_back(hashConstantObject(Outcome, Arguments.Result));
  if (Hashes.empty() || !Hashes.front() || !all_equal(Hashes))
    return false;
  std::ranges::move(Outcomes, std::back_inserter(Successors));
  return true;
}

} // namespace spanner_tidy
