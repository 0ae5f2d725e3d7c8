//===--- QueryPolicy.h - Which compilers may be executed --------*- C++ -*-===//
//
// Analyzing a checkout must not execute its code, and the checkout may supply
// the compilation database. A compiler inside the checkout therefore runs only
// if the user names it with --query-driver.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_QUERYPOLICY_H
#define SPANNER_TIDY_DRIVER_COMPILATION_QUERYPOLICY_H

#include "checks/rules/SourceTree.h"
#include "driver/compilation/Command.h"
#include "driver/compilation/CompilerQuery.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Regex.h"

namespace spanner_tidy::driver {

class QueryPolicy {
public:
  /// In \p DriverGlobs, as in clangd, `*` matches within one path component and
  /// `**` across components.
  explicit QueryPolicy(llvm::ArrayRef<std::string> DriverGlobs);

  /// Returns the directories whose programs must not run for \p CompileCommand:
  /// the checkouts of \p SourceFile, of the command's directory and of
  /// \p DatabaseFile, which may be empty.
  std::vector<std::string> findUntrustedRoots(const Command &CompileCommand,
                                              llvm::StringRef SourceFile,
                                              llvm::StringRef DatabaseFile);

  /// Returns a query without flags for the program \p Compiler, or an error
  /// with the reason that it may not run.
  llvm::Expected<CompilerQuery>
  makeQuery(llvm::StringRef Compiler,
            llvm::ArrayRef<std::string> UntrustedRoots) const;

private:
  std::vector<llvm::Regex> AllowedDrivers;
  SourceTree Tree;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_QUERYPOLICY_H
