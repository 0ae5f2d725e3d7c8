//===--- Quantities.cpp - Sizes and durations -----------------------------===//

#include "checks/frontend/Quantities.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclTemplate.h"
#include <algorithm>
#include <cmath>

using namespace clang;

namespace spanner_tidy {

bool returnsSize(const CallExpr &Call, const RuleSet &Rules) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Call.getType()->isIntegerType() &&
         !Call.getType()->isBooleanType() &&
         Rules.hasWordInNameList(NameList::SizeWords, getSimpleName(*Callee));
}

bool isNonNegative(const Expr &E, const RuleSet &Rules) {
  // The limit also ends the cycle in `int N = N;`.
  constexpr unsigned MaxDepth = 4;
  const Expr *Source = &E;
  for (unsigned Depth = 0;
       Source && !Source->containsErrors() && Depth != MaxDepth; ++Depth) {
    const Expr &Inner = ignoreImplicitNodesAndCasts(*Source);
    if (Source->getType()->isUnsignedIntegerType() ||
        Inner.getType()->isUnsignedIntegerType())
      return true;
    if (const auto *Call = dyn_cast<CallExpr>(&Inner))
      return returnsSize(*Call, Rules);
    const auto *Variable = dyn_cast_or_null<VarDecl>(getReferencedDecl(Inner));
    Source =
        Variable && Variable->isLocalVarDecl() ? Variable->getInit() : nullptr;
  }
  return false;
}

llvm::DenseSet<const ValueDecl *> findCountdowns(const Stmt &Root) {
  llvm::DenseSet<const ValueDecl *> Countdowns;
  walkPreorder(&Root, [&](const Stmt &Node) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(&Node);
        Unary && Unary->isDecrementOp())
      if (const ValueDecl *Variable = getReferencedDecl(*Unary->getSubExpr()))
        Countdowns.insert(Variable);
    return true;
  });
  return Countdowns;
}

std::optional<int64_t> evaluateSeconds(const Expr &E, RuleMatcher &Rules) {
  if (!Rules.isInNameList(NameList::Durations, E.getType()) ||
      E.isValueDependent())
    return std::nullopt;

  // The second template argument is a ratio: the seconds in one tick.
  const auto *Period = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      getTagDecl(getTemplateArgumentType(E.getType(), 1)));
  if (!Period)
    return std::nullopt;
  const ArrayRef<TemplateArgument> Ratio = Period->getTemplateArgs().asArray();
  const auto IsPositive = [](const TemplateArgument &Term) {
    return Term.getKind() == TemplateArgument::Integral &&
           Term.getAsIntegral().isStrictlyPositive();
  };
  if (Ratio.size() != 2 || !llvm::all_of(Ratio, IsPositive))
    return std::nullopt;

  Expr::EvalResult Result;
  if (!E.EvaluateAsRValue(Result, Rules.getASTContext()) ||
      Result.HasSideEffects || !Result.Val.isStruct() ||
      Result.Val.getStructNumFields() != 1 ||
      !Result.Val.getStructField(0).isInt())
    return std::nullopt;
  const double Seconds =
      Result.Val.getStructField(0).getInt().signedRoundToDouble() *
      Ratio[0].getAsIntegral().signedRoundToDouble() /
      Ratio[1].getAsIntegral().signedRoundToDouble();
  constexpr double MaxSeconds = 1e18;
  return static_cast<int64_t>(
      std::clamp(std::ceil(Seconds), -MaxSeconds, MaxSeconds));
}

} // namespace spanner_tidy
