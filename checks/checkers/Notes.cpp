//===--- Notes.cpp - Notes that explain a finding -------------------------===//

#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

void addNote(Finding &Report, ProgramPoint Point, std::string Message) {
  Report.Notes.push_back({Point.getPosition(), std::move(Message)});
}

/// Returns true if the call at \p Index of \p CallCount calls gets no note. Of
/// a long chain, only the two ends are shown.
static bool isElided(size_t Index, size_t CallCount) {
  constexpr size_t CallsAtEachEnd = 4;
  return Index >= CallsAtEachEnd && Index + CallsAtEachEnd < CallCount;
}

static void addCallNote(Finding &Report, ProgramPoint Call,
                        const LinkedFunction &Callee, StringRef Verb) {
  if (!Callee.Body.Name.empty() && Call.getPosition() != Report.Position)
    addNote(Report, Call,
            std::format("{} {} {} here", Call.Function->getDisplayName(), Verb,
                        Callee.getDisplayName()));
}

void addCallTraceNotes(Finding &Report, const CallTrace *Trace,
                       std::string EndpointMessage) {
  SmallVector<const CallTrace *> Calls;
  for (const CallTrace *Call = Trace->CalleeTrace; Call && Call->CalleeTrace;
       Call = Call->CalleeTrace)
    Calls.push_back(Call);
  for (const auto [Index, Call] : enumerate(Calls))
    if (!isElided(Index, Calls.size()))
      addCallNote(Report, Call->CallSite, *Call->CalleeTrace->CallSite.Function,
                  "calls");
  if (Trace->Endpoint.getPosition() != Report.Position)
    addNote(Report, Trace->Endpoint, std::move(EndpointMessage));
}

static Note describeCause(const Repetition &Repeats) {
  const LinkedFunction &Root = *Repeats.Root;
  const std::string RootName = Root.getDisplayName();
  switch (Repeats.Reason) {
  case Repetition::Kind::RequestHandler:
    if (!Repeats.Cause)
      return {Root.getPosition(Root.Body.Loc), RootName + " handles requests"};
    return {Repeats.Cause.getPosition(),
            RootName + " is registered here to handle requests"};
  case Repetition::Kind::Loop: {
    const ir::DebugLoc Loc =
        Root.Body.Blocks[Repeats.EnclosingLoop->Header].Loc;
    return {Loc.Line != 0 ? Root.getPosition(Loc) : Repeats.Cause.getPosition(),
            RootName + " loops here"};
  }
  case Repetition::Kind::Algorithm:
    return {Repeats.Cause.getPosition(),
            getQuotedName(Repeats.Cause) + " calls its argument repeatedly"};
  case Repetition::Kind::Recursion:
    return {Repeats.Cause.getPosition(),
            RootName + " is recursive, by this call"};
  case Repetition::Kind::Rescheduling:
    return {Repeats.Cause.getPosition(),
            RootName + " is scheduled to run again by this call"};
  }
  std::unreachable();
}

void addRepetitionNotes(Finding &Report, const Repetition &Repeats) {
  Report.Notes.push_back(describeCause(Repeats));
  for (const auto [Index, Edge] : enumerate(Repeats.CallChain))
    if (!isElided(Index, Repeats.CallChain.size()) &&
        Edge->EdgeKind != CallEdge::Kind::Repeat)
      addCallNote(Report, Edge->Source, *Edge->Callee,
                  Edge->EdgeKind == CallEdge::Kind::Spawn ? "starts" : "calls");
}

static const char *describeCacheDefect(CacheDefect::Kind Reason) {
  switch (Reason) {
  case CacheDefect::Kind::Reset:
    return "the cache is emptied here on each use, so it never hits";
  case CacheDefect::Kind::NotRetained:
    return "it is cached here, but is destroyed before the next call";
  case CacheDefect::Kind::CreatedFirst:
    return "it is discarded here if the cache already has one; look it up "
           "first";
  }
  std::unreachable();
}

void addCacheNote(Finding &Report, const std::optional<CacheDefect> &Defect) {
  if (Defect)
    addNote(Report, Defect->Point, describeCacheDefect(Defect->Reason));
}

Note describeExit(const Program &Prog, const Event &End) {
  const ProgramPoint Point = End.getTrace()->CallSite;
  if (End.is<UnwoundEvent>())
    return {Point.getPosition(), "an exception leaves here while it is open"};
  if (End.is<OverwrittenEvent>())
    return {Point.getPosition(), "it is overwritten here, still open"};
  if (End.is<UnownedEvent>())
    return {Point.getPosition(), "the last pointer to it is lost here"};

  const ir::BasicBlock &Block =
      Point.Function->Body.Blocks[Prog.getBlockIndex(Point)];
  const auto DescribeJump = [&](StringRef Keyword) {
    return Note{Point.Function->getPosition(Block.Loc),
                std::format("this '{}' leaves it open", Keyword)};
  };
  if (Block.DestroysCoroutine)
    return {Point.Function->getPosition(Block.Loc),
            "the coroutine may be destroyed at this 'co_yield', with it open"};
  switch (Block.Jump) {
  case ir::JumpKind::None:
    return {Point.getPosition(), "it goes out of scope here, still open"};
  case ir::JumpKind::Return:
    return DescribeJump("return");
  case ir::JumpKind::Break:
    return DescribeJump("break");
  case ir::JumpKind::Continue:
    return DescribeJump("continue");
  }
  std::unreachable();
}

void addExitNotes(Finding &Report, const Program &Prog, const Event &End) {
  Report.Notes.push_back(describeExit(Prog, End));
  if (End.is<UnwoundEvent>() && End.getTrace()->CalleeTrace)
    addCallTraceNotes(Report, End.getTrace(), "the exception is thrown here");
}

StringRef describeRepetition(const Repetition &Repeats) {
  switch (Repeats.Reason) {
  case Repetition::Kind::RequestHandler:
    return "for every request";
  case Repetition::Kind::Loop:
    return "in every iteration of a loop";
  case Repetition::Kind::Algorithm:
    return "every time that a callback is repeated";
  case Repetition::Kind::Recursion:
    return "at every level of a recursion";
  case Repetition::Kind::Rescheduling:
    return "every time that a task runs again";
  }
  std::unreachable();
}

std::string getQuotedName(ProgramPoint Point) {
  const std::string &Name = Point.getInstruction().DisplayName;
  return Name.empty() ? "this call" : "'" + Name + "'";
}

const CallTrace *getTraceInCallback(const CallTrace *Trace) {
  const CallTrace *Result = Trace;
  for (const CallTrace *Call = Trace; Call->CalleeTrace;
       Call = Call->CalleeTrace) {
    const LinkedFunction &Callee = *Call->CalleeTrace->CallSite.Function;
    if (Call->CallSite.getInstruction()
            .is<ir::RunTransactionInst, ir::InvokeInst>() ||
        Callee.Body.Kind == ir::FunctionKind::Lambda)
      Result = Call->CalleeTrace;
  }
  return Result;
}

} // namespace spanner_tidy
