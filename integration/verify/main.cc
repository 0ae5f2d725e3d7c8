// spanner-verify: runs a command behind the recording proxy, or compares the
// reports of two such runs.

#include "arguments.h"
#include "comparison.h"
#include "database.h"
#include "emulator.h"
#include "files.h"
#include <cstdlib>
#include <filesystem>
#include <format>
#include <iostream>

namespace spanner_verify {
namespace {

constexpr char kNoEmulatorMessage[] =
    R"(cannot find Google's Spanner emulator. Either:
  install it: 'gcloud components install cloud-spanner-emulator', or the package
    google-cloud-cli-spanner-emulator from Google's own repository;
  set SPANNER_EMULATOR_PATH to its 'emulator_main';
  give a running one with --upstream HOST:PORT;
  or use --embedded, a backend with no SQL engine)";

/// The server to which the proxy forwards, started and initialized.
class Backend {
public:
  explicit Backend(RunArguments const &run) {
    std::vector<Statement> statements;
    if (!run.ddl_path.empty())
      statements = SplitStatements(ReadTextFile(run.ddl_path), run.ddl_path);
    if (run.embedded) {
      name_ = "embedded";
      address_ = embedded_.emplace().address();
      if (!run.rows_path.empty())
        LoadScriptedResults(run.rows_path, *embedded_);
    } else if (!run.upstream.empty()) {
      name_ = "upstream";
      address_ = run.upstream;
      CheckServerReachable(address_);
    } else if (auto const program = FindEmulator()) {
      name_ = "emulator";
      address_ = emulator_.emplace(*program).address();
    } else {
      throw std::runtime_error(kNoEmulatorMessage);
    }
    if (!run.database.empty())
      CreateDatabase(address_, run.database, statements);
  }

  std::string const &name() const { return name_; }
  std::string const &address() const { return address_; }
  int GetProcessId() { return emulator_ ? emulator_->process().id() : 0; }
  bool HasExited() {
    return emulator_ && emulator_->process().PollExitStatus();
  }

private:
  std::string name_;
  std::string address_;
  std::optional<spanner_runtime::testing::EmbeddedBackend> embedded_;
  std::optional<Emulator> emulator_;
};

/// Returns the environment variable that exempts loopback from the HTTP proxy,
/// which gRPC would otherwise use for it.
std::string MakeNoProxyVariable() {
  std::string variable = "no_grpc_proxy=127.0.0.1";
  for (char const *name : {"no_grpc_proxy", "no_proxy"})
    if (char const *hosts = std::getenv(name))
      return variable + "," + hosts;
  return variable;
}

Verdict Execute(RunArguments const &run) {
  if (!run.report_path.empty())
    CheckWritable(run.report_path);
  InitializeChildSupervision();
  Backend backend(run);
  spanner_runtime::testing::Recorder recorder(backend.address());
  recorder.Inject(run.faults);
  if (IsInterruptPending())
    throw std::runtime_error("interrupted before the command started");

  int const status =
      ChildProcess(run.command,
                   {"SPANNER_EMULATOR_HOST=" + recorder.address(),
                    MakeNoProxyVariable()},
                   ChildProcess::Role::kCommand)
          .Wait();
  if (int const process_count = TerminateDescendants(backend.GetProcessId());
      process_count > 0)
    std::cerr << std::format(
        "spanner-verify: terminated {} {} that the command left running\n",
        process_count, process_count == 1 ? "process" : "processes");
  if (backend.HasExited())
    throw std::runtime_error("the emulator exited during the run");

  Report const report =
      MakeReport(std::filesystem::path(run.command.front()).filename(),
                 backend.name(), status, recorder.Take(run.max_connections));
  PrintReport(std::cerr, report);
  if (!run.report_path.empty())
    WriteReport(run.report_path, report);
  return GetVerdict(report);
}

Verdict Execute(CompareArguments const &compare) {
  Report before = ReadReport(compare.before_path);
  Comparison const comparison =
      CompareReports(std::move(before), ReadReport(compare.after_path));
  PrintComparison(std::cout, comparison);
  if (!compare.html_path.empty())
    WriteTextFile(compare.html_path, RenderHtml(comparison));
  return comparison.verdict;
}

Verdict Execute(PrintTextArguments const &print) {
  std::cout << print.text;
  return Verdict::kSound;
}

} // namespace
} // namespace spanner_verify

int main(int argc, char **argv) {
  using namespace spanner_verify;
  try {
    return static_cast<int>(
        std::visit([](auto const &arguments) { return Execute(arguments); },
                   ParseArguments({argv + 1, argv + argc})));
  } catch (std::exception const &error) {
    std::cerr << "spanner-verify: " << error.what() << '\n';
    return static_cast<int>(Verdict::kFailed);
  }
}
