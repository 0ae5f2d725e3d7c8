//===--- ReleaseMethodSafety.cpp - User code that a guard runs ------------===//

#include "checks/fixits/ReleaseMethodSafety.h"
#include "checks/fixits/AliasAnalysis.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the operands that \p Node may store in the resource: the arguments
/// of one of its methods, or the value that is assigned to one of its fields.
static SmallVector<const Expr *, 4> getStoredOperands(const RuleSet &Rules,
                                                      const ReleasePlan &Plan,
                                                      const Stmt &Node) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node);
      Binary && Binary->isAssignmentOp() &&
      refersTo(Binary->getLHS(), *Plan.Variable))
    return {Binary->getRHS()};
  const std::optional<CallParts> Call =
      decomposeIfCall(dyn_cast<CallExpr>(&Node));
  if (!Call || !Call->Callee || !refersTo(Call->Object, *Plan.Variable) ||
      Rules.isInNameList(NameList::IteratorSteps, getSimpleName(*Call->Callee)))
    return {};
  return {Call->Arguments.begin(), Call->Arguments.end()};
}

/// Returns true if the resource may keep a pointer to a variable that is
/// destroyed before the guard runs.
static bool mayRetainShorterLivedVariable(const FunctionBodyIndex &Function,
                                          const ReleasePlan &Plan) {
  const auto IsShorterLived = [&](const Stmt &Node) {
    const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
    const VarDecl *Variable =
        Reference ? getEnclosingLocal(Function.Rules, *Reference) : nullptr;
    return Variable &&
           Function.precedes(Plan.getStartLoc(), Variable->getLocation()) &&
           (mayBeAliased(Function.Index, *Reference, Plan.Block->getEndLoc()) ||
            hasDeferredMutation(findMutations(Function.Index, *Reference)));
  };
  return Plan.containsNode([&](const Stmt &Node) {
    return llvm::any_of(
        getStoredOperands(Function.Rules.getRules(), Plan, Node),
        [&](const Expr *Operand) {
          return containsNode(Operand, IsShorterLived);
        });
  });
}

/// Returns true if \p Call yields the resource itself or its status, to be
/// passed to a function, assigned to or disposed of.
static bool isWholeResource(const FunctionBodyIndex &Function,
                            const ReleasePlan &Plan, const CallExpr &Call) {
  if (llvm::any_of(findReferencesIn(&Call, *Plan.Variable),
                   [&](const DeclRefExpr *Reference) {
                     return Plan.TrackedReferences.contains(Reference);
                   }))
    return true;
  const Stmt *User = getParentIgnoringImplicit(Call, Function.Parents);
  if (const auto *Address = dyn_cast_or_null<UnaryOperator>(User))
    User = getParentIgnoringImplicit(*Address, Function.Parents);
  const auto *Outer = dyn_cast_or_null<CallExpr>(User);
  return Outer && getResourceOperand(Function.Rules, Call) &&
         (Outer->getType()->isVoidType() ||
          isValueType(Function.Rules, Outer->getType()));
}

/// Returns true if a pointer or a view that a method of the resource returns
/// may be used after the guard has run, which may free what it refers to.
static bool mayReturnLongerLivedView(const FunctionBodyIndex &Function,
                                     const ReleasePlan &Plan) {
  return Plan.containsNode([&](const Stmt &Node) {
    const auto *Call = dyn_cast<CallExpr>(&Node);
    const std::optional<CallParts> Parts = decomposeIfCall(Call);
    return Parts && refersTo(Parts->Object, *Plan.Variable) &&
           !isWholeResource(Function, Plan, *Call) &&
           mayBeAliased(Function.Index, *Call, Plan.getStartLoc());
  });
}

/// Returns the global of value type that \p Node names and modifies, or null.
static const VarDecl *getWrittenGlobal(SyntaxIndex &Index, const Stmt &Node) {
  const VarDecl *Variable = getNamedVariable(Node);
  return Variable && Variable->hasGlobalStorage() &&
                 isValueType(Index.Rules, Variable->getType()) &&
                 !findMutations(Index, cast<Expr>(Node)).empty()
             ? Variable
             : nullptr;
}

/// Returns true if \p ReleaseCode may overwrite a result of the function: a
/// global that the function also writes, such as an error code, or a returned
/// variable that the resource has access to.
static bool mayOverwriteResult(SyntaxIndex &Index, const ReleasePlan &Plan,
                               const ReachableCode &ReleaseCode) {
  llvm::SmallPtrSet<const VarDecl *, 4> WrittenGlobals;
  for (const Stmt *Node : ReleaseCode.getNodes())
    if (const VarDecl *Global = getWrittenGlobal(Index, *Node))
      WrittenGlobals.insert(Global);
  return Plan.containsNode([&](const Stmt &Node) {
    const auto *Return = dyn_cast<ReturnStmt>(&Node);
    const VarDecl *Result = Return ? Return->getNRVOCandidate() : nullptr;
    return WrittenGlobals.contains(getWrittenGlobal(Index, Node)) ||
           (Result && refersTo(Plan.Acquisition, *Result));
  });
}

bool canCallReleaseMethods(const FunctionBodyIndex &Function,
                           const ReleasePlan &Plan) {
  if (llvm::none_of(Plan.Callees, [&](const FunctionDecl *Callee) {
        return Function.Rules.isUserCode(*Callee);
      }))
    return true;
  ReachableCode Reachable(Function.Index);
  for (const FunctionDecl *Callee : Plan.Callees)
    Reachable.addFunction(*Callee);
  if (Reachable.containsNode(llvm::IsaPred<CXXThrowExpr>) ||
      mayOverwriteResult(Function.Index, Plan, Reachable))
    return false;
  // The release may take a lock that is held, or need one that is not.
  Reachable.addStatement(Function.Body);
  return !Reachable.callsAnyOf(NameList::Locks) &&
         !mayRetainShorterLivedVariable(Function, Plan) &&
         !mayReturnLongerLivedView(Function, Plan);
}

} // namespace spanner_tidy
