//===--- NoLint.cpp - Queries for NOLINT comments -------------------------===//

#include "checks/tidy/NoLint.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Config/llvm-config.h"

using namespace clang;

namespace spanner_tidy {

bool isSuppressedByNoLint(StringRef CheckName, SourceLocation Loc,
                          const SourceManager &Sources) {
#if LLVM_VERSION_MAJOR >= 22
  const DiagnosticStorage Storage{};
  const Diagnostic Probe(&Sources.getDiagnostics(), Loc, 0, Storage, "");
#else
  // A Diagnostic is a view of the diagnostic that its engine has in flight.
  DiagnosticsEngine Engine(new DiagnosticIDs, new DiagnosticOptions,
                           new IgnoringDiagConsumer);
  Engine.setSourceManager(const_cast<SourceManager *>(&Sources));
  const DiagnosticBuilder InFlight = Engine.Report(
      Loc, Engine.getCustomDiagID(DiagnosticsEngine::Warning, ""));
  const Diagnostic Probe(&Engine);
#endif
  SmallVector<tooling::Diagnostic, 0> IgnoredErrors;
  return tidy::NoLintDirectiveHandler().shouldSuppress(
      DiagnosticsEngine::Warning, Probe, CheckName, IgnoredErrors,
      /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
}

} // namespace spanner_tidy
