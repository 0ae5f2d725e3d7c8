//===--- SyntacticCheck.cpp - Base of AST-matcher checks ------------------===//

#include "checks/syntactic/SyntacticCheck.h"
#include "checks/diagnostics/CheckRegistry.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Serialization.h"

using namespace clang;

namespace spanner_tidy {

static bool isInInstantiation(const Decl &Definition) {
  for (const auto *Function = dyn_cast<FunctionDecl>(&Definition); Function;
       Function = dyn_cast_or_null<FunctionDecl>(
           Function->getParentFunctionOrMethod()))
    if (Function->isTemplateInstantiation())
      return true;
  const auto *Variable = dyn_cast<VarDecl>(&Definition);
  const auto *Field = dyn_cast<FieldDecl>(&Definition);
  const auto *Class =
      dyn_cast<CXXRecordDecl>(Field ? Field->getParent() : &Definition);
  return (Variable && Variable->getTemplateInstantiationPattern()) ||
         (Class && Class->getTemplateInstantiationPattern());
}

bool SyntacticCheck::isInTest() const {
  const auto *Function = dyn_cast<FunctionDecl>(CurrentDefinition);
  return Function &&
         getRules().classifyFunction(*Function) == ir::FunctionKind::Test;
}

void SyntacticCheck::reportFindingIn(const NamedDecl &Scope, SourceLocation Loc,
                                     std::string Message,
                                     ArrayRef<LocatedNote> Notes,
                                     const std::optional<FixRequest> &Fix) {
  assert(Module && CurrentDefinition && "finding reported outside of run()");
  ir::SyntacticFinding Report{.CheckName = getCheckName(Id).str(),
                              .Loc = Module->getDebugLoc(Loc),
                              .Message = std::move(Message),
                              .FunctionName = getDisplayName(Scope)};
  for (const LocatedNote &Entry : Notes)
    Report.Notes.emplace_back(Module->getDebugLoc(Entry.Loc), Entry.Message);
  if (Fix && !isInInstantiation(Scope))
    Report.Fix = toBytes(*Fix);
  Module->addSyntacticFinding(std::move(Report));
}

/// Tries the matchers of \p Finder on \p Definition and on each node of its
/// code. MatchFinder::matchAST would traverse third-party code too.
static void matchDefinition(ast_matchers::MatchFinder &Finder,
                            const NamedDecl &Definition) {
  ASTContext &AST = Definition.getASTContext();
  const auto MatchNode = [&](const Stmt &S) {
    Finder.match(S, AST);
    return true;
  };
  Finder.match(Definition, AST);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      walkPreorder(Initializer->getInit(), MatchNode);
  walkPreorder(getBodyOrInitializer(Definition), MatchNode);
}

void runSyntacticChecks(ArrayRef<std::unique_ptr<SyntacticCheck>> Checks,
                        ModuleBuilder &Module,
                        ArrayRef<const NamedDecl *> Definitions) {
  if (Checks.empty())
    return;
  ast_matchers::MatchFinder Finder;
  for (const std::unique_ptr<SyntacticCheck> &Check : Checks) {
    Check->Module = &Module;
    Check->registerMatchers(Finder, Module.getRuleMatcher());
  }
  for (const NamedDecl *Definition : Definitions) {
    // An editor skips the bodies of functions in headers.
    if (Definition->isTemplated() || !getBodyOrInitializer(*Definition) ||
        Module.getErrorDetector().hasErrors(*Definition))
      continue;
    for (const std::unique_ptr<SyntacticCheck> &Check : Checks)
      Check->CurrentDefinition = Definition;
    matchDefinition(Finder, *Definition);
  }
}

} // namespace spanner_tidy
