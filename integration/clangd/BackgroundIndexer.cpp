//===--- BackgroundIndexer.cpp - Keeping the index current ----------------===//

#include "integration/clangd/BackgroundIndexer.h"
#include "checks/rules/GitIndex.h"
#include "checks/support/Format.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/support/Process.h"
#include "integration/clangd/Clangd.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::StringRef;

namespace spanner_tidy {

static constexpr std::chrono::seconds PollInterval(1);
/// The amount by which the nice value of a run exceeds that of the server.
static constexpr int NiceIncrement = 10;

/// Returns a digest that changes when one of \p Files is written or replaced.
static uint64_t computeStamp(llvm::ArrayRef<std::string> Files) {
  uint64_t Stamp = 0;
  for (const std::string &File : Files)
    if (llvm::sys::fs::file_status Status; !llvm::sys::fs::status(File, Status))
      Stamp = computeDigest(
          Stamp, Status.getLastModificationTime().time_since_epoch().count(),
          Status.getSize(), Status.getUniqueID().getFile());
  return Stamp;
}

static std::vector<std::string>
getDriverArguments(const IndexLocation &Location) {
  const std::string Server = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  std::vector<std::string> Arguments = {
      getAbsolutePath("spanner-tidy", llvm::sys::path::parent_path(Server)),
      "index", "--progress-lines", "-p=" + Location.DatabasePath};
  if (const auto *JobCount = findClangdOption<llvm::cl::opt<unsigned>>("j"))
    Arguments.push_back(
        std::format("-j{}", std::max(JobCount->getValue(), 1U)));
  for (const std::string &Glob : getQueryDriverGlobs())
    Arguments.push_back("--query-driver=" + Glob);
  return Arguments;
}

static std::vector<std::string> copyEnvironment() {
  std::vector<std::string> Variables;
  for (char **Variable = environ; *Variable; ++Variable)
    Variables.emplace_back(*Variable);
  return Variables;
}

/// Reads \p Descriptor to its end, and reports the lines of progress.
/// \returns the other lines.
static std::string readDriverOutput(int Descriptor,
                                    BackgroundIndexer::Listener &Observer) {
  std::string Messages, Unparsed;
  char Buffer[4096];
  ssize_t Size = 0;
  while ((Size = llvm::sys::RetryAfterSignal(-1, ::read, Descriptor, +Buffer,
                                             sizeof Buffer)) > 0) {
    Unparsed.append(Buffer, Size);
    for (size_t End = 0; (End = Unparsed.find('\n')) != std::string::npos;
         Unparsed.erase(0, End + 1)) {
      StringRef Line(Unparsed.data(), End);
      const bool IsProgress = Line.consume_front("progress: ");
      const auto [Stage, Steps] = Line.split(' ');
      unsigned Completed = 0, Total = 0;
      if (IsProgress && llvm::to_integer(Steps.split('/').first, Completed) &&
          llvm::to_integer(Steps.split('/').second, Total) && Total != 0)
        Observer.onProgress(Stage, Completed, Total);
      else
        Messages += Line.str() + '\n';
    }
  }
  return Messages + Unparsed;
}

bool BackgroundIndexer::runDriver(const IndexLocation &Location,
                                  Listener &Observer) {
  const auto LogFailure = [&](const std::string &Cause) {
    logMessage(std::format("the index of {} is incomplete:\n{}",
                           Location.DatabasePath, StringRef(Cause).rtrim()));
    return false;
  };
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return LogFailure(llvm::sys::StrError());
  const std::vector<std::string> Arguments = getDriverArguments(Location);
  llvm::Expected<pid_t> Pid =
      driver::spawnProcess(Arguments, copyEnvironment(), Pipe[1]);
  close(Pipe[1]);
  if (!Pid) {
    close(Pipe[0]);
    return LogFailure(Arguments.front() + ": " + toString(Pid.takeError()));
  }

  std::unique_lock Lock(Mutex);
  DriverGroup = *Pid;
  if (IsStopping)
    kill(-DriverGroup, SIGKILL);
  Lock.unlock();
  const std::string Messages = readDriverOutput(Pipe[0], Observer);
  close(Pipe[0]);
  // The ID cannot be reused until the process is reaped.
  Lock.lock();
  DriverGroup = 0;
  const bool IsKilled = IsStopping;
  Lock.unlock();
  int Status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, *Pid, &Status, 0);
  return Status == 0 || IsKilled || LogFailure(Messages);
}

void BackgroundIndexer::runThread(Listener &Observer) {
  // On Linux, each thread has its own nice value, which its children inherit.
  setpriority(PRIO_PROCESS, gettid(),
              getpriority(PRIO_PROCESS, gettid()) + NiceIncrement);
  std::unique_lock Lock(Mutex);
  while (!IsStopping) {
    for (Project &Current : Projects) {
      const uint64_t TriggerStamp = computeStamp(Current.TriggerFiles);
      Current.NeedsRun |=
          std::exchange(Current.TriggerStamp, TriggerStamp) != TriggerStamp;
      const bool ShouldRun =
          std::exchange(Current.NeedsRun, false) && !IsStopping;
      Lock.unlock();
      const bool IsComplete =
          ShouldRun && runDriver(Current.Location, Observer);
      const uint64_t IndexStamp = computeStamp(Current.Location.IndexPath);
      if (std::exchange(Current.IndexStamp, IndexStamp) != IndexStamp) {
        ++Generation;
        Observer.onIndexChanged();
      }
      if (ShouldRun)
        Observer.onRunFinished(IsComplete);
      Lock.lock();
    }
    WakeUp.wait_for(Lock, PollInterval, [&] {
      return IsStopping || std::ranges::any_of(Projects, &Project::NeedsRun);
    });
  }
}

BackgroundIndexer &BackgroundIndexer::getInstance() {
  static auto &Instance = *new BackgroundIndexer;
  return Instance;
}

void BackgroundIndexer::start(Listener &Observer) {
  Thread = std::thread([this, &Observer] { runThread(Observer); });
}

void BackgroundIndexer::stop() {
  {
    const std::scoped_lock Lock(Mutex);
    IsStopping = true;
    if (DriverGroup != 0)
      kill(-DriverGroup, SIGKILL);
  }
  WakeUp.notify_one();
  Thread.join();
}

void BackgroundIndexer::addProject(const IndexLocation &Location,
                                   StringRef RepositoryRoot, bool ShouldBuild) {
  const std::scoped_lock Lock(Mutex);
  if (llvm::any_of(Projects, [&](const Project &Known) {
        return Known.Location.IndexPath == Location.IndexPath;
      }))
    return;
  Project &Added = Projects.emplace_back(
      Project{.Location = Location,
              .IndexStamp = computeStamp(Location.IndexPath),
              .NeedsRun = ShouldBuild});
  if (ShouldBuild)
    Added.TriggerFiles.push_back(Location.DatabasePath);
  // git rewrites its index after every command that updates the working tree.
  if (ShouldBuild && !RepositoryRoot.empty())
    Added.TriggerFiles.push_back(findGitDirectory(RepositoryRoot) + "/index");
  WakeUp.notify_one();
}

void BackgroundIndexer::requestRefresh() {
  const std::scoped_lock Lock(Mutex);
  for (Project &Current : Projects)
    Current.NeedsRun = !Current.TriggerFiles.empty();
  WakeUp.notify_one();
}

} // namespace spanner_tidy
