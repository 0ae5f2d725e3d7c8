//===--- ConditionClassifier.cpp - What a branch tests --------------------===//

#include "checks/frontend/ConditionClassifier.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Matchers.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/StmtCXX.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace spanner_tidy {

using ir::ConditionKind;

/// Matches the expansion of a status macro that wraps the status in an object:
/// `if (Adaptor A = Call()) {} else return A;`.
static StatementMatcher makeStatusMacroPattern() {
  return ifStmt(hasConditionVariableStatement(declStmt()),
                hasThen(compoundStmt(statementCountIs(0))),
                hasElse(endsInJump()));
}

/// Matches `++Count`, and the size of a named container. The size of a
/// temporary is more likely that of a column value than that of a batch.
static StatementMatcher makeCountOperandPattern(RuleMatcher &Rules) {
  const auto NamedObject =
      ignoringImplicitNodes(expr(anyOf(declRefExpr(), memberExpr())));
  return expr(anyOf(unaryOperator(hasAnyOperatorName("++", "--")),
                    cxxMemberCallExpr(isSizeCall(&Rules),
                                      onImplicitObjectArgument(NamedObject))));
}

ConditionClassifier::ConditionClassifier(RuleMatcher &Rules, const Stmt &Body,
                                         const ParentMap &Parents)
    : Rules(Rules), StatusMacroPattern(makeStatusMacroPattern()),
      CountOperandPattern(makeCountOperandPattern(Rules)) {
  walkPreorder(&Body, [&](const Stmt &S) {
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    if (Unary && Unary->isIncrementDecrementOp())
      Counters.insert(getReferencedDecl(*Unary->getSubExpr()));
    else if (Binary && Binary->isCompoundAssignmentOp())
      Counters.insert(getReferencedDecl(*Binary->getLHS()));
    else if (Binary && Binary->isAssignmentOp() &&
             Binary->getType()->isBooleanType())
      FlagSources[getReferencedDecl(*Binary->getLHS())].push_back(
          getFlagSource(*Binary, Parents));
    return !isa<LambdaExpr>(S);
  });
  Counters.erase(nullptr);
}

/// `if (C) Flag = true;` has the source C, as `Flag = C;` does.
ConditionClassifier::FlagSource
ConditionClassifier::getFlagSource(const BinaryOperator &Assignment,
                                   const ParentMap &Parents) const {
  const std::optional<int64_t> Constant =
      evaluateIntegerConstant(*Assignment.getRHS(), Rules.getASTContext());
  const Stmt *Branch = &Assignment;
  if (isa_and_nonnull<CompoundStmt>(Parents.getParent(Branch)))
    Branch = Parents.getParent(Branch);
  const auto *If = dyn_cast_or_null<IfStmt>(Parents.getParent(Branch));
  if (!Constant || !If || !If->getCond())
    return {.Condition = Assignment.getRHS()};
  return {.Condition = If->getCond(),
          .IsNegated = (*Constant != 0) != (Branch == If->getThen())};
}

ConditionKind ConditionClassifier::classifyCondition(const Expr *Condition,
                                                     const Stmt &Terminator) {
  if (!Condition)
    return isLoop(Terminator) ? ConditionKind::ShutdownFlag
                              : ConditionKind::Other;
  if (const ConditionKind Kind = classifyStatusTest(*Condition, 0);
      Kind != ConditionKind::Other)
    return Kind;
  if (isLoop(Terminator))
    return !isa<CXXForRangeStmt>(Terminator) && isShutdownTest(*Condition)
               ? ConditionKind::ShutdownFlag
               : ConditionKind::Other;
  if (!match(StatusMacroPattern, Terminator, Rules.getASTContext()).empty())
    return ConditionKind::Success;
  return containsCountTest(Condition) ? ConditionKind::Count
                                      : ConditionKind::Other;
}

//===----------------------------------------------------------------------===//
// Status tests
//===----------------------------------------------------------------------===//

static ConditionKind negateKind(ConditionKind Kind) {
  if (Kind == ConditionKind::Success)
    return ConditionKind::Failure;
  return Kind == ConditionKind::Failure ? ConditionKind::Success : Kind;
}

