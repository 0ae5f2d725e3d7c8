//===--- NarrowScope.cpp - Braces that destroy a stream early -------------===//

#include "checks/fixits/NarrowScope.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/NonLocalWrites.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

namespace {

/// The contents of the block that the fix-it creates.
struct NewBlock {
  SmallVector<const Stmt *> Statements;
  /// The variables that the statements declare, whose lifetimes are shortened.
  SmallVector<const VarDecl *> Variables;

  SourceLocation getBeginLoc() const {
    return Statements.front()->getBeginLoc();
  }
  SourceLocation getEndLoc() const { return Statements.back()->getEndLoc(); }

  bool hasVariableUsedBy(const Stmt &Node) const {
    return llvm::any_of(Variables, [&](const VarDecl *Variable) {
      return refersTo(&Node, *Variable);
    });
  }
  bool hasUnparsedUse(const FunctionBodyIndex &Function,
                      SourceRange Range) const {
    return llvm::any_of(Variables, [&](const VarDecl *Variable) {
      return Function.hasUnparsedUse(*Variable, Range);
    });
  }
};

} // namespace

/// Returns true if nothing can observe that \p Variable is destroyed earlier.
static bool canDestroyEarly(RuleMatcher &Rules, const VarDecl &Variable) {
  const QualType Type = Variable.getType().getNonReferenceType();
  return Variable.hasLocalStorage() && Variable.getIdentifier() &&
         !Variable.hasAttrs() &&
         (!Type.isDestructedType() || isValueType(Rules, Type) ||
          Rules.isInNameList(NameList::StreamTypes, Type));
}

/// Extends \p Block over \p Following up to the last use of any variable that
/// it declares. Returns false if one of those cannot be destroyed early.
static bool extendToLastUse(const FunctionBodyIndex &Function, NewBlock &Block,
                            ArrayRef<Stmt *> Following) {
  const auto UsesVariable = [&](const Stmt *Statement) {
    return Block.hasVariableUsedBy(*Statement) ||
           Block.hasUnparsedUse(Function, Statement->getSourceRange());
  };
  for (; llvm::any_of(Following, UsesVariable);
       Following = Following.drop_front()) {
    Block.Statements.push_back(Following.front());
    if (const auto *Statement = dyn_cast<DeclStmt>(Following.front()))
      for (const Decl *Declaration : Statement->decls()) {
        const auto *Variable = dyn_cast<VarDecl>(Declaration);
        if (!Variable || !canDestroyEarly(Function.Rules, *Variable))
          return false;
        Block.Variables.push_back(Variable);
      }
  }
  return true;
}

/// Returns true if an unknown callee could obtain a reference to a variable of
/// \p Block from \p Argument.
static bool mayReferToVariable(RuleMatcher &Rules, const NewBlock &Block,
                               const Expr &Argument) {
  const bool IsCopy =
      Argument.isPRValue() && isValueType(Rules, Argument.getType());
  if (IsCopy || isa<StringLiteral>(ignoreImplicitNodes(Argument)))
    return false;
  const VarDecl *Local = getEnclosingLocal(Rules, Argument);
  return !Local || llvm::is_contained(Block.Variables, Local) ||
         !isValueType(Rules, Local->getType());
}

/// Returns true if \p Node may store a pointer, a view or a closure that refers
/// to a variable of \p Block where it outlives the block.
static bool mayLeakReference(const FunctionBodyIndex &Function,
                             const NewBlock &Block, const Expr &Node) {
  RuleMatcher &Rules = Function.Rules;
  if (isa<LambdaExpr, CXXNewExpr, CXXThrowExpr>(Node))
    return Block.hasVariableUsedBy(Node);
  if (const std::optional<CallParts> Call = decomposeCall(Node);
      Call && !hasKnownEffects(Function.Index, *Call))
    return llvm::any_of(Call->Arguments, [&](const Expr *Argument) {
      return mayReferToVariable(Rules, Block, *Argument);
    });

  // Otherwise, only a write to an object outside the block can store one.
  if (!Function.Index.getParents().hasParent(&Node) ||
      !findDirectMutation(Function.Index, Node))
    return false;
  const bool IsTemporary = Node.IgnoreParenImpCasts()->isPRValue() &&
                           !Node.getType()->isPointerType();
  if (IsTemporary || !canRetainReference(Rules, getAccessedType(Node)))
    return false;
  const VarDecl *Target = getEnclosingLocal(Rules, Node);
  return !Target ||
         (Function.precedes(Function.Outermost.getBeginLoc(),
                            Target->getLocation()) &&
          Function.precedes(Target->getLocation(), Block.getBeginLoc()));
}

bool buildEdits(const FixContext &Context, const NarrowScopeFix &Request) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Query = Function.findCall(Context.FindingPosition);
  const VarDecl *Stream =
      Query ? Function.getInitializedVariable(*Query) : nullptr;
  if (!Stream || !canDestroyEarly(Function.Rules, *Stream))
    return false;
  const Stmt &Declaration = Function.getEnclosingStatement(*Query);
  const CompoundStmt *OuterBlock = Function.getParentBlock(Declaration);
  if (!isa<DeclStmt>(Declaration) || !OuterBlock)
    return false;

  NewBlock Block{.Statements = {&Declaration}, .Variables = {Stream}};
  const ArrayRef<Stmt *> Following =
      getStatementsAfter(*OuterBlock, Declaration);
  if (hasJumpTarget(Following) || !extendToLastUse(Function, Block, Following))
    return false;
  if (!Function.precedes(
          Block.getEndLoc(),
          getSourceLocation(Request.BlockingCall, Function.AST)) ||
      Block.hasUnparsedUse(Function,
                           {Block.getEndLoc(), OuterBlock->getEndLoc()}))
    return false;
  if (ReachableCode(Function.Index, Block.Statements)
          .containsNode([&](const Stmt &Node) {
            return isa<Expr>(Node) &&
                   mayLeakReference(Function, Block, cast<Expr>(Node));
          }))
    return false;
  Context.Editor.encloseInBraces(Declaration, *Block.Statements.back());
  return true;
}

} // namespace spanner_tidy
