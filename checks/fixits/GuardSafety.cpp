//===--- GuardSafety.cpp - A guard can run at every exit ------------------===//

#include "checks/fixits/GuardSafety.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/PointerNullability.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/ReleaseMethodSafety.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace spanner_tidy {

namespace {

/// Where an object is stored, as far as the edited function shows.
struct ObjectRoots {
  /// The local variables through which the function reaches the object.
  SmallVector<const VarDecl *, 2> Locals;
  /// Other pointers or references may lead to the object.
  bool MayBeAliased = false;
  /// The object is a member, a global or a capture, which callbacks and other
  /// threads can reach without receiving it as an argument.
  bool IsShared = false;
  /// The object is a mutable global, which any function can reach.
  bool IsGlobal = false;
};

/// Proves that one object that a guard uses stays valid until the guard runs.
class DependencyProver {
public:
  DependencyProver(const FunctionBodyIndex &Function, const ReleasePlan &Plan,
                   const ReachableCode &GuardedCode,
                   const ReleaseDependency &Dependency)
      : Function(Function), Rules(Function.Rules), Plan(Plan),
        GuardedCode(GuardedCode), Dependency(Dependency) {}

  bool isValidUntilExit();

private:
  void addRoots(const Expr &Object);
  /// Returns true if \p Class is the dependency's class, a base of it or
  /// derived from it.
  bool isRelatedClass(const CXXRecordDecl &Class) const;
  /// Returns true if \p Change invalidates the dependency, should it apply to
  /// that object.
  bool isInvalidating(const Mutation &Change) const;
  bool mayRunInGuardedRegion(const DeclRefExpr &Reference,
                             const Mutation &Change) const;
  bool mayBeInvalidatedThroughLocals();
  bool mayBeInvalidatedThroughAlias() const;

  const FunctionBodyIndex &Function;
  RuleMatcher &Rules;
  const ReleasePlan &Plan;
  const ReachableCode &GuardedCode;
  const ReleaseDependency &Dependency;
  ObjectRoots Roots;
};

} // namespace

/// Returns true if a reference to \p Class allows neither a move nor an
/// assignment, as with a gRPC stub's interface or a `ClientContext`.
static bool isImmovable(const CXXRecordDecl &Class) {
  const auto IsUsableMoveOrAssignment = [](const CXXMethodDecl *Method) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    return (Method->isCopyAssignmentOperator() ||
            Method->isMoveAssignmentOperator() ||
            (Constructor && Constructor->isMoveConstructor())) &&
           !Method->isDeleted() && Method->getAccess() == AS_public;
  };
  return Class.isPolymorphic() ||
         (Class.hasUserDeclaredCopyAssignment() &&
          llvm::none_of(Class.methods(), IsUsableMoveOrAssignment));
}

/// Returns true if the guarded statements acquire or release a lock themselves.
static bool changesLocks(RuleMatcher &Rules, const ReleasePlan &Plan) {
  return Plan.containsNode([&](const Stmt &Node) {
    const std::optional<CallParts> Call = decomposeIfCall(&Node);
    return Call && Rules.isInNameList(NameList::Locks, Call->Callee);
  });
}

void DependencyProver::addRoots(const Expr &Object) {
  const Expr *Root = Object.IgnoreParenImpCasts();
  Roots.MayBeAliased |=
      !getEnclosingLocal(Rules, *Root) ||
      (Root->isGLValue() && isNullable(Rules, Root->getType()));
  while (const Expr *Base = getBaseObject(Rules, *Root))
    Root = Base;
  const VarDecl *Variable = getNamedVariable(*Root);
  if (!Variable || !Variable->hasLocalStorage()) {
    Roots.IsGlobal |= Variable && !Variable->getType().isConstQualified();
    Roots.IsShared |= Variable || Root->isGLValue() || isa<CXXThisExpr>(Root);
    return;
  }
  if (llvm::is_contained(Roots.Locals, Variable))
    return;
  Roots.Locals.push_back(Variable);
  Roots.IsShared |=
      cast<DeclRefExpr>(Root)->refersToEnclosingVariableOrCapture();
  const QualType Type = Variable->getType();
  if ((Type->isReferenceType() || Type->isPointerType()) &&
      !isa<ParmVarDecl>(Variable) && Variable->getInit())
    addRoots(*Variable->getInit());
}

bool DependencyProver::isRelatedClass(const CXXRecordDecl &Class) const {
  const CXXRecordDecl *Definition = Class.getDefinition();
  return Definition &&
         (llvm::is_contained(getClassAndBases(*Definition), Dependency.Class) ||
          llvm::is_contained(getClassAndBases(*Dependency.Class), Definition));
}

