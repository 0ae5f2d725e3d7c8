//===--- Defaults.cpp - Enabling the checks by default --------------------===//
//
// With --wrap, the linker redirects clangd's calls of a function to
// __wrap_NAME, and calls of __real_NAME to the original. CMakeLists.txt defines
// the mangled names.
//
//===----------------------------------------------------------------------===//

#include "checks/diagnostics/CheckRegistry.h"
#include "driver/compilation/CheckSelection.h"
#include "integration/clangd/Clangd.h"

using clang::clangd::ThreadsafeFS;
using clang::clangd::TidyProvider;
using clang::tidy::ClangTidyOptions;
using llvm::StringRef;

namespace spanner_tidy {

std::optional<bool> isFastCheckInClangd(StringRef) asm("__real_" IS_FAST);
std::optional<bool> isFastCheck(StringRef) asm("__wrap_" IS_FAST);
TidyProvider provideTidyFilesAsClangd(ThreadsafeFS &) asm("__real_" TIDY_FILES);
TidyProvider provideTidyFiles(ThreadsafeFS &) asm("__wrap_" TIDY_FILES);

/// clangd disables any check that is not on its list of fast checks.
std::optional<bool> isFastCheck(StringRef CheckName) {
  return findCheck(CheckName) ? true : isFastCheckInClangd(CheckName);
}

/// Reads .clang-tidy, and then selects the checks as the driver does. clangd
/// applies .clangd afterwards, so that file takes precedence.
TidyProvider provideTidyFiles(ThreadsafeFS &FileSystem) {
  return [ReadTidyFiles = provideTidyFilesAsClangd(FileSystem)](
             ClangTidyOptions &Options, StringRef File) {
    ReadTidyFiles(Options, File);
    // clangd adds its default checks only if no check is named, so add them
    // before naming any.
    ClangTidyOptions ClangdOptions;
    clang::clangd::provideClangdConfig()(ClangdOptions, File);
    if (!ClangdOptions.Checks)
      clang::clangd::provideDefaultChecks()(Options, File);

    std::string Globs = Options.Checks.value_or("");
    const std::vector<CheckId> Checks = driver::selectChecks(Globs, "");
    if (!Checks.empty())
      Globs += "," + driver::joinCheckNames(Checks, ",");
    Options.Checks = std::move(Globs);
  };
}

} // namespace spanner_tidy
