// The command-line parser.

#ifndef SPANNER_VERIFY_ARGUMENTS_H
#define SPANNER_VERIFY_ARGUMENTS_H

#include "spanner_runtime/testing/recorder.h"
#include <variant>

namespace spanner_verify {

/// An empty string means that the option was not given.
struct RunArguments {
  std::vector<std::string> command;
  std::string report_path;
  std::string upstream;
  std::string database;
  std::string ddl_path;
  std::string rows_path;
  bool embedded = false;
  std::int64_t max_connections = 1;
  spanner_runtime::testing::Faults faults;
};

struct CompareArguments {
  std::string before_path;
  std::string after_path;
  std::string html_path;
};

/// The output of --help or --version.
struct PrintTextArguments {
  std::string text;
};

using Arguments =
    std::variant<RunArguments, CompareArguments, PrintTextArguments>;

/// `arguments` excludes the program name. Throws std::runtime_error on a usage
/// error.
Arguments ParseArguments(std::vector<std::string> const &arguments);

} // namespace spanner_verify

#endif // SPANNER_VERIFY_ARGUMENTS_H
