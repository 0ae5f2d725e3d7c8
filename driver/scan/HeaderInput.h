//===--- HeaderInput.h - An input that is in memory -------------*- C++ -*-===//
//
// The source of a shared precompiled header is generated text, which is scanned
// and compiled without being written to a file.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_HEADERINPUT_H
#define SPANNER_TIDY_DRIVER_SCAN_HEADERINPUT_H

#include "clang/Frontend/CompilerInstance.h"

namespace spanner_tidy::driver {

/// The Command::File for generated text. Clang's driver requires an input, and
/// this one does not become a dependency.
constexpr llvm::StringLiteral HeaderInputFile = "-";

/// Makes \p Text, which must outlive \p Compiler, its input header.
inline void setHeaderInput(clang::CompilerInstance &Compiler,
                           llvm::StringRef Text) {
  auto &Inputs = Compiler.getFrontendOpts().Inputs;
  Inputs = {
      clang::FrontendInputFile(llvm::MemoryBufferRef(Text, "<shared header>"),
                               Inputs.front().getKind().getHeader())};
}

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_HEADERINPUT_H
