//===--- CompilerQuery.h - Querying a compiler's defaults -------*- C++ -*-===//
//
// Runs a GCC-compatible compiler once, as `-E -v -dM` on an empty file, and
// parses its language standard, target and include directories.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_COMPILERQUERY_H
#define SPANNER_TIDY_DRIVER_COMPILATION_COMPILERQUERY_H

#include <cstdint>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

struct CompilerQuery {
  /// The absolute path of the compiler, followed by allow-listed flags.
  std::vector<std::string> Arguments;
  /// The directories that make up PATH for the compiler.
  std::vector<std::string> ProgramDirectories;

  uint64_t computeDigest() const;
};

/// The result of a query. A member is empty if the compiler did not print it.
struct CompilerDefaults {
  /// The reason that the query failed, or empty.
  std::string Failure;
  /// A value for -std=.
  std::string Standard;
  std::string Target;
  /// The system include directories, in search order.
  std::vector<std::string> IncludeDirectories;
  /// The programs, configuration files and directories that the result depends
  /// on.
  std::vector<std::string> Dependencies;
  /// A digest of the file status of Dependencies.
  uint64_t DependencyDigest = 0;

  bool isUpToDate() const;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Failure, Self.Standard, Self.Target, Self.IncludeDirectories,
            Self.Dependencies, Self.DependencyDigest);
  }
};

CompilerDefaults runCompilerQuery(const CompilerQuery &Query);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_COMPILERQUERY_H
