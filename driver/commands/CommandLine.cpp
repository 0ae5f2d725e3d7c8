//===--- CommandLine.cpp - Parsing the command line -----------------------===//

#include "driver/commands/CommandLine.h"
#include "checks/support/Format.h"
#include "checks/support/Version.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

namespace spanner_tidy::driver {
namespace {

namespace cl = llvm::cl;

constexpr llvm::StringLiteral Overview = R"(finds misuse of Cloud Spanner in C++

  spanner-tidy -p build               analyze the whole project
  spanner-tidy -p build --fix a.cc    analyze it, but report and fix only a.cc
  spanner-tidy a.cc -- -std=c++17     run without a compilation database

Exit status: 0 clean, 1 findings, 2 something could not be analyzed.
)";

cl::SubCommand IndexCommand("index",
                            "Write the index for clang-tidy and the editor");
cl::SubCommand InventoryCommand(
    "inventory",
    "List where each program creates its connections and sessions");
cl::SubCommand SizeCommand("size",
                           "Compute how many sessions a workload needs");
cl::SubCommand ExtractCommand("extract", "Write the IR of one file");
cl::SubCommand LinkCommand("link",
                           "Analyze the IR of many files and write an index");
cl::SubCommand CheckCommand("check", "Report on one file, using an index");
cl::SubCommand &LintCommand = cl::SubCommand::getTopLevel();

cl::SubCommandGroup AllCommands = {
    &LintCommand,    &IndexCommand, &InventoryCommand, &SizeCommand,
    &ExtractCommand, &LinkCommand,  &CheckCommand};
cl::SubCommandGroup ParsingCommands = {&LintCommand, &IndexCommand,
                                       &InventoryCommand, &ExtractCommand,
                                       &CheckCommand};
cl::SubCommandGroup WholeBuildCommands = {&LintCommand, &IndexCommand,
                                          &InventoryCommand};
cl::SubCommandGroup ReportingCommands = {&LintCommand, &CheckCommand};
cl::SubCommandGroup CommandsWithIndex = {&LintCommand, &IndexCommand,
                                         &CheckCommand};
cl::SubCommandGroup WritingCommands = {&ExtractCommand, &LinkCommand};

cl::OptionCategory ToolCategory("spanner-tidy options");

/// Defines the option \p Name for \p Commands, a subcommand or a group of them.
template <typename ValueType>
cl::opt<ValueType> defineOption(llvm::StringRef Name, auto &Commands,
                                llvm::StringRef Description,
                                const auto &...Modifiers) {
  return cl::opt<ValueType>(Name, cl::sub(Commands), cl::desc(Description),
                            cl::cat(ToolCategory), Modifiers...);
}

/// Like defineOption, for an option that may be repeated.
cl::list<std::string> defineListOption(llvm::StringRef Name, auto &Commands,
                                       llvm::StringRef Description,
                                       const auto &...Modifiers) {
  return cl::list<std::string>(Name, cl::sub(Commands), cl::desc(Description),
                               cl::cat(ToolCategory), Modifiers...);
}

cl::list<std::string> Files(cl::Positional, cl::sub(AllCommands),
                            cl::desc("[FILE...] [-- FLAGS...]"));

auto DatabasePath = defineOption<std::string>(
    "p", ParsingCommands, "The directory that contains compile_commands.json",
    cl::value_desc("DIR"));
auto ExtraArgs = defineListOption("extra-arg", ParsingCommands,
                                  "Append a flag to each compile command",
                                  cl::value_desc("FLAG"));
auto ExtraArgsBefore = defineListOption(
    "extra-arg-before", ParsingCommands,
    "Prepend a flag to each compile command", cl::value_desc("FLAG"));
auto QueryDriver = defineListOption(
    "query-driver", ParsingCommands,
    "Compilers inside the repository that may be run to get their default "
    "standard, library and target",
    cl::CommaSeparated, cl::value_desc("GLOBS"));
auto Compiler = defineOption<std::string>(
    "compiler", ParsingCommands,
    "The compiler that the flags after '--' are for. It is run to get its "
    "default standard, library and target",
    cl::value_desc("PATH"));
auto JobCount = defineOption<unsigned>(
    "j", WholeBuildCommands,
    "The number of files to parse in parallel (default: one for each core)",
    cl::value_desc("N"), cl::Prefix);
auto Exhaustive = defineOption<bool>("exhaustive", ParsingCommands,
                                     "Parse everything in full, with no cache");
auto CacheDirectory = defineOption<std::string>(
    "cache-dir", WholeBuildCommands,
    "The cache directory (default: .cache/spanner-tidy beside the database)",
    cl::value_desc("DIR"));
auto CacheSize =
    defineOption<unsigned>("cache-size", WholeBuildCommands,
                           "The maximum size of the cache (default: 1024)",
                           cl::value_desc("MEGABYTES"), cl::init(1024));
auto IndexPath =
    defineOption<std::string>("index", CommandsWithIndex,
                              "The index to write (default: 'index' in the "
                              "cache), or for 'check' to read",
                              cl::value_desc("FILE"));
auto Quiet = defineOption<bool>("quiet", CommandsWithIndex,
                                "Show no progress and no summary");
auto ProgressLines = defineOption<bool>(
    "progress-lines", IndexCommand,
    "Print each step of the progress as a line, for spanner-clangd",
    cl::Hidden);
auto ExportDatabase =
    defineOption<std::string>("export-database", IndexCommand,
                              "Write the index, and a compile_commands.json "
                              "for stock clang-tidy, into this directory",
                              cl::value_desc("DIR"));

auto Checks = defineOption<std::string>(
    "checks", ReportingCommands,
    "Globs that enable checks or, after '-', disable them",
    cl::value_desc("GLOBS"));
auto Fix = defineOption<bool>("fix", ReportingCommands, "Apply the fixes");
auto FixNotes = defineOption<bool>(
    "fix-notes", ReportingCommands,
    "Apply the fixes and also the suggestions, which change behavior");
auto Diff =
    defineOption<bool>("diff", ReportingCommands,
                       "Print the edits as a patch, and change nothing");

enum class FailureThreshold : uint8_t { Advice, Warning, Error, Never };
auto FailOn = defineOption<FailureThreshold>(
    "fail-on", ReportingCommands,
    "The lowest severity that makes the exit status 1",
    cl::init(FailureThreshold::Warning),
    cl::values(clEnumValN(FailureThreshold::Advice, "advice", "any finding"),
               clEnumValN(FailureThreshold::Warning, "warning",
                          "any finding except advice (default)"),
               clEnumValN(FailureThreshold::Error, "error",
                          "data loss, hangs and crashes"),
               clEnumValN(FailureThreshold::Never, "never", "no finding")));

auto Formats = defineListOption(
    "format", LintCommand,
    "Write a report: text (default), sarif, rdjson, gitlab or github. May be "
    "repeated",
    cl::value_desc("KIND[:FILE]"));
auto ExportFixes = defineOption<std::string>(
    "export-fixes", LintCommand, "Write the fixes for clang-apply-replacements",
    cl::value_desc("FILE"));
auto Since = defineOption<std::string>(
    "since", LintCommand,
    "Report only the findings introduced after this git revision",
    cl::value_desc("REV"));
auto Baseline = defineOption<std::string>(
    "baseline", LintCommand, "Suppress the findings that this file lists",
    cl::value_desc("FILE"));
auto WriteBaseline = defineOption<std::string>(
    "write-baseline", LintCommand,
    "List every finding in this file, for --baseline", cl::value_desc("FILE"));
auto ReportUnusedSuppressions =
    defineOption<bool>("report-unused-suppressions", LintCommand,
                       "Fail on each NOLINT for a Spanner check, and each line "
                       "of the baseline, that suppresses nothing");

auto InventoryOutputFormat = defineOption<InventoryFormat>(
    "format", InventoryCommand, "The output format",
    cl::values(
        clEnumValN(InventoryFormat::Table, "table", "human-readable (default)"),
        clEnumValN(InventoryFormat::JSON, "json", "machine-readable")));

auto ListChecks = defineOption<bool>("list-checks", LintCommand,
                                     "List the checks, and which are enabled");
auto Explain = defineOption<std::string>("explain", LintCommand,
                                         "Print the documentation of a check",
                                         cl::value_desc("CHECK"));
auto DumpConfig = defineOption<bool>(
    "dump-config", LintCommand,
    "Print the configuration for FILE, or for the working directory");
auto DumpRemovedArgs = defineOption<bool>(
    "dump-removed-args", LintCommand,
    "Print the RemovedArgs that stock clang-tidy needs for this build");
auto DumpIR = defineOption<bool>(
    "dump-ir", LintCommand, "Print the IR of each selected translation unit",
    cl::Hidden);
auto DumpReachedLines = defineOption<bool>(
    "dump-reached-lines", LintCommand,
    "Print each line that the analysis considers reachable", cl::Hidden);

auto OutputPath =
    defineOption<std::string>("o", WritingCommands, "The file to write",
                              cl::value_desc("FILE"), cl::Required);

auto PeakQPS = defineOption<double>(
    "qps", SizeCommand, "The peak transactions per second of one process");
auto Latency = defineOption<std::string>(
    "latency", SizeCommand,
    "The mean duration of a transaction, such as 50ms or 0.05s",
    cl::value_desc("TIME"));
auto SafetyFactor = defineOption<double>("safety", SizeCommand,
                                         "The safety factor (default: 2.0)");

} // namespace

