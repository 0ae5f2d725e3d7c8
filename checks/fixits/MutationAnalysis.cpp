//===--- MutationAnalysis.cpp - How an object may be modified -------------===//

#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/AliasAnalysis.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Overloaded.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include <functional>
#include <variant>

using namespace clang;

namespace spanner_tidy {

namespace {

/// The use cannot modify the object.
struct ReadUse {};
/// \c Result designates or points to the same object, or to a part of it.
struct AliasUse {
  const Expr *Result;
};
/// The object is bound to a local reference or pointer, or to a parameter.
struct BindingUse {
  const VarDecl *Variable;
};
/// The object becomes the `this` of a method whose body is visible.
struct ThisUse {
  const FunctionDecl *Method;
};
using ObjectUse =
    std::variant<ReadUse, AliasUse, BindingUse, ThisUse, Mutation>;

} // namespace

static bool yieldsAlias(const Expr &Result) {
  return Result.isGLValue() || Result.getType()->isPointerType();
}

/// Classifies the use of \p Object as the object or an argument of \p Call.
static ObjectUse classifyCallOperand(SyntaxIndex &Index, const Expr &Object,
                                     const Expr &Call) {
  RuleMatcher &Rules = Index.Rules;
  const CallParts Parts = *decomposeCall(Call);
  const bool IsCallObject = Parts.Object == &Object;
  const size_t ArgumentIndex =
      llvm::find(Parts.Arguments, &Object) - Parts.Arguments.begin();
  if (isAccessor(Rules, Parts) && (IsCallObject || !Parts.Object))
    return yieldsAlias(Call) ? ObjectUse(AliasUse{&Call})
                             : Mutation{MutationKind::Escape, &Object};
  const bool IsCallee =
      !IsCallObject && ArgumentIndex == Parts.Arguments.size();
  if (IsCallee)
    return ReadUse();
  const bool IsTemporaryPointer = isa<MaterializeTemporaryExpr>(Object) &&
                                  Object.getType()->isPointerType();
  if (Object.isXValue() && !IsTemporaryPointer)
    return Mutation{MutationKind::Write, &Object};
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
      Operator && Operator->getOperator() == OO_Equal && IsCallObject)
    return Mutation{MutationKind::Write, &Object};

  const bool HasRule =
      Rules.findRule(Parts.getSignature()) ||
      (Parts.Callee &&
       Rules.classifyResourceFunction(*Parts.Callee, Parts.Class).IsDeclared);
  if (const FunctionDecl *Definition =
          HasRule ? nullptr : Index.findDefinition(Parts.Callee)) {
    if (IsCallObject)
      return ThisUse{Definition};
    if (ArgumentIndex < Definition->getNumParams())
      return BindingUse{Definition->getParamDecl(ArgumentIndex)};
  }
  const bool IsLibraryMethod =
      IsCallObject && Parts.Callee && !Rules.isUserCode(*Parts.Callee);
  const bool MayCalleeRetain = !HasRule && !IsLibraryMethod;
  // An iterator, a view or a constructed object may refer to the operand.
  const bool MayResultRetain =
      !yieldsAlias(Call) && !isValueType(Rules, Call.getType()) &&
      !(IsCallObject && isLibraryHandle(Rules, Object.getType()));
  return Mutation{.Kind = IsCallObject ? MutationKind::MethodCall
                                       : MutationKind::Argument,
                  .Subject = &Object,
                  .Call = &Call,
                  .MayBeDeferred = MayCalleeRetain || MayResultRetain ||
                                   hasRetainingOperand(Rules, Parts, Object)};
}

static ObjectUse classifyInitializer(const Expr &Object,
                                     const DeclStmt &Statement) {
  for (const Decl *Declaration : Statement.decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Declaration);
        Variable && Variable->getInit() == &Object &&
        Variable->hasLocalStorage() && !isa<DecompositionDecl>(Variable))
      return BindingUse{Variable};
  return Mutation{MutationKind::Escape, &Object};
}

static ObjectUse classifyCapture(const Expr &Object, const LambdaExpr &Lambda) {
  // The body has references of its own, unless the capture is a new variable.
  for (const auto [Capture, Initializer] :
       llvm::zip(Lambda.captures(), Lambda.capture_inits()))
    if (Initializer == &Object && Lambda.isInitCapture(&Capture))
      return Mutation{MutationKind::Escape, &Object};
  return ReadUse();
}

