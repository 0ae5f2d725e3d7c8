//===--- ExplicitRelease.cpp - Releases without a scope guard -------------===//

#include "checks/fixits/ExplicitRelease.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace spanner_tidy {

std::string spellRelease(const FixContext &Context, const ReleasePlan &Plan,
                         StringRef Condition) {
  std::string Test = Condition.str();
  if (!Plan.PresenceTest.empty())
    Test += (Test.empty() ? "" : " && ") + Plan.PresenceTest;
  const StringRef Statements = StringRef(Plan.Statements).trim();
  if (Test.empty())
    return Statements.str();
  return Statements.contains('\n')
             ? std::format("if ({}) {{\n{}}}", Test,
                           Context.Editor.indentLines(Statements))
             : std::format("if ({}) {}", Test, Statements);
}

ReleasePlan getPlanBefore(RuleMatcher &Rules, ReleasePlan Plan,
                          const OwnershipTransition &Assignment) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Assignment.Node);
  if (!Call || Call->getOperator() != OO_Equal)
    return Plan;
  const Expr &Target = ignoreImplicitNodes(*Call->getArg(0));
  // One dereference of a wrapped pointer says nothing about that pointer.
  if (isNullable(Rules, Target.getType()))
    return Plan;
  const auto *Builtin = dyn_cast<UnaryOperator>(&Target);
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&Target);
  if ((Builtin && Builtin->getOpcode() == UO_Deref) ||
      (Overloaded && Overloaded->getOperator() == OO_Star))
    Plan.PresenceTest.clear();
  return Plan;
}

/// Returns the release for one of \p CopyCount places in a function.
static std::string spellReleaseCopy(const FixContext &Context,
                                    const ReleasePlan &Plan, size_t CopyCount) {
  // A long release declares variables, which its copies must not redeclare.
  const std::string Lines = spellRelease(Context, Plan);
  return CopyCount > 1 && Plan.PresenceTest.empty() &&
                 StringRef(Lines).count('\n') > 1
             ? "{\n" + Context.Editor.indentLines(Lines) + "}"
             : Lines;
}

/// Returns true if \p Exit has the same effect after the release as before it.
static bool isIndependentOfRelease(RuleMatcher &Rules, const ReleasePlan &Plan,
                                   const Stmt &Exit) {
  const auto MayHaveSideEffects = [&](const Stmt &Node) {
    const auto *Call = dyn_cast<CallExpr>(&Node);
    if (!Call || Call->isCallToStdMove())
      return false;
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    return !Method || Rules.isUserCode(*Method) ||
           !(Method->isConst() || Method->isOverloadedOperator());
  };
  return !refersTo(&Exit, *Plan.Variable) &&
         !containsNode(&Exit, MayHaveSideEffects);
}

/// Returns the jump at \p Loc if the release can precede it, or the block of
/// \p Plan if \p Loc is its closing brace. Otherwise returns null.
static const Stmt *findExit(const FunctionBodyIndex &Function,
                            const ReleasePlan &Plan, SourceLocation Loc) {
  if (Loc == Plan.Block->getRBracLoc())
    return Plan.Block;
  const Stmt *Exit = nullptr;
  Plan.containsNode([&](const Stmt &Node) {
    if (isa<ReturnStmt, BreakStmt, ContinueStmt, CXXThrowExpr>(Node) &&
        Node.getBeginLoc() == Loc &&
        isIndependentOfRelease(Function.Rules, Plan, Node))
      Exit = &Function.getEnclosingStatement(Node);
    return Exit != nullptr;
  });
  return Exit && Exit->getBeginLoc() == Loc ? Exit : nullptr;
}

/// Returns true if the variable of \p Plan is an operand of `std::move` before
/// \p Loc, so that it may be empty there.
static bool isMovedBefore(const FunctionBodyIndex &Function,
                          const ReleasePlan &Plan, SourceLocation Loc) {
  return llvm::any_of(
      findReferencesIn(Plan.Block, *Plan.Variable),
      [&](const DeclRefExpr *Reference) {
        const auto *Move = dyn_cast_or_null<CallExpr>(
            getParentIgnoringImplicit(*Reference, Function.Parents));
        return Move && Move->isCallToStdMove() &&
               Reference->getLocation() < Loc;
      });
}

