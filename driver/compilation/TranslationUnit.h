//===--- TranslationUnit.h - The translation units of a run -----*- C++ -*-===//
//
// A translation unit is one distinct way in which a C++ file is compiled,
// together with its settings.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_TRANSLATIONUNIT_H
#define SPANNER_TIDY_DRIVER_COMPILATION_TRANSLATIONUNIT_H

#include "driver/compilation/Command.h"
#include "driver/compilation/FileSettings.h"
#include "driver/diagnostics/Diagnostic.h"
#include "llvm/ADT/StringSet.h"

namespace spanner_tidy::driver {

struct TranslationUnit {
  /// The canonical path of the main file.
  std::string File;
  Command CompileCommand;
  std::shared_ptr<const FileSettings> Settings;

  /// Returns a digest of everything that the unit's IR depends on, except the
  /// content of files.
  uint64_t computeDigest() const;
};

/// A file that has no unit, because its command or its settings are invalid.
struct InvalidEntry {
  std::string File;
  Diagnostic Error;
};

struct TranslationUnitSet {
  /// The path of the compilation database, if there is one.
  std::string DatabasePath;
  /// Whether the database lists the files of the build. With flags alone, the
  /// rest of the program is unknown.
  bool IsWholeProgram = false;
  /// The units, sorted by file regardless of the order of the database.
  std::vector<TranslationUnit> Units;
  /// The canonical paths of the files and directories to report on. If it is
  /// empty, every file is selected.
  llvm::StringSet<> SelectedPaths;
  /// The number of entries that are excluded or in another language.
  unsigned SkippedCount = 0;
  /// The skipped entries that could use Spanner, such as CUDA sources.
  std::vector<TranslationUnit> UnsupportedUnits;
  /// The user's sources in other languages, which are never parsed.
  std::vector<std::string> NonCxxSources;
  std::vector<InvalidEntry> InvalidEntries;
  /// Warnings about the settings of the units.
  std::vector<Diagnostic> Warnings;

  /// Returns true if SelectedPaths is empty, or contains \p File or one of its
  /// ancestors.
  bool isSelected(llvm::StringRef File) const;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_TRANSLATIONUNIT_H
