//===--- AnalysisJob.cpp - The analysis in a worker -----------------------===//

#include "driver/pipeline/AnalysisJob.h"
#include "checks/ir/Module.h"
#include "checks/support/Serialization.h"
#include "driver/support/Heap.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

namespace {

/// Keeps the symbolic results of each file in the driver's cache.
class DiskResultCache final : public ResultCache {
public:
  explicit DiskResultCache(DiskCache &Cache) : Cache(Cache) {}

  std::optional<std::string> load(uint64_t Key) override {
    return Cache.load(Key);
  }
  void store(uint64_t Key, StringRef Bytes) override {
    Cache.store(Key, Bytes);
  }

private:
  DiskCache &Cache;
};

} // namespace

llvm::Expected<AnalysisResult>
runAnalysisJob(llvm::ArrayRef<const IndexEntry *> Entries, AnalysisScope Scope,
               DiskCache &Cache, WorkerPool &Workers) {
  uint64_t Key = computeDigest(StringRef("analysis result"), Scope);
  for (const IndexEntry *Entry : Entries)
    Key = computeDigest(Key, llvm::xxh3_64bits(Entry->SerializedModule));
  if (std::optional<AnalysisResult> CachedResult = llvm::expectedToOptional(
          deserializeAnalysisResult(Cache.load(Key).value_or(""))))
    return std::move(*CachedResult);

  const auto Run = [&](WorkerChannel &Parent) {
    std::vector<ir::Module> Modules;
    for (const IndexEntry *Entry : Entries)
      Modules.push_back(ir::deserializeVerifiedModule(Entry->SerializedModule));
    const auto ModulePointers = llvm::to_vector_of<const ir::Module *>(
        llvm::make_pointer_range(Modules));
    DiskResultCache FileResults(Cache);
    Parent.sendMessage(serializeAnalysisResult(
        analyzeProgram(ModulePointers, Scope,
                       {.ThreadCount = Workers.getMaxRunningJobs(),
                        .Cache = Cache.isEnabled() ? &FileResults : nullptr,
                        .InitializeThread = reserveThreadHeap,
                        .DisableFree = true})));
    WorkerChannel::exitWorker();
  };
  std::string ResultBytes, CrashCause;
  Workers.addJob(
      {.Run = Run,
       .OnMessage = [&](StringRef Message) { ResultBytes = Message; },
       .OnCrash = [&](StringRef Cause) { CrashCause = Cause; }});
  Workers.runUntilIdle();
  if (!CrashCause.empty())
    return llvm::createStringError("nothing was analyzed, because the worker "
                                   "for the whole-program analysis crashed: " +
                                   CrashCause);
  Cache.store(Key, ResultBytes);
  return deserializeAnalysisResult(ResultBytes);
}

} // namespace spanner_tidy::driver
