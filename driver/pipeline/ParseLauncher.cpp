//===--- ParseLauncher.cpp - Running parses in workers --------------------===//

#include "driver/pipeline/ParseLauncher.h"
#include "checks/support/Serialization.h"
#include "driver/pipeline/ParseWorker.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

/// Returns true if \p Report and its fix request refer to \p File alone.
static bool isWithinFile(Finding Report, StringRef File) {
  Report.Notes.clear();
  bool IsWithin = true;
  forEachPosition(Report, [&](const SourcePosition &Position) {
    IsWithin &= Position.File.empty() || Position.File == File;
  });
  return IsWithin;
}

/// A project PCH lacks the positions at which the unit includes its headers.
/// They matter for a finding or an edit in a header, and for an edit of code
/// that precedes an #include.
bool ParseLauncher::allowsProjectPCH(const ParseTask &Task) const {
  const StringRef MainFile = Task.Unit->File;
  const auto IsMainFileWithLateInclude = [&](const Dependency &File) {
    return File.Identifiers.HasCodeBeforeInclude && File.RealPath == MainFile;
  };
  return llvm::all_of(Task.Findings,
                      [&](const Finding &Report) {
                        return isWithinFile(Report, MainFile);
                      }) &&
         (!hasFixRequest(Task.Findings) ||
          llvm::none_of(
              Scans.getDependencies().getUserFiles(Task.Scan->Dependencies),
              IsMainFileWithLateInclude));
}

void ParseLauncher::beginBatch(size_t TaskCount) {
  Progress.addSteps(TaskCount);
  IsSmallBatch = TaskCount <= Options.JobCount;
  ServerQueues.clear();
}

bool ParseLauncher::tryResumeTask(const ParseTask &Task) {
  const auto It = RetainedJobs.find(&Task);
  return It != RetainedJobs.end() && !Task.Findings.empty() &&
         (!It->second.HasProjectPCH || allowsProjectPCH(Task)) &&
         Workers.resumeJob(It->second.Id, serializeFindings(Task.Findings));
}

ParseMode ParseLauncher::getParseMode(const ParseTask &Task,
                                      ParseStrategy Strategy) const {
  return {.SkipThirdPartyBodies = Strategy.SkipThirdPartyBodies,
          .ShouldBuildModule = Task.Findings.empty(),
          .SkipUserBodies =
              !Task.Findings.empty() && !hasFixRequest(Task.Findings),
          .Fixes = Options.Fixes,
          .PCH = Strategy.getPCH()};
}

void ParseLauncher::launchParse(ParseTask &Task, ParseStrategy Strategy) {
  const ParseMode Mode = getParseMode(Task, Strategy);
  RetainedJobs.erase(&Task);
  // An AST takes hundreds of megabytes, and is cheap to rebuild with a PCH.
  if (Mode.ShouldBuildModule && Mode.PCH && !IsSmallBatch) {
    const Command &CompileCommand = Task.Unit->CompileCommand;
    ServerQueue &Queue =
        ServerQueues[{Mode.PCH, computeDigest(Task.Unit->Settings->ModuleDigest,
                                              CompileCommand.CodeGenFlags,
                                              CompileCommand.ForcedIncludes)}];
    Queue.Strategy = Strategy;
    Queue.Tasks.push_back(&Task);
    return launchServerIfNeeded(Queue);
  }

  const bool ShouldRetainAST =
      Mode.ShouldBuildModule && RetainedJobs.size() < Options.JobCount;
  auto Run = [this, &Task, Mode, ShouldRetainAST](WorkerChannel &Parent) {
    runParseWorker(Task, Mode, ShouldRetainAST, Scans, Parent);
  };
  auto OnMessage = [this, &Task, Strategy](StringRef Bytes) {
    handleMessage(Task, Bytes, Strategy);
  };
  auto OnCrash = [this, &Task, Strategy](StringRef Cause) {
    handleCrash(Task, Cause, Strategy);
  };
  const WorkerPool::JobId Id =
      Workers.addJob({.Run = std::move(Run),
                      .OnMessage = std::move(OnMessage),
                      .OnCrash = std::move(OnCrash)});
  if (ShouldRetainAST)
    RetainedJobs[&Task] = {.Id = Id,
                           .HasProjectPCH = Strategy.ProjectPCH != nullptr};
}

