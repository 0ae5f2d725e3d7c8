#include "emulator.h"

#include "spanner_runtime/net/loopback.h"
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace spanner_verify {

namespace fs = std::filesystem;
namespace net = spanner_runtime::net;

std::optional<std::string> FindEmulator() {
  if (char const *configured_path = std::getenv("SPANNER_EMULATOR_PATH"))
    return access(configured_path, X_OK) == 0
               ? std::optional<std::string>(configured_path)
               : std::nullopt;

  fs::path const path_in_cli = "cloud_spanner_emulator/emulator_main";
  std::vector<fs::path> candidates;
  char const *path = std::getenv("PATH");
  std::istringstream directories(path == nullptr ? "" : path);
  for (std::string directory; std::getline(directories, directory, ':');) {
    candidates.push_back(fs::path(directory) / path_in_cli.filename());
    std::error_code error;
    auto const gcloud = fs::canonical(fs::path(directory) / "gcloud", error);
    if (!error)
      candidates.push_back(gcloud.parent_path() / path_in_cli);
  }
  char const *home = std::getenv("HOME");
  for (char const *root : {"/usr/lib", "/usr/lib64", "/opt", home})
    if (root != nullptr)
      candidates.push_back(fs::path(root) / "google-cloud-sdk/bin" /
                           path_in_cli);

  for (fs::path const &candidate : candidates)
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0)
      return candidate;
  return std::nullopt;
}

Emulator::Emulator(std::string const &program)
    : port_(net::GetLocalPort(net::ListenOnLoopback())),
      address_(net::FormatLoopbackAddress(port_)),
      process_({program, "--host_port", address_}, {},
               ChildProcess::Role::kServer) {
  auto const deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!net::ConnectToLoopback(port_)) {
    if (auto const status = process_.PollExitStatus())
      throw std::runtime_error(std::format(
          "{} exited with status {} before listening", program, *status));
    if (IsInterruptPending() || std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error(program + " did not start listening");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

} // namespace spanner_verify
