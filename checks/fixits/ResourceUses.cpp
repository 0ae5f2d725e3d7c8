//===--- ResourceUses.cpp - What each use does to a resource --------------===//

#include "checks/fixits/ResourceUses.h"
#include "checks/fixits/AliasAnalysis.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

namespace {

class UseClassifier {
public:
  UseClassifier(SyntaxIndex &Index, bool IsTransferred)
      : Index(Index), Rules(Index.Rules), IsTransferred(IsTransferred) {}

  /// \p IsMoved says that \p Resource is the result of `std::move`.
  ResourceUse classifyUse(const Expr &Resource, bool IsMoved = false);

private:
  ResourceUse classifyMethodCall(const Expr &Resource, const Expr &Call);
  ResourceUse classifyArgument(const Expr &Resource, const Expr &Call,
                               bool IsMoved);
  ResourceUse classifyParameter(const ParmVarDecl &Parameter);
  ResourceUse classifyBorrow(const Expr &Call) const;

  SyntaxIndex &Index;
  RuleMatcher &Rules;
  /// Some path is known to return or store the resource.
  const bool IsTransferred;
  llvm::DenseMap<const ParmVarDecl *, ResourceUse> ParameterUses;
};

} // namespace

static bool isUseByRule(RuleMatcher &Rules, const CallParts &Call) {
  return hasEffect(Rules, Call, ir::Opcode::Use) ||
         hasEffect(Rules, Call, ir::Opcode::Advance);
}

ResourceUse UseClassifier::classifyBorrow(const Expr &Call) const {
  const CallParts Parts = *decomposeCall(Call);
  const bool MayDepend = isUseByRule(Rules, Parts)
                             ? hasEffect(Rules, Parts, ir::Opcode::Acquire)
                             : mayBeAliased(Index, Call);
  return MayDepend ? ResourceUse::Derivation : ResourceUse::Borrow;
}

ResourceUse UseClassifier::classifyParameter(const ParmVarDecl &Parameter) {
  using enum ResourceUse;
  // A recursive call finds this placeholder.
  if (const auto [Entry, IsNew] =
          ParameterUses.try_emplace(&Parameter, Unknown);
      !IsNew)
    return Entry->second;
  SmallVector<ResourceUse> Uses;
  for (const DeclRefExpr *Reference : Index.findReferences(Parameter))
    Uses.push_back(Reference->refersToEnclosingVariableOrCapture()
                       ? Unknown
                       : classifyUse(*Reference));
  const auto HasUse = [&](auto... Kinds) {
    return (llvm::is_contained(Uses, Kinds) || ...);
  };
  return ParameterUses[&Parameter] =
             HasUse(Transfer, LocalMove, Unknown) ? Unknown
             : HasUse(Release, ReleaseInCallee)   ? ReleaseInCallee
             : HasUse(Derivation)                 ? Derivation
                                                  : Borrow;
}

ResourceUse UseClassifier::classifyMethodCall(const Expr &Resource,
                                              const Expr &Call) {
  using enum ResourceUse;
  const CallParts Parts = *decomposeCall(Call);
  const auto &Method = cast<CXXMethodDecl>(*Parts.Callee);
  if (Method.getOverloadedOperator() == OO_Equal)
    return Unknown;
  if (const QualType Type = Resource.IgnoreImpCasts()->getType();
      !Type->isPointerType() && isNullable(Rules, Type)) {
    const std::string Name = getSimpleName(Method);
    return Rules.getRules().isInNameList(NameList::ValidityTests, Name) ||
                   Rules.getRules().isInNameList(NameList::StatusAccessors,
                                                 Name)
               ? Test
               : Unknown;
  }
  if (!Rules.isUserCode(Method))
    return isUseByRule(Rules, Parts) ? classifyBorrow(Call) : Unknown;
  ReachableCode MethodCode(Index);
  MethodCode.addFunction(Method);
  const bool IsKnown =
      Index.findDefinition(&Method) || Method.isConst() ||
      Rules.classifyResourceFunction(Method, Parts.Class).Action !=
          UserResourceFunction::Kind::None;
  return IsKnown && !MethodCode.hasRelease() ? classifyBorrow(Call) : Unknown;
}

