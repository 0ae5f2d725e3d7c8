//===--- WorkerPool.h - Jobs in forked processes ----------------*- C++ -*-===//
//
// Each job runs in a fork of this process. It therefore sees all the state that
// existed when it started, needs to free nothing, and can crash without
// affecting other jobs. It returns its results as messages over a socket.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SUPPORT_WORKERPOOL_H
#define SPANNER_TIDY_DRIVER_SUPPORT_WORKERPOOL_H

#include "checks/support/Serialization.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <sys/types.h>

namespace spanner_tidy::driver {

/// A worker's connection to its parent process.
class WorkerChannel {
public:
  explicit WorkerChannel(int Socket) : Socket(Socket) {}

  void sendMessage(llvm::StringRef Message);
  /// Suspends the job, so that another one can run, until the parent resumes
  /// it. Returns the message passed to WorkerPool::resumeJob. If the parent
  /// never resumes the job, the process exits.
  std::string waitForResume();
  /// Returns the result of WorkerJob::OnRequest.
  std::string sendRequest();
  /// Forks this worker, whose channel the child may use until it exits. In
  /// the child, returns a second channel, whose messages the worker passes to
  /// \p OnMessage. In the worker, returns nothing when the child has exited. A
  /// crash of the child counts as a crash of the worker, and ends it.
  static std::optional<WorkerChannel>
  forkAndWait(llvm::function_ref<void(llvm::StringRef)> OnMessage);
  /// Exits the worker process without running destructors.
  [[noreturn]] static void exitWorker();

private:
  std::string exchangeFrames(uint64_t Marker);

  int Socket;
};

/// Deserializes a worker's \p Message into \p Values. A malformed message is a
/// fatal error, since both processes run the same program.
template <typename... Types>
void decodeMessage(llvm::StringRef Message, Types &...Values) {
  if (!fromBytes(Message, Values...))
    llvm::report_fatal_error("a worker sent a malformed message");
}

/// Run is called in the worker. The other callbacks are called in the parent,
/// and may add jobs.
struct WorkerJob {
  std::move_only_function<void(WorkerChannel &)> Run;
  std::move_only_function<void(llvm::StringRef Message)> OnMessage;
  /// Called if the worker could not start or did not exit normally.
  std::move_only_function<void(llvm::StringRef Cause)> OnCrash;
  /// Needed only if the worker calls WorkerChannel::sendRequest.
  std::move_only_function<std::string()> OnRequest;
  /// A spare job starts only when no other job is queued.
  bool IsSpare = false;
};

class WorkerPool {
public:
  using JobId = unsigned;

  explicit WorkerPool(unsigned MaxRunningJobs)
      : MaxRunningJobs(MaxRunningJobs) {}
  WorkerPool(const WorkerPool &) = delete;
  WorkerPool &operator=(const WorkerPool &) = delete;
  /// Terminates the jobs that are still suspended.
  ~WorkerPool();

  unsigned getMaxRunningJobs() const { return MaxRunningJobs; }

  /// Queues \p Job. Jobs of equal WorkerJob::IsSpare start in the order in
  /// which they were added.
  JobId addJob(WorkerJob Job);
  /// Queues the suspended job \p Id ahead of all others, to be resumed with
  /// \p Message. Returns false if that job is not suspended.
  bool resumeJob(JobId Id, std::string Message);
  /// Runs jobs until each one has exited or is suspended.
  void runUntilIdle();

private:
  struct Worker {
    JobId Id = 0;
    WorkerJob Job;
    pid_t Pid = -1;
    int Socket = -1;
    std::string ResumeMessage;
  };
  using WorkerList = std::list<Worker>;

  void startNextJob();
  void receiveFrom(WorkerList::iterator Sender);

  unsigned MaxRunningJobs;
  JobId NextId = 0;
  WorkerList Spare, Queued, Running, Suspended;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SUPPORT_WORKERPOOL_H
