//===--- AnalysisPipeline.cpp - Analyzing a whole build -------------------===//

#include "driver/pipeline/AnalysisPipeline.h"
#include "checks/ir/Module.h"
#include "checks/support/Serialization.h"
#include "driver/pipeline/AnalysisJob.h"
#include "driver/pipeline/HeaderOwnership.h"
#include "driver/pipeline/NonCxxSourceScanner.h"
#include "driver/pipeline/ParseScheduler.h"
#include "driver/pipeline/RelevanceFilter.h"
#include "driver/pipeline/ReportFilter.h"
#include "driver/pipeline/UserRules.h"
#include "driver/support/Files.h"

namespace spanner_tidy::driver {

using llvm::ArrayRef;
using llvm::StringRef;

namespace {

struct UnitState : ParseTask {
  /// Whether its IR has been loaded or requested, even if the parse failed.
  bool IsRequested = false;
  /// A digest of everything that its IR depends on, or 0 if that is unknown.
  uint64_t CacheKey = 0;
  bool HasAssignedHeaders = false;
};

class AnalysisPipeline {
public:
  AnalysisPipeline(const TranslationUnitSet &UnitSet,
                   const PipelineOptions &Options, DiskCache &Cache,
                   RunResult &Result)
      : UnitSet(UnitSet), Options(Options), Cache(Cache), Result(Result),
        Progress(Options.Progress),
        Scans(Cache, UnitSet.DatabasePath, Options.Overrides),
        Workers(Options.JobCount),
        Scheduler(Options, Scans, Cache, Workers, Progress),
        NonCxxSources(UnitSet.NonCxxSources, Scans.getFileCache()),
        Filter(UnitSet), States(UnitSet.Units.size()) {}

  void run();

private:
  // Stages 1 and 2: scanning and parsing.
  void scanUnits();
  std::vector<UnitState *> assignHeaders();
  void loadCachedModule(UnitState &State);
  bool parseUnits(llvm::function_ref<bool(const UnitState &)> ShouldParse,
                  size_t MaxCount = SIZE_MAX);
  void parseBatch(ArrayRef<UnitState *> Batch);
  void storeParsedModule(UnitState &State);
  bool isConsistentWithScan(const UnitState &State) const;

  // Stage 3: the analysis.
  std::vector<const IndexEntry *> getIndexEntries() const;
  llvm::Expected<AnalysisResult> analyzeRelevantUnits();
  void diagnoseUnmatchedRules();
  void skipIrrelevantFailures(const AnalysisResult &Analysis);

  // Stage 4: diagnostics and results.
  void assignFindings(ArrayRef<Finding> Findings);
  void buildDiagnostics();
  void writeIndex(const AnalysisResult &Analysis);
  void addRunDiagnostic(StringRef File, Diagnostic Diag);
  void collectUnitResults();
  void collectAnalysisResults(const AnalysisResult &Analysis);

  const TranslationUnitSet &UnitSet;
  const PipelineOptions &Options;
  DiskCache &Cache;
  RunResult &Result;

