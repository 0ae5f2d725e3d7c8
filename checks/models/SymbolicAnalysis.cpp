//===--- SymbolicAnalysis.cpp - The engine run with the models ------------===//

#include "checks/models/SymbolicAnalysis.h"
#include "checks/analysis/ReleaseQueries.h"
#include "checks/models/EventRecorder.h"
#include "checks/models/SpannerModel.h"
#include "checks/support/Serialization.h"
#include "checks/symbolic/SymbolicExecutor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/thread.h"
#include <atomic>
#include <map>

using namespace llvm;

namespace spanner_tidy {

namespace {

struct Batch {
  std::vector<const LinkedFunction *> Functions;
  ArrayRef<ir::ClassId> MockedClasses;
  uint64_t CacheKey = 0;
  SymbolicResults Results;
  RequestLog Requests;
};

/// Analyzes batches on one thread, with its own copy of each analysis that
/// changes when it is queried.
class BatchAnalyzer {
public:
  explicit BatchAnalyzer(const SymbolicInputs &Inputs)
      : Inputs(Inputs), Dependencies(Inputs.Prog),
        Conditions(Inputs.Prog, Dependencies),
        Writes(Inputs.Writes, Dependencies) {}

  /// Fills in the results of \p Work, and passes each entry to \p OnEntry.
  void analyzeBatch(
      Batch &Work,
      function_ref<void(const LinkedFunction &, const EntryResult &)> OnEntry =
          nullptr);

private:
  void addEntryResult(const LinkedFunction &Function, const EntryResult &Entry,
                      SymbolicResults &Results) const;

