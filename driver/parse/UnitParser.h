//===--- UnitParser.h - From a unit to its diagnostics ----------*- C++ -*-===//
//
// Parses one translation unit, builds its IR, and obtains its findings from the
// caller while the AST is alive. The clang-tidy module then builds their fixes,
// and drops those that NOLINT or a header filter suppresses.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_UNITPARSER_H
#define SPANNER_TIDY_DRIVER_PARSE_UNITPARSER_H

#include "checks/diagnostics/Finding.h"
#include "checks/fixits/FixStyle.h"
#include "checks/index/Index.h"
#include "checks/ir/Module.h"
#include "driver/compilation/TranslationUnit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace spanner_tidy::driver {

struct SharedPCH;

struct ParseMode {
  bool SkipThirdPartyBodies = true;
  /// This is false if the caller already has the unit's IR.
  bool ShouldBuildModule = true;
  /// Whether to treat user code like third-party code when skipping bodies. A
  /// finding without a fix needs only its source locations.
  bool SkipUserBodies = false;
  FixStyle Fixes = FixStyle::Best;
  /// If it is not null, it replaces the headers that it contains.
  const SharedPCH *PCH = nullptr;
  /// With a PCH, the real paths of the files that the unit includes.
  llvm::StringSet<> IncludedFiles;
  /// With a project PCH, the user files that the unit includes.
  std::vector<SourceVersion> UserFiles;
  /// With a project PCH, the DeclId of each of its definitions to lower.
  std::vector<uint64_t> PrecompiledDefinitions;
  /// The real paths of the headers whose functions another unit lowers.
  llvm::StringSet<> ForeignHeaders;
  /// The result of collectGenericHeaders.
  llvm::StringSet<> GenericHeaders;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FileSystem =
      llvm::vfs::getRealFileSystem();
  /// If it is set, it is called when PCH has been loaded, and returns the
  /// command of the unit to parse instead of the given one. It may set the
  /// members that describe the headers of that unit.
  llvm::function_ref<const Command &(clang::CompilerInstance &)> SelectUnit;
};

enum class ParseStatus : uint8_t {
  Succeeded,
  /// The unit does not compile. The diagnostics give the reason.
  Failed,
  /// The unit has a different meaning with the shared PCH.
  IncompatiblePCH,
  Last = IncompatiblePCH
};

struct ParseResult {
  ParseStatus Status = ParseStatus::Failed;
  std::vector<Diagnostic> Diagnostics;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Status, Self.Diagnostics);
  }
};

/// Returns the findings to report for a unit. \p Module is empty unless
/// ParseMode::ShouldBuildModule is set. \p UserFiles are the versions of the
/// user's files that were parsed.
using FindingCallback = llvm::function_ref<std::vector<Finding>(
    const ir::Module &Module, const std::vector<SourceVersion> &UserFiles)>;

/// Parses \p Unit, and calls \p GetFindings once if that succeeds. It frees
/// nothing and changes the working directory, so only a worker process may call
/// it.
ParseResult parseUnit(const TranslationUnit &Unit, const ParseMode &Mode,
                      FindingCallback GetFindings);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_UNITPARSER_H