  ProgressBar Progress;
  ScanCache Scans;
  WorkerPool Workers;
  ParseScheduler Scheduler;
  NonCxxSourceScanner NonCxxSources;
  ReportFilter Filter;
  /// One element for each of UnitSet.Units.
  std::vector<UnitState> States;
  /// The text of each user pattern that has matched in some module.
  llvm::StringSet<> MatchedRules;
};

} // namespace

void AnalysisPipeline::run() {
  scanUnits();
  Progress.beginStage("parsing");
  llvm::Expected<AnalysisResult> Analysis = analyzeRelevantUnits();
  if (!Analysis) {
    Result.RunDiagnostics.push_back(makeError(toString(Analysis.takeError())));
    collectUnitResults();
    return;
  }
  diagnoseUnmatchedRules();
  skipIrrelevantFailures(*Analysis);

  for (const UnitState &State : States)
    Filter.addUnit(State, Scans.getDependencies());
  llvm::append_range(Result.RunDiagnostics, Filter.diagnoseUnmatchedPaths());
  if (!Options.SkipDiagnostics) {
    assignFindings(Analysis->Findings);
    buildDiagnostics();
  }
  writeIndex(*Analysis);
  collectUnitResults();
  collectAnalysisResults(*Analysis);
}

void AnalysisPipeline::scanUnits() {
  std::vector<const ScanResult *> UnitScans(States.size());
  if (!Options.IsExhaustive)
    UnitScans =
        Scans.scanUnits(UnitSet.Units, Options.JobCount, Workers, Progress);
  for (const auto [State, Unit, Scan] :
       llvm::zip_equal(States, UnitSet.Units, UnitScans)) {
    State.Unit = &Unit;
    State.Scan = Scan;
    if (Scan && Scan->IsComplete)
      Scheduler.addUnit(State);
  }
  assignHeaders();
}

/// Gives each header to the first of its includers that has not failed, and
/// loads the cached IR for that assignment.
/// \returns the requested units that must be parsed again as a result.
std::vector<UnitState *> AnalysisPipeline::assignHeaders() {
  HeaderOwnership Ownership;
  std::vector<UnitState *> OutdatedStates;
  for (UnitState &State : States) {
    if (!State.Scan || !State.Scan->IsComplete || State.HasFailed)
      continue;
    std::vector<uint64_t> ForeignHeaders = Ownership.addUnit(State);
    if (std::exchange(State.HasAssignedHeaders, true) &&
        ForeignHeaders == State.ForeignHeaders)
      continue;
    State.ForeignHeaders = std::move(ForeignHeaders);
    State.CacheKey =
        computeDigest(State.Unit->computeDigest(), State.Scan->DependencyDigest,
                      State.ForeignHeaders);
    // An irrelevant module does not change the result, and loading every cached
    // one may save an iteration of analyzeRelevantUnits.
    State.Entry.reset();
    loadCachedModule(State);
    if (State.IsRequested && !State.Entry)
      OutdatedStates.push_back(&State);
  }
  return OutdatedStates;
}

/// A module is verified before it is stored, and the cache has checksums, so
/// this need not deserialize it.
void AnalysisPipeline::loadCachedModule(UnitState &State) {
  IndexEntry Entry;
  std::vector<std::string> Rules;
  if (!fromBytes(Cache.load(State.CacheKey).value_or(""), Entry, Rules))
    return;
  MatchedRules.insert(Rules.begin(), Rules.end());
  State.Entry = std::move(Entry);
  State.IsRequested = true;
}

/// Builds the IR of up to \p MaxCount units that have not been requested before
/// and that satisfy \p ShouldParse.
/// \returns false if there is no such unit.
bool AnalysisPipeline::parseUnits(
    llvm::function_ref<bool(const UnitState &)> ShouldParse, size_t MaxCount) {
  std::vector<UnitState *> Batch;
  for (UnitState &State : States) {
    if (State.IsRequested || Batch.size() >= MaxCount || !ShouldParse(State))
      continue;
    State.IsRequested = true;
    Batch.push_back(&State);
  }
  parseBatch(Batch);
  return !Batch.empty();
}

void AnalysisPipeline::parseBatch(ArrayRef<UnitState *> Batch) {
  Scheduler.runTasks(llvm::to_vector_of<ParseTask *>(Batch));
  // Saving now preserves the scans and PCHs if the run is interrupted later.
  Scans.save();
  for (UnitState *State : Batch)
    if (State->Entry)
      storeParsedModule(*State);
  if (std::ranges::any_of(Batch, &UnitState::HasFailed))
    parseBatch(assignHeaders());
}

void AnalysisPipeline::storeParsedModule(UnitState &State) {
  llvm::Expected<ir::Module> Module =
      ir::deserializeModule(State.Entry->SerializedModule);
  if (!Module) {
    State.Diagnostics = {makeError(
        State.Unit->File + ": not analyzed: " + toString(Module.takeError()))};
    State.HasFailed = true;
    State.Entry.reset();
    return;
  }
  MatchedRules.insert(Module->MatchedRules.begin(), Module->MatchedRules.end());
  if (State.CacheKey && isConsistentWithScan(State))
    Cache.store(State.CacheKey, toBytes(*State.Entry, Module->MatchedRules));
  else
    State.CacheKey = 0;
}

/// Returns false if a user file changed between the scan and the parse.
bool AnalysisPipeline::isConsistentWithScan(const UnitState &State) const {
  const auto ScannedFiles =
      Scans.getDependencies().getUserFiles(State.Scan->Dependencies);
  return llvm::all_of(State.Entry->Sources, [&](const SourceVersion &Parsed) {
    return llvm::any_of(ScannedFiles, [&](const Dependency &Scanned) {
      return Scanned.ContentDigest == Parsed.Digest &&
             Scanned.RealPath == Parsed.File;
    });
  });
}

std::vector<const IndexEntry *> AnalysisPipeline::getIndexEntries() const {
  std::vector<const IndexEntry *> Entries;
  for (const UnitState &State : States)
    if (State.Entry)
      Entries.push_back(&*State.Entry);
  return Entries;
}

/// Alternates between analyzing and parsing until no unparsed unit could change
/// the result.
llvm::Expected<AnalysisResult> AnalysisPipeline::analyzeRelevantUnits() {
  parseUnits([&](const UnitState &State) {
    return !State.Scan || UnitSet.SelectedPaths.contains(State.Unit->File) ||
           isAlwaysRelevant(State, Scans.getDependencies());
  });
  const AnalysisScope Scope = UnitSet.IsWholeProgram
                                  ? AnalysisScope::WholeProgram
                                  : AnalysisScope::Partial;
  while (true) {
    llvm::Expected<AnalysisResult> Analysis =
        runAnalysisJob(getIndexEntries(), Scope, Cache, Workers);
    if (!Analysis || std::ranges::all_of(States, &UnitState::IsRequested))
      return Analysis;
    const RelevanceFilter Relevance(*Analysis, Scans.getDependencies());
    if (!parseUnits([&](const UnitState &State) {
          return Relevance.isRelevant(State);
        }))
      return Analysis;
  }
}

/// A rule may match only in units that are irrelevant to the analysis, so this
/// parses those in which it might match before it warns.
void AnalysisPipeline::diagnoseUnmatchedRules() {
  if (!UnitSet.IsWholeProgram)
    return;
  for (const UserRule &Rule : collectUserRules(UnitSet.Units)) {
    const auto MayMatch = [&](const UnitState &State) {
      return Rule.mayMatchIn(*State.Scan, Scans.getDependencies());
    };
    while (!MatchedRules.contains(Rule.getPatternText())) {
      if (!parseUnits(MayMatch, Options.JobCount)) {
        Result.RunDiagnostics.push_back(Rule.makeUnmatchedWarning());
        break;
      }
    }
  }
}

/// Treats a unit that does not compile as skipped, with a warning, if it would
/// not have been parsed had its scan succeeded.
void AnalysisPipeline::skipIrrelevantFailures(const AnalysisResult &Analysis) {
  if (!UnitSet.IsWholeProgram ||
      std::ranges::none_of(States, &UnitState::HasFailed))
    return;
  const RelevanceFilter Relevance(Analysis, Scans.getDependencies());
  for (UnitState &State : States) {
    if (!State.HasFailed || !State.Scan || State.Scan->Dependencies.empty() ||
        mayUseSpanner(State, Scans.getDependencies()) ||
        Relevance.isRelevant(State))
      continue;
    State.HasFailed = State.IsParsed = false;
    State.Diagnostics = {makeWarning(State.Unit->File +
                                     ": skipped, because Clang cannot compile "
                                     "it and it cannot affect the findings")};
  }
}

/// Copies to each unit the \p Findings that it must report. Weakens the
/// conditions of their fixes to account for code that was not analyzed.
void AnalysisPipeline::assignFindings(ArrayRef<Finding> Findings) {
  const bool HasFailedUnit = !UnitSet.InvalidEntries.empty() ||
                             std::ranges::any_of(States, &UnitState::HasFailed);
  llvm::StringMap<std::vector<const Finding *>> FindingsByMainFile;
  for (const Finding &Candidate : Findings)
    if (Filter.isReported(Candidate.Position.File))
      FindingsByMainFile[Candidate.MainFile].push_back(&Candidate);

  for (UnitState &State : States) {
    if (!State.Entry)
      continue;
    const FileSettings &Settings = *State.Unit->Settings;
    for (const Finding *Candidate :
         FindingsByMainFile.lookup(State.Unit->File)) {
      if (!Settings.isCheckEnabled(Candidate->Check))
        continue;
      auto &Conditions = State.Findings.emplace_back(*Candidate).Conditions;
      Conditions.IsWholeProgram &= !HasFailedUnit;
      Conditions.MayChangeInputs |=
          Candidate->Fix && sharesConnection(*Candidate->Fix) &&
          NonCxxSources.mayChangeProcessInputs(Settings.Config.getRules());
    }
  }
}

/// Converts the findings of each unit to diagnostics, unless those are cached.
void AnalysisPipeline::buildDiagnostics() {
  std::vector<ParseTask *> Tasks;
  std::vector<uint64_t> Keys;
  for (UnitState &State : States) {
    if (State.Findings.empty())
      continue;
    const uint64_t Key =
        State.CacheKey
            ? computeDigest(State.CacheKey, serializeFindings(State.Findings),
                            State.Unit->Settings->DiagnosticDigest,
                            Options.Fixes)
            : 0;
    if (Key && fromBytes(Cache.load(Key).value_or(""), State.Diagnostics))
      continue;
    Tasks.push_back(&State);
    Keys.push_back(Key);
  }
  Progress.beginStage("checking");
  Scheduler.runTasks(Tasks);
  Scans.save();
  for (const auto [Task, Key] : llvm::zip_equal(Tasks, Keys))
    if (Key && !Task->HasFailed)
      Cache.store(Key, toBytes(Task->Diagnostics));
}

void AnalysisPipeline::writeIndex(const AnalysisResult &Analysis) {
  if (Options.IndexPath.empty())
    return;
  const std::string Bytes = serializeIndex(getIndexEntries(), Analysis);
  // Editors reload the index whenever the file is replaced.
  const auto OldIndex = llvm::expectedToOptional(readFile(Options.IndexPath));
  if (OldIndex && (*OldIndex)->getBuffer() == Bytes)
    return;
  if (llvm::Error Error = writeFile(Options.IndexPath, Bytes))
    Result.RunDiagnostics.push_back(
        makeWarning("cannot write the index: " + toString(std::move(Error))));
}

/// Adds \p Diag, which is about \p File. An error in a file that is not
/// selected becomes a warning, so that it does not fail the run.
void AnalysisPipeline::addRunDiagnostic(StringRef File, Diagnostic Diag) {
  Diag.IsError &= UnitSet.isSelected(File);
  Result.RunDiagnostics.push_back(std::move(Diag));
}

static void countUnit(const ParseTask &Task, FileStatistics &Statistics) {
  if (Task.HasFailed) {
    ++Statistics.FailedCount;
  } else if (Task.IsParsed) {
    ++Statistics.ParsedCount;
    Statistics.ParsedWithPCHCount += Task.IsParsedWithPCH;
  } else if (Task.Entry) {
    ++Statistics.CachedCount;
  } else {
    ++Statistics.SkippedCount;
  }
}

void AnalysisPipeline::collectUnitResults() {
  FileStatistics &Statistics = Result.Statistics;
  Statistics.SkippedCount = UnitSet.SkippedCount;
  Statistics.FailedCount = UnitSet.InvalidEntries.size();
  Statistics.BuiltPCHCount = Scheduler.getBuiltPCHCount();
  for (const InvalidEntry &Entry : UnitSet.InvalidEntries)
    addRunDiagnostic(Entry.File, Entry.Error);
  for (UnitState &State : States) {
    countUnit(State, Statistics);
    for (Diagnostic &Diag : State.Diagnostics)
      if (Diag.isFinding())
        Result.Findings.push_back(std::move(Diag));
      else
        addRunDiagnostic(State.Unit->File, std::move(Diag));
  }
}

void AnalysisPipeline::collectAnalysisResults(const AnalysisResult &Analysis) {
  Result.ReportedFiles = Filter.getReportedFiles();
  for (const Finding &Defect : Analysis.Findings)
    Result.UnfilteredFindings.emplace_back(Defect.Position, Defect.Check);
  for (const IncompleteFunction &Function : Analysis.IncompleteFunctions)
    if (Filter.isReported(Function.Position.File))
      Result.RunDiagnostics.push_back(
          makeError(Function.Message, Function.Position));
  for (const InventoryEntry &Entry : Analysis.Inventory)
    if (Filter.isReported(Entry.Position.File))
      Result.Inventory.push_back(Entry);
  for (const CallSiteCount &Sites : Analysis.CallSites)
    if (Filter.isReported(Sites.File)) {
      Result.CallSiteCount += Sites.TotalCount;
      Result.AnalyzedCallSiteCount += Sites.AnalyzedCount;
    }
}

RunResult analyzeBuild(const TranslationUnitSet &UnitSet,
                       const PipelineOptions &Options) {
  RunResult Result;
  const auto WarnOnCacheError = [&](llvm::Error Error) {
    if (Error)
      Result.RunDiagnostics.push_back(
          makeWarning("cannot write to the cache, so runs will be slow; choose "
                      "another with --cache-dir: " +
                      toString(std::move(Error))));
  };
  DiskCache Cache;
  if (!Options.IsExhaustive)
    WarnOnCacheError(
        DiskCache::open(Options.CacheDirectory, Options.MaxCacheBytes)
            .moveInto(Cache));
  AnalysisPipeline(UnitSet, Options, Cache, Result).run();
  WarnOnCacheError(Cache.close());
  return Result;
}

} // namespace spanner_tidy::driver
