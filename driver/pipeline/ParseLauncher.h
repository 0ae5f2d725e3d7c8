//===--- ParseLauncher.h - Running parses in workers ------------*- C++ -*-===//
//
// Starts a worker for each parse, or passes the parse to a server that has
// loaded its PCH. If a parse fails or crashes, the unit is parsed again with
// fewer shortcuts, and last in full. That result is authoritative.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PARSELAUNCHER_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PARSELAUNCHER_H

#include "driver/parse/UnitParser.h"
#include "driver/pipeline/ParseTask.h"
#include "driver/pipeline/PipelineOptions.h"
#include "driver/pipeline/ScanCache.h"
#include <deque>
#include <map>

namespace spanner_tidy::driver {

/// The shortcuts of one parse. A failure removes them from first to last.
struct ParseStrategy {
  const SharedPCH *ProjectPCH = nullptr;
  const SharedPCH *BasePCH = nullptr;
  bool SkipThirdPartyBodies = true;

  const SharedPCH *getPCH() const { return ProjectPCH ? ProjectPCH : BasePCH; }
};

class ParseLauncher {
public:
  /// Every argument must outlive the launcher.
  ParseLauncher(const PipelineOptions &Options, ScanCache &Scans,
                WorkerPool &Workers, ProgressBar &Progress)
      : Options(Options), Scans(Scans), Workers(Workers), Progress(Progress) {}

  /// Announces that \p TaskCount tasks follow before the workers become idle.
  void beginBatch(size_t TaskCount);
  /// Returns true if a parse with a project PCH can report the findings of
  /// \p Task.
  bool allowsProjectPCH(const ParseTask &Task) const;
  /// Passes the findings of \p Task to the job that has retained its AST.
  /// \returns false if there is no such job.
  bool tryResumeTask(const ParseTask &Task);
  /// Queues a parse, whose results are stored in \p Task.
  void launchParse(ParseTask &Task, ParseStrategy Strategy);

private:
  struct RetainedJob {
    WorkerPool::JobId Id = 0;
    bool HasProjectPCH = false;
  };

  /// The tasks that the same servers can parse.
  struct ServerQueue {
    ParseStrategy Strategy;
    std::deque<ParseTask *> Tasks;
    /// The servers that will request another task.
    unsigned ServerCount = 0;
  };
  /// A PCH, and a digest of the settings and flags that a server cannot change.
  using ServerKey = std::pair<const SharedPCH *, uint64_t>;

  ParseMode getParseMode(const ParseTask &Task, ParseStrategy Strategy) const;
  void launchServerIfNeeded(ServerQueue &Queue);
  void handleMessage(ParseTask &Task, llvm::StringRef Bytes,
                     ParseStrategy Strategy);
  void handleCrash(ParseTask &Task, llvm::StringRef Cause,
                   ParseStrategy Strategy);
  void handleResult(ParseTask &Task, ParseResult Result,
                    ParseStrategy Strategy);

  const PipelineOptions &Options;
  ScanCache &Scans;
  WorkerPool &Workers;
  ProgressBar &Progress;

  /// The jobs that keep their AST while suspended, in case their unit turns out
  /// to have findings.
  llvm::DenseMap<const ParseTask *, RetainedJob> RetainedJobs;
  std::map<ServerKey, ServerQueue> ServerQueues;
  /// Whether all tasks of the current batch can run at once.
  bool IsSmallBatch = false;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PARSELAUNCHER_H