ConditionKind ConditionClassifier::classifyStatusTest(const Expr &E,
                                                      unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  // E may be in a callee, which has not been checked for errors.
  if (++Depth > MaxDepth || E.containsErrors())
    return ConditionKind::Other;
  const Expr &Inner = ignoreImplicitNodesAndCasts(E);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Inner))
    return Unary->getOpcode() == UO_LNot
               ? negateKind(classifyStatusTest(*Unary->getSubExpr(), Depth))
               : ConditionKind::Other;
  if (const auto *Flag = dyn_cast_or_null<VarDecl>(getReferencedDecl(Inner)))
    return classifyFlag(*Flag, Depth);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Inner))
    return classifyBinaryOperator(*Binary, Depth);
  const std::optional<CallParts> Call = decomposeCall(Inner);
  return Call && Call->Callee && Inner.getType()->isBooleanType()
             ? classifyPredicateCall(*Call, Depth)
             : ConditionKind::Other;
}

ConditionKind ConditionClassifier::classifyFlag(const VarDecl &Flag,
                                                unsigned Depth) {
  constexpr size_t MaxSources = 4;
  if (!Flag.isLocalVarDecl() || Flag.isStaticLocal() ||
      !Flag.getType()->isBooleanType())
    return ConditionKind::Other;
  SmallVector<FlagSource, 1> Sources = FlagSources.lookup(&Flag);
  if (const Expr *Init = Flag.getInit();
      Init && !evaluateIntegerConstant(*Init, Rules.getASTContext()))
    Sources.push_back({.Condition = Init});
  if (Sources.size() > MaxSources)
    return ConditionKind::Other;

  // All sources must agree.
  std::optional<ConditionKind> CommonKind;
  for (const FlagSource &Source : Sources) {
    ConditionKind Kind = classifyStatusTest(*Source.Condition, Depth + 1);
    if (Source.IsNegated)
      Kind = negateKind(Kind);
    if (CommonKind && *CommonKind != Kind)
      return ConditionKind::Other;
    CommonKind = Kind;
  }
  return CommonKind.value_or(ConditionKind::Other);
}

ConditionKind
ConditionClassifier::classifyBinaryOperator(const BinaryOperator &E,
                                            unsigned Depth) {
  const Expr &LHS = *E.getLHS();
  const Expr &RHS = *E.getRHS();
  if (E.isLogicalOp()) {
    // `Failed && X` implies a failure, and `Succeeded || X` is its negation.
    const ConditionKind DominantKind = E.getOpcode() == BO_LAnd
                                           ? ConditionKind::Failure
                                           : ConditionKind::Success;
    const ConditionKind LHSKind = classifyStatusTest(LHS, Depth);
    const ConditionKind RHSKind = classifyStatusTest(RHS, Depth);
    if (LHSKind == DominantKind || RHSKind == DominantKind)
      return DominantKind;
    return LHSKind == RHSKind ? LHSKind : ConditionKind::Other;
  }

  if (!E.isEqualityOp() ||
      !Rules.isInNameList(NameList::StatusTypes,
                          ignoreImplicitNodes(LHS).getType()))
    return ConditionKind::Other;
  const ASTContext &AST = Rules.getASTContext();
  std::optional<int64_t> StatusCode = evaluateIntegerConstant(RHS, AST);
  if (!StatusCode)
    StatusCode = evaluateIntegerConstant(LHS, AST);
  if (!StatusCode)
    return ConditionKind::Other;
  return (*StatusCode == 0) == (E.getOpcode() == BO_EQ)
             ? ConditionKind::Success
             : ConditionKind::Failure;
}

/// Returns the operand of the return statement that ends \p Function, or null.
static const Expr *getFinalReturnValue(const FunctionDecl &Function) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Function.getBody());
  const auto *Return =
      Body ? dyn_cast_or_null<ReturnStmt>(Body->body_back()) : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

