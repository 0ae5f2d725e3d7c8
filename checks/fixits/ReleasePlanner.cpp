//===--- ReleasePlanner.cpp - Plans the release of a resource -------------===//

#include "checks/fixits/ReleasePlanner.h"
#include "checks/fixits/GuardSafety.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/OwnershipFlow.h"
#include "checks/fixits/ResourceHolder.h"
#include "checks/fixits/ResourceUses.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/TemplateExpander.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/fixits/UserDefinedRelease.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if the variable of \p Plan may receive another resource, apart
/// from its transitions. A move from it is harmless if the guard has a copy.
static bool mayBeReassigned(const FunctionBodyIndex &Function,
                            const ReleasePlan &Plan) {
  for (const DeclRefExpr *Reference :
       Function.Index.findReferences(*Plan.Variable))
    for (const Mutation &Change : findMutations(Function.Index, *Reference))
      if (!Plan.TrackedReferences.contains(Reference) &&
          (Plan.isGuarded(Function, *Reference) || Change.MayBeDeferred) &&
          !(Plan.CopiesVariable && (Change.Subject->isXValue() ||
                                    Change.Kind == MutationKind::Escape)))
        return true;
  return false;
}

/// Returns true if the statements of \p Plan, which \p Template has produced
/// for one acquisition, also release the results of the others.
static bool suitsAllAcquisitions(const FunctionBodyIndex &Function,
                                 const ReleaseTemplate &Template,
                                 const ReleasePlan &Plan) {
  return llvm::all_of(Plan.getAcquisitions(), [&](const Expr *Acquisition) {
    const auto IsValidFor = [&](const ReleaseDependency &Dependency) {
      return !Dependency.Object ||
             !Function.contains(*Plan.Acquisition, *Dependency.Object) ||
             containsNode(Acquisition, [&](const Stmt &Node) {
               return isa<Expr>(Node) &&
                      Function.isSameExpression(cast<Expr>(Node),
                                                *Dependency.Object);
             });
    };
    const FunctionRule *Rule =
        Function.Rules.findRule(decomposeCall(*Acquisition)->getSignature());
    return Rule && Rule->Release &&
           Rule->Release->Statements == Template.Statements &&
           llvm::all_of(Plan.Dependencies, IsValidFor);
  });
}

/// Completes \p Plan with the source text of \p Template.
static bool addTemplateRelease(const FixContext &Context,
                               const ReleaseTemplate &Template,
                               bool NeedsCancel, ReleasePlan &Plan) {
  const FunctionBodyIndex &Function = Context.Function;
  TemplateExpander Expander(Context, Plan);
  std::optional<std::string> Statements =
      Expander.expandTemplate(Template.Statements);
  std::optional<std::string> CancelStatement =
      NeedsCancel ? Expander.expandTemplate(Template.CancelStatement) : "";
  if (!Statements || !CancelStatement)
    return false;
  Plan.GuardName = Template.GuardName;
  Plan.Statements = std::move(*Statements);
  Plan.CancelStatement = std::move(*CancelStatement);
  for (const std::string &Header : Template.Includes)
    Context.Editor.addInclude(Header);
  const bool PassesVariable = Plan.CopiesVariable;
  Plan.CopiesVariable &= !Plan.hasAssignment() &&
                         !isNullable(Function.Rules, Plan.Variable->getType());
  return suitsAllAcquisitions(Function, Template, Plan) &&
         (!PassesVariable || !mayBeReassigned(Function, Plan));
}

static std::optional<ReleasePlan> createPlan(const FixContext &Context,
                                             const SourcePosition &Position,
                                             const AddGuardFix *Leak,
                                             bool NeedsCancel) {
  const FunctionBodyIndex &Function = Context.Function;
  ReleasePlan Plan{.Acquisition = findAcquisition(Function, Position)};
  if (!Plan.Acquisition ||
      !isWrittenInFile(Plan.Acquisition->getExprLoc(), Function.AST))
    return std::nullopt;
  const SmallVector<ResourceDefinition> Definitions =
      findResourceHolder(Context, Leak, Plan);
  if (Definitions.empty() ||
      (Leak && !(collectTransitions(Function, *Leak, Definitions, Plan) &&
                 computeOwnership(Function, Plan))))
    return std::nullopt;

  const FunctionRule *Rule =
      Function.Rules.findRule(decomposeCall(*Plan.Acquisition)->getSignature());
  const bool HasRelease =
      Rule && Rule->hasEffect(ir::Opcode::Acquire)
          ? Rule->Release &&
                addTemplateRelease(Context, *Rule->Release, NeedsCancel, Plan)
          : addUserDefinedRelease(Function, Plan);
  if (!HasRelease || Plan.hidesName(*Plan.Variable) ||
      !isReleaseSafeAtExits(Function, Plan))
    return std::nullopt;
  return Plan;
}

std::optional<ReleasePlan> planRelease(const FixContext &Context,
                                       const SourcePosition &Position,
                                       bool NeedsCancel) {
  return createPlan(Context, Position, /*Leak=*/nullptr, NeedsCancel);
}

std::optional<ReleasePlan> planLeakRepair(const FixContext &Context,
                                          const AddGuardFix &Leak) {
  return createPlan(Context, Context.FindingPosition, &Leak,
                    /*NeedsCancel=*/false);
}

} // namespace spanner_tidy
