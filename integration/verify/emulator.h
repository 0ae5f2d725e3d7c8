// Finds and runs Google's Spanner emulator.

#ifndef SPANNER_VERIFY_EMULATOR_H
#define SPANNER_VERIFY_EMULATOR_H

#include "process.h"

namespace spanner_verify {

/// Returns $SPANNER_EMULATOR_PATH if it is set. Otherwise searches for
/// `emulator_main` on PATH, in the Google Cloud CLI on PATH, and in that CLI's
/// usual installation directories.
std::optional<std::string> FindEmulator();

/// An emulator process on a free loopback port. The destructor kills it.
class Emulator {
public:
  /// Blocks until `program` accepts connections, or throws std::runtime_error.
  explicit Emulator(std::string const &program);

  std::string const &address() const { return address_; }
  ChildProcess &process() { return process_; }

private:
  int port_;
  std::string address_;
  ChildProcess process_;
};

} // namespace spanner_verify

#endif // SPANNER_VERIFY_EMULATOR_H
