//===--- ToolchainResolver.h - The build's compiler defaults ----*- C++ -*-===//
//
// Converts the defaults of the compiler that a command names into flags for
// Clang: the language standard, the target and the system include directories.
// The driver, spanner-clang-tidy and spanner-clangd all use it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_TOOLCHAINRESOLVER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_TOOLCHAINRESOLVER_H

#include "driver/compilation/QueryPolicy.h"
#include <functional>
#include <map>
#include <optional>

namespace spanner_tidy::driver {

struct ToolchainFlags {
  /// The flags to insert before the command's own flags.
  std::vector<std::string> Flags;
  /// If the compiler could not be queried, a sentence with the reason.
  std::string Failure;
};

/// Persists the results of queries between runs. Either function may be null.
struct QueryCache {
  std::function<std::optional<std::string>(uint64_t Key)> Load;
  std::function<void(uint64_t Key, llvm::StringRef Bytes)> Store;
};

/// Queries each compiler once. This class is not thread-safe.
class ToolchainResolver {
public:
  explicit ToolchainResolver(llvm::ArrayRef<std::string> DriverGlobs,
                             QueryCache Cache = {})
      : DriverGlobs(DriverGlobs), Policy(DriverGlobs), Cache(std::move(Cache)) {
  }

  /// \p SourceFile is the canonical path of a source that \p CompileCommand
  /// compiles, and \p DatabaseFile that of the compilation database, if known.
  ToolchainFlags getFlags(const Command &CompileCommand,
                          llvm::StringRef SourceFile,
                          llvm::StringRef DatabaseFile = "");

  /// Makes getFlags read the file system again, for a long-running process. A
  /// compiler that has not changed is not run again.
  void revalidate();

private:
  ToolchainFlags computeFlags(const Command &CompileCommand,
                              llvm::ArrayRef<std::string> UntrustedRoots);
  const CompilerDefaults &getDefaults(const CompilerQuery &Query);

  std::vector<std::string> DriverGlobs;
  QueryPolicy Policy;
  QueryCache Cache;
  /// The results of QueryPolicy::findUntrustedRoots.
  std::map<uint64_t, std::vector<std::string>> RootsByDirectory;
  std::map<uint64_t, ToolchainFlags> FlagsByCommand;
  std::map<uint64_t, CompilerDefaults> DefaultsByQuery;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_TOOLCHAINRESOLVER_H
