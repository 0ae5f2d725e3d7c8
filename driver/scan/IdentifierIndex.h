//===--- IdentifierIndex.h - The identifiers of a source file ---*- C++ -*-===//
//
// Finds the identifiers that a file contains and the roles that they may have,
// with the raw lexer alone. Both are over-approximations.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_IDENTIFIERINDEX_H
#define SPANNER_TIDY_DRIVER_SCAN_IDENTIFIERINDEX_H

#include "checks/rules/Pattern.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include <algorithm>
#include <vector>

namespace spanner_tidy::driver {

/// The top bit is clear, so that no value is a reserved key of DenseMap.
using IdentifierHash = uint32_t;

inline IdentifierHash hashIdentifier(llvm::StringRef Identifier) {
  return llvm::xxh3_64bits(Identifier) >> 33;
}

void sortAndUnique(std::vector<IdentifierHash> &Hashes);

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What the occurrences of an identifier in one file may do. The name in a mere
/// declaration of a function neither uses nor defines it.
enum class IdentifierRoles : uint8_t {
  None = 0,
  /// It occurs in the body of a function that is not a template. One includer
  /// of the file is enough to see that use.
  UsedInFile = 1 << 0,
  /// It occurs in code that each includer compiles for itself, such as a
  /// template, a macro, an initializer or a default argument.
  UsedInIncluders = 1 << 1,
  /// It is the name in the definition of a function that is not a template.
  DefinedInFile = 1 << 2,
  /// It is the name of a function that a template or a macro defines.
  DefinedInIncluders = 1 << 3,
  /// If it names a class, an expression may have that type. Declaring the class
  /// and deriving from it do not have this role.
  UsedAsType = 1 << 4,
  /// One of its definitions is outside the classes that have no base.
  MayOverride = 1 << 5,
  /// It is the class in a definition of a member outside that class.
  QualifiesDefinition = 1 << 6,
  /// It may be the name in a declaration of a function that is not a member.
  /// Every unit that uses such a function has one.
  DeclaresFreeFunction = 1 << 7,
  LLVM_MARK_AS_BITMASK_ENUM(DeclaresFreeFunction)
};

/// Comments, string literals and the header names of #include directives are
/// ignored.
struct IdentifierIndex {
  /// Every identifier, sorted.
  std::vector<IdentifierHash> Referenced;
  /// One element for each of Referenced.
  std::vector<IdentifierRoles> Roles;
  /// Whether a macro in the file uses the ## operator.
  bool HasTokenPasting = false;
  bool HasBalancedBrackets = true;
  bool HasCodeBeforeInclude = false;

  // Only the scanner needs the remaining members, which are not serialized.

  /// Whether a #pragma pack is active at an #include or at the end of the file.
  bool LeaksPragmaPack = false;
  /// The offset and the hash of each identifier whose meaning as a macro can
  /// differ from that at the end of the file: those before the last #include,
  /// and those that a directive tests or undefines.
  std::vector<std::pair<uint32_t, IdentifierHash>> EarlyReferences;
  /// The offset of each #include that brackets enclose.
  std::vector<uint32_t> NestedIncludeOffsets;

  bool isReferenced(llvm::StringRef Identifier) const {
    return std::ranges::binary_search(Referenced, hashIdentifier(Identifier));
  }

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Referenced, Self.Roles, Self.HasTokenPasting,
            Self.HasBalancedBrackets, Self.HasCodeBeforeInclude);
  }
};

/// Indexes \p Text, which must be null-terminated.
IdentifierIndex indexIdentifiers(llvm::StringRef Text);

/// Returns true if an identifier in \p Text, which must be null-terminated,
/// matches one of \p Patterns.
bool containsMatchingIdentifier(llvm::StringRef Text,
                                llvm::ArrayRef<Pattern> Patterns);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_IDENTIFIERINDEX_H