ResourceUse UseClassifier::classifyArgument(const Expr &Resource,
                                            const Expr &Call, bool IsMoved) {
  using enum ResourceUse;
  const CallParts Parts = *decomposeCall(Call);
  if (isUseByRule(Rules, Parts))
    return IsMoved ? Unknown : classifyBorrow(Call);
  const bool IsStored =
      Parts.Object && (Parts.Callee->getOverloadedOperator() == OO_Equal ||
                       !Rules.isUserCode(*Parts.Callee));
  if (IsStored && getEnclosingLocal(Rules, *Parts.Object))
    return IsMoved ? LocalMove : Unknown;
  if (IsStored && !Resource.getType()->isPointerType())
    return IsMoved || IsTransferred ? Transfer : Unknown;

  const size_t ArgumentIndex =
      llvm::find(Parts.Arguments, &Resource) - Parts.Arguments.begin();
  const FunctionDecl *Definition = Index.findDefinition(Parts.Callee);
  const ResourceUse Use =
      Definition && ArgumentIndex < Definition->getNumParams()
          ? classifyParameter(*Definition->getParamDecl(ArgumentIndex))
          : Unknown;
  if (!IsMoved || Use == ReleaseInCallee)
    return Use;
  return Use == Unknown && IsTransferred ? Transfer : Unknown;
}

ResourceUse UseClassifier::classifyUse(const Expr &Resource, bool IsMoved) {
  using enum ResourceUse;
  const Stmt *Parent = Index.getParents().getParent(&Resource);
  if (!Parent)
    return Unknown;
  if (isa<ReturnStmt>(Parent))
    return Transfer;
  if (const VarDecl *Variable = getDeclaredVariable(Parent))
    return IsMoved && !Variable->getType()->isReferenceType() ? LocalMove
                                                              : Unknown;
  // A capture by reference is classified by the uses in the lambda's body.
  if (isa<LambdaExpr>(Parent))
    return isa<DeclRefExpr>(Resource) && !findDirectMutation(Index, Resource)
               ? Borrow
               : Unknown;
  if (const auto *Member = dyn_cast<MemberExpr>(Parent)) {
    if (!isa<CXXMethodDecl>(Member->getMemberDecl()))
      return isValueType(Rules, Member->getType()) &&
                     Rules.isUserCode(*Member->getMemberDecl())
                 ? Borrow
                 : Unknown;
    Parent = Index.getParents().getParentIgnoreParens(Member);
  }
  const auto *User = dyn_cast_or_null<Expr>(Parent);
  if (!User)
    return Unknown;
  const auto *Unary = dyn_cast<UnaryOperator>(User);
  const auto *Call = dyn_cast<CallExpr>(User);
  if (isa<ImplicitCastExpr>(User) && User->getType()->isBooleanType())
    return Test;
  if (&ignoreImplicitNodes(*User) != User ||
      getResourceOperand(Rules, *User) == &Resource ||
      (Unary && llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode())))
    return classifyUse(*User, IsMoved || (Call && Call->isCallToStdMove()));

  const std::optional<CallParts> Parts = decomposeCall(*User);
  if (!Parts || !Parts->Callee)
    return IsMoved && IsTransferred ? Transfer : Unknown;
  if (isReleaseCall(Rules, *Parts))
    return Release;
  if (Parts->Object == &Resource)
    return classifyMethodCall(Resource, *User);
  const bool IsComparison =
      llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                         Parts->Callee->getOverloadedOperator()) &&
      isNullable(Rules, Resource.getType());
  return IsComparison ? Test : classifyArgument(Resource, *User, IsMoved);
}