bool releaseAtExits(const FixContext &Context, const ReleasePlan &Plan,
                    const AddGuardFix &Leak) {
  const FunctionBodyIndex &Function = Context.Function;
  const auto IsReassignment = [](const OwnershipTransition &Transition) {
    return Transition.isAssignment() && Transition.Before != Ownership::Empty;
  };
  if (!Leak.IsComplete || !Leak.AlwaysLeaksAtExits || !Plan.Condition.empty() ||
      llvm::any_of(Plan.Transitions, IsReassignment))
    return false;
  SmallVector<const Stmt *> Exits;
  for (const SourcePosition &Position : Leak.LeakingExits)
    Exits.push_back(
        findExit(Function, Plan, getSourceLocation(Position, Function.AST)));
  if (Exits.empty() || llvm::is_contained(Exits, nullptr) ||
      isMovedBefore(Function, Plan, Exits.back()->getEndLoc()))
    return false;

  const std::string Lines = spellReleaseCopy(Context, Plan, Exits.size());
  for (const Stmt *Exit : Exits)
    if (Exit == Plan.Block)
      Context.Editor.insertAtEnd(*Plan.Block, Lines);
    else
      Context.Editor.insertBefore(*Exit, Lines);
  Context.Title = "release it before each exit";
  return true;
}

/// Returns the number of the overwrites of \p Leak that lie in \p Assignment.
static size_t countOverwrites(const FunctionBodyIndex &Function,
                              const AddGuardFix &Leak, const Stmt &Assignment) {
  const CharSourceRange Range =
      Function.AST.getSourceManager().getExpansionRange(
          Assignment.getSourceRange());
  return llvm::count_if(Leak.Overwrites, [&](const SourcePosition &Position) {
    const SourceLocation Loc = getSourceLocation(Position, Function.AST);
    return Range.getBegin() <= Loc && Loc <= Range.getEnd();
  });
}

bool coversOverwrites(const FunctionBodyIndex &Function,
                      const ReleasePlan &Plan, const AddGuardFix &Leak) {
  size_t Count = 0;
  for (const OwnershipTransition &Transition : Plan.Transitions)
    if (Transition.isAssignment())
      Count += countOverwrites(Function, Leak, *Transition.Node);
  return Count == Leak.Overwrites.size();
}

void checkReleaseBeforeAssignment(const FixContext &Context,
                                  const ReleasePlan &Plan,
                                  const OwnershipTransition &Assignment) {
  const FunctionBodyIndex &Function = Context.Function;
  const auto MayThrow = [&](const Stmt &Node) {
    const std::optional<CallParts> Call = decomposeIfCall(&Node);
    if (!Call || !Call->Callee)
      return Call || isa<CXXThrowExpr>(Node);
    const auto *Type = Call->Callee->getType()->getAs<FunctionProtoType>();
    const bool IsNoexcept =
        Type && isNoexceptExceptionSpec(Type->getExceptionSpecType()) &&
        Type->isNothrow();
    return !IsNoexcept && !Call->Callee->isTrivial() &&
           (Function.Rules.isUserCode(*Call->Callee) ||
            hasEffect(Function.Rules, *Call, ir::Opcode::ThrowIf));
  };
  const bool IsInTry = Plan.containsNode([&](const Stmt &Node) {
    return isa<CXXTryStmt>(Node) && Function.contains(Node, *Assignment.Node);
  });
  if ((!Plan.ExistingGuard && !IsInTry) ||
      !containsNode(Assignment.Node, MayThrow))
    return;
  // A catch clause or a visible throw contradicts the assumption.
  Context.Editor.failIf(IsInTry ||
                        ReachableCode(Function.Index, Assignment.Node)
                            .containsNode(llvm::IsaPred<CXXThrowExpr>));
  Context.addAssumption("acquiring the next one does not throw");
}

bool releaseAtAssignments(const FixContext &Context, const ReleasePlan &Plan,
                          const AddGuardFix &Leak) {
  const FunctionBodyIndex &Function = Context.Function;
  SmallVector<const OwnershipTransition *> Assignments;
  for (const OwnershipTransition &Transition : Plan.Transitions) {
    if (!Transition.isAssignment() ||
        countOverwrites(Function, Leak, *Transition.Node) == 0)
      continue;
    if (Transition.mayFollow(Ownership::Unowned) ||
        !isWholeStatement(Function, Transition))
      return false;
    Assignments.push_back(&Transition);
  }
  for (const OwnershipTransition *Assignment : Assignments) {
    checkReleaseBeforeAssignment(Context, Plan, *Assignment);
    Context.Editor.insertBefore(
        Function.getEnclosingStatement(*Assignment->Node),
        spellReleaseCopy(Context,
                         getPlanBefore(Function.Rules, Plan, *Assignment),
                         Assignments.size()));
  }
  Context.Title = "release it before it is overwritten";
  return true;
}

bool isWholeStatement(const FunctionBodyIndex &Function,
                      const OwnershipTransition &Assignment) {
  const auto *Statement =
      dyn_cast<Expr>(&Function.getEnclosingStatement(*Assignment.Node));
  return Statement && &ignoreImplicitNodes(*Statement) == Assignment.Node &&
         Assignment.Node != Assignment.Acquisition;
}

} // namespace spanner_tidy
