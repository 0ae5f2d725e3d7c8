//===--- MoveContextIntoLoop.cpp - A context for each call ----------------===//

#include "checks/fixits/MoveContextIntoLoop.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include <utility>

using namespace clang;

namespace spanner_tidy {

/// Returns the reference to `context` if the first argument of \p Call is
/// `&context`, for a local variable without constructor arguments.
static const DeclRefExpr *findContextReference(const Expr &Call) {
  const auto Arguments = decomposeCall(Call)->Arguments;
  const auto *Address =
      Arguments.empty()
          ? nullptr
          : dyn_cast<UnaryOperator>(&ignoreImplicitNodes(*Arguments.front()));
  const auto *Reference =
      Address && Address->getOpcode() == UO_AddrOf
          ? dyn_cast<DeclRefExpr>(Address->getSubExpr()->IgnoreParens())
          : nullptr;
  const VarDecl *Variable = Reference ? getNamedVariable(*Reference) : nullptr;
  if (!Variable || !Variable->hasLocalStorage() || !Variable->getInit() ||
      !Variable->getType()->isRecordType() || Variable->hasAttrs())
    return nullptr;
  const auto *Construction =
      dyn_cast<CXXConstructExpr>(Variable->getInit()->IgnoreImplicit());
  return Construction && Construction->getNumArgs() == 0 ? Reference : nullptr;
}

/// Returns the body of the innermost loop around \p Call, if it is a block that
/// contains \p Call. The `do` statement of a macro does not count.
static const CompoundStmt *findLoopBody(const FunctionBodyIndex &Function,
                                        const Expr &Call) {
  const Stmt *Child = &Call;
  const Stmt *Parent = Function.Parents.getParent(Child);
  while (Parent && (!isLoop(*Parent) || Parent->getBeginLoc().isMacroID()))
    Child = std::exchange(Parent, Function.Parents.getParent(Parent));
  return Parent ? dyn_cast<CompoundStmt>(Child) : nullptr;
}

/// Returns true if the RPC of \p Call cannot outlive the iteration: it returns
/// its status, or a blocking reader that stays in a local variable.
static bool endsInIteration(const FunctionBodyIndex &Function,
                            const Expr &Call) {
  if (Function.Rules.isInNameList(NameList::StatusTypes, Call.getType()))
    return true;
  // An asynchronous call also takes a queue.
  const VarDecl *Reader = Function.getInitializedVariable(Call);
  if (!Reader || !Reader->hasLocalStorage() ||
      decomposeCall(Call)->Arguments.size() != 2)
    return false;
  return llvm::all_of(
      Function.Index.findReferences(*Reader), [&](const DeclRefExpr *Use) {
        const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(
            getParentIgnoringImplicit(*Use, Function.Parents));
        return Operator && Operator->getOperator() == OO_Arrow;
      });
}

/// Returns the call of a method on \p Use, if it returns nothing and so keeps
/// no pointer into the context.
static const Expr *findSetterCall(const FunctionBodyIndex &Function,
                                  const DeclRefExpr &Use) {
  const auto *Method = dyn_cast_or_null<MemberExpr>(
      getParentIgnoringImplicit(Use, Function.Parents));
  const auto *Call = Method ? dyn_cast_or_null<CXXMemberCallExpr>(
                                  Function.Parents.getParent(Method))
                            : nullptr;
  return Call && Call->getType()->isVoidType() &&
                 !isa<CXXDestructorDecl>(Method->getMemberDecl()) &&
                 !Use.refersToEnclosingVariableOrCapture()
             ? Call
             : nullptr;
}

/// Returns true if \p Setter, a statement of \p Block, compiles in a loop of
/// that block and consumes nothing.
static bool canRepeatSetter(const Stmt &Setter, const CompoundStmt &Block) {
  return !containsNode(&Setter, [&](const Stmt &Node) {
    const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    return (Reference && isNameHidden(*Reference->getDecl(), &Block)) ||
           (Member && isNameHidden(*Member->getMemberDecl(), &Block)) ||
           (isa<CallExpr, ExplicitCastExpr>(Node) &&
            cast<Expr>(Node).isXValue());
  });
}

/// Returns true if the arguments of \p Setter are literals and const variables.
static bool hasConstantArguments(const Expr &Setter) {
  const auto MayVary = [](const Stmt &Node) {
    const VarDecl *Variable = getNamedVariable(Node);
    return isa<CallExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator,
               CXXThisExpr, CXXNewExpr>(Node) ||
           (Variable && (!Variable->getType().isConstQualified() ||
                         Variable->getType()->isPointerType()));
  };
  return llvm::none_of(
      decomposeCall(Setter)->Arguments,
      [&](const Expr *Argument) { return containsNode(Argument, MayVary); });
}

bool buildEdits(const FixContext &Context, const MoveContextIntoLoopFix &) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Call =
      Function.findCall(Context.FindingPosition, ir::Opcode::StartCall);
  const DeclRefExpr *Argument = Call ? findContextReference(*Call) : nullptr;
  const CompoundStmt *Body = Argument ? findLoopBody(Function, *Call) : nullptr;
  if (!Body || Body->getBeginLoc().isMacroID() ||
      hasJumpTarget({Body->body_begin(), Body->body_end()}) ||
      !endsInIteration(Function, *Call))
    return false;
  const VarDecl &Variable = *getNamedVariable(*Argument);
  const Stmt &Declaration = Function.getEnclosingStatement(*Variable.getInit());
  const CompoundStmt *Block = Function.getParentBlock(Declaration);
  if (!Block || getDeclaredVariable(&Declaration) != &Variable ||
      !Function.precedes(Declaration, *Body) || isNameHidden(Variable, Block) ||
      Function.hasUnparsedUse(Variable, Block->getSourceRange()))
    return false;

  SourceEditor &Editor = Context.Editor;
  std::string Lines = Editor.getText(Declaration) + "\n";
  Editor.removeStatement(Declaration);
  for (const DeclRefExpr *Use : Function.Index.findReferences(Variable)) {
    const Expr *Setter = findSetterCall(Function, *Use);
    if (Use == Argument || (Setter && Function.contains(*Body, *Setter)))
      continue;
    if (!Setter)
      return false;
    const Stmt &Statement = Function.getEnclosingStatement(*Setter);
    const auto *Expression = dyn_cast<Expr>(&Statement);
    if (!Expression || Expression->IgnoreImplicit() != Setter ||
        Function.getParentBlock(Statement) != Block ||
        !Function.precedes(Statement, *Body) ||
        !canRepeatSetter(Statement, *Block))
      return false;
    if (!hasConstantArguments(*Setter))
      Context.Assumption = "its settings, such as a deadline, should be "
                           "computed again for each call";
    Lines += Editor.getText(Statement) + ";\n";
    Editor.removeStatement(Statement);
  }
  Editor.insertBefore(*Body->body_front(), Lines);
  return true;
}

} // namespace spanner_tidy
