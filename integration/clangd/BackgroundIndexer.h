//===--- BackgroundIndexer.h - Keeping the index current --------*- C++ -*-===//
//
// One thread runs `spanner-tidy index` for each project that has an open file.
// A separate process keeps the driver's forks, memory and crashes out of the
// language server.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_INTEGRATION_CLANGD_BACKGROUNDINDEXER_H
#define SPANNER_TIDY_INTEGRATION_CLANGD_BACKGROUNDINDEXER_H

#include "checks/index/IndexLocation.h"
#include "llvm/ADT/StringRef.h"
#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <sys/types.h>
#include <thread>

namespace spanner_tidy {

/// All methods are thread-safe.
class BackgroundIndexer {
public:
  /// Its methods are called on the indexer's thread.
  class Listener {
  public:
    virtual ~Listener() = default;
    /// A run that finds every file in the cache has no steps.
    virtual void onProgress(llvm::StringRef Stage, unsigned CompletedSteps,
                            unsigned TotalSteps) = 0;
    /// \p IsComplete is false if some code could not be analyzed.
    virtual void onRunFinished(bool IsComplete) = 0;
    /// An index has been replaced, by this process or by another.
    virtual void onIndexChanged() = 0;
  };

  /// Returns the indexer of this process. It is never destroyed, since clangd's
  /// threads may outlive main.
  static BackgroundIndexer &getInstance();

  /// \p Observer must live until stop returns.
  void start(Listener &Observer);
  /// Kills the current run, and joins the thread.
  void stop();

  /// Watches the index at \p Location, unless that is already done. If
  /// \p ShouldBuild is true, also builds it, and refreshes it whenever the
  /// database or git's index in \p RepositoryRoot changes.
  void addProject(const IndexLocation &Location, llvm::StringRef RepositoryRoot,
                  bool ShouldBuild);

  /// Schedules a run for each project, because a file has been saved.
  void requestRefresh();

  /// Returns the number of times that an index has changed.
  unsigned getGeneration() const { return Generation; }

private:
  struct Project {
    IndexLocation Location;
    /// The files whose change causes a run. If it is empty, there is no run.
    std::vector<std::string> TriggerFiles;
    /// The digests of the status of TriggerFiles before the last run, and of
    /// the status of the index.
    uint64_t TriggerStamp = 0;
    uint64_t IndexStamp = 0;
    bool NeedsRun = false;
  };

  void runThread(Listener &Observer);
  /// Returns false if some code could not be analyzed.
  bool runDriver(const IndexLocation &Location, Listener &Observer);

  std::thread Thread;
  std::atomic<unsigned> Generation = 0;
  /// It guards the members below, and is released during a run or a callback.
  std::mutex Mutex;
  std::condition_variable WakeUp;
  std::list<Project> Projects;
  /// The process group of the current run, or 0.
  pid_t DriverGroup = 0;
  bool IsStopping = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_INTEGRATION_CLANGD_BACKGROUNDINDEXER_H
