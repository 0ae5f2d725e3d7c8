//===--- DeclPreloading.h - Loading a PCH for many units --------*- C++ -*-===//
//
// Clang loads each declaration from a PCH on its first use, and most units use
// the same ones. A process that forks once for each unit can load those in
// advance. That changes no result, since loading makes no name visible.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_DECLPRELOADING_H
#define SPANNER_TIDY_DRIVER_PARSE_DECLPRELOADING_H

#include "llvm/ADT/ArrayRef.h"
#include <memory>
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace spanner_tidy::driver {

/// Records the declarations that a compiler loads from its PCH.
class DeclLoadRecorder {
public:
  /// The recorder must outlive the parse of \p Compiler.
  explicit DeclLoadRecorder(clang::CompilerInstance &Compiler);
  ~DeclLoadRecorder();

  /// Returns the IDs of the loaded declarations that are worth preloading.
  std::vector<uint64_t> collectDeclIds() const;

private:
  class Listener;
  std::unique_ptr<Listener> Loads;
};

/// Loads \p DeclIds, which a fork of \p Compiler has recorded.
void preloadDecls(clang::CompilerInstance &Compiler,
                  llvm::ArrayRef<uint64_t> DeclIds);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_DECLPRELOADING_H