template <typename ValueType>
static std::optional<ValueType>
getIfSpecified(const cl::opt<ValueType> &Option) {
  if (Option.getNumOccurrences() == 0)
    return std::nullopt;
  return Option.getValue();
}

static CommandFunction selectCommand() {
  const std::pair<bool, CommandFunction> Candidates[] = {
      {bool(IndexCommand), runIndex},
      {bool(InventoryCommand), runInventory},
      {bool(SizeCommand), runSize},
      {bool(ExtractCommand), runExtract},
      {bool(LinkCommand), runLink},
      {bool(CheckCommand), runCheck},
      {ListChecks, runListChecks},
      {Explain.getNumOccurrences() != 0, runExplain},
      {DumpConfig, runDumpConfig},
      {DumpRemovedArgs, runDumpRemovedArgs},
      {DumpIR, runDumpIR},
      {DumpReachedLines, runDumpReachedLines}};
  for (const auto &[IsSelected, Run] : Candidates)
    if (IsSelected)
      return Run;
  return runLint;
}

static std::optional<Severity> getFailingSeverity() {
  switch (FailOn.getValue()) {
  case FailureThreshold::Advice:
    return Severity::Advice;
  case FailureThreshold::Warning:
    return Severity::Warning;
  case FailureThreshold::Error:
    return Severity::Error;
  case FailureThreshold::Never:
    return std::nullopt;
  }
  std::unreachable();
}

