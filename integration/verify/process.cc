#include "process.h"

#include "spanner_runtime/net/loopback.h"
#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <format>
#include <fstream>
#include <set>
#include <sstream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <system_error>
#include <thread>

namespace spanner_verify {
namespace {

using spanner_runtime::net::FileDescriptor;

constexpr std::array kForwardedSignals = {SIGHUP,  SIGINT,  SIGQUIT,
                                          SIGTERM, SIGUSR1, SIGUSR2};

sigset_t GetBlockedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (int const signal : kForwardedSignals)
    sigaddset(&signals, signal);
  return signals;
}

std::vector<char *> ToCStringArray(std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string &text : strings)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void AppendInheritedVariables(std::vector<std::string> &environment) {
  std::set<std::string> overridden;
  auto const get_name = [](std::string const &variable) {
    return variable.substr(0, variable.find('='));
  };
  for (std::string const &variable : environment)
    overridden.insert(get_name(variable));
  for (char **variable = environ; *variable != nullptr; ++variable)
    if (!overridden.contains(get_name(*variable)))
      environment.emplace_back(*variable);
}

/// Runs between fork and exec, so it must not allocate. Returns errno on
/// failure, and does not return on success.
int ExecInChild(char **arguments, char **environment, ChildProcess::Role role,
                int parent_id) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent_id)
    return ESRCH;
  if (role == ChildProcess::Role::kServer) {
    setpgid(0, 0);
    int const null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int const stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      if (null_fd < 0 || dup2(null_fd, stream) < 0)
        return errno;
  }
  sigset_t const blocked_signals = GetBlockedSignals();
  sigprocmask(SIG_UNBLOCK, &blocked_signals, nullptr);
  execvpe(arguments[0], arguments, environment);
  return errno;
}

/// Returns zero if `process_id` no longer exists.
int GetParentProcessId(int process_id) {
  std::ifstream file(std::format("/proc/{}/stat", process_id));
  std::string line;
  std::getline(file, line, '\0');
  // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  char state = 0;
  int parent_id = 0;
  fields >> state >> parent_id;
  return parent_id;
}

} // namespace

void InitializeChildSupervision() {
  // The parent may have set SIGCHLD to SIG_IGN, which discards exit statuses.
  (void)std::signal(SIGCHLD, SIG_DFL);
  sigset_t const blocked_signals = GetBlockedSignals();
  sigprocmask(SIG_BLOCK, &blocked_signals, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool IsInterruptPending() {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(kForwardedSignals, [&](int signal) {
    return sigismember(&pending, signal);
  });
}

ChildProcess::ChildProcess(std::vector<std::string> command,
                           std::vector<std::string> environment, Role role) {
  auto const make_error = [&](int error) {
    return std::system_error(error, std::generic_category(),
                             "cannot run '" + command.front() + "'");
  };
  AppendInheritedVariables(environment);
  auto arguments = ToCStringArray(command);
  auto environment_pointers = ToCStringArray(environment);
  std::array<int, 2> pipe_fds{};
  if (pipe2(pipe_fds.data(), O_CLOEXEC) != 0)
    throw make_error(errno);
  FileDescriptor const error_reader(pipe_fds[0]);
  {
    FileDescriptor const error_writer(pipe_fds[1]);
    int const parent_id = getpid();
    // Unlike fork(), this does not run gRPC's handlers, which stop its threads.
    id_ = _Fork();
    if (id_ < 0)
      throw make_error(errno);
    if (id_ == 0) {
      int const error = ExecInChild(
          arguments.data(), environment_pointers.data(), role, parent_id);
      _exit(write(error_writer.get(), &error, sizeof error) < 0 ? 126 : 127);
    }
  }
  if (int error = 0; read(error_reader.get(), &error, sizeof error) > 0) {
    waitpid(id_, nullptr, 0);
    throw make_error(error);
  }
}

ChildProcess::~ChildProcess() {
  if (PollExitStatus())
    return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::optional<int> ChildProcess::PollExitStatus() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return status_;
}

int ChildProcess::Wait() {
  sigset_t const blocked_signals = GetBlockedSignals();
  while (true) {
    if (auto const status = PollExitStatus())
      return *status;
    siginfo_t signal{};
    if (sigwaitinfo(&blocked_signals, &signal) < 0 ||
        signal.si_signo == SIGCHLD)
      continue;
    // The terminal already sends keyboard signals to the child.
    bool const is_from_keyboard =
        signal.si_code == SI_KERNEL && signal.si_signo != SIGHUP;
    if (!is_from_keyboard)
      kill(id_, signal.si_signo);
  }
}

int TerminateDescendants(int excluded_process_id) {
  auto const deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(2);
  std::set<int> signaled_ids;
  // When a child exits, its children are reparented to this process.
  for (bool has_children = true; has_children;) {
    has_children = false;
    for (int const process_id : spanner_runtime::net::ListProcessIds()) {
      if (process_id == excluded_process_id ||
          GetParentProcessId(process_id) != getpid())
        continue;
      has_children = true;
      if (waitpid(process_id, nullptr, WNOHANG) != 0)
        continue;
      bool const is_past_deadline = std::chrono::steady_clock::now() > deadline;
      // kill() fails if the process has changed its user ID.
      if ((signaled_ids.insert(process_id).second || is_past_deadline) &&
          kill(process_id, is_past_deadline ? SIGKILL : SIGTERM) != 0)
        return static_cast<int>(signaled_ids.size());
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
  return static_cast<int>(signaled_ids.size());
}

} // namespace spanner_verify
