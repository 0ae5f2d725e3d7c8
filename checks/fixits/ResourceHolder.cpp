//===--- ResourceHolder.cpp - The variable that holds a resource ----------===//

#include "checks/fixits/ResourceHolder.h"
#include "checks/fixits/GuardedRegion.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/fixits/UserDefinedRelease.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"
#include <utility>

using namespace clang;

namespace spanner_tidy {

namespace {

/// Finds the definitions of the local variables of one function.
class DefinitionFinder {
public:
  DefinitionFinder(const FunctionBodyIndex &Function,
                   ArrayRef<const Expr *> KnownAcquisitions)
      : Function(Function), Rules(Function.Rules),
        KnownAcquisitions(KnownAcquisitions) {}

  /// Returns the definitions in source order.
  SmallVector<ResourceDefinition> findDefinitions() const;

private:
  bool isAcquisition(const Expr &Node) const;
  /// Returns the acquisition whose result \p Value is, wraps or unwraps, or
  /// null. \p IsMoved says that \p Value is the operand of a move.
  const Expr *findSource(const Expr &Value, bool IsMoved = false) const;
  const Expr *findSourceOfMovedVariable(const DeclRefExpr &Moved) const;
  const VarDecl *getOutputVariable(const CallParts &Call) const;
  ResourceDefinition getDefinition(const Stmt &Node) const;

  const FunctionBodyIndex &Function;
  RuleMatcher &Rules;
  const ArrayRef<const Expr *> KnownAcquisitions;
};

} // namespace

static bool isDeclaredAcquisition(RuleMatcher &Rules, const CallParts &Call) {
  return hasEffect(Rules, Call, ir::Opcode::Acquire) ||
         Rules.classifyResourceFunction(*Call.Callee, Call.Class).Action ==
             UserResourceFunction::Kind::Acquire;
}

const Expr *findAcquisition(const FunctionBodyIndex &Function,
                            const SourcePosition &Position) {
  return Function.findCall(Position, [&](const CallParts &Call) {
    return isDeclaredAcquisition(Function.Rules, Call) ||
           (!isa<CXXConstructorDecl>(Call.Callee) &&
            Function.Rules.isUserCode(*Call.Callee));
  });
}

/// Returns true if \p Variable is an object of the function's own frame that an
/// edit can name.
static bool isOwnVariable(const FunctionBodyIndex &Function,
                          const VarDecl &Variable) {
  return Variable.hasLocalStorage() && !isa<ParmVarDecl>(Variable) &&
         Variable.getIdentifier() &&
         Variable.getParentFunctionOrMethod() == &Function.Definition;
}

/// Returns true if \p Variable is constructed without a value.
static bool isDefaultConstructed(const VarDecl &Variable) {
  const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(
      Variable.getInit() ? &ignoreImplicitNodes(*Variable.getInit()) : nullptr);
  return Construction && !Variable.getType()->isReferenceType() &&
         llvm::all_of(Construction->arguments(), [](const Expr *Argument) {
           return isa<CXXDefaultArgExpr, CXXNullPtrLiteralExpr>(
               Argument->IgnoreImplicit());
         });
}

bool DefinitionFinder::isAcquisition(const Expr &Node) const {
  const std::optional<CallParts> Call = decomposeCall(Node);
  return Call && Call->Callee &&
         (llvm::is_contained(KnownAcquisitions, &Node) ||
          isDeclaredAcquisition(Rules, *Call));
}

/// The variable may only be tested for a failure before it is moved from, and
/// must not be used afterward.
const Expr *
DefinitionFinder::findSourceOfMovedVariable(const DeclRefExpr &Moved) const {
  const VarDecl *Variable = getNamedVariable(Moved);
  if (!Variable || !isOwnVariable(Function, *Variable) ||
      !Variable->getInit() || Function.contains(*Variable->getInit(), Moved))
    return nullptr;
  const CompoundStmt *Block = Function.getParentBlock(
      Function.getEnclosingStatement(*Variable->getInit()));
  const Stmt &Move = Function.getEnclosingStatement(Moved);
  if (!Block || Function.getParentBlock(Move) != Block ||
      findReferencesIn(&Move, *Variable).size() != 1)
    return nullptr;
  bool IsAfterMove = false;
  for (const Stmt *Statement : Block->body()) {
    if (Statement == &Move)
      IsAfterMove = true;
    else if (refersTo(Statement, *Variable) &&
             (IsAfterMove || !jumpsOnFailure(Function, *Statement, *Variable)))
      return nullptr;
  }
  return findSource(*Variable->getInit());
}

const Expr *DefinitionFinder::findSource(const Expr &Value,
                                         bool IsMoved) const {
  const Expr &Inner = ignoreImplicitNodes(Value);
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(&Inner))
    return findSource(*Cast->getSubExpr(), IsMoved);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Inner))
    return IsMoved ? findSourceOfMovedVariable(*Reference) : nullptr;
  const Expr *Operand = getResourceOperand(Rules, Inner);
  if (!Operand)
    return isAcquisition(Inner) ? &Inner : nullptr;
  const auto *Call = dyn_cast<CallExpr>(&Inner);
  return findSource(*Operand, IsMoved || (Call && Call->isCallToStdMove()));
}

