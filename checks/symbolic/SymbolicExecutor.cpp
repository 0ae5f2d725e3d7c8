//===--- SymbolicExecutor.cpp - Symbolic execution of a program -----------===//
//
// A recursive call receives the outcomes that are known so far, initially none.
// The first function of the cycle is executed again until no summary in the
// cycle gains an outcome.
//
//===----------------------------------------------------------------------===//

#include "checks/symbolic/SymbolicExecutor.h"
#include "checks/symbolic/FunctionExecutor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"
#include <memory>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using SummaryStatus = SummaryEntry::Status;

SymbolicExecutor::SymbolicExecutor(const Program &Prog, const CallGraph &Calls,
                                   SideEffectAnalysis &SideEffects,
                                   DependencyRecorder &Dependencies,
                                   Model &LibraryModel,
                                   ArrayRef<ir::ClassId> MockedClasses)
    : Prog(Prog), Calls(Calls), SideEffects(SideEffects),
      Dependencies(Dependencies), LibraryModel(LibraryModel),
      MockedClasses(MockedClasses),
      FunctionInfo(Prog, Calls, Dependencies, LibraryModel, CallDepth) {}

/// \p Entry is null unless \p Function is the entry function.
Summary SymbolicExecutor::executeFunction(const LinkedFunction &Function,
                                          ProgramState Input,
                                          EntryResult *Entry) {
  Summary Result;
  ++ActiveCallCounts[&Function];
  // Call chains are deep and a FunctionExecutor is large, so it is not on the
  // native stack.
  std::make_unique<FunctionExecutor>(*this, Function, Result, Entry)
      ->executeBody(std::move(Input));
  --ActiveCallCounts[&Function];
  return Result;
}

/// Returns the state in which nothing is known about the inputs of \p Body.
static ProgramState createEntryState(const Model &LibraryModel,
                                     const ir::Function &Body,
                                     bool IsConcurrent) {
  ProgramState State(LibraryModel);
  State.InputCount = Body.getFirstLocal().getValue();
  for (const uint32_t Index : seq(State.InputCount)) {
    const ir::VariableId Variable(Index);
    ValueAttributes Attributes = Variable == ir::ResultVariable
                                     ? ValueAttributes::None
                                     : ValueAttributes::External;
    if (IsConcurrent &&
        (Variable == ir::GlobalsVariable || Variable == ir::ThisVariable))
      Attributes |= ValueAttributes::ThreadShared;
    State.bindVariable(Variable, State.addNode(Attributes));
  }
  return State;
}

EntryResult
SymbolicExecutor::analyzeEntryFunction(const LinkedFunction &Function,
                                       bool IsConcurrent) {
  assert(CallDepth == 0 && "another entry function is being analyzed");
  assert(!Function.Body.Blocks.empty() && "the function has no IR");
  Budget = StepBudget();
  HasExceededCallDepth = false;
  Summaries.evictIfFull();
  EntryResult Entry;
  const Summary Result = executeFunction(
      Function, createEntryState(LibraryModel, Function.Body, IsConcurrent),
      &Entry);
  Entry.IsComplete = Result.IsComplete && !HasExceededCallDepth;
  Entry.IsWidened = Result.IsWidened;
  return Entry;
}

/// Replaces the summary of the recursive \p Entry with \p Latest, but keeps the
/// earlier outcomes.
/// \returns true if there is a new outcome.
static bool accumulateOutcomes(SummaryEntry &Entry, Summary Latest) {
  if (!Entry.AllOutcomes)
    Entry.AllOutcomes = std::make_unique<StateSet>();
  StateSet &Outcomes = *Entry.AllOutcomes;
  for (ProgramState &Outcome : Latest.Outcomes)
    Outcomes.insert(std::move(Outcome), /*IsBackEdge=*/true);
  Entry.Result = std::move(Latest);
  Entry.Result.Outcomes = Outcomes.getAllStates();
  Entry.Result.IsRecursive = true;
  Entry.Result.IsWidened |= Outcomes.hasWidenedState();
  return !Outcomes.takeNewStates().empty();
}