static ObjectUse classifyByParent(SyntaxIndex &Index, const Expr &Object) {
  const Mutation Write{MutationKind::Write, &Object};
  const Mutation Escape{MutationKind::Escape, &Object};
  const Stmt *Parent = Index.getParents().getParent(&Object);
  if (!Parent || isa<ReturnStmt, CoreturnStmt, AsmStmt>(Parent))
    return Escape;
  if (const auto *Declaration = dyn_cast<DeclStmt>(Parent))
    return classifyInitializer(Object, *Declaration);
  const auto *Result = dyn_cast<Expr>(Parent);
  if (!Result || isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr>(Result))
    return ReadUse();

  if (const auto *Lambda = dyn_cast<LambdaExpr>(Result))
    return classifyCapture(Object, *Lambda);
  if (const auto *Member = dyn_cast<MemberExpr>(Result);
      Member && isa<CXXMethodDecl>(Member->getMemberDecl())) {
    const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(
        Index.getParents().getParentIgnoreParens(Member));
    return Call ? classifyCallOperand(Index, Object, *Call) : Escape;
  }
  if (isa<CallExpr, CXXConstructExpr>(Result))
    return classifyCallOperand(Index, Object, *Result);
  if (isa<CXXDeleteExpr>(Result))
    return Write;
  if (const auto *Unary = dyn_cast<UnaryOperator>(Result);
      Unary && Unary->isIncrementDecrementOp())
    return Write;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Result);
      Binary && Binary->isAssignmentOp())
    return Binary->getLHS() == &Object ? Write : Escape;
  if (const auto *Cast = dyn_cast<CastExpr>(Result);
      Cast &&
      llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_PointerToIntegral},
                         Cast->getCastKind()))
    return Escape;
  if (isa<CastExpr, ParenExpr, FullExpr, MemberExpr, UnaryOperator,
          BinaryOperator, ArraySubscriptExpr, ConditionalOperator,
          MaterializeTemporaryExpr>(Result))
    return yieldsAlias(*Result) ? ObjectUse(AliasUse{Result}) : ReadUse();
  return Escape;
}

static ObjectUse classifyUse(SyntaxIndex &Index, const Expr &Object) {
  ObjectUse Use = classifyByParent(Index, Object);
  // The pointee of a const pointer can still be mutated, through an alias.
  if (isReadOnly(Object) && !std::holds_alternative<AliasUse>(Use))
    return ReadUse();
  if (auto *Change = std::get_if<Mutation>(&Use))
    Change->MayBeDeferred |= Change->Kind == MutationKind::Escape;
  return Use;
}

std::optional<Mutation> findDirectMutation(SyntaxIndex &Index,
                                           const Stmt &Node) {
  const auto *Object = dyn_cast<Expr>(&Node);
  if (!Object)
    return std::nullopt;
  const ObjectUse Use = classifyUse(Index, *Object);
  const auto *Change = std::get_if<Mutation>(&Use);
  return Change ? std::optional(*Change) : std::nullopt;
}

MutationList findMutations(SyntaxIndex &Index, const Expr &Object) {
  MutationList Mutations;
  llvm::DenseSet<const Expr *> Visited;
  SmallVector<std::pair<const Expr *, bool>> Worklist{{&Object, false}};
  while (!Worklist.empty()) {
    auto [Current, MayBeDeferred] = Worklist.pop_back_val();
    if (!Visited.insert(Current).second)
      continue;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(Current))
      MayBeDeferred |= Reference->refersToEnclosingVariableOrCapture();
    std::visit(
        Overloaded{
            [](ReadUse) {},
            [&](AliasUse Use) {
              Worklist.emplace_back(Use.Result, MayBeDeferred);
            },
            [&](BindingUse Use) {
              for (const Expr *Reference : Index.findReferences(*Use.Variable))
                Worklist.emplace_back(Reference,
                                      MayBeDeferred ||
                                          !isa<ParmVarDecl>(Use.Variable));
            },
            [&](ThisUse Use) {
              for (const Stmt *Root : Index.getRootStatements(*Use.Method))
                walkPreorder(Root, [&](const Stmt &Node) {
                  if (const auto *This = dyn_cast<CXXThisExpr>(&Node))
                    Worklist.emplace_back(This, MayBeDeferred);
                  return true;
                });
            },
            [&](const Mutation &Change) {
              Mutations.emplace_back(Change).MayBeDeferred |= MayBeDeferred;
              if (Change.Call && yieldsAlias(*Change.Call))
                Worklist.emplace_back(Change.Call, MayBeDeferred);
            }},
        classifyUse(Index, *Current));
  }
  return Mutations;
}

bool hasDeferredMutation(ArrayRef<Mutation> Mutations) {
  return llvm::any_of(Mutations, std::mem_fn(&Mutation::MayBeDeferred));
}

bool isMutated(SyntaxIndex &Index, const VarDecl &Variable) {
  return llvm::any_of(Index.findReferences(Variable),
                      [&](const DeclRefExpr *Reference) {
                        return !findMutations(Index, *Reference).empty();
                      });
}

} // namespace spanner_tidy
