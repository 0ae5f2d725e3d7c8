//===--- SharedPCH.h - A PCH that several units share -----------*- C++ -*-===//
//
// A shared precompiled header (PCH) contains headers of a group of units, so
// that they are parsed once. A base PCH has their third-party includes, and a
// project PCH (ProjectPCH.h) adds user headers to one. This file builds a base
// PCH, and records what is needed to decide which units may use a PCH.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_SHAREDPCH_H
#define SPANNER_TIDY_DRIVER_PARSE_SHAREDPCH_H

#include "driver/compilation/Command.h"
#include "driver/scan/FileCache.h"
#include "driver/scan/ScanResult.h"

namespace spanner_tidy::driver {

/// The input from which a shared PCH is built.
struct PCHSource {
  Command CompileCommand;
  /// One #include directive on each line.
  std::string Text;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.CompileCommand, Self.Text);
  }
};

inline uint64_t hashIncludeOperand(llvm::StringRef Operand) {
  return llvm::xxh3_64bits(Operand) >> 1;
}

/// A function or a global variable in a project PCH that must be lowered.
struct PrecompiledDefinition {
  /// The HeaderVariant::File of the header that has the definition or, for a
  /// template, that caused its instantiation.
  uint64_t Header = 0;
  /// The ID of the declaration in the PCH file.
  uint64_t DeclId = 0;
  bool IsVariable = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Header, Self.DeclId, Self.IsVariable);
  }
};

struct SharedPCH {
  std::string Path;
  /// The xxh3 hash of the file at Path, or 0 if the headers did not compile.
  uint64_t FileDigest = 0;
  /// The digest of its PCHSource.
  uint64_t SourceDigest = 0;
  std::vector<std::string> LanguageFlags;
  std::vector<std::string> MacroFlags;
  std::vector<DependencyId> Dependencies;
  /// Every identifier in a base PCH, sorted. A macro with any other name
  /// cannot change their meaning.
  std::vector<IdentifierHash> Identifiers;
  /// The name and the digest of each macro that is defined at the end.
  std::vector<std::pair<IdentifierHash, uint64_t>> Macros;
  /// The headers that prevented its compilation. Each is a hashIncludeOperand
  /// for a base PCH, and a HeaderVariant::File for a project PCH.
  std::vector<uint64_t> RejectedHeaders;

  // The remaining members are set only for a project PCH.

  /// The Path of the base PCH that it extends.
  std::string BasePath;
  /// The FileSettings::ModuleDigest that decided what is user code.
  uint64_t SettingsDigest = 0;
  std::vector<HeaderVariant> Headers;
  std::vector<PrecompiledDefinition> Definitions;

  bool isProjectPCH() const { return !BasePath.empty(); }
  bool hasCompiled() const { return FileDigest != 0; }

  bool containsIdentifier(IdentifierHash Name) const {
    return std::ranges::binary_search(Identifiers, Name);
  }

  /// Returns the current hash of the file at Path, or 0 if it is unreadable.
  uint64_t computeFileDigest() const;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Path, Self.FileDigest, Self.SourceDigest, Self.LanguageFlags,
            Self.MacroFlags, Self.Dependencies, Self.Identifiers, Self.Macros,
            Self.BasePath, Self.SettingsDigest, Self.Headers, Self.Definitions,
            Self.RejectedHeaders);
  }
};

/// Compiles \p Source and writes a base PCH to \p Path atomically. Only a
/// worker process may call it.
SharedPCH buildSharedPCH(const PCHSource &Source, llvm::StringRef Path,
                         FileCache &Files, DependencyTable &Dependencies);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_SHAREDPCH_H
