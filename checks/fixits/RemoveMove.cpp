//===--- RemoveMove.cpp - A copy in place of a move -----------------------===//

#include "checks/fixits/RemoveMove.h"
#include "checks/fixits/AliasAnalysis.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if \p Callee has an overload whose parameter at
/// \p ParameterIndex is a reference to const.
static bool hasCopyingOverload(const FunctionDecl &Callee,
                               size_t ParameterIndex) {
  const ASTContext &AST = Callee.getASTContext();
  const QualType ExpectedType =
      AST.getLValueReferenceType(Callee.getParamDecl(ParameterIndex)
                                     ->getType()
                                     .getNonReferenceType()
                                     .withConst());
  return llvm::any_of(
      Callee.getDeclContext()->lookup(Callee.getDeclName()),
      [&](const NamedDecl *Candidate) {
        const auto *Overload = dyn_cast<FunctionDecl>(Candidate);
        return Overload && !Overload->isDeleted() &&
               Overload->getNumParams() == Callee.getNumParams() &&
               AST.hasSameType(
                   Overload->getParamDecl(ParameterIndex)->getType(),
                   ExpectedType);
      });
}

/// Returns true if \p Member has a const overload that accepts an lvalue.
static bool hasConstOverload(const ValueDecl &Member) {
  return llvm::any_of(Member.getDeclContext()->lookup(Member.getDeclName()),
                      [](const NamedDecl *Candidate) {
                        const auto *Method = dyn_cast<CXXMethodDecl>(Candidate);
                        return Method && Method->isConst() &&
                               Method->getRefQualifier() != RQ_RValue;
                      });
}

/// Returns true if the receiver of \p Move would make a copy of an lvalue.
static bool acceptsCopy(const FunctionBodyIndex &Function,
                        const CallExpr &Move) {
  RuleMatcher &Rules = Function.Rules;
  const auto *Receiver =
      dyn_cast_or_null<Expr>(Function.Parents.getParentIgnoreParenImpCasts(
          const_cast<CallExpr *>(&Move)));
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Receiver))
    return !Rules.isUserCode(*Member->getMemberDecl()) &&
           hasConstOverload(*Member->getMemberDecl());
  const std::optional<CallParts> Call = decomposeIfCall(Receiver);
  if (!Call || !Call->Callee)
    return false;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Call->Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(Call->Callee);
  if ((Constructor && Constructor->isMoveConstructor()) ||
      (Method && Method->isMoveAssignmentOperator() && Call->Object != &Move))
    return true;

  const auto IsMove = [&](const Expr *Argument) {
    return &ignoreImplicitNodes(*Argument) == &Move;
  };
  const size_t ArgumentIndex =
      llvm::find_if(Call->Arguments, IsMove) - Call->Arguments.begin();
  // User code may treat an lvalue differently, also behind a library template.
  if (ArgumentIndex >= Call->Callee->getNumParams() ||
      Rules.isUserCode(*Call->Callee) || isAccessor(Rules, *Call))
    return false;
  if (!Call->Callee->getPrimaryTemplate())
    return hasCopyingOverload(*Call->Callee, ArgumentIndex);
  return !containsUserClass(Rules, Receiver->getType()) &&
         !(Call->Object && containsUserClass(Rules, Call->Object->getType())) &&
         llvm::none_of(Call->Arguments, [&](const Expr *Argument) {
           return Argument->getType()->isFunctionType() ||
                  (!IsMove(Argument) &&
                   containsUserClass(Rules, Argument->getType()));
         });
}

/// Returns the field of a variable that \p Reference selects, or null.
static const FieldDecl *getSelectedField(const SyntaxIndex &Index,
                                         const DeclRefExpr &Reference) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(
      Index.getParents().getParentIgnoreParens(&Reference));
  return Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
}

/// Returns the lambda whose body is \p Function, if it is written as the
/// callback of a transaction and therefore runs for that one call only.
static const LambdaExpr *findCallbackLambda(const FunctionBodyIndex &Function) {
  const ParentMap &Parents = Function.Index.getParents();
  const LambdaExpr *Lambda = nullptr;
  walkPreorder(Function.Outermost.getBody(), [&](const Stmt &Node) {
    if (const auto *Candidate = dyn_cast<LambdaExpr>(&Node);
        Candidate &&
        Candidate->getLambdaClass() == Function.Definition.getParent())
      Lambda = Candidate;
    return !Lambda;
  });
  if (!Lambda)
    return nullptr;
  const Stmt *Receiver = getParentIgnoringImplicit(*Lambda, Parents);
  while (isa_and_nonnull<CXXConstructExpr>(Receiver))
    Receiver = getParentIgnoringImplicit(*cast<Expr>(Receiver), Parents);
  const auto *Call = dyn_cast_or_null<CallExpr>(Receiver);
  return Call && hasEffect(Function.Rules, *decomposeCall(*Call),
                           ir::Opcode::RunTransaction)
             ? Lambda
             : nullptr;
}

