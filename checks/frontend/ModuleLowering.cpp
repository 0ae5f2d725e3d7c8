//===--- ModuleLowering.cpp - Lowering of a translation unit --------------===//

#include "checks/frontend/ModuleLowering.h"
#include "checks/frontend/FunctionLowering.h"
#include "checks/frontend/IRBuilder.h"
#include "checks/frontend/SkippedTokens.h"
#include "checks/frontend/UserDefinitions.h"
#include "clang/Basic/SourceManager.h"
#include <algorithm>

using namespace clang;

namespace spanner_tidy {

/// Returns true if the translation unit includes a Spanner header, or contains
/// an identifier that a rule names.
static bool mayUseSpanner(const ASTContext &AST, const RuleSet &Rules) {
  const SourceManager &Sources = AST.getSourceManager();
  const PatternList Seeds = Rules.getSeedIdentifiers();
  return std::any_of(Sources.fileinfo_begin(), Sources.fileinfo_end(),
                     [&](const auto &Entry) {
                       return Rules.isSpannerHeader(Entry.first.getName());
                     }) ||
         llvm::any_of(AST.Idents, [&](const auto &Entry) {
           return matchesAny(Seeds, Entry.getKey());
         });
}

/// For a translation unit with errors, updates \p Functions so that those
/// without blocks are exactly the code to report as not analyzed.
static void recordUnloweredCode(ModuleBuilder &Module,
                                std::vector<ir::Function> &Functions) {
  // In an editor, most files with errors are unrelated to Spanner.
  const ASTContext &AST = Module.getASTContext();
  if (!mayUseSpanner(AST, Module.getRuleMatcher().getRules())) {
    std::erase_if(Functions, [](const ir::Function &Function) {
      return Function.Blocks.empty();
    });
    return;
  }
  // After an unclosed parenthesis, the parser skips whole definitions.
  SkippedDeclarations Skipped = findSkippedDeclarations(AST);
  if (Skipped.FirstBody.isInvalid())
    return;
  const ir::DebugLoc Loc = Module.getDebugLoc(Skipped.FirstBody);
  Functions.push_back({.Id = ir::FunctionId(ir::combineHashes(
                           Module.getGlobalInitializerId().getValue(), 1)),
                       .Name = "(unparsed function)",
                       .Loc = Loc,
                       .EndLoc = Loc,
                       .SpelledIdentifiers = std::move(Skipped.Identifiers)});
}

/// Enqueues each of \p Definitions.
/// \returns the function that calls the initializers of the global variables in
/// order. The IR of `main` starts with a call of it.
static ir::Function
enqueueDefinitions(ModuleBuilder &Module,
                   ArrayRef<const NamedDecl *> Definitions) {
  ir::Function Initializer{.Id = Module.getGlobalInitializerId(),
                           .Kind = ir::FunctionKind::Initializer};
  IRBuilder Builder(Module, Initializer, SourceLocation());
  Builder.startBlock();
  for (const NamedDecl *Definition : Definitions) {
    const ir::FunctionId Id = Module.enqueueDefinition(*Definition);
    if (!isa<VarDecl>(Definition))
      continue;
    Builder.setLocation(Definition->getLocation());
    Builder.emit(ir::CallInst{.Callee = Id});
  }
  return Initializer;
}

void lowerTranslationUnit(ModuleBuilder &Module,
                          ArrayRef<const NamedDecl *> Definitions,
                          BodyProvider ProvideBody) {
  std::vector<ir::Function> Functions;
  if (ir::Function Initializer = enqueueDefinitions(Module, Definitions);
      !Initializer.Instructions.empty())
    Functions.push_back(std::move(Initializer));
  while (const NamedDecl *Declaration = Module.dequeueDefinition()) {
    if (const auto *Callee = dyn_cast<FunctionDecl>(Declaration);
        Callee && ProvideBody && !Callee->isDefined())
      ProvideBody(*Callee);
    if (std::optional<ir::Function> Function =
            lowerDefinition(Module, *Declaration))
      Functions.push_back(std::move(*Function));
  }
  const RuleSet &Rules = Module.getRuleMatcher().getRules();
  for (ir::Function &Function : Functions)
    Function.HasCleanupName =
        Rules.hasWordInNameList(NameList::CleanupWords, Function.Name);
  // The functions that refer to such a global may all be in other modules.
  forEachExportedGlobal(
      Module.getASTContext(), Module.getRuleMatcher(),
      [&](const VarDecl &Variable) { Module.recordGlobal(Variable); });
  if (Module.getASTContext().getDiagnostics().hasUncompilableErrorOccurred())
    recordUnloweredCode(Module, Functions);
  Module.setFunctions(std::move(Functions));
}

} // namespace spanner_tidy
