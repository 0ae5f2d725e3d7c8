//===--- CompilerQuery.cpp - Querying a compiler's defaults ---------------===//

#include "driver/compilation/CompilerQuery.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <unistd.h>

namespace spanner_tidy::driver {

using llvm::StringRef;

static constexpr std::chrono::seconds QueryTimeout(10);

static uint64_t computeStatusDigest(llvm::ArrayRef<std::string> Paths) {
  uint64_t Digest = 0;
  for (const std::string &Path : Paths) {
    llvm::sys::fs::file_status Status;
    std::ignore = llvm::sys::fs::status(Path, Status);
    Digest = computeDigest(
        Digest, Status.getLastModificationTime().time_since_epoch().count(),
        Status.getSize(), Status.getUniqueID().getFile(), Status.permissions());
  }
  return Digest;
}

bool CompilerDefaults::isUpToDate() const {
  return DependencyDigest == computeStatusDigest(Dependencies);
}

uint64_t CompilerQuery::computeDigest() const {
  uint64_t Digest = spanner_tidy::computeDigest(StringRef("compiler query"),
                                                Arguments, ProgramDirectories);
  for (const StringRef Name : {"GCC_EXEC_PREFIX", "COMPILER_PATH", "SDKROOT"})
    Digest = spanner_tidy::computeDigest(
        Digest, llvm::sys::Process::GetEnv(Name).value_or(""));
  return Digest;
}

/// Returns the environment for the compiler. It derives from that of this
/// process, never from assignments in the compile command.
static std::vector<std::string> makeEnvironment(const CompilerQuery &Query) {
  std::vector<std::string> Environment = {
      "LC_ALL=C", "PATH=" + llvm::join(Query.ProgramDirectories, ":")};
  // Clang reads CPATH and CPLUS_INCLUDE_PATH itself, and the last two variables
  // would make the compiler write files.
  for (char **Entry = environ; *Entry; ++Entry)
    if (!llvm::is_contained({"LC_ALL", "PATH", "CPATH", "CPLUS_INCLUDE_PATH",
                             "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"},
                            StringRef(*Entry).split('=').first))
      Environment.emplace_back(*Entry);
  return Environment;
}

/// Returns the suffix of -std= for \p Cplusplus, a value of __cplusplus. A
/// draft has a value between those of two standards.
static StringRef getStandardYear(unsigned Cplusplus) {
  constexpr std::pair<unsigned, StringRef> Standards[] = {
      {199711, "98"}, {201103, "11"}, {201402, "14"},
      {201703, "17"}, {202002, "20"}, {202302, "23"}};
  for (const auto &[Value, Year] : Standards)
    if (Cplusplus <= Value)
      return Year;
  return "26";
}

static void parseOutput(StringRef Output, CompilerDefaults &Defaults) {
  bool IsInSearchList = false;
  for (StringRef Line : llvm::split(Output, '\n')) {
    Line = Line.rtrim();
    unsigned Cplusplus = 0;
    if (Line == "#include <...> search starts here:") {
      IsInSearchList = true;
    } else if (Line == "End of search list.") {
      IsInSearchList = false;
    } else if (IsInSearchList) {
      if (Line.consume_front(" ") && !Line.ends_with("(framework directory)"))
        Defaults.IncludeDirectories.push_back(
            getCanonicalPath(getAbsolutePath(Line, "/")));
    } else if (Line.consume_front("Target: ")) {
      Defaults.Target = Line;
    } else if (Line.consume_front("#define __cplusplus ")) {
      if (!Line.consumeInteger(10, Cplusplus))
        Defaults.Standard =
            (Output.contains("#define __STRICT_ANSI__ ") ? "c++" : "gnu++") +
            getStandardYear(Cplusplus).str();
    } else if (Line.consume_front("COLLECT_GCC=") ||
               Line.consume_front("Reading specs from ") ||
               Line.consume_front("Configuration file: ") ||
               Line.consume_front("InstalledDir: ") ||
               Line.consume_front("Selected GCC installation: ")) {
      if (Line.starts_with("/"))
        Defaults.Dependencies.push_back(Line.str());
    } else if (Line.starts_with(" /") || Line.starts_with(" \"/")) {
      // This is the command line of cc1 or cc1plus, which identifies the
      // compiler behind a wrapper script.
      Line = Line.drop_front();
      const char Delimiter = Line.consume_front("\"") ? '"' : ' ';
      Defaults.Dependencies.push_back(Line.split(Delimiter).first.str());
    }
  }
}

CompilerDefaults runCompilerQuery(const CompilerQuery &Query) {
  std::vector<std::string> Arguments = Query.Arguments;
  llvm::append_values(Arguments, "-E", "-v", "-dM", "-x", "c++", "/dev/null");
  CompilerDefaults Defaults;
  // A wrapper may find its compiler on PATH.
  Defaults.Dependencies = Query.ProgramDirectories;
  Defaults.Dependencies.push_back(Arguments.front());
  if (llvm::Expected<std::string> Output =
          runProgram(Arguments, makeEnvironment(Query), QueryTimeout))
    parseOutput(*Output, Defaults);
  else
    Defaults.Failure = toString(Output.takeError());
  if (Defaults.Failure.empty() && Defaults.Standard.empty() &&
      Defaults.Target.empty() && Defaults.IncludeDirectories.empty())
    Defaults.Failure = "its output for -E -v -dM is not that of GCC or Clang";
  llvm::append_range(Defaults.Dependencies, Defaults.IncludeDirectories);
  Defaults.DependencyDigest = computeStatusDigest(Defaults.Dependencies);
  return Defaults;
}

} // namespace spanner_tidy::driver