static ProgressStyle getProgressStyle() {
  if (ProgressLines)
    return ProgressStyle::Lines;
  return Quiet ? ProgressStyle::None : ProgressStyle::Bar;
}

/// Rejects invalid combinations of the review flags. \p StdoutReportCount is
/// the number of reports that go to standard output.
static llvm::Error validateReviewFlags(size_t StdoutReportCount,
                                       bool HasCompileFlags) {
  if (StdoutReportCount + Diff > 1)
    return llvm::createStringError(
        "only one report or patch can go to standard output; name a file for "
        "the others, as in --format=sarif:FILE");
  // An empty value usually comes from an unset variable in a script.
  for (const auto *Option :
       {&ExportDatabase, &ExportFixes, &Since, &Baseline, &WriteBaseline})
    if (Option->getNumOccurrences() != 0 && Option->empty())
      return llvm::createStringError(
          std::format("--{} needs a value", Option->ArgStr));
  if (!WriteBaseline.empty() && (!Since.empty() || !Baseline.empty() ||
                                 (!Files.empty() && !HasCompileFlags)))
    return llvm::createStringError(
        "--write-baseline lists the findings of the whole build, so it cannot "
        "be combined with --since, --baseline or file names");
  return llvm::Error::success();
}

/// Collects the values of the parsed options. \p CompileFlags are the arguments
/// after `--`.
static llvm::Expected<CommandOptions>
collectOptions(std::optional<std::vector<std::string>> CompileFlags) {
  std::vector<ReportRequest> Requests;
  size_t StdoutReportCount = ExportFixes == "-";
  bool NeedsSuggestedEdits = false;
  for (const std::string &Format : Formats) {
    ReportRequest &Request = Requests.emplace_back();
    if (llvm::Error Err = parseReportRequest(Format).moveInto(Request))
      return Err;
    StdoutReportCount += Request.Path.empty();
    NeedsSuggestedEdits |= Request.Format->ShowsSuggestedEdits;
  }
  if (llvm::Error Err =
          validateReviewFlags(StdoutReportCount, CompileFlags.has_value()))
    return Err;

  // With --export-fixes alone, --fix-notes selects what is exported and changes
  // no file.
  const bool IsExportOnly = !ExportFixes.empty() && !Fix && !Diff;
  return CommandOptions{
      .Files = Files,
      .CompileFlags = std::move(CompileFlags),
      .Compiler = Compiler,
      .DatabasePath = DatabasePath,
      .QueryDriverGlobs = QueryDriver,
      .ExtraArgsBefore = ExtraArgsBefore,
      .ExtraArgs = ExtraArgs,
      .CheckGlobs = Checks,
      .CheckToExplain = Explain,
      .OutputPath = OutputPath,
      .ExportDirectory = ExportDatabase,
      .Pipeline =
          {.JobCount =
               llvm::hardware_concurrency(JobCount).compute_thread_count(),
           .IsExhaustive = Exhaustive,
           .Progress = getProgressStyle(),
           .CacheDirectory = CacheDirectory,
           .MaxCacheBytes = std::max<uint64_t>(uint64_t(CacheSize) << 20, 1),
           .IndexPath = IndexPath},
      .Review = {.BaseRevision = Since,
                 .BaselinePath = Baseline,
                 .BaselineOutputPath = WriteBaseline,
                 .CheckGlobs = Checks,
                 .ShouldVerifyFixes =
                     Fix || FixNotes || Diff || !ExportFixes.empty(),
                 .IncludeSuggestions = FixNotes,
                 .NeedsSuggestedEdits = NeedsSuggestedEdits,
                 .ReportUnusedSuppressions = ReportUnusedSuppressions},
      .Reports = {.Requests = std::move(Requests),
                  .ExportFixesPath = ExportFixes,
                  .ExportSuggestions = FixNotes},
      .Output = {.ApplyFixes = Fix,
                 .ApplySuggestions = FixNotes && !IsExportOnly,
                 .PrintDiff = Diff,
                 .IsQuiet = Quiet,
                 .FailOn = getFailingSeverity(),
                 .PrintFindings = StdoutReportCount == 0},
      .Inventory = InventoryOutputFormat,
      .WorkloadOverrides = {.PeakQPS = getIfSpecified(PeakQPS),
                            .Latency = getIfSpecified(Latency),
                            .SafetyFactor = getIfSpecified(SafetyFactor)}};
}