  const SymbolicInputs &Inputs;
  DependencyRecorder Dependencies;
  BranchConditions Conditions;
  GlobalWrites Writes;
};

} // namespace

void BatchAnalyzer::addEntryResult(const LinkedFunction &Function,
                                   const EntryResult &Entry,
                                   SymbolicResults &Results) const {
  if (!Entry.IsComplete)
    Results.IncompleteFunctions.push_back(&Function);
  if (!Entry.IsComplete || Entry.IsWidened ||
      mayReleaseInUnreachedCode(Inputs.Prog, Inputs.Calls, Function,
                                Entry.ReachedInstructions))
    Results.InexactFunctions.insert(&Function);
  BitVector VisitedBlocks(Function.Body.Blocks.size());
  Inputs.Prog.getCFG(Function).anyInstructionFrom(
      0, 0, VisitedBlocks, [&](uint32_t Index) {
        if (usesSpanner(Function.Body.Instructions[Index]))
          Results.CallSites.emplace_back(ProgramPoint{&Function, Index},
                                         Entry.ExecutedInstructions[Index]);
        return false;
      });
}

void BatchAnalyzer::analyzeBatch(
    Batch &Work,
    function_ref<void(const LinkedFunction &, const EntryResult &)> OnEntry) {
  Dependencies.setLog(&Work.Requests);
  // It makes each request only once, so every batch needs a new one.
  SideEffectAnalysis SideEffects(Inputs.Prog, Conditions, Dependencies,
                                 Inputs.IsWholeProgram);
  EventRecorder Recorder;
  SpannerModel Models(Writes, Recorder, Work.Results);
  SymbolicExecutor Executor(Inputs.Prog, Inputs.Calls, SideEffects,
                            Dependencies, Models, Work.MockedClasses);
  for (const LinkedFunction *Function : Work.Functions) {
    const EntryResult Entry = Executor.analyzeEntryFunction(
        *Function, Inputs.Frequency.runsConcurrently(*Function));
    addEntryResult(*Function, Entry, Work.Results);
    if (OnEntry)
      OnEntry(*Function, Entry);
  }
  Work.Results.Events = Recorder.getEvents();
  Work.Results.ResolvedGlobals = Writes.takeResolvedGlobals();
}

/// Groups the relevant functions by their file and their mocks.
static std::vector<Batch> formBatches(const SymbolicInputs &Inputs) {
  std::vector<Batch> Batches;
  std::map<std::pair<StringRef, const ir::ClassId *>, size_t> Indices;
  for (const LinkedFunction *Function : Inputs.Calls.getRelevantFunctions()) {
    if (Function->Body.Blocks.empty())
      continue;
    const ArrayRef<ir::ClassId> Mocks =
        Inputs.Tests.getMockedClasses(*Function);
    const auto [Entry, IsNew] = Indices.try_emplace(
        {Function->Module.Paths[Function->Body.Loc.File], Mocks.data()},
        Batches.size());
    if (IsNew)
      Batches.emplace_back().MockedClasses = Mocks;
    Batches[Entry->second].Functions.push_back(Function);
  }
  return Batches;
}

static uint64_t computeCacheKey(const SymbolicInputs &Inputs,
                                const FunctionDigests &Digests,
                                const Batch &Work) {
  ByteWriter Writer;
  Writer(StringRef("symbolic results"), Inputs.IsWholeProgram,
         Work.MockedClasses);
  for (const LinkedFunction *Function : Work.Functions)
    Writer(Digests.getKey(*Function), Digests.getDigest(*Function),
           Inputs.Frequency.runsConcurrently(*Function));
  return xxh3_64bits(Writer.takeBytes());
}

static void analyzeInParallel(const SymbolicInputs &Inputs,
                              ArrayRef<Batch *> Batches, unsigned ThreadCount) {
  if (Batches.empty())
    return;
  std::atomic<size_t> NextIndex = 0;
  const auto AnalyzeBatches = [&] {
    BatchAnalyzer Analyzer(Inputs);
    for (size_t Index = NextIndex++; Index < Batches.size();
         Index = NextIndex++)
      Analyzer.analyzeBatch(*Batches[Index]);
  };
  // A thread has a setup cost, which a few batches do not repay.
  constexpr size_t MinBatchesPerThread = 4;
  const std::optional<unsigned> StackSize =
      getAnalysisStackSize(Inputs.Prog.getFunctions().size());
  std::vector<llvm::thread> Threads;
  while (Threads.size() + 1 <
         std::min<size_t>(ThreadCount, Batches.size() / MinBatchesPerThread))
    Threads.emplace_back(StackSize, AnalyzeBatches);
  AnalyzeBatches();
  for (llvm::thread &Thread : Threads)
    Thread.join();
}

/// Fills in the results of \p Batches, from \p Cache where possible.
static void analyzeWithCache(const SymbolicInputs &Inputs,
                             MutableArrayRef<Batch> Batches,
                             unsigned ThreadCount, ResultCache &Cache) {
  const FunctionDigests Digests(Inputs.Prog, Inputs.Calls, Inputs.Writes);
  std::vector<Batch *> Misses;
  for (Batch &Work : Batches) {
    Work.CacheKey = computeCacheKey(Inputs, Digests, Work);
    const std::optional<std::string> Bytes = Cache.load(Work.CacheKey);
    if (Bytes && deserializeResults(*Bytes, Inputs.Prog, Digests, Work.Results,
                                    Work.Requests))
      continue;
    Work.Results = SymbolicResults();
    Misses.push_back(&Work);
  }
  analyzeInParallel(Inputs, Misses, ThreadCount);
  for (const Batch *Work : Misses)
    Cache.store(Work->CacheKey,
                serializeResults(Work->Results, Work->Requests, Digests));
}

/// Returns the results of all \p Batches, and repeats their requests.
static SymbolicResults mergeResults(const SymbolicInputs &Inputs,
                                    MutableArrayRef<Batch> Batches) {
  SymbolicResults Results;
  for (const LinkedFunction &Function : Inputs.Prog.getFunctions())
    if (Function.Body.Blocks.empty())
      Results.IncompleteFunctions.push_back(&Function);
  // Several batches may observe an event in a callee that they share.
  EventRecorder Recorder;
  for (Batch &Work : Batches) {
    const SymbolicResults Part = std::move(Work.Results);
    for (const Event &Observation : Part.Events)
      Recorder.recordEvent(Observation);
    append_range(Results.OptionsSnapshots, Part.OptionsSnapshots);
    for (const auto &[Point, Names] : Part.Databases)
      Results.Databases[Point].insert(Names.begin(), Names.end());
    append_range(Results.IncompleteFunctions, Part.IncompleteFunctions);
    Results.InexactFunctions.set_union(Part.InexactFunctions);
    append_range(Results.CallSites, Part.CallSites);
    for (const ir::FunctionId Id : Work.Requests.Definitions)
      Inputs.Dependencies.requestDefinition(Id);
    for (const ir::PathElement Member : Work.Requests.Members)
      Inputs.Dependencies.requestReferences(Member);
    for (const ir::PathElement Global : Part.ResolvedGlobals)
      Inputs.Writes.requestCallersOfWriters(Global);
  }
  Results.Events = Recorder.getEvents();
  return Results;
}

SymbolicResults runSymbolicAnalysis(const SymbolicInputs &Inputs,
                                    const AnalysisResources &Resources) {
  std::vector<Batch> Batches = formBatches(Inputs);
  if (Resources.Cache)
    analyzeWithCache(Inputs, Batches, Resources.ThreadCount, *Resources.Cache);
  else
    analyzeInParallel(Inputs, to_vector(make_pointer_range(Batches)),
                      Resources.ThreadCount);
  return mergeResults(Inputs, Batches);
}

std::vector<ProgramPoint>
findReachedInstructions(const SymbolicInputs &Inputs) {
  Batch Work;
  for (const LinkedFunction &Function : Inputs.Prog.getFunctions())
    if (!Function.Body.Blocks.empty())
      Work.Functions.push_back(&Function);
  std::vector<ProgramPoint> Points;
  BatchAnalyzer(Inputs).analyzeBatch(
      Work, [&](const LinkedFunction &Function, const EntryResult &Entry) {
        for (const unsigned Index : Entry.ReachedInstructions.set_bits())
          Points.push_back({&Function, Index});
      });
  return Points;
}

} // namespace spanner_tidy
