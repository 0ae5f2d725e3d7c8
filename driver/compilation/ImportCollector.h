//===--- ImportCollector.h - The modules that a unit imports ----*- C++ -*-===//
//
// A unit depends on the sources of the modules that it imports, directly or
// not. This finds them by preprocessing alone.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_IMPORTCOLLECTOR_H
#define SPANNER_TIDY_DRIVER_COMPILATION_IMPORTCOLLECTOR_H

#include "driver/compilation/Command.h"
#include "llvm/ADT/StringSet.h"
#include <optional>

namespace clang {
class Preprocessor;
} // namespace clang

namespace spanner_tidy::driver {

class ImportCollector {
public:
  /// \p Importer must outlive the collector.
  explicit ImportCollector(const Command &Importer) : Importer(Importer) {}

  /// Collects the imports of the file that \p PP is about to preprocess.
  void observePreprocessor(clang::Preprocessor &PP);

  /// Returns the command of an imported interface that it has not returned
  /// before. It omits the standard modules, which are part of the toolchain.
  std::optional<Command> takeNextInterface();

  /// Returns true if the unit belongs to a module or imports one.
  bool usesModules() const { return UsesModules; }
  /// Returns true if the unit imports a module that no known file exports.
  bool hasUnknownImport() const { return HasUnknownImport; }

private:
  class Callbacks;

  void addImport(llvm::StringRef Name);

  const Command &Importer;
  llvm::StringSet<> Names;
  std::vector<Command> PendingInterfaces;
  bool UsesModules = false;
  bool HasUnknownImport = false;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_IMPORTCOLLECTOR_H
