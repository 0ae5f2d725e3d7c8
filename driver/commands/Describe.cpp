//===--- Describe.cpp - Commands that analyze no code ---------------------===//
//
// Implements --list-checks, --explain, --dump-config and --dump-removed-args.
//
//===----------------------------------------------------------------------===//

#include "checks/diagnostics/CheckRegistry.h"
#include "checks/support/Encoding.h"
#include "checks/support/Format.h"
#include "driver/commands/CommandInputs.h"
#include "driver/commands/Commands.h"
#include "driver/compilation/CheckSelection.h"
#include "driver/compilation/CommandAdjuster.h"
#include "driver/output/ReportWriters.h"
#include "spanner_runtime/sizing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"
#include <set>

namespace spanner_tidy::driver {

using llvm::StringRef;

CommandResult runListChecks(const CommandOptions &Options) {
  static constexpr SeverityNames Severities{"advice", "warning", "error"};
  auto Settings = loadSelectedSettings(Options);
  if (!Settings)
    return Settings.takeError();
  for (const CheckInfo &Check : getAllChecks())
    llvm::outs() << std::format("{:<29} {:<4} {:<8} {}\n", Check.Name,
                                (*Settings)->isCheckEnabled(Check.Id) ? "on"
                                                                      : "off",
                                Severities.getName(Check.Level), Check.Summary);
  return ExitStatus::Clean;
}

CommandResult runExplain(const CommandOptions &Options) {
  const CheckInfo *Check = findCheck(Options.CheckToExplain);
  if (!Check)
    return makeUnknownCheckError("--explain", Options.CheckToExplain);
  llvm::outs() << Check->getDocumentation();
  return ExitStatus::Clean;
}

/// Prints \p Value as YAML comments, or \p Fallback if it is empty. The first
/// line starts with \p Label.
static void printYAMLComment(StringRef Label, StringRef Value,
                             StringRef Fallback = "") {
  for (const StringRef Line :
       llvm::split(Value.empty() ? Fallback : Value, '\n'))
    llvm::outs() << std::format("# {:<12}{}\n", std::exchange(Label, ""), Line);
}

/// The output is a valid .spanner-tidy.yaml with the same meaning.
CommandResult runDumpConfig(const CommandOptions &Options) {
  auto Settings = loadSelectedSettings(Options);
  if (!Settings)
    return Settings.takeError();
  const ProjectConfig &Config = (*Settings)->Config;
  const RuleSet &Rules = Config.getRules();
  printYAMLComment("Checks:", joinCheckNames((*Settings)->EnabledChecks, "\n"),
                   "none");
  printYAMLComment(
      "Repository:", Config.getRepositoryRoot(),
      "none, so every header that is not a system header is the project's");
  printYAMLComment(
      "Rules:", Rules.Path,
      "only those that are built in; there is no .spanner-tidy.yaml");
  if (Rules.Workload)
    printYAMLComment(
        "Workload:",
        std::format("{} sessions", SizePool(*Rules.Workload).max_sessions));
  StringRef Source = Rules.Source;
  Source.consume_front(ByteOrderMark);
  llvm::outs() << Source
               << (Source.empty() || Source.ends_with("\n") ? "" : "\n");
  return ExitStatus::Clean;
}

/// Lists every distinct flag, because clang-tidy compares whole arguments and
/// each source has its own module map.
CommandResult runDumpRemovedArgs(const CommandOptions &Options) {
  llvm::Expected<LoadedDatabase> Database = selectDatabase(Options);
  if (!Database)
    return Database.takeError();
  std::set<std::string> Flags;
  for (const auto &Entry : Database->Commands->getAllCompileCommands())
    llvm::copy_if(Entry.CommandLine, std::inserter(Flags, Flags.end()),
                  isGccModuleFlag);
  llvm::outs() << "InheritParentConfig: true\nRemovedArgs:"
               << (Flags.empty() ? " []\n" : "\n");
  for (const std::string &Flag : Flags)
    llvm::outs() << std::format("  - \"{}\"\n", llvm::yaml::escape(Flag));
  return ExitStatus::Clean;
}

} // namespace spanner_tidy::driver