ConditionKind ConditionClassifier::classifyPredicateCall(const CallParts &Call,
                                                         unsigned Depth) {
  if (Call.Class && Rules.carriesStatus(Rules.getASTContext().getTypeDeclType(
                        cast<TypeDecl>(Call.Class))))
    return ConditionKind::Success;
  const std::string Name = getSimpleName(*Call.Callee);
  if (Rules.getRules().isInNameList(NameList::HealthChecks, Name))
    return ConditionKind::Success;

  // A user function tests what it returns, as in `return Commit().ok();`.
  if (Rules.isUserCode(*Call.Callee))
    if (const Expr *ReturnValue = getFinalReturnValue(*Call.Callee))
      if (const ConditionKind Kind = classifyStatusTest(*ReturnValue, Depth);
          Kind != ConditionKind::Other)
        return Kind;

  if (llvm::none_of(Call.Arguments, [&](const Expr *Argument) {
        return Rules.carriesStatus(Argument->getType());
      }))
    return ConditionKind::Other;
  // Most predicates on a status, such as IsRetryable, test for a kind of
  // failure.
  return Rules.getRules().isSuccessPredicate(Name) ? ConditionKind::Success
                                                   : ConditionKind::Failure;
}

//===----------------------------------------------------------------------===//
// Counters and shutdown flags
//===----------------------------------------------------------------------===//

bool ConditionClassifier::isCountComparison(const Stmt &S) const {
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  // `Count % 100` and `Count & 63` select every Nth iteration.
  if (!Binary || !(Binary->isComparisonOp() || Binary->getOpcode() == BO_Rem ||
                   Binary->getOpcode() == BO_And))
    return false;
  const auto IsCount = [&](const Expr &Operand) {
    const Expr &Inner = ignoreImplicitNodesAndCasts(Operand);
    return Counters.contains(getReferencedDecl(Inner)) ||
           !match(CountOperandPattern, Inner, Rules.getASTContext()).empty();
  };
  return IsCount(*Binary->getLHS()) || IsCount(*Binary->getRHS());
}

const Stmt *ConditionClassifier::getPredicateCode(const Expr &E) {
  if (!E.getType()->isBooleanType())
    return nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&E)) {
    const auto *Flag = dyn_cast<VarDecl>(Reference->getDecl());
    return Flag && Flag->isLocalVarDecl() ? Flag->getInit() : nullptr;
  }
  const auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
  const CXXMethodDecl *Method =
      Call && Call->getNumArgs() == 0 ? Call->getMethodDecl() : nullptr;
  return Method && Rules.isUserCode(*Method) ? Method->getBody() : nullptr;
}

bool ConditionClassifier::containsCountTest(const Stmt *Root, unsigned Depth) {
  constexpr unsigned MaxDepth = 2;
  bool HasCountTest = false;
  walkPreorder(Root, [&](const Stmt &S) {
    const auto *E = dyn_cast<Expr>(&S);
    if (HasCountTest || (E && (E->containsErrors() || E->getType().isNull())))
      return false;
    HasCountTest = isCountComparison(S) ||
                   (E && Depth != MaxDepth &&
                    containsCountTest(getPredicateCode(*E), Depth + 1));
    return !HasCountTest;
  });
  return HasCountTest;
}

bool ConditionClassifier::isShutdownTest(const Expr &E) const {
  const Expr *Inner = &ignoreImplicitNodes(E);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Inner))
    Inner = &ignoreImplicitNodes(*Unary->getSubExpr());
  if (const std::optional<int64_t> Constant =
          evaluateIntegerConstant(*Inner, Rules.getASTContext()))
    return *Constant != 0;

  // The call may be `ShuttingDown()`, `Flag.load()` or
  // `Token.stop_requested()`.
  if (const std::optional<CallParts> Call = decomposeCall(*Inner)) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->Callee);
    if (!Method || Call->getSignature().ExplicitArgumentCount != 0)
      return Call->Arguments.empty();
    if (!Call->Object || !Method->isConst() ||
        Rules.getRules().isInNameList(NameList::EmptinessTests,
                                      getSimpleName(*Method)))
      return false;
    Inner = Call->Object;
  }
  const ValueDecl *Flag = getReferencedDecl(*Inner);
  const auto *Variable = dyn_cast_or_null<VarDecl>(Flag);
  return Flag && !(Variable && Variable->isLocalVarDecl() &&
                   !Variable->isStaticLocal());
}

} // namespace spanner_tidy
