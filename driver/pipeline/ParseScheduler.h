//===--- ParseScheduler.h - Choosing how to parse each unit -----*- C++ -*-===//
//
// A unit is parsed with a project PCH or a base PCH if a compatible one exists
// or is worth building, and otherwise with third-party function bodies skipped.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PARSESCHEDULER_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PARSESCHEDULER_H

#include "driver/pipeline/PCHCompatibility.h"
#include "driver/pipeline/PCHGrouping.h"
#include "driver/pipeline/ParseLauncher.h"
#include "driver/pipeline/ProjectPCHGrouping.h"
#include "driver/pipeline/ScanCache.h"
#include <list>

namespace spanner_tidy::driver {

class ParseScheduler {
public:
  /// Every argument must outlive the scheduler.
  ParseScheduler(const PipelineOptions &Options, ScanCache &Scans,
                 DiskCache &Cache, WorkerPool &Workers, ProgressBar &Progress)
      : Options(Options), Scans(Scans), Cache(Cache), Workers(Workers),
        Launcher(Options, Scans, Workers, Progress) {}

  /// Records the complete scan of \p Unit, so that the PCHs that are built now
  /// also fit that unit if it is parsed later. It must outlive the scheduler.
  void addUnit(const ScannedUnit &Unit);

  /// Returns when each of \p Tasks has been parsed or has failed.
  void runTasks(llvm::ArrayRef<ParseTask *> Tasks);

  unsigned getBuiltPCHCount() const { return BuiltPCHCount; }

private:
  struct PCHChoice {
    /// This is null if no PCH is compatible and reduces RemainingBytes.
    const SharedPCH *PCH = nullptr;
    /// The bytes of third-party code that the unit must still parse.
    uint64_t RemainingBytes = 0;
  };

  using TaskList = llvm::ArrayRef<ParseTask *>;
  /// Receives a PCH, or null if it could not be built or written.
  using PCHCallback = std::function<void(const SharedPCH *)>;

  bool isFileIntact(const SharedPCH &PCH);
  const PCHCompatibility &getCompatibility(const SharedPCH &PCH) const;
  void requestPCH(uint64_t SourceDigest,
                  std::function<SharedPCH(llvm::StringRef Path)> Build,
                  const PCHCallback &OnReady);
  const SharedPCH *addBuiltPCH(llvm::StringRef Message);

  // Choosing a base PCH.
  PCHChoice chooseBasePCH(const ParseTask &Task);
  void scheduleTasks(TaskList Tasks, unsigned Attempt);
  void scheduleBasePCH(const PCHGroup &Group, unsigned Attempt);
  void scheduleCompatibleTasks(const SharedPCH &PCH, TaskList Tasks,
                               unsigned Attempt);

  // Choosing a project PCH.
  const SharedPCH *chooseProjectPCH(const ParseTask &Task,
                                    const SharedPCH &Base);
  uint64_t computeSavedBytes(const ProjectPCHGroup &Group);
  void scheduleWithBasePCH(const SharedPCH &Base, TaskList Tasks,
                           unsigned Attempt);
  void scheduleProjectPCH(const ProjectPCHGroup &Group, unsigned Attempt);

  const PipelineOptions &Options;
  ScanCache &Scans;
  DiskCache &Cache;
  WorkerPool &Workers;
  ParseLauncher Launcher;

  /// One element for each PCH in Scans.
  std::list<PCHCompatibility> AvailablePCHs;
  /// The PCHs whose files have been verified in this run.
  llvm::DenseSet<const SharedPCH *> IntactPCHs;
  /// The units of addUnit that can use a PCH.
  std::vector<const ScannedUnit *> Units;
  llvm::DenseSet<IdentifierHash> TestedMacros;
  /// The union of SharedPCH::RejectedHeaders in this run.
  llvm::DenseSet<uint64_t> RejectedHeaders;
  unsigned BuiltPCHCount = 0;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PARSESCHEDULER_H
