//===--- Scanner.h - Scanning a unit without parsing it ---------*- C++ -*-===//
//
// Runs Clang's preprocessor on the directives of each file alone, which is much
// faster than a parse and finds exactly the same includes.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_SCANNER_H
#define SPANNER_TIDY_DRIVER_SCAN_SCANNER_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/scan/ScanResult.h"
#include "driver/scan/SourceInfoCache.h"

namespace spanner_tidy::driver {

/// Reads each header once, however many units include it. It changes the
/// working directory, so only a worker process may use it.
class Scanner {
public:
  Scanner(FileCache &Files, DependencyTable &Dependencies)
      : Dependencies(Dependencies), SourceInfos(Files) {}

  ScanResult scanUnit(const TranslationUnit &Unit);

  /// Scans \p Text as a header that is compiled with \p CompileCommand.
  ScanResult scanText(llvm::StringRef Text, const Command &CompileCommand,
                      const FileSettings &Settings);

  /// Returns the macros that no scan before the previous call has seen.
  std::vector<IdentifierHash> takeNewMacroNames() {
    return SourceInfos.takeNewMacroNames();
  }

private:
  ScanResult scanInput(std::optional<llvm::StringRef> Text,
                       const Command &CompileCommand,
                       const FileSettings &Settings);

  DependencyTable &Dependencies;
  SourceInfoCache SourceInfos;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_SCANNER_H