ResourceUse classifyResourceUse(SyntaxIndex &Index, const Expr &Resource) {
  return UseClassifier(Index, /*IsTransferred=*/false).classifyUse(Resource);
}

/// Returns the declaration of the scope guard whose initializer contains
/// \p Reference, or null.
static const DeclStmt *findGuardAround(const FunctionBodyIndex &Function,
                                       const AddGuardFix &Leak,
                                       const DeclRefExpr &Reference) {
  const Stmt *Lambda = Function.findOutermostLambda(Reference);
  const Stmt &Statement =
      Function.getEnclosingStatement(Lambda ? *Lambda : Reference);
  const VarDecl *Variable = getDeclaredVariable(&Statement);
  const CXXRecordDecl *Class =
      Variable ? Variable->getType()->getAsCXXRecordDecl() : nullptr;
  if (!Class || !Variable->getInit() || Class->hasTrivialDestructor() ||
      hasCallOperator(*Class) ||
      Function.Rules.carriesStatus(Variable->getType()) ||
      isValueType(Function.Rules, Variable->getType()) ||
      &ignoreImplicitNodes(*Variable->getInit()) == &Reference)
    return nullptr;
  // The deleter of a smart pointer may be a template without a body here.
  const bool MayRelease =
      Leak.HasGuard ||
      Function.Rules.isInNameList(NameList::Pointers, Variable->getType()) ||
      ReachableCode(Function.Index, &Statement).hasRelease();
  return MayRelease ? cast<DeclStmt>(&Statement) : nullptr;
}

namespace {

/// Turns the uses of a plan's variable into transitions.
class TransitionCollector {
public:
  TransitionCollector(const FunctionBodyIndex &Function,
                      const AddGuardFix &Leak, ReleasePlan &Plan)
      : Function(Function), Leak(Leak), Plan(Plan),
        Classifier(Function.Index, Leak.IsTransferred) {}

  bool addAssignment(const ResourceDefinition &Definition);
  bool addReference(const DeclRefExpr &Reference);
  bool addKnownReleases();
  bool addExistingGuard();

private:
  using enum OwnershipTransition::TransitionKind;

  /// Returns true if the symbolic analysis accounts for every use.
  bool hasCompleteReleases() const { return Leak.IsComplete && !IsReassigned; }
  bool precedesLeak(const Stmt &Node) const;

  const FunctionBodyIndex &Function;
  const AddGuardFix &Leak;
  ReleasePlan &Plan;
  UseClassifier Classifier;
  /// The variable holds the results of several acquisitions in turn.
  bool IsReassigned = false;
};

} // namespace

bool TransitionCollector::addAssignment(const ResourceDefinition &Definition) {
  if (Definition.Acquisition != Plan.InitialNode &&
      !Plan.isGuarded(Function, *Definition.Node))
    return true;
  for (const DeclRefExpr *Reference :
       findReferencesIn(Definition.Node, *Plan.Variable))
    Plan.TrackedReferences.insert(Reference);
  if (Definition.Acquisition == Plan.InitialNode)
    return true;
  IsReassigned |= Definition.Acquisition != Plan.Acquisition ||
                  isa<Expr>(Plan.InitialNode) ||
                  Function.findOutermostLoop(*Definition.Node, Plan.Block);
  Plan.Transitions.push_back({.Kind = Assignment,
                              .Node = Definition.Node,
                              .Acquisition = Definition.Acquisition});
  const bool IsNullable = isNullable(Function.Rules, Plan.Variable->getType());
  if (IsNullable && (Definition.isOutput() ||
                     isNullable(Function.Rules, Definition.Node->getType())))
    Plan.requirePresenceTest(Function.Rules);
  // Only a test of the variable shows whether a callee has stored a resource.
  return Plan.Condition.empty() && (IsNullable || !Definition.isOutput());
}

bool TransitionCollector::precedesLeak(const Stmt &Node) const {
  return llvm::any_of(Leak.LeakingExits, [&](const SourcePosition &Exit) {
    return Function.precedes(Node.getBeginLoc(),
                             getSourceLocation(Exit, Function.AST));
  });
}

