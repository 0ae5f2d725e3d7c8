//===--- Analyze.cpp - The entry point of the analysis --------------------===//

#include "checks/checkers/Analyze.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/FixConditions.h"
#include "checks/checkers/Inventory.h"
#include "checks/diagnostics/CheckRegistry.h"
#include "checks/support/Format.h"
#include "checks/support/Serialization.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/thread.h"
#include <map>
#include <set>
#include <tuple>

using namespace llvm;

namespace spanner_tidy {

/// Returns the checker of \p Id, or null if the check has only a syntactic
/// part, which runs while the module is built.
static Checker *getChecker(CheckId Id) {
  switch (Id) {
    using enum CheckId;
  case PerRequestClient:
    return checkPerRequestClient;
  case NonSingletonClient:
    return checkNonSingletonClient;
  case PerRequestSession:
    return checkPerRequestSession;
  case MissingDefer:
    return checkMissingDefer;
  case UnstoppedIterator:
    return checkUnstoppedIterator;
  case StreamMisuse:
    return checkStreamMisuse;
  case QueryInLoop:
    return checkQueryInLoop;
  case NestedTransaction:
    return checkNestedTransaction;
  case RetryUnsafe:
    return checkRetryUnsafe;
  case UseAfterFinish:
    return checkUseAfterFinish;
  case LongTransaction:
    return checkLongTransaction;
  case PoolConfig:
    return checkPoolConfig;
  case UncheckedStatus:
    return checkUncheckedStatus;
  case LostAbort:
    return checkLostAbort;
  case UnretriedTransaction:
    return checkUnretriedTransaction;
  case TransactionMode:
    return checkTransactionMode;
  case ClientContext:
    return checkClientContext;
  case ForkAfterConnect:
    return checkForkAfterConnect;
  case SharedClient:
    return checkSharedClient;
  }
  std::unreachable();
}

static Finding convertSyntacticFinding(const ir::Module &Module, CheckId Check,
                                       const ir::SyntacticFinding &Report) {
  const auto GetPosition = [&](ir::DebugLoc Loc) {
    return SourcePosition{Module.Paths[Loc.File], Loc.Line, Loc.Column};
  };
  Finding Result{.Check = Check,
                 .Position = GetPosition(Report.Loc),
                 .Message = Report.Message,
                 .FunctionName = Report.FunctionName,
                 .MainFile = Module.getMainFile()};
  for (const auto &[Loc, Message] : Report.Notes)
    Result.Notes.push_back({GetPosition(Loc), Message});
  if (FixRequest Fix; !Report.Fix.empty() && fromBytes(Report.Fix, Fix))
    Result.Fix = std::move(Fix);
  return Result;
}

static std::vector<Finding> collectSyntacticFindings(const Program &Prog) {
  std::vector<Finding> Findings;
  for (const ir::Module *Module : Prog.getModules())
    for (const ir::SyntacticFinding &Report : Module->SyntacticFindings)
      if (const CheckInfo *Check = findCheck(Report.CheckName))
        Findings.push_back(convertSyntacticFinding(*Module, Check->Id, Report));
  return Findings;
}

/// Sorts \p Findings, and keeps the first of each check at each position.
/// Several modules may have the same syntactic finding in a header, and a
/// checker may report what the syntactic part of its check has found.
static void sortAndDeduplicate(std::vector<Finding> &Findings) {
  const auto GetKey = [](const Finding &Report) {
    return std::tie(Report.Position, Report.Check);
  };
  std::ranges::stable_sort(Findings, {}, GetKey);
  Findings.erase(std::ranges::unique(Findings, {}, GetKey).begin(),
                 Findings.end());
}

static std::vector<Finding> runCheckers(AnalysisManager &Analyses) {
  std::vector<Finding> Findings = collectSyntacticFindings(Analyses.Prog);
  for (const CheckInfo &Check : getAllChecks())
    if (Checker *RunChecker = getChecker(Check.Id)) {
      FindingCollector Collector(Analyses.Prog, Check.Id);
      RunChecker(Analyses, Collector);
      Collector.appendTo(Findings);
    }
  sortAndDeduplicate(Findings);
  applyProgramConditions(Analyses, Findings);
  return Findings;
}

static IncompleteFunction describeIncomplete(const LinkedFunction &Function) {
  const StringRef Reason =
      Function.Body.Blocks.empty()
          ? "it depends on code with errors, or Clang has no control-flow "
            "graph for it"
          : "it is past a limit on values, steps or depth of calls; split it";
  return {.Position = Function.getPosition(Function.Body.Loc),
          .Message = std::format("{} was not fully analyzed: {}",
                                 Function.getDisplayName(), Reason),
          .MainFile = Function.Module.getMainFile()};
}

/// Counts the calls of the Spanner API in each file. A call can have several
/// instructions, and those of a template occur once for each instantiation.
static std::vector<CallSiteCount>
countCallSites(ArrayRef<std::pair<ProgramPoint, bool>> CallSites) {
  std::map<StringRef, DenseMap<std::pair<uint32_t, uint32_t>, bool>> Files;
  for (const auto &[Point, IsExecuted] : CallSites) {
    const ir::DebugLoc Loc = Point.getInstruction().Loc;
    Files[Point.Function->Module.Paths[Loc.File]]
        .try_emplace({Loc.Line, Loc.Column}, true)
        .first->second &= IsExecuted;
  }
  std::vector<CallSiteCount> Counts;
  for (const auto &[File, Sites] : Files)
    Counts.push_back(
        {File.str(), Sites.size(),
         static_cast<uint32_t>(count(make_second_range(Sites), true))});
  return Counts;
}

static AnalysisResult runAnalyses(ArrayRef<const ir::Module *> Modules,
                                  AnalysisScope Scope,
                                  const AnalysisResources &Resources) {
  if (Resources.InitializeThread)
    Resources.InitializeThread();
  auto Manager = std::make_unique<AnalysisManager>(Modules, Scope, Resources);
  AnalysisManager &Analyses = *Manager;
  if (Resources.DisableFree)
    BuryPointer(std::move(Manager));
  AnalysisResult Result{.Findings = runCheckers(Analyses)};
  Result.CallSites = countCallSites(Analyses.Symbolic.CallSites);
  Result.Inventory = buildInventory(Analyses, Result.Findings);
  for (const LinkedFunction *Function : Analyses.Symbolic.IncompleteFunctions)
    if (Function->Body.Loc.Line != 0)
      Result.IncompleteFunctions.push_back(describeIncomplete(*Function));
  for (const StringRef Name : Analyses.Dependencies.getRequestedReferences())
    Result.RequestedReferences.emplace_back(Name);
  for (const StringRef Name : Analyses.Dependencies.getRequestedDefinitions())
    Result.RequestedDefinitions.emplace_back(Name);
  return Result;
}

/// Runs \p Analyze on a thread whose stack suffices for \p Modules, since the
/// analyses follow calls by recursion.
static void runOnLargeStack(ArrayRef<const ir::Module *> Modules,
                            function_ref<void()> Analyze) {
  size_t FunctionCount = 0;
  for (const ir::Module *Module : Modules)
    FunctionCount += Module->Functions.size();
  const std::optional<unsigned> StackSize = getAnalysisStackSize(FunctionCount);
  llvm::thread(StackSize, Analyze).join();
}

AnalysisResult analyzeProgram(ArrayRef<const ir::Module *> Modules,
                              AnalysisScope Scope,
                              const AnalysisResources &Resources) {
  AnalysisResult Result;
  runOnLargeStack(Modules,
                  [&] { Result = runAnalyses(Modules, Scope, Resources); });
  return Result;
}

std::vector<SourcePosition>
findReachedLines(ArrayRef<const ir::Module *> Modules) {
  std::set<SourcePosition> Lines;
  runOnLargeStack(Modules, [&] {
    AnalysisManager Analyses(Modules, AnalysisScope::WholeProgram, {});
    for (const ProgramPoint Point :
         findReachedInstructions(Analyses.getSymbolicInputs())) {
      SourcePosition Position = Point.getPosition();
      Position.Column = 0;
      Lines.insert(std::move(Position));
    }
  });
  return {Lines.begin(), Lines.end()};
}

} // namespace spanner_tidy
