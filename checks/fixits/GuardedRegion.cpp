//===--- GuardedRegion.cpp - Where an acquisition has succeeded -----------===//

#include "checks/fixits/GuardedRegion.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace spanner_tidy {

namespace {

/// A condition of the form `x`, `x.ok()`, `!x` or `!x.ok()`.
struct StatusTest {
  const Expr *Operand = nullptr;
  bool IsNegated = false;

  /// Returns true if the operand is \p Value or names \p Status, each of which
  /// may be null.
  bool tests(const Expr *Value, const VarDecl *Status) const {
    return Operand == Value ||
           (Status && getReferencedDecl(*Operand) == Status);
  }
};

} // namespace

/// Returns \p Condition without `__builtin_expect(false || ..., 0)`, which
/// status macros put around their tests.
static const Expr &ignoreBranchHint(const Expr &Condition) {
  const Expr &Inner = ignoreImplicitNodes(Condition);
  if (const auto *Hint = dyn_cast<CallExpr>(&Inner);
      Hint && Hint->getBuiltinCallee() == Builtin::BI__builtin_expect)
    return ignoreBranchHint(*Hint->getArg(0));
  if (const auto *Or = dyn_cast<BinaryOperator>(&Inner);
      Or && Or->getOpcode() == BO_LOr)
    if (const auto *Literal = dyn_cast<CXXBoolLiteralExpr>(Or->getLHS());
        Literal && !Literal->getValue())
      return ignoreBranchHint(*Or->getRHS());
  return Inner;
}

static StatusTest decomposeStatusTest(const RuleSet &Rules,
                                      const Expr &Condition) {
  StatusTest Test{.Operand = &ignoreBranchHint(Condition)};
  if (const auto *Not = dyn_cast<UnaryOperator>(Test.Operand);
      Not && Not->getOpcode() == UO_LNot)
    Test = {.Operand = &ignoreImplicitNodes(*Not->getSubExpr()),
            .IsNegated = true};
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Test.Operand);
      Call && Call->getMethodDecl() &&
      Rules.isInNameList(NameList::ValidityTests,
                         getSimpleName(*Call->getMethodDecl())))
    Test.Operand = &ignoreImplicitNodes(*Call->getImplicitObjectArgument());
  return Test;
}

/// Returns true if \p Statement is an `if` without an `else` that jumps if
/// \p Value or \p Status is a failure.
static bool isFailureExit(const FunctionBodyIndex &Function,
                          const Stmt &Statement, const Expr *Value,
                          const VarDecl *Status) {
  const auto *If = dyn_cast<IfStmt>(&Statement);
  if (!If || !If->getCond() || If->getElse() ||
      !alwaysJumps(If->getThen(), GotoPolicy::Exclude))
    return false;
  const StatusTest Test =
      decomposeStatusTest(Function.Rules.getRules(), *If->getCond());
  return Test.IsNegated && Test.tests(Value, Status);
}

bool jumpsOnFailure(const FunctionBodyIndex &Function, const Stmt &Statement,
                    const VarDecl &Status) {
  return isFailureExit(Function, Statement, /*Value=*/nullptr, &Status);
}

const VarDecl *getStatusVariable(const FunctionBodyIndex &Function,
                                 const Expr &Call) {
  if (const auto *Assignment = dyn_cast_or_null<CXXOperatorCallExpr>(
          getParentIgnoringImplicit(Call, Function.Parents));
      Assignment && Assignment->getOperator() == OO_Equal)
    return dyn_cast_or_null<VarDecl>(getReferencedDecl(*Assignment->getArg(0)));
  return Function.getInitializedVariable(Call);
}

/// Returns true if \p Statement is a macro such as `RETURN_IF_ERROR(Value)`,
/// which completes only if \p Value is a success.
static bool isStatusMacro(const FunctionBodyIndex &Function,
                          const Stmt &Statement, const Expr &Value) {
  if (!Statement.getBeginLoc().isMacroID() ||
      containsNode(&Statement,
                   llvm::IsaPred<BreakStmt, ContinueStmt, GotoStmt>))
    return false;
  const VarDecl *Status =
      getDeclaredVariable(getParentIgnoringImplicit(Value, Function.Parents));
  bool HasExit = false;
  walkPreorder(&Statement, [&](const Stmt &Node) {
    HasExit |= isFailureExit(Function, Node, &Value, Status);
    return isa<CompoundStmt, DoStmt>(Node);
  });
  return HasExit;
}

/// Moves the region of \p Plan to the successful outcome of \p If, if that
/// statement tests the acquisition and nothing else. \p If either contains the
/// acquisition or directly follows it.
static bool moveRegionAfterTest(const FunctionBodyIndex &Function,
                                const IfStmt &If, const Expr &Value,
                                const VarDecl *Status, ReleasePlan &Plan) {
  const bool ContainsAcquisition = &If == Plan.PrecedingStatement;
  if (isFailureExit(Function, If, &Value, Status)) {
    // A variable that the `if` declares is out of scope after it.
    if (ContainsAcquisition && Status == Plan.Variable)
      return false;
    Plan.PrecedingStatement = &If;
    return true;
  }
  const auto *Then = dyn_cast<CompoundStmt>(If.getThen());
  if (!ContainsAcquisition || !If.getBeginLoc().isFileID() || !If.getCond() ||
      !Then || Then->body_empty())
    return false;
  const StatusTest Test =
      decomposeStatusTest(Function.Rules.getRules(), *If.getCond());
  if (Test.IsNegated || !Test.tests(&Value, Status))
    return false;
  Plan.PrecedingStatement = nullptr;
  Plan.Block = Then;
  return true;
}

bool findGuardedRegion(const FunctionBodyIndex &Function, const Expr &Value,
                       const VarDecl *Status, bool MayFail, ReleasePlan &Plan) {
  const Stmt &Statement = Function.getEnclosingStatement(Value);
  Plan.PrecedingStatement = &Statement;
  Plan.Block = Function.getParentBlock(Statement);
  if (!Plan.Block || !Function.isUnconditional(Value))
    return false;
  const bool IsSimpleStatement = isa<DeclStmt, Expr>(Statement);
  if (!MayFail)
    return IsSimpleStatement;
  if (Status != Plan.Variable && isStatusMacro(Function, Statement, Value))
    return true;

  const ArrayRef<Stmt *> Following = Plan.getGuardedStatements();
  const Stmt *Candidate =
      IsSimpleStatement && !Following.empty() ? Following.front() : &Statement;
  if (const auto *If = dyn_cast<IfStmt>(Candidate);
      If && moveRegionAfterTest(Function, *If, Value, Status, Plan))
    return true;

  // Without such a test, the guard must evaluate the status itself.
  if (!Status || !IsSimpleStatement)
    return false;
  if (Status == Plan.Variable)
    Plan.requirePresenceTest(Function.Rules);
  else if (Function.Rules.isInNameList(NameList::StatusTypes,
                                       Status->getType()))
    Plan.Condition = std::format("{}.ok()", Status->getName());
  else if (Status->getType()->isBooleanType() ||
           Status->getType()->isRecordType())
    Plan.Condition = std::format("static_cast<bool>({})", Status->getName());
  else
    return false;
  return true;
}

} // namespace spanner_tidy