bool DependencyProver::isInvalidating(const Mutation &Change) const {
  const Expr &Subject = *Change.Subject;
  const QualType Type = getAccessedType(Subject);
  if (!containsClass(Rules, Type, [&](const CXXRecordDecl &Class) {
        return isRelatedClass(Class);
      }))
    return false;
  const CXXRecordDecl *Class = getClassDefinition(Type);
  if (Dependency.isRead() || !Change.Call || !Class || !isRelatedClass(*Class))
    return true;
  const CallParts Call = *decomposeCall(*Change.Call);
  if (onlyUsesOperands(Rules, Call))
    return false;
  if (Change.Kind == MutationKind::MethodCall)
    return isa_and_nonnull<CXXDestructorDecl>(Call.Callee) ||
           (Rules.isUserCode(*Class) && Dependency.Object);
  // A callee can delete what it receives by pointer, unless that is a variable.
  return !isImmovable(*Class) ||
         (Subject.isPRValue() &&
          !isa<UnaryOperator>(Subject.IgnoreParenImpCasts()));
}

bool DependencyProver::mayRunInGuardedRegion(const DeclRefExpr &Reference,
                                             const Mutation &Change) const {
  if (Plan.isGuarded(Function, Reference) ||
      Plan.isGuarded(Function, *Change.Subject))
    return true;
  if (!Change.MayBeDeferred || Change.Call == Plan.Acquisition)
    return false;
  if (Change.Kind != MutationKind::Write &&
      Change.Kind != MutationKind::MethodCall)
    return true;
  // A write or a method call outside the region does not overlap it, unless it
  // is in a lambda or in a callee that received an alias.
  const Stmt *Ancestor = Change.Subject;
  while (Ancestor && Ancestor != &Function.Body && !isa<LambdaExpr>(Ancestor))
    Ancestor = Function.Parents.getParent(Ancestor);
  return Ancestor != &Function.Body;
}

bool DependencyProver::mayBeInvalidatedThroughLocals() {
  const SourceRange GuardedRange(Plan.getStartLoc(), Plan.Block->getEndLoc());
  for (const VarDecl *Variable : Roots.Locals) {
    if (Function.hasUnparsedUse(*Variable, GuardedRange))
      return true;
    for (const DeclRefExpr *Reference :
         Function.Index.findReferences(*Variable))
      for (const Mutation &Change : findMutations(Function.Index, *Reference)) {
        if (Plan.TrackedReferences.contains(Reference) ||
            !mayRunInGuardedRegion(*Reference, Change))
          continue;
        if (Dependency.isRead())
          return true;
        if (!isInvalidating(Change))
          continue;
        if (Change.Kind != MutationKind::Escape || !Dependency.Object)
          return true;
        // A stored pointer is harmless until something is done through it.
        Roots.MayBeAliased = Roots.IsShared = true;
      }
  }
  return false;
}

/// Any object of the same class may be the dependency, except a temporary or
/// another local variable.
bool DependencyProver::mayBeInvalidatedThroughAlias() const {
  return GuardedCode.containsNode([&](const Stmt &Node) {
    const std::optional<Mutation> Change =
        findDirectMutation(Function.Index, Node);
    if (!Change || Change->Kind == MutationKind::Escape)
      return false;
    const Expr *Subject = Change->Subject->IgnoreParenImpCasts();
    const VarDecl *Local = getEnclosingLocal(Rules, *Subject);
    const bool IsOtherObject =
        Local ? !llvm::is_contained(Roots.Locals, Local) &&
                    !isNullable(Rules, Local->getType())
              : Subject->isPRValue() && Subject->getType()->isRecordType();
    return !IsOtherObject && isInvalidating(*Change);
  });
}

bool DependencyProver::isValidUntilExit() {
  assert(Dependency.Class && "a dependency must be an object of class type");
  if (Dependency.Object)
    addRoots(*Dependency.Object);
  else
    Roots.Locals.push_back(Plan.Variable);
  const auto IsDeclaredBeforeGuard = [&](const VarDecl *Variable) {
    return Function.precedes(Variable->getLocation(), Plan.getStartLoc());
  };
  if (!llvm::all_of(Roots.Locals, IsDeclaredBeforeGuard) ||
      mayBeInvalidatedThroughLocals())
    return false;
  // The guard runs after the locks of its region have been released.
  if (Roots.IsShared && changesLocks(Rules, Plan))
    return false;
  if (Roots.IsGlobal && GuardedCode.hasOpaqueCall())
    return false;
  // A callback may destroy an object that the function does not own.
  if ((Roots.IsShared || Roots.MayBeAliased) &&
      (GuardedCode.hasIndirectCall() || mayBeInvalidatedThroughAlias()))
    return false;
  return !Dependency.MayBeNull ||
         isNonNullAtExits(Function, Plan, *Dependency.Object);
}

bool isReleaseSafeAtExits(const FunctionBodyIndex &Function,
                          const ReleasePlan &Plan) {
  // A suspended coroutine may be destroyed after what its parameters refer to.
  if (isa<CoroutineBodyStmt>(Function.Body) ||
      !canCallReleaseMethods(Function, Plan))
    return false;
  // A forked child would release its parent's resource.
  const ReachableCode GuardedCode(Function.Index, Plan.getGuardedStatements());
  if (GuardedCode.callsAnyOf(NameList::ChangesInputs))
    return false;
  return llvm::all_of(
      Plan.Dependencies, [&](const ReleaseDependency &Dependency) {
        return DependencyProver(Function, Plan, GuardedCode, Dependency)
            .isValidUntilExit();
      });
}

} // namespace spanner_tidy
