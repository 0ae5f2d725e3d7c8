//===--- MoveGuard.cpp - Moves a guard that comes too late ----------------===//

#include "checks/fixits/MoveGuard.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if \p Call may be a step of a release that commits nothing.
static bool isReleaseStep(SyntaxIndex &Index, const CallParts &Call) {
  RuleMatcher &Rules = Index.Rules;
  if (!Call.Callee)
    return false;
  if (const Effect *Release = findEffect(Rules, Call, ir::Opcode::Release))
    return !Release->getIf<ir::ReleaseInst>()->IsCommit;
  if (isReleaseCall(Rules, Call))
    return Rules.classifyResourceFunction(*Call.Callee, Call.Class).Resource !=
               ir::ResourceKind::Transaction ||
           Rules.getRules().isInNameList(NameList::GuardMethods,
                                         getSimpleName(*Call.Callee));
  if (Rules.isUserCode(*Call.Callee))
    return Index.findDefinition(Call.Callee) != nullptr;
  return !hasEffect(Rules, Call, ir::Opcode::Query) &&
         (isa<CXXMethodDecl>(Call.Callee) ||
          Rules.findRule(Call.getSignature()));
}

/// Returns true if the existing guard of \p Plan does nothing but release, and
/// uses only objects that the plan has proved to be valid.
static bool onlyReleases(const FunctionBodyIndex &Function,
                         const ReleasePlan &Plan) {
  const auto IsDependency = [&](const ValueDecl *Declaration) {
    return llvm::any_of(Plan.Dependencies, [&](const auto &Dependency) {
      return containsNode(Dependency.Object, [&](const Stmt &Node) {
        return isa<DeclRefExpr, MemberExpr>(Node) &&
               getReferencedDecl(cast<Expr>(Node)) == Declaration;
      });
    });
  };
  const auto UsesOtherObject = [&](const Stmt &Node) {
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    if (Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      return !IsDependency(Member->getMemberDecl());
    const VarDecl *Variable = getNamedVariable(Node);
    return Node.getBeginLoc().isMacroID() ||
           (Variable && Variable != Plan.Variable && !IsDependency(Variable) &&
            Function.precedes(Variable->getLocation(),
                              Plan.ExistingGuard->getBeginLoc()));
  };
  const auto HasOtherEffect = [&](const Stmt &Node) {
    const VarDecl *Variable = getNamedVariable(Node);
    const std::optional<CallParts> Call = decomposeIfCall(&Node);
    return isa<CXXThrowExpr>(Node) ||
           (Variable && Variable->hasGlobalStorage() &&
            !Variable->getType().isConstQualified()) ||
           (Call && !isReleaseStep(Function.Index, *Call));
  };
  const Stmt *Declaration = Plan.ExistingGuard;
  const ReachableCode GuardCode(Function.Index, Declaration);
  return !containsNode(Declaration, UsesOtherObject) &&
         GuardCode.hasRelease() && !GuardCode.containsNode(HasOtherEffect);
}

bool canMoveGuard(const FunctionBodyIndex &Function, const ReleasePlan &Plan) {
  const DeclStmt &Guard = *Plan.ExistingGuard;
  const auto PrecedesGuard = [&](const OwnershipTransition &Transition) {
    return Transition.Node != &Guard &&
           !Function.precedes(Guard, *Transition.Node);
  };
  if (Function.getParentBlock(Guard) != Plan.Block || !Plan.Condition.empty() ||
      !Plan.PresenceTest.empty() || Plan.InitialState != Ownership::Owned ||
      llvm::any_of(Plan.Transitions, PrecedesGuard))
    return false;

  const StringRef GuardName = getDeclaredVariable(&Guard)->getName();
  bool IsIndependent = true;
  for (const Stmt *Statement : Plan.getGuardedStatements()) {
    if (Statement == &Guard)
      break;
    IsIndependent &=
        !Function.containsIdentifier(Statement->getSourceRange(), GuardName);
    // These variables will be destroyed before the guard runs, not after it.
    if (const auto *Declarations = dyn_cast<DeclStmt>(Statement))
      for (const Decl *Declaration : Declarations->decls()) {
        const auto *Variable = dyn_cast<VarDecl>(Declaration);
        IsIndependent &=
            Variable && isValueType(Function.Rules, Variable->getType());
      }
  }
  return IsIndependent && onlyReleases(Function, Plan);
}

} // namespace spanner_tidy
