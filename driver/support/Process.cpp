//===--- Process.cpp - Running a program with a timeout -------------------===//

#include "driver/support/Process.h"
#include "checks/support/Format.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <memory>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace spanner_tidy::driver {

static constexpr size_t MaxOutputSize = 4 << 20;

static std::vector<char *> makeArgv(llvm::ArrayRef<std::string> Strings) {
  std::vector<char *> Argv;
  for (const std::string &String : Strings)
    Argv.push_back(const_cast<char *>(String.c_str()));
  Argv.push_back(nullptr);
  return Argv;
}

llvm::Expected<pid_t> spawnProcess(llvm::ArrayRef<std::string> Arguments,
                                   llvm::ArrayRef<std::string> Environment,
                                   int OutputFd) {
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, OutputFd, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, OutputFd, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&Actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&Actions, "/");
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  pid_t Pid = 0;
  const int Error =
      posix_spawn(&Pid, Arguments.front().c_str(), &Actions, &Attributes,
                  makeArgv(Arguments).data(), makeArgv(Environment).data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (Error)
    return llvm::createStringError("it cannot be executed: " +
                                   llvm::sys::StrError(Error));
  return Pid;
}

llvm::Expected<std::string> runProgram(llvm::ArrayRef<std::string> Arguments,
                                       llvm::ArrayRef<std::string> Environment,
                                       std::chrono::seconds Timeout) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  const std::unique_ptr<int, void (*)(int *)> ReadEndCloser(
      &Pipe[0], [](int *Fd) { close(*Fd); });
  llvm::Expected<pid_t> Pid = spawnProcess(Arguments, Environment, Pipe[1]);
  close(Pipe[1]);
  if (!Pid)
    return Pid.takeError();

  // A daemon that the program starts may keep the pipe open, so the loop ends
  // when the program has exited and the pipe is empty, not at end of file.
  const auto Deadline = std::chrono::steady_clock::now() + Timeout;
  std::string Output;
  pollfd Poll{Pipe[0], POLLIN, 0};
  int Status = 0;
  bool HasExited = false;
  while (std::chrono::steady_clock::now() < Deadline) {
    HasExited = HasExited || waitpid(*Pid, &Status, WNOHANG) != 0;
    if (poll(&Poll, 1, /*timeout=*/HasExited ? 0 : 2) > 0) {
      char Buffer[4096];
      const ssize_t Size = read(Pipe[0], Buffer, sizeof Buffer);
      if (Size <= 0)
        Poll.fd = -1;
      else if (Output.size() < MaxOutputSize)
        Output.append(Buffer, Size);
    } else if (HasExited) {
      if (Status == 0)
        return Output;
      return llvm::createStringError(
          WIFEXITED(Status)
              ? std::format("it exited with status {}", WEXITSTATUS(Status))
              : std::format("it was ended by signal {}", WTERMSIG(Status)));
    }
  }
  kill(-*Pid, SIGKILL);
  if (!HasExited)
    llvm::sys::RetryAfterSignal(-1, waitpid, *Pid, &Status, 0);
  return llvm::createStringError(
      std::format("it timed out after {} seconds", Timeout.count()));
}

} // namespace spanner_tidy::driver