/// Returns the only variable in which \p Call can store a resource, or null.
const VarDecl *
DefinitionFinder::getOutputVariable(const CallParts &Call) const {
  const auto GetVariable = [&](const Expr *Argument) {
    return getNamedVariable(ignoreAddressOf(Rules, *Argument));
  };
  if (const Effect *Acquire = findEffect(Rules, Call, ir::Opcode::Acquire)) {
    const RuleOperand *Target = Acquire->getTarget();
    return Target && Target->Kind == RuleOperand::Base::Argument &&
                   Target->Number >= 0 &&
                   std::cmp_less(Target->Number, Call.Arguments.size())
               ? GetVariable(Call.Arguments[Target->Number])
               : nullptr;
  }
  if (isa<CXXConstructorDecl>(Call.Callee) ||
      findReleaseMethod(Rules, Call.Callee->getReturnType()))
    return nullptr;
  SmallVector<const VarDecl *, 1> Candidates;
  for (const Expr *Argument : Call.Arguments)
    if (findReleaseMethod(Rules, ignoreAddressOf(Rules, *Argument).getType()))
      Candidates.push_back(GetVariable(Argument));
  const VarDecl *Variable = Candidates.size() == 1 ? Candidates[0] : nullptr;
  return Variable && isOwnVariable(Function, *Variable) &&
                 isDefaultConstructed(*Variable)
             ? Variable
             : nullptr;
}

/// Returns a definition without an acquisition if \p Node is none.
ResourceDefinition DefinitionFinder::getDefinition(const Stmt &Node) const {
  if (const VarDecl *Variable = getDeclaredVariable(&Node)) {
    const Expr *Value = Variable->getInit();
    if (!Value || !isOwnVariable(Function, *Variable) ||
        (Variable->getType()->isReferenceType() &&
         !ignoreImplicitNodes(*Value).isPRValue()))
      return {};
    return {Variable, Value, findSource(*Value)};
  }
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(&Node);
      Assignment && Assignment->getOperator() == OO_Equal) {
    const Expr *Target = &ignoreImplicitNodes(*Assignment->getArg(0));
    while (const Expr *Operand = getResourceOperand(Rules, *Target))
      Target = &ignoreImplicitNodes(*Operand);
    const VarDecl *Variable = getNamedVariable(*Target);
    if (!Variable || !isOwnVariable(Function, *Variable) ||
        Variable->getType()->isReferenceType() ||
        refersTo(Assignment->getArg(1), *Variable))
      return {};
    return {Variable, Assignment, findSource(*Assignment->getArg(1))};
  }
  const VarDecl *Output = Call && isAcquisition(*Call)
                              ? getOutputVariable(*decomposeCall(*Call))
                              : nullptr;
  if (!Output || !Output->hasLocalStorage())
    return {};
  return {Output, Call, Call};
}

SmallVector<ResourceDefinition> DefinitionFinder::findDefinitions() const {
  SmallVector<ResourceDefinition> Definitions;
  walkPreorder(&Function.Body, [&](const Stmt &Node) {
    if (const ResourceDefinition Definition = getDefinition(Node);
        Definition.Acquisition)
      Definitions.push_back(Definition);
    return !isa<LambdaExpr>(Node);
  });
  return Definitions;
}

/// Returns the definition of the last variable that the result of
/// \p Acquisition reaches before it can leak, or null.
static const ResourceDefinition *
selectDefinition(const FunctionBodyIndex &Function,
                 ArrayRef<ResourceDefinition> Definitions,
                 const Expr &Acquisition, const AddGuardFix *Leak) {
  const ResourceDefinition *Selected = nullptr;
  for (const ResourceDefinition &Definition : Definitions) {
    if (Definition.Acquisition != &Acquisition)
      continue;
    // The result of a call with an output parameter is only its status.
    if (Definition.isOutput())
      return &Definition;
    if (!Selected ||
        (Leak && llvm::all_of(Leak->LeakingExits, [&](const auto &Exit) {
           return Function.precedes(Definition.Node->getEndLoc(),
                                    getSourceLocation(Exit, Function.AST));
         })))
      Selected = &Definition;
  }
  return Selected;
}