/// Makes the provisional summaries from \p StackIndex on final.
void SymbolicExecutor::finishRecursion(size_t StackIndex, bool HasConverged) {
  for (SummaryEntry *Entry :
       make_first_range(drop_begin(ProvisionalStack, StackIndex))) {
    Entry->AllOutcomes.reset();
    Entry->Result.IsComplete &= HasConverged;
    Entry->CurrentStatus = SummaryStatus::Final;
    Summaries.recordSize(*Entry);
    // The next entry function has a new budget, and may get further.
    if (!Budget.hasSteps()) {
      Entry->Result = {};
      Entry->CurrentStatus = SummaryStatus::Stale;
    }
  }
  ProvisionalStack.resize(StackIndex);
}

void SymbolicExecutor::computeSummary(const LinkedFunction &Callee,
                                      SummaryEntry &Entry) {
  const SaveAndRestore DepthScope(CallDepth, CallDepth + 1);
  const SaveAndRestore LowLinkScope(LowLink);
  const size_t StackIndex = Entry.LowLink = ProvisionalStack.size();
  Entry.CurrentStatus = SummaryStatus::Provisional;
  ProvisionalStack.emplace_back(&Entry, false);
  for (unsigned Iteration = 1;; ++Iteration) {
    LowLink = NoStackIndex;
    Summary Latest = executeFunction(Callee, Entry.Input, /*Entry=*/nullptr);
    if (LowLink == NoStackIndex) {
      Entry.Result = std::move(Latest);
      return finishRecursion(StackIndex, /*HasConverged=*/true);
    }
    ProvisionalStack[StackIndex].second =
        accumulateOutcomes(Entry, std::move(Latest));
    // An earlier function of the cycle iterates it.
    if (LowLink < StackIndex) {
      Entry.LowLink = LowLink;
      return;
    }
    const auto Cycle = drop_begin(ProvisionalStack, StackIndex);
    const bool HasChanged = is_contained(make_second_range(Cycle), true);
    if (!HasChanged || Iteration == MaxIterations)
      return finishRecursion(StackIndex, !HasChanged);
    for (SummaryEntry *Member : make_first_range(drop_begin(Cycle)))
      Member->CurrentStatus = SummaryStatus::Stale;
    ProvisionalStack.resize(StackIndex + 1);
  }
}

/// Returns null if the call may have no further summary.
SummaryEntry *SymbolicExecutor::findOrAddEntry(
    ProgramPoint Call, const LinkedFunction &Callee, ProgramState Input,
    function_ref<void(ProgramState &)> Generalize) {
  if (SummaryEntry *Entry = Summaries.findEntry(Callee, Input))
    return Entry;
  const unsigned RecursionDepth = ActiveCallCounts.lookup(&Callee);
  if (!Budget.consumeExactRequest(Call) || RecursionDepth != 0) {
    Generalize(Input);
    if (SummaryEntry *Entry = Summaries.findEntry(Callee, Input))
      return Entry;
  }
  if (RecursionDepth >= MaxRecursionDepth)
    return nullptr;
  return &Summaries.addEntry(Callee, std::move(Input));
}

const Summary *SymbolicExecutor::getOrComputeSummary(
    ProgramPoint Call, const LinkedFunction &Callee, CallImportance Importance,
    ProgramState Input, function_ref<void(ProgramState &)> Generalize) {
  if (CallDepth == 0)
    Budget.beginOutermostCall(Call);
  SummaryEntry *Entry =
      findOrAddEntry(Call, Callee, std::move(Input), Generalize);
  if (Entry && Entry->CurrentStatus == SummaryStatus::Stale &&
      Budget.allowsExecution(Importance)) {
    if (CallDepth > MaxCallDepth) {
      HasExceededCallDepth |= !isOnCallStack(Callee);
      return nullptr;
    }
    computeSummary(Callee, *Entry);
  }
  if (!Entry || Entry->CurrentStatus == SummaryStatus::Stale)
    return nullptr;
  if (Entry->CurrentStatus == SummaryStatus::Provisional)
    LowLink = std::min(LowLink, Entry->LowLink);
  return Entry->Result.IsComplete ? &Entry->Result : nullptr;
}

} // namespace spanner_tidy
