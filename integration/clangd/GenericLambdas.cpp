//===--- GenericLambdas.cpp - Lambdas that only headers call --------------===//

#include "integration/clangd/GenericLambdas.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/UserDefinitions.h"
#include "driver/parse/FunctionBodySkipper.h"
#include "clang/Parse/Parser.h"
#include "clang/Serialization/ASTReader.h"

namespace spanner_tidy {

/// Adds to \p Pending the call operators without a body that the generic
/// lambdas in \p Definition have been specialized to.
static void
collectCallOperators(const clang::NamedDecl &Definition,
                     llvm::SmallVectorImpl<clang::FunctionDecl *> &Pending) {
  walkPreorder(getBodyOrInitializer(Definition), [&](const clang::Stmt &Node) {
    if (const auto *Lambda = llvm::dyn_cast<clang::LambdaExpr>(&Node);
        Lambda && Lambda->isGenericLambda() && !Lambda->containsErrors())
      for (clang::FunctionDecl *Operator :
           Lambda->getDependentCallOperator()->specializations())
        if (Operator->isReferenced() && !Operator->isInvalidDecl() &&
            !Operator->isDefined())
          Pending.push_back(Operator);
    return true;
  });
}

void instantiateGenericLambdas(clang::ASTContext &AST,
                               const ProjectConfig &Config) {
  // The only external source that clangd gives an AST is that of its preamble.
  auto *Reader = static_cast<clang::ASTReader *>(AST.getExternalSource());
  clang::Sema *S = Reader ? Reader->getSema() : nullptr;
  if (!S)
    return;
  RuleMatcher Rules(AST, Config);
  llvm::SmallVector<clang::FunctionDecl *> Pending;
  for (const clang::NamedDecl *Definition : collectUserDefinitions(AST, Rules))
    collectCallOperators(*Definition, Pending);
  if (Pending.empty())
    return;

  // An instantiation needs a scope, which only a parser can enter.
  clang::Parser ScopeOwner(S->getPreprocessor(), *S,
                           /*SkipFunctionBodies=*/false);
  ScopeOwner.EnterScope(clang::Scope::DeclScope);
  ScopeOwner.getCurScope()->setEntity(AST.getTranslationUnitDecl());
  // The real build may never instantiate a lambda that is only tested.
  clang::DiagnosticsEngine &Diagnostics = AST.getDiagnostics();
  const bool WasSuppressing = Diagnostics.getSuppressAllDiagnostics();
  Diagnostics.setSuppressAllDiagnostics(true);
  while (!Pending.empty()) {
    clang::FunctionDecl *Operator = Pending.pop_back_val();
    driver::finishInstantiations(*S, Operator);
    collectCallOperators(*Operator, Pending);
  }
  Diagnostics.setSuppressAllDiagnostics(WasSuppressing);
}

} // namespace spanner_tidy