/// Starts the region of \p Plan where \p Definition has succeeded.
static bool startAtDefinition(const FixContext &Context,
                              const ResourceDefinition &Definition,
                              ReleasePlan &Plan) {
  const FunctionBodyIndex &Function = Context.Function;
  RuleMatcher &Rules = Function.Rules;
  const Expr &Acquisition = *Definition.Acquisition;
  const CallParts Call = *decomposeCall(Acquisition);
  const Effect *Acquire = findEffect(Rules, Call, ir::Opcode::Acquire);
  const bool IsNullable = isNullable(Rules, Plan.Variable->getType());
  Plan.InitialNode = &Acquisition;
  if (!Definition.isOutput())
    return findGuardedRegion(
        Function, *Definition.Node, Plan.Variable,
        Acquire ? Acquire->MayFail
                : IsNullable && isNullable(Rules, Acquisition.getType()),
        Plan);

  const QualType Result = Acquisition.getType();
  const bool MayFail = Acquire ? Acquire->MayFail : !Result->isVoidType();
  if (!Acquire && IsNullable) {
    Plan.requirePresenceTest(Rules);
    return findGuardedRegion(Function, Acquisition, /*Status=*/nullptr,
                             /*MayFail=*/false, Plan);
  }
  if (!Acquire) {
    if (MayFail && !Result->isBooleanType() && !Rules.carriesStatus(Result))
      return false;
    Context.addAssumption(std::format(
        "'{}' opens '{}' {}", Call.Callee->getNameAsString(),
        Plan.Variable->getName(),
        MayFail ? "if and only if it succeeds" : "whenever it returns"));
  }
  return findGuardedRegion(Function, Acquisition,
                           getStatusVariable(Function, Acquisition), MayFail,
                           Plan);
}

/// Returns the statement that declares only \p Variable, or null.
static const Stmt *findDeclaration(const FunctionBodyIndex &Function,
                                   const VarDecl &Variable) {
  const Expr *Initializer = Variable.getInit();
  if (!Initializer || !isOwnVariable(Function, Variable))
    return nullptr;
  const Stmt &Statement = Function.getEnclosingStatement(*Initializer);
  return getDeclaredVariable(&Statement) == &Variable ? &Statement : nullptr;
}

/// Starts the region of \p Plan at \p Declaration, before any acquisition.
static bool startAtDeclaration(const FunctionBodyIndex &Function,
                               const Stmt &Declaration, ReleasePlan &Plan) {
  const bool IsNullable = isNullable(Function.Rules, Plan.Variable->getType());
  Plan.PrecedingStatement = Plan.InitialNode = &Declaration;
  Plan.Block = Function.getParentBlock(Declaration);
  Plan.InitialState = IsNullable ? Ownership::Empty : Ownership::Unowned;
  if (IsNullable)
    Plan.requirePresenceTest(Function.Rules);
  return Plan.Block && isDefaultConstructed(*Plan.Variable);
}

/// Sets the region of \p Plan, whose variable has the \p Definitions, of which
/// \p Reported has the acquisition of the plan.
static bool findRegionOfVariable(const FixContext &Context,
                                 ArrayRef<ResourceDefinition> Definitions,
                                 const ResourceDefinition &Reported,
                                 ReleasePlan &Plan) {
  const FunctionBodyIndex &Function = Context.Function;
  if (Reported.isOutput() &&
      hasEffect(Function.Rules, *decomposeCall(*Reported.Acquisition),
                ir::Opcode::Acquire))
    return startAtDefinition(Context, Reported, Plan);
  const ResourceDefinition &First = Definitions.front();
  if (First.isInitializer())
    return startAtDefinition(Context, First, Plan);
  const Stmt *Declaration = findDeclaration(Function, *Plan.Variable);
  if (!Declaration)
    return false;
  const bool IsInSameBlock =
      Function.getParentBlock(Function.getEnclosingStatement(*First.Node)) ==
      Function.getParentBlock(*Declaration);
  return (IsInSameBlock && startAtDefinition(Context, First, Plan)) ||
         startAtDeclaration(Function, *Declaration, Plan);
}

SmallVector<ResourceDefinition> findResourceHolder(const FixContext &Context,
                                                   const AddGuardFix *Leak,
                                                   ReleasePlan &Plan) {
  const FunctionBodyIndex &Function = Context.Function;
  SmallVector<const Expr *> Acquisitions{Plan.Acquisition};
  if (Leak)
    for (const SourcePosition &Position : Leak->Acquisitions)
      Acquisitions.push_back(findAcquisition(Function, Position));
  SmallVector<ResourceDefinition> Definitions =
      DefinitionFinder(Function, Acquisitions).findDefinitions();
  const ResourceDefinition *Selected =
      selectDefinition(Function, Definitions, *Plan.Acquisition, Leak);
  if (!Selected ||
      !isWrittenInFile(Selected->Variable->getLocation(), Function.AST))
    return {};
  const ResourceDefinition Reported = *Selected;
  Plan.Variable = Reported.Variable;
  llvm::erase_if(Definitions, [&](const ResourceDefinition &Definition) {
    return Definition.Variable != Plan.Variable;
  });
  if (!findRegionOfVariable(Context, Definitions, Reported, Plan) ||
      (!Leak && Plan.InitialNode != Plan.Acquisition))
    return {};
  return Definitions;
}

} // namespace spanner_tidy
