// Runs child processes, forwards signals to them, and ensures that no
// descendant outlives this process.

#ifndef SPANNER_VERIFY_PROCESS_H
#define SPANNER_VERIFY_PROCESS_H

#include <optional>
#include <string>
#include <vector>

namespace spanner_verify {

/// Blocks the signals that ChildProcess::Wait() forwards, and makes this
/// process the subreaper of its descendants. Call it before any thread starts.
void InitializeChildSupervision();

/// Returns true if one of the forwarded signals is pending.
bool IsInterruptPending();

class ChildProcess {
public:
  enum class Role : bool {
    /// Shares the terminal and the standard streams.
    kCommand,
    /// Has its standard streams on /dev/null and its own process group, so it
    /// receives no signals from the terminal.
    kServer,
  };

  /// The "NAME=value" entries of `environment` override the inherited ones.
  /// Throws std::system_error if `command` cannot be executed.
  ChildProcess(std::vector<std::string> command,
               std::vector<std::string> environment, Role role);
  ChildProcess(ChildProcess const &) = delete;
  ChildProcess &operator=(ChildProcess const &) = delete;
  /// Kills the process if it is still running.
  ~ChildProcess();

  int id() const { return id_; }
  /// Returns the exit status, or std::nullopt if the process is running. As in
  /// a shell, the status is 128 + N for signal N.
  std::optional<int> PollExitStatus();
  /// Forwards signals until the process exits, and returns its exit status.
  int Wait();

private:
  int id_ = 0;
  std::optional<int> status_;
};

/// Sends SIGTERM to every descendant except `excluded_process_id`, and SIGKILL
/// two seconds later. Returns the number of processes signaled.
int TerminateDescendants(int excluded_process_id);

} // namespace spanner_verify

#endif // SPANNER_VERIFY_PROCESS_H
