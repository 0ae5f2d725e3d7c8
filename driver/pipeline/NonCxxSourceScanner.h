//===--- NonCxxSourceScanner.h - setenv and fork outside C++ ----*- C++ -*-===//
//
// A fix that shares a connection is unsafe if the program forks or changes its
// environment. Sources in other languages, such as C, may do that but are never
// parsed, so any occurrence of such a function's name in them counts as a call.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_NONCXXSOURCESCANNER_H
#define SPANNER_TIDY_DRIVER_PIPELINE_NONCXXSOURCESCANNER_H

#include "checks/rules/RuleSet.h"
#include "driver/scan/FileCache.h"
#include <map>

namespace spanner_tidy::driver {

class NonCxxSourceScanner {
public:
  /// \p SourceFiles and \p Files must outlive the scanner.
  NonCxxSourceScanner(llvm::ArrayRef<std::string> SourceFiles, FileCache &Files)
      : SourceFiles(SourceFiles), Files(Files) {}

  /// Returns true if one of the sources references a function that, according
  /// to \p Rules, forks or changes the inputs of the process.
  bool mayChangeProcessInputs(const RuleSet &Rules);

private:
  bool referencesAny(llvm::StringRef File,
                     llvm::ArrayRef<std::string> Identifiers);

  llvm::ArrayRef<std::string> SourceFiles;
  FileCache &Files;
  /// The results of mayChangeProcessInputs, by RuleSet::Digest.
  std::map<uint64_t, bool> ResultsByRules;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_NONCXXSOURCESCANNER_H
