//===--- ConnectionCache.cpp - Calls that miss a connection cache ---------===//

#include "checks/frontend/ConnectionCache.h"
#include "checks/frontend/CallParts.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if a loop in \p Body contains \p Use but not \p Variable.
static bool isDeclaredOutsideLoop(const VarDecl &Variable, const Expr &Use,
                                  const Stmt *Body) {
  bool IsOutside = false;
  walkPreorder(Body, [&](const Stmt &Node) {
    if (!isLoop(Node))
      return true;
    bool HasUse = false;
    bool HasDeclaration = false;
    walkPreorder(&Node, [&](const Stmt &Inner) {
      const auto *Declarations = dyn_cast<DeclStmt>(&Inner);
      HasUse |= &Inner == &Use;
      HasDeclaration |=
          Declarations && llvm::is_contained(Declarations->decls(), &Variable);
      return true;
    });
    IsOutside |= HasUse && !HasDeclaration;
    return HasUse;
  });
  return IsOutside;
}

/// Returns the variable at the start of a chain of method calls, or null.
static const ValueDecl *getChainedVariable(const Expr &Chain) {
  const Expr *Object = &ignoreImplicitNodes(Chain);
  while (const auto *Call = dyn_cast<CXXMemberCallExpr>(Object))
    Object = &ignoreImplicitNodes(*Call->getImplicitObjectArgument());
  return getReferencedDecl(*Object);
}

namespace {

/// Follows a value of the options, or of one option, back to its sources.
class CacheMissSearch {
public:
  explicit CacheMissSearch(RuleMatcher &Rules) : Rules(Rules) {}

  /// \p Value is part of \p Body. \p IsPerCall is true if it is evaluated again
  /// for each call of the cache.
  bool causesMiss(const Expr &Value, const Stmt *Body, bool IsPerCall) {
    const Expr &Source = ignoreImplicitNodesAndCasts(Value);
    if (!Visited.insert(&Source).second)
      return false;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&Source))
      return variableCausesMiss(*Reference, Body, IsPerCall);
    const std::optional<CallParts> Call = decomposeCall(Source);
    if (!Call || !Call->Callee)
      return false;
    if (Rules.isInNameList(NameList::ObjectFactories, Call->Callee))
      return IsPerCall;
    if (const std::optional<QualType> Option = getAssignedOption(*Call))
      return optionCausesMiss(*Option, *Call->Arguments[0], Body, IsPerCall) ||
             causesMiss(*Call->Object, Body, IsPerCall);
    if (Rules.isUserCode(*Call->Callee))
      return resultCausesMiss(*Call->Callee, IsPerCall);
    const auto *Function = dyn_cast<CallExpr>(&Source);
    const bool ForwardsArgument =
        Function ? Function->isCallToStdMove()
                 : Call->Arguments.size() == 1 &&
                       Rules.isInNameList(NameList::Pointers, Source.getType());
    return ForwardsArgument && causesMiss(*Call->Arguments[0], Body, IsPerCall);
  }

private:
  /// Returns the `Option` of a call such as `Options.set<Option>(Value)`.
  std::optional<QualType> getAssignedOption(const CallParts &Call) {
    const TemplateArgumentList *Arguments =
        Call.Callee->getTemplateSpecializationArgs();
    if (!Call.Object || Call.Arguments.size() != 1 || !Arguments ||
        Arguments->size() == 0 ||
        Arguments->get(0).getKind() != TemplateArgument::Type)
      return std::nullopt;
    const FunctionRule *Rule = Rules.findRule(Call.getSignature());
    if (!Rule || llvm::none_of(Rule->Effects, [](const Effect &RuleEffect) {
          return RuleEffect.emits(ir::Opcode::Configure);
        }))
      return std::nullopt;
    return Arguments->get(0).getAsType();
  }

  bool optionCausesMiss(QualType Option, const Expr &Value, const Stmt *Body,
                        bool IsPerCall) {
    if (Rules.isInNameList(NameList::ComparableOptions, Option))
      return false;
    const TagDecl *Declaration = getTagDecl(Option);
    const bool IsComparedByAddress =
        Declaration && !Rules.isUserCode(*Declaration) &&
        Rules.isInNameList(NameList::Pointers, Value.getType());
    return !IsComparedByAddress || causesMiss(Value, Body, IsPerCall);
  }

  bool variableCausesMiss(const DeclRefExpr &Reference, const Stmt *Body,
                          bool IsPerCall) {
    const auto *Variable = dyn_cast<VarDecl>(Reference.getDecl());
    if (!Variable || isa<ParmVarDecl>(Variable))
      return false;
    IsPerCall = IsPerCall && Variable->hasLocalStorage() &&
                !Reference.refersToEnclosingVariableOrCapture() &&
                !isDeclaredOutsideLoop(*Variable, Reference, Body);
    const Expr *Initializer = Variable->getAnyInitializer();
    bool Misses = Initializer && causesMiss(*Initializer, Body, IsPerCall);
    walkPreorder(Body, [&](const Stmt &Node) {
      if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Node);
          Call && getChainedVariable(*Call) == Variable &&
          getTagDecl(Call->getType()) == getTagDecl(Reference.getType()))
        Misses |= causesMiss(*Call, Body, IsPerCall);
      return true;
    });
    return Misses;
  }

  bool resultCausesMiss(const FunctionDecl &Callee, bool IsPerCall) {
    const Stmt *Body = Callee.getBody();
    bool Misses = false;
    walkPreorder(Body, [&](const Stmt &Node) {
      if (const auto *Return = dyn_cast<ReturnStmt>(&Node);
          Return && Return->getRetValue())
        Misses |= causesMiss(*Return->getRetValue(), Body, IsPerCall);
      return !isa<LambdaExpr>(Node);
    });
    return Misses;
  }

  RuleMatcher &Rules;
  llvm::DenseSet<const Expr *> Visited;
};

} // namespace

bool alwaysMissesConnectionCache(const Expr &Call, const NamedDecl &Definition,
                                 RuleMatcher &Rules) {
  const std::optional<CallParts> Parts = decomposeCall(Call);
  return Parts && !Parts->Arguments.empty() &&
         CacheMissSearch(Rules).causesMiss(*Parts->Arguments.back(),
                                           getBodyOrInitializer(Definition),
                                           /*IsPerCall=*/true);
}

} // namespace spanner_tidy