/// Unregisters the thousands of options that libLLVM defines.
static void removeLLVMOptions() {
  llvm::SmallPtrSet<cl::Option *, 32> LLVMOptions;
  for (const auto &Entry : LintCommand.OptionsMap)
    if (!llvm::is_contained(Entry.second->Categories, &ToolCategory) &&
        !llvm::is_contained({"h", "help", "version"}, Entry.second->ArgStr))
      LLVMOptions.insert(Entry.second);
  for (cl::Option *Option : LLVMOptions)
    Option->removeArgument();
}

std::optional<CommandInvocation>
parseCommandLine(llvm::ArrayRef<const char *> Arguments) {
  std::optional<std::vector<std::string>> CompileFlags;
  const auto *Separator = llvm::find(Arguments, llvm::StringRef("--"));
  if (Separator != Arguments.end())
    CompileFlags.emplace(Separator + 1, Arguments.end());

  removeLLVMOptions();
  cl::SetVersionPrinter([](llvm::raw_ostream &OS) {
    OS << "spanner-tidy " << getVersion()
       << " (LLVM " CLANG_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(Separator - Arguments.begin(),
                                   Arguments.data(), Overview, &llvm::errs()))
    return std::nullopt;

  llvm::Expected<CommandOptions> Options =
      collectOptions(std::move(CompileFlags));
  if (!Options) {
    reportFatalError(Options.takeError());
    return std::nullopt;
  }
  return CommandInvocation{selectCommand(), std::move(*Options)};
}

} // namespace spanner_tidy::driver