bool TransitionCollector::addReference(const DeclRefExpr &Reference) {
  using enum ResourceUse;
  if (Plan.TrackedReferences.contains(&Reference))
    return true;
  ResourceUse Use = Classifier.classifyUse(Reference);
  const bool IsInLambda = Function.findOutermostLambda(Reference) != nullptr;
  // A use before the region must not have left an alias.
  if (!Plan.isGuarded(Function, Reference) && !IsInLambda)
    return hasCompleteReleases() ||
           (Use != Unknown &&
            Function.precedes(Reference.getLocation(), Plan.getStartLoc()));
  if (const DeclStmt *Declaration =
          IsInLambda || Use == Unknown
              ? findGuardAround(Function, Leak, Reference)
              : nullptr) {
    const bool IsOnlyGuard =
        !Plan.ExistingGuard || Plan.ExistingGuard == Declaration;
    Plan.ExistingGuard = Declaration;
    Plan.TrackedReferences.insert(&Reference);
    return Plan.isGuarded(Function, *Declaration) && IsOnlyGuard;
  }
  if (Use == LocalMove && precedesLeak(Reference))
    Use = Unknown;
  switch (Use) {
  case Test:
    Plan.TrackedReferences.insert(&Reference);
    return true;
  case Borrow:
    return true;
  case Derivation:
    return !IsReassigned;
  case ReleaseInCallee:
    if (hasCompleteReleases())
      return true;
    [[fallthrough]];
  case Release:
  case Transfer:
  case LocalMove:
    if (IsInLambda)
      break;
    Plan.TrackedReferences.insert(&Reference);
    Plan.Transitions.push_back({.Kind = Disposal, .Node = &Reference});
    return true;
  case Unknown:
    break;
  }
  return hasCompleteReleases();
}

bool TransitionCollector::addKnownReleases() {
  for (const SourcePosition &Position : Leak.Releases) {
    const Expr *Release = Function.findCall(Position);
    if (!Release || !Plan.isGuarded(Function, *Release))
      return false;
    Plan.Transitions.push_back({.Kind = Disposal, .Node = Release});
  }
  return true;
}

bool TransitionCollector::addExistingGuard() {
  if (!Plan.ExistingGuard)
    return !Leak.HasGuard;
  const CompoundStmt *Block = Function.getParentBlock(*Plan.ExistingGuard);
  const auto IsOutsideGuard = [&](const OwnershipTransition &Transition) {
    return Transition.isAssignment() &&
           !(Function.contains(*Block, *Transition.Node) &&
             Function.precedes(*Plan.ExistingGuard, *Transition.Node));
  };
  if (!Block || llvm::any_of(Plan.Transitions, IsOutsideGuard))
    return false;
  Plan.Transitions.push_back({.Kind = Guard, .Node = Plan.ExistingGuard});
  // Any use of the guard may run it.
  for (const DeclRefExpr *Reference :
       Function.Index.findReferences(*getDeclaredVariable(Plan.ExistingGuard)))
    Plan.Transitions.push_back({.Kind = Disposal, .Node = Reference});
  return true;
}

bool collectTransitions(const FunctionBodyIndex &Function,
                        const AddGuardFix &Leak,
                        ArrayRef<ResourceDefinition> Definitions,
                        ReleasePlan &Plan) {
  TransitionCollector Collector(Function, Leak, Plan);
  return llvm::all_of(Definitions,
                      [&](const ResourceDefinition &Definition) {
                        return Collector.addAssignment(Definition);
                      }) &&
         llvm::all_of(Function.Index.findReferences(*Plan.Variable),
                      [&](const DeclRefExpr *Reference) {
                        return Collector.addReference(*Reference);
                      }) &&
         Collector.addKnownReleases() && Collector.addExistingGuard();
}

} // namespace spanner_tidy
