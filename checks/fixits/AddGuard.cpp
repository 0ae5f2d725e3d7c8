//===--- AddGuard.cpp - Releases a resource on every path -----------------===//

#include "checks/fixits/AddGuard.h"
#include "checks/fixits/BorrowSession.h"
#include "checks/fixits/ExplicitRelease.h"
#include "checks/fixits/GuardSyntax.h"
#include "checks/fixits/MoveGuard.h"
#include "checks/fixits/ReleasePlanner.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/support/Format.h"

using namespace clang;

namespace spanner_tidy {

/// The states in which a new guard is armed.
constexpr Ownership ArmedStates = Ownership::Empty | Ownership::Owned;

/// Returns true if the guard must be disarmed before \p Transition.
static bool needsDisarming(const OwnershipTransition &Transition) {
  return Transition.mayFollow(Transition.isAssignment() ? Ownership::Owned
                                                        : ArmedStates);
}

/// Returns true if the guard must be armed after \p Transition.
static bool needsArming(const ReleasePlan &Plan,
                        const OwnershipTransition &Transition) {
  return Transition.isAssignment() && !Plan.ExistingGuard &&
         Transition.mayFollow(~Ownership::Empty);
}

/// Returns true if the guard needs a flag, because it may be disarmed twice or
/// armed again, which its own cancellation does not allow.
static bool needsFlag(const ReleasePlan &Plan, const GuardSyntax &Syntax) {
  return llvm::any_of(Plan.Transitions, [&](const auto &Transition) {
    return needsArming(Plan, Transition) ||
           (needsDisarming(Transition) && (Syntax.CancelMethod.empty() ||
                                           Transition.mayFollow(~ArmedStates)));
  });
}

/// Returns true if a new guard can be declared, and can be armed and disarmed
/// by statements next to those of the transitions.
static bool canAddGuard(const FunctionBodyIndex &Function,
                        const ReleasePlan &Plan) {
  return !isEnteredByJump(Plan.getGuardedStatements(), Function.Body) &&
         llvm::all_of(Plan.Transitions, [&](const auto &Transition) {
           if (needsArming(Plan, Transition))
             return isWholeStatement(Function, Transition);
           const auto *Expression = dyn_cast<Expr>(Transition.Node);
           return !needsDisarming(Transition) || !Expression ||
                  Function.isUnconditional(*Expression);
         });
}

/// Returns a lambda that runs the release if \p Flag, which may be empty, is
/// true.
static std::string spellReleaseLambda(const FixContext &Context,
                                      const ReleasePlan &Plan, StringRef Flag) {
  std::string Captures = "&";
  if (Plan.CopiesVariable)
    Captures += std::format(", {}", Plan.Variable->getName());
  std::string Body = spellRelease(Context, Plan, Flag);
  if (!Plan.Condition.empty()) {
    const std::string Acquired = Context.Names.createUniqueName("acquired");
    Captures += std::format(", {} = {}", Acquired, Plan.Condition);
    Body = std::format("if (!{}) return;\n{}", Acquired, Body);
  }
  return StringRef(Body).contains('\n')
             ? std::format("[{}] {{\n{}}}", Captures,
                           Context.Editor.indentLines(Body))
             : std::format("[{}] {{ {} }}", Captures, Body);
}

/// Returns the lines that release the old resource before \p Assignment. They
/// clear \p Flag, since the next acquisition may throw.
static std::string spellReleaseOfOldValue(const FixContext &Context,
                                          const ReleasePlan &Plan,
                                          const OwnershipTransition &Assignment,
                                          StringRef Flag) {
  if (!needsDisarming(Assignment))
    return "";
  checkReleaseBeforeAssignment(Context, Plan, Assignment);
  const bool MayBeDisarmed = Assignment.mayFollow(~ArmedStates);
  return std::format(
      "{}\n{} = false;",
      spellRelease(Context,
                   getPlanBefore(Context.Function.Rules, Plan, Assignment),
                   MayBeDisarmed ? Flag : ""),
      Flag);
}

static void addGuard(const FixContext &Context, const ReleasePlan &Plan,
                     const GuardSyntax &Syntax) {
  const std::string Name = Context.Names.createUniqueName(Plan.GuardName);
  std::string Flag;
  std::string Declarations;
  if (needsFlag(Plan, Syntax)) {
    Flag = Context.Names.createUniqueName(Plan.Variable->getName().str() +
                                          "_open");
    Declarations = std::format("bool {} = {};\n", Flag,
                               Plan.InitialState != Ownership::Unowned);
  }
  Declarations += Syntax.spellDeclaration(
      Context, Name, spellReleaseLambda(Context, Plan, Flag));
  Plan.insertAtStart(Context.Editor, Declarations);

  for (const OwnershipTransition &Transition : Plan.Transitions) {
    const Stmt &Statement =
        Context.Function.getEnclosingStatement(*Transition.Node);
    if (needsArming(Plan, Transition))
      Context.Editor.insertAround(
          Statement, spellReleaseOfOldValue(Context, Plan, Transition, Flag),
          Flag + " = true;");
    else if (needsDisarming(Transition))
      Context.Editor.insertBefore(
          Statement, Flag.empty() ? Syntax.spellCancellation(Context, Name)
                                  : Flag + " = false;");
  }
  Context.Title = "release it from a scope guard";
}

/// Returns true if the region of \p Plan starts before each leak, and does not
/// end while a copy of the resource is still in use.
static bool coversUses(const FunctionBodyIndex &Function,
                       const ReleasePlan &Plan, const AddGuardFix &Leak) {
  return Plan.containsAll(Function, Leak.Uses) &&
         llvm::all_of(Leak.LeakingExits, [&](const SourcePosition &Exit) {
           return Plan.followsStart(Function, Exit);
         });
}

/// Removes the leaks at the exits of the region, by the first edit that fits.
static bool repairExits(const FixContext &Context, const ReleasePlan &Plan,
                        const AddGuardFix &Leak) {
  const FunctionBodyIndex &Function = Context.Function;
  const auto FollowsGuard = [&](const SourcePosition &Exit) {
    return Function.precedes(Plan.ExistingGuard->getEndLoc(),
                             getSourceLocation(Exit, Function.AST));
  };
  // A leak after a guard that is in scope follows its cancellation.
  if (Plan.ExistingGuard &&
      Function.getParentBlock(*Plan.ExistingGuard) == Plan.Block &&
      llvm::any_of(Leak.LeakingExits, FollowsGuard))
    return releaseAtExits(Context, Plan, Leak);
  if (Plan.ExistingGuard && canMoveGuard(Function, Plan)) {
    Plan.insertAtStart(Context.Editor,
                       Context.Editor.getLines(*Plan.ExistingGuard));
    Context.Editor.removeStatement(*Plan.ExistingGuard);
    Context.Title = "move its guard before the first exit";
    return true;
  }
  // A second guard is hard to read, and a guard makes a contiguous edit long.
  if ((Plan.ExistingGuard || Context.Style == FixStyle::Contiguous) &&
      releaseAtExits(Context, Plan, Leak))
    return true;
  const std::optional<GuardSyntax> Syntax = findGuardSyntax(Context);
  if (!Syntax || !canAddGuard(Function, Plan))
    return releaseAtExits(Context, Plan, Leak);
  addGuard(Context, Plan, *Syntax);
  return true;
}

bool buildEdits(const FixContext &Context, const AddGuardFix &Request) {
  const FunctionBodyIndex &Function = Context.Function;
  if (Request.Alternative && canBorrowSession(Context, *Request.Alternative))
    return false;
  const std::optional<ReleasePlan> Plan = planLeakRepair(Context, Request);
  if (!Plan || !coversUses(Function, *Plan, Request) ||
      !coversOverwrites(Function, *Plan, Request))
    return false;
  Context.ExclusiveDeclaration = Plan->Variable->getLocation();

  // A new guard covers the assignments too, but an existing one does not.
  const bool LeaksOnlyAtAssignments =
      Request.LeakingExits.empty() && !Request.Overwrites.empty();
  if (Plan->ExistingGuard)
    return releaseAtAssignments(Context, *Plan, Request) &&
           (LeaksOnlyAtAssignments || repairExits(Context, *Plan, Request));
  // A later acquisition may leak at an exit, which one guard also repairs.
  const bool MayExitOpen =
      (Plan->FinalStates & Ownership::Owned) != Ownership::Unreachable;
  if (LeaksOnlyAtAssignments && !MayExitOpen &&
      releaseAtAssignments(Context, *Plan, Request))
    return true;
  return repairExits(Context, *Plan, Request) ||
         (LeaksOnlyAtAssignments &&
          releaseAtAssignments(Context, *Plan, Request));
}

} // namespace spanner_tidy
