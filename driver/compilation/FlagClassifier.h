//===--- FlagClassifier.h - What a compiler flag affects --------*- C++ -*-===//
//
// Decides which member of a Command a flag belongs to, or that it is dropped.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_FLAGCLASSIFIER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_FLAGCLASSIFIER_H

#include <cstdint>

namespace llvm::opt {
class Arg;
} // namespace llvm::opt

namespace spanner_tidy::driver {

enum class FlagKind : uint8_t {
  /// -D or -U.
  Macro,
  /// -I, -isystem, -iquote or -idirafter.
  SearchPath,
  /// -include or -imacros.
  ForcedInclude,
  /// Selects the toolchain by a directory, which may be relative.
  ToolchainPath,
  /// Controls outputs or diagnostics, or reads the output of another compiler.
  Irrelevant,
  /// Affects the source only through predefined macros.
  CodeGen,
  /// Any other flag. It may change the language or the target.
  Language,
};

FlagKind classifyFlag(const llvm::opt::Arg &Flag);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_FLAGCLASSIFIER_H