/// Returns true if a loop, a lambda or a `goto` may run the transaction of
/// \p Callback again during the lifetime of \p Variable, a local of \p
/// OwnerBody.
static bool mayRunTransactionAgain(const FunctionBodyIndex &Function,
                                   const LambdaExpr &Callback,
                                   const VarDecl &Variable,
                                   const Stmt &OwnerBody) {
  const ParentMap &Parents = Function.Index.getParents();
  const auto IsVariableScope = [&](const Stmt *Node) {
    return !Node || Node == &OwnerBody ||
           (isa<CompoundStmt>(Node) &&
            Function.precedes(Node->getBeginLoc(), Variable.getLocation()));
  };
  for (const Stmt *Parent = Parents.getParent(&Callback);
       !IsVariableScope(Parent); Parent = Parents.getParent(Parent))
    if (isLoop(*Parent) || isa<LambdaExpr>(Parent))
      return true;
  return containsLabel(&OwnerBody);
}

/// Returns true if \p Reference may read its variable after \p Move, directly
/// or through a reference, a pointer or a closure.
static bool mayReadAfterMove(const FunctionBodyIndex &Function,
                             const DeclRefExpr &Reference, const CallExpr &Move,
                             const LambdaExpr &Callback) {
  if (!Function.precedes(Reference.getLocation(), Move.getBeginLoc()))
    return true;
  const MutationList Mutations = findMutations(Function.Index, Reference);
  if (Function.precedes(Callback.getBeginLoc(), Reference.getLocation()))
    return !Mutations.empty() || mayBeAliased(Function.Index, Reference);
  return hasDeferredMutation(Mutations) ||
         mayBeAliased(Function.Index, Reference) ||
         Reference.refersToEnclosingVariableOrCapture();
}

/// Returns true if no code, other than a later attempt of the same transaction,
/// can observe that the operand of \p Move is moved from.
static bool isMovedFromStateUnobserved(const FunctionBodyIndex &Function,
                                       const CallExpr &Move) {
  SyntaxIndex &Index = Function.Index;
  const Expr &Operand = *Move.getArg(0);
  const VarDecl *Variable = getEnclosingLocal(Function.Rules, Operand);
  const LambdaExpr *Callback = findCallbackLambda(Function);
  if (!Variable || !Callback || Function.findOutermostLoop(Move))
    return false;
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
  const Stmt *OwnerBody = Owner ? Owner->getBody() : nullptr;
  if (!OwnerBody || !isValueType(Function.Rules, Variable->getType()) ||
      Function.hasUnparsedUse(*Variable, OwnerBody->getSourceRange()) ||
      mayRunTransactionAgain(Function, *Callback, *Variable, *OwnerBody))
    return false;

  const FieldDecl *MovedField = nullptr;
  for (const DeclRefExpr *Reference : findReferencesIn(&Move, *Variable))
    MovedField = getSelectedField(Index, *Reference);
  return llvm::all_of(
      Index.findReferences(*Variable), [&](const DeclRefExpr *Reference) {
        const FieldDecl *Field = getSelectedField(Index, *Reference);
        const bool IsOperand =
            Reference->getLocation() == Operand.getBeginLoc();
        const bool IsCapture = getParentIgnoringImplicit(
                                   *Reference, Index.getParents()) == Callback;
        const bool IsOtherField = Field && MovedField && Field != MovedField;
        return IsOperand || IsCapture || IsOtherField ||
               !mayReadAfterMove(Function, *Reference, Move, *Callback);
      });
}

bool buildEdits(const FixContext &Context, const RemoveMoveFix &) {
  const FunctionBodyIndex &Function = Context.Function;
  const auto *Move = dyn_cast_or_null<CallExpr>(
      Function.findCall(Context.FindingPosition, ir::Opcode::Append));
  if (!Move || !Move->isCallToStdMove() ||
      !isa<DeclRefExpr, MemberExpr>(Move->getArg(0)) ||
      !acceptsCopy(Function, *Move) ||
      !isMovedFromStateUnobserved(Function, *Move))
    return false;
  Context.Editor.replaceTokens(Move->getSourceRange(),
                               Context.Editor.getText(*Move->getArg(0)));
  return true;
}

} // namespace spanner_tidy
