#include "arguments.h"

#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <stdexcept>

namespace spanner_verify {
namespace {

constexpr char kUsage[] = R"(usage: spanner-verify [OPTION...] -- COMMAND...
       spanner-verify compare BEFORE AFTER [--html FILE]

Runs COMMAND with SPANNER_EMULATOR_HOST pointing at a recording proxy, and
reports how it used connections, sessions, transactions and streams.

  --report FILE          also write the report as JSON, for 'compare'
  --max-connections N    connections per process and database (default 1)

The backend is Google's emulator, started for this run, unless:
  --upstream HOST:PORT   use an emulator that is already running
  --embedded             use a built-in backend, which has no SQL engine
  --rows FILE            the built-in backend's query results, as JSON
  --database NAME        create projects/P/instances/I/databases/D first
  --ddl FILE             and run this file's DDL and DML in it

Faults:
  --session-latency TIME delay each call that creates sessions, such as 50ms
  --expire-sessions N    expire each session after N units of work
  --session-quota N      allow at most N concurrent sessions
  --abort-commits N      abort the first N commits
  --fail-before-commit N fail N commits with UNAVAILABLE, without applying them
  --fail-after-commit N  apply N commits, and then fail them with UNAVAILABLE
  --break-streams N      end the first N streams part-way with UNAVAILABLE
  --random-faults N      inject a random fault into N percent of the calls
  --seed N               the seed of the random faults

Exit status: 0 sound, 1 violations, 2 the command or the run failed, or there
was no Spanner call to analyze.
)";

using ArgumentList = std::vector<std::string>;
/// Stores an option's value. Returns null on success, or else a description of
/// the expected value.
using Setter = std::function<char const *(std::string const &)>;

[[noreturn]] void ThrowUsageError(std::string const &message) {
  throw std::runtime_error(message + "; see --help");
}

Setter MakeStringSetter(std::string &target) {
  return [&target](std::string const &value) {
    target = value;
    return value.empty() ? "a value" : nullptr;
  };
}

Setter MakeIntegerSetter(std::int64_t &target) {
  return [&target](std::string const &value) {
    return absl::SimpleAtoi(value, &target) && target > 0
               ? nullptr
               : "a positive integer";
  };
}

Setter MakeDurationSetter(std::chrono::milliseconds &target) {
  return [&target](std::string const &value) {
    absl::Duration duration;
    bool const is_valid = absl::ParseDuration(value, &duration) &&
                          duration >= absl::Milliseconds(1) &&
                          duration <= absl::Hours(1);
    target = absl::ToChronoMilliseconds(duration);
    return is_valid ? nullptr : "a duration from 1ms to 1h";
  };
}

/// Applies each "--name value" and "--name=value" that is in `options`, and
/// returns the remaining arguments.
ArgumentList ApplyOptions(ArgumentList const &arguments,
                          std::map<std::string, Setter> const &options) {
  ArgumentList remaining;
  for (auto argument = arguments.begin(); argument != arguments.end();
       ++argument) {
    auto const equals_index = argument->find('=');
    auto const option = options.find(argument->substr(0, equals_index));
    if (option == options.end()) {
      remaining.push_back(*argument);
      continue;
    }
    std::string value;
    if (equals_index != std::string::npos)
      value = argument->substr(equals_index + 1);
    else if (argument + 1 != arguments.end())
      value = *++argument;
    if (char const *expected = option->second(value))
      ThrowUsageError(
          std::format("{} needs {}{}", option->first, expected,
                      value.empty() ? "" : ", not '" + value + "'"));
  }
  return remaining;
}

CompareArguments ParseCompareArguments(ArgumentList const &arguments) {
  CompareArguments compare;
  ArgumentList const paths = ApplyOptions(
      arguments, {{"--html", MakeStringSetter(compare.html_path)}});
  if (paths.size() != 2)
    ThrowUsageError("compare needs two reports");
  compare.before_path = paths[0];
  compare.after_path = paths[1];
  return compare;
}

RunArguments ParseRunArguments(ArgumentList const &options,
                               ArgumentList command) {
  RunArguments run;
  run.command = std::move(command);
  ArgumentList const remaining = ApplyOptions(
      options,
      {{"--report", MakeStringSetter(run.report_path)},
       {"--max-connections", MakeIntegerSetter(run.max_connections)},
       {"--upstream", MakeStringSetter(run.upstream)},
       {"--rows", MakeStringSetter(run.rows_path)},
       {"--database", MakeStringSetter(run.database)},
       {"--ddl", MakeStringSetter(run.ddl_path)},
       {"--session-latency", MakeDurationSetter(run.faults.session_latency)},
       {"--expire-sessions",
        MakeIntegerSetter(run.faults.expire_sessions_after)},
       {"--session-quota", MakeIntegerSetter(run.faults.session_quota)},
       {"--abort-commits", MakeIntegerSetter(run.faults.abort_commits)},
       {"--fail-before-commit",
        MakeIntegerSetter(run.faults.fail_before_commit)},
       {"--fail-after-commit", MakeIntegerSetter(run.faults.fail_after_commit)},
       {"--break-streams", MakeIntegerSetter(run.faults.break_streams)},
       {"--random-faults", MakeIntegerSetter(run.faults.random_fault_percent)},
       {"--seed", MakeIntegerSetter(run.faults.seed)}});
  for (std::string const &argument : remaining) {
    if (argument != "--embedded")
      ThrowUsageError(argument.starts_with('-')
                          ? "unknown option '" + argument + "'"
                          : "put '--' before the command '" + argument + "'");
    run.embedded = true;
  }
  if (run.command.empty())
    ThrowUsageError("no command to run");
  if (run.faults.random_fault_percent > 100)
    ThrowUsageError("--random-faults needs a percentage from 1 to 100");
  if (run.faults.seed != 0 && run.faults.random_fault_percent == 0)
    ThrowUsageError("--seed needs --random-faults");
  if (run.embedded && !run.upstream.empty())
    ThrowUsageError("choose one of --embedded and --upstream");
  if (run.embedded && !run.database.empty())
    ThrowUsageError("--embedded has no schema: give it --rows, not --database");
  if (!run.embedded && !run.rows_path.empty())
    ThrowUsageError("--rows needs --embedded");
  if (!run.ddl_path.empty() && run.database.empty())
    ThrowUsageError("--ddl needs --database");
  return run;
}

} // namespace

Arguments ParseArguments(ArgumentList const &arguments) {
  auto const separator = std::ranges::find(arguments, "--");
  for (auto argument = arguments.begin(); argument != separator; ++argument) {
    if (*argument == "--help" || *argument == "-h")
      return PrintTextArguments{kUsage};
    if (*argument == "--version")
      return PrintTextArguments{"spanner-verify " SPANNER_VERIFY_VERSION "\n"};
  }
  if (!arguments.empty() && arguments.front() == "compare")
    return ParseCompareArguments({arguments.begin() + 1, arguments.end()});
  return ParseRunArguments(
      {arguments.begin(), separator},
      {separator == arguments.end() ? separator : separator + 1,
       arguments.end()});
}

} // namespace spanner_verify
