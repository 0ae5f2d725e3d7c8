//===--- ScanResult.h - The result of scanning a unit -----------*- C++ -*-===//
//
// Describes a translation unit without parsing it: its dependencies, whether it
// uses Spanner, and the conditions under which a shared precompiled header can
// replace its third-party includes.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_SCANRESULT_H
#define SPANNER_TIDY_DRIVER_SCAN_SCANRESULT_H

#include "driver/scan/DependencyTable.h"

namespace spanner_tidy::driver {

/// A macro whose name occurs in a user file.
struct ReferencedMacro {
  /// The macro is defined on the command line.
  static constexpr uint64_t CommandLineOrigin = 0;
  /// The macro is predefined by the compiler.
  static constexpr uint64_t CompilerOrigin = 1;

  IdentifierHash Name = 0;
  /// The result of MacroHasher::hashMacro.
  uint64_t Digest = 0;
  /// One of the constants above, or the Dependency::StateDigest of the file
  /// that defines the macro.
  uint64_t Origin = CommandLineOrigin;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Name, Self.Digest, Self.Origin);
  }
};

/// A user header that has an include guard, as one unit includes it.
struct HeaderVariant {
  /// The Dependency::StateDigest of the header.
  uint64_t File = 0;
  /// A digest of the header, the macros that it references and the headers that
  /// it includes. If that is equal in two units, so are the header's tokens.
  uint64_t Digest = 0;
  /// Whether it, or a file that it includes, is a Spanner header or contains a
  /// seed identifier.
  bool UsesSpanner = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.File, Self.Digest, Self.UsesSpanner);
  }
};

inline IdentifierHash hashSearchDirectory(llvm::StringRef Directory) {
  return hashIdentifier(Directory.rtrim('/'));
}

struct ScanResult {
  std::vector<DependencyId> Dependencies;
  /// A digest of the dependencies that is independent of their IDs.
  uint64_t DependencyDigest = 0;
  /// Whether preprocessing succeeded. If not, the other members are partial.
  bool IsComplete = false;
  /// Whether the unit includes a Spanner header or contains a seed identifier.
  bool UsesSpanner = false;
  /// Whether a header or a module that may belong to the project is missing.
  bool HasMissingInput = false;

  /// False if user code and third-party headers affect each other in a way that
  /// depends on their order.
  bool CanUseSharedPCH = true;
  /// The third-party headers with include guards that user files include, each
  /// as the operand of an #include.
  std::vector<std::string> ThirdPartyIncludes;
  /// The macros from the command line that third-party directives use.
  std::vector<IdentifierHash> TestedMacros;
  /// The macros that user files define or undefine before they include a
  /// third-party file.
  std::vector<IdentifierHash> MacrosChangedBeforeInclude;
  std::vector<ReferencedMacro> ReferencedMacros;
  /// The hashSearchDirectory of each directory in which a header has found
  /// another, sorted.
  std::vector<IdentifierHash> HeaderSearchDirectories;
  /// The user headers with include guards, in the order of their inclusion.
  std::vector<HeaderVariant> Headers;
  /// The StateDigest of a user file, and a macro that it references before
  /// another user file defines it.
  std::vector<std::pair<uint64_t, IdentifierHash>> MacrosDefinedAfterUse;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Dependencies, Self.DependencyDigest, Self.IsComplete,
            Self.UsesSpanner, Self.HasMissingInput, Self.CanUseSharedPCH,
            Self.ThirdPartyIncludes, Self.TestedMacros,
            Self.MacrosChangedBeforeInclude, Self.ReferencedMacros,
            Self.HeaderSearchDirectories, Self.Headers,
            Self.MacrosDefinedAfterUse);
  }
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_SCANRESULT_H