void ParseLauncher::launchServerIfNeeded(ServerQueue &Queue) {
  if (Queue.ServerCount >=
      std::min<size_t>(Options.JobCount, Queue.Tasks.size()))
    return;
  ++Queue.ServerCount;
  struct ServerState {
    /// The task whose result is outstanding, or null.
    ParseTask *Task = nullptr;
    bool IsShutDown = false;
  };
  const auto Server = std::make_shared<ServerState>();
  const auto AssignNextTask = [Server, &Queue] {
    Server->IsShutDown = Queue.Tasks.empty();
    Queue.ServerCount -= Server->IsShutDown;
    Server->Task = Server->IsShutDown ? nullptr : Queue.Tasks.front();
    if (Server->Task)
      Queue.Tasks.pop_front();
  };

  auto Run = [this, Mode = getParseMode(*Queue.Tasks.front(), Queue.Strategy)](
                 WorkerChannel &Parent) {
    runParseServer(Mode, Scans, Parent);
  };
  auto OnRequest = [Server, AssignNextTask] {
    AssignNextTask();
    return encodeServerTask(Server->Task);
  };
  auto OnMessage = [this, Server, &Queue](StringRef Bytes) {
    handleMessage(*std::exchange(Server->Task, nullptr), Bytes, Queue.Strategy);
  };
  // Each crash counts against a task, so that the queue becomes empty even if
  // no server can start.
  auto OnCrash = [this, Server, AssignNextTask, &Queue](StringRef Cause) {
    if (!Server->Task && !Server->IsShutDown)
      AssignNextTask();
    if (Server->IsShutDown)
      return;
    --Queue.ServerCount;
    handleCrash(*Server->Task, Cause, Queue.Strategy);
    launchServerIfNeeded(Queue);
  };
  Workers.addJob({.Run = std::move(Run),
                  .OnMessage = std::move(OnMessage),
                  .OnCrash = std::move(OnCrash),
                  .OnRequest = std::move(OnRequest),
                  // Each further server must load the same declarations again.
                  .IsSpare = Queue.ServerCount > 1});
}

void ParseLauncher::handleMessage(ParseTask &Task, StringRef Bytes,
                                  ParseStrategy Strategy) {
  ParseMessage Message;
  decodeMessage(Bytes, Message);
  if (auto *Result = std::get_if<ParseResult>(&Message))
    return handleResult(Task, std::move(*Result), Strategy);
  Task.Entry = std::get<IndexEntry>(std::move(Message));
  Task.IsParsed = true;
  Task.IsParsedWithPCH = Strategy.getPCH() != nullptr;
  Progress.completeStep();
}

void ParseLauncher::handleCrash(ParseTask &Task, StringRef Cause,
                                ParseStrategy Strategy) {
  handleResult(Task,
               makeParseFailure(*Task.Unit, "its worker crashed: " + Cause),
               Strategy);
}

void ParseLauncher::handleResult(ParseTask &Task, ParseResult Result,
                                 ParseStrategy Strategy) {
  if (Result.Status != ParseStatus::Succeeded &&
      Strategy.SkipThirdPartyBodies) {
    // An incompatible PCH is no reason to parse third-party bodies.
    const bool IsPCHAtFault =
        Strategy.ProjectPCH || Result.Status == ParseStatus::IncompatiblePCH;
    launchParse(Task,
                {.BasePCH = Strategy.ProjectPCH ? Strategy.BasePCH : nullptr,
                 .SkipThirdPartyBodies = IsPCHAtFault});
    return;
  }
  RetainedJobs.erase(&Task);
  Task.HasFailed = Result.Status != ParseStatus::Succeeded;
  Task.Diagnostics = std::move(Result.Diagnostics);
  Progress.completeStep();
}

} // namespace spanner_tidy::driver
