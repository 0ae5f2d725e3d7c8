//===--- ImmutableParameters.cpp - Immutable referents --------------------===//

#include "checks/fixits/ImmutableParameters.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// The number of callers through which a reference is traced.
static constexpr unsigned MaxCallDepth = 8;

static bool isBoundToImmutables(SyntaxIndex &Index,
                                const ParmVarDecl &Parameter, unsigned Depth);

/// Returns true if \p Argument is an object that nothing can modify while the
/// call that receives it runs.
static bool isImmutableArgument(SyntaxIndex &Index, const Expr &Argument,
                                unsigned Depth) {
  if (isa<MaterializeTemporaryExpr>(Argument.IgnoreParens()))
    return true;
  const VarDecl *Variable = getNamedVariable(*Argument.IgnoreParenImpCasts());
  if (!Variable)
    return Argument.IgnoreParenImpCasts()->isPRValue();
  if (Variable->getType()->isReferenceType()) {
    const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
    return Parameter && isBoundToImmutables(Index, *Parameter, Depth);
  }
  return Variable->getType().isConstQualified() ||
         (Variable->hasLocalStorage() && !isMutated(Index, *Variable));
}

static bool isBoundToImmutables(SyntaxIndex &Index,
                                const ParmVarDecl &Parameter, unsigned Depth) {
  const auto *Function = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
  const QualType Referent = Parameter.getType().getNonReferenceType();
  if (!Function || isa<CXXMethodDecl>(Function) ||
      Function->isExternallyVisible() || Depth == MaxCallDepth ||
      !Index.AST.getSourceManager().isInMainFile(Function->getLocation()) ||
      !Referent.isConstQualified() || !isValueType(Index.Rules, Referent))
    return false;
  const auto PassesImmutable = [&](const DeclRefExpr *Reference) {
    const auto *Call = dyn_cast_or_null<CallExpr>(
        getParentIgnoringImplicit(*Reference, Index.getParents()));
    return Call && &ignoreImplicitNodes(*Call->getCallee()) == Reference &&
           isImmutableArgument(Index,
                               *Call->getArg(Parameter.getFunctionScopeIndex()),
                               Depth + 1);
  };
  const ArrayRef<const DeclRefExpr *> References =
      Index.getReferences(*Function);
  return !References.empty() && llvm::all_of(References, PassesImmutable);
}

bool isBoundToImmutables(SyntaxIndex &Index, const ParmVarDecl &Parameter) {
  return isBoundToImmutables(Index, Parameter, /*Depth=*/0);
}

} // namespace spanner_tidy
