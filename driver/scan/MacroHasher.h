//===--- MacroHasher.h - Digests of macro definitions -----------*- C++ -*-===//
//
// Computes digests that are equal if two macros, possibly in different
// preprocessors, expand to the same tokens.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_MACROHASHER_H
#define SPANNER_TIDY_DRIVER_SCAN_MACROHASHER_H

#include "llvm/ADT/DenseMap.h"

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace spanner_tidy::driver {

class MacroHasher {
public:
  explicit MacroHasher(clang::Preprocessor &PP) : PP(PP) {}

  /// Returns a digest of the definition of \p Macro, and of every macro that it
  /// currently references transitively.
  uint64_t hashMacro(const clang::MacroInfo &Macro);

private:
  uint64_t hashDefinition(const clang::MacroInfo &Macro);

  clang::Preprocessor &PP;
  llvm::DenseMap<const clang::MacroInfo *, uint64_t> DefinitionDigests;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_MACROHASHER_H
