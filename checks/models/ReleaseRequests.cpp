//===--- ReleaseRequests.cpp - Wrappers around a release ------------------===//

#include "checks/models/ReleaseRequests.h"
#include "checks/models/NodeAttributes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns true if \p Callee may have reported a failure in \p State, where its
/// result is at \p Location.
static bool mayHaveFailed(const ir::Function &Callee, const ProgramState &State,
                          NodeId Location) {
  if (State.PendingThrow)
    return true;
  if (Location == NoNode)
    return false;
  const HeapNode *Value = State.findValue(Location);
  const HeapNode *ErrorCode = State.findValue(
      State[Location].findEdgeTarget(ir::PathElement::ErrorCode));
  switch (Callee.Returns) {
  case ir::ResultKind::Boolean:
    return Value && Value->isZero();
  case ir::ResultKind::Status:
    return !Value || !Value->isZero();
  case ir::ResultKind::StatusWrapper:
  case ir::ResultKind::Optional:
    return !ErrorCode || !ErrorCode->isZero();
  case ir::ResultKind::Void:
  case ir::ResultKind::Other:
    return false;
  }
  llvm_unreachable("invalid result kind");
}

void checkFailedRelease(const ExecutionContext &Context,
                        const Summary &CalleeSummary, const Footprint &Call,
                        ProgramState &Result) {
  const auto *Inst = Context.getInstruction().getIf<ir::CallInst>();
  if (!Inst || Inst->ReleaseRequests.empty() ||
      !mayHaveFailed(Call.Callee.Body, Result, Result.findPath(Inst->Dest)))
    return;

  SmallVector<NodeId, 4> Requests;
  SmallVector<NodeId, 4> OtherArguments;
  for (const auto [Index, Argument] : enumerate(Inst->Arguments))
    if (const NodeId Location = Result.findPath(Argument); Location != NoNode)
      (Inst->ReleaseRequests.contains(Index) ? Requests : OtherArguments)
          .push_back(Location);
  // With another request, the callee may run a statement before the release.
  BitVector Subjects = Result.computeDirectlyReachableSet(Requests);
  Subjects.reset(Result.computeDirectlyReachableSet(OtherArguments));

  for (const auto [InputId, Id] : enumerate(Call.CallerNodes)) {
    const auto IsReleased = [&](const ProgramState &Outcome) {
      return !getResource(Outcome[InputId]).requiresRelease();
    };
    Resource &Subject = getResource(Result[Id]);
    if (Subjects[Id] && Subject.requiresRelease() &&
        any_of(CalleeSummary.Outcomes, IsReleased))
      Subject.Flags |= ResourceFlags::SuppressLeak;
  }
}

} // namespace spanner_tidy
