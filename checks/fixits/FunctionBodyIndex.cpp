//===--- FunctionBodyIndex.cpp - Queries on the edited function -----------===//

#include "checks/fixits/FunctionBodyIndex.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace spanner_tidy {

static const FunctionDecl &getOutermostFunction(const FunctionDecl &Function) {
  const FunctionDecl *Outermost = &Function;
  while (const auto *Outer = dyn_cast_or_null<FunctionDecl>(
             Outermost->getParentFunctionOrMethod())) {
    if (!Outer->getBody())
      break;
    Outermost = Outer;
  }
  return *Outermost;
}

FunctionBodyIndex::FunctionBodyIndex(const FunctionDecl &Definition,
                                     SyntaxIndex &Index)
    : Definition(Definition), Outermost(getOutermostFunction(Definition)),
      Body(*Definition.getBody()), Index(Index), AST(Index.AST),
      Rules(Index.Rules), Parents(Definition.getBody()) {
  // The proofs expect both functions in the shared parent map.
  Index.getRootStatements(Outermost);
  Index.getRootStatements(Definition);
  walkPreorder(&Body, [&](const Stmt &Node) {
    if (isa<CallExpr, CXXConstructExpr>(Node)) {
      const auto *Call = cast<Expr>(&Node);
      CallsByLocation[AST.getSourceManager().getFileLoc(Call->getExprLoc())]
          .push_back(Call);
    }
    return !isa<LambdaExpr>(Node);
  });
}

const Expr *FunctionBodyIndex::findCall(const SourcePosition &Position) const {
  return findCall(Position, [](const CallParts &) { return true; });
}

const Expr *FunctionBodyIndex::findCall(
    const SourcePosition &Position,
    llvm::function_ref<bool(const CallParts &)> Predicate) const {
  const Expr *Innermost = nullptr;
  for (const Expr *Call :
       CallsByLocation.lookup(getSourceLocation(Position, AST)))
    if (const CallParts Parts = *decomposeCall(*Call);
        Parts.Callee && Predicate(Parts))
      Innermost = Call;
  return Innermost;
}

const Expr *FunctionBodyIndex::findCall(const SourcePosition &Position,
                                        ir::Opcode ExpectedOpcode) const {
  return findCall(Position, [&](const CallParts &Call) {
    return hasEffect(Rules, Call, ExpectedOpcode);
  });
}

/// Returns true if \p Child is a substatement of \p Parent, as opposed to its
/// condition or initializer.
static bool isSubstatement(const Stmt &Parent, const Stmt &Child) {
  if (const auto *If = dyn_cast<IfStmt>(&Parent))
    return &Child == If->getThen() || &Child == If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(&Parent))
    return &Child == Do->getBody();
  if (isLoop(Parent) || isa<SwitchStmt, SwitchCase, LabelStmt>(Parent))
    return &Child == *std::next(Parent.child_begin(),
                                llvm::range_size(Parent.children()) - 1);
  return isa<CompoundStmt>(Parent);
}

const Stmt &FunctionBodyIndex::getEnclosingStatement(const Stmt &Node) const {
  const Stmt *Child = &Node;
  while (const Stmt *Parent = Parents.getParent(Child)) {
    if (isSubstatement(*Parent, *Child) && Parent->getBeginLoc().isFileID())
      break;
    Child = Parent;
  }
  return *Child;
}

const CompoundStmt *
FunctionBodyIndex::getParentBlock(const Stmt &Statement) const {
  const auto *Block =
      dyn_cast_or_null<CompoundStmt>(Parents.getParent(&Statement));
  return Block && Block->getRBracLoc().isFileID() &&
                 !isa_and_nonnull<StmtExpr>(Parents.getParent(Block))
             ? Block
             : nullptr;
}

const Stmt *FunctionBodyIndex::findOutermostLoop(const Stmt &Inner,
                                                 const Stmt *Limit) const {
  const Stmt *Loop = nullptr;
  for (const Stmt *Parent = Parents.getParent(&Inner);
       Parent && Parent != Limit; Parent = Parents.getParent(Parent))
    if (isLoop(*Parent))
      Loop = Parent;
  return Loop;
}

const Stmt *FunctionBodyIndex::findOutermostLambda(const Stmt &Node) const {
  const Stmt *Lambda = nullptr;
  for (const Stmt *Ancestor = &Node; Ancestor;
       Ancestor = Parents.getParent(Ancestor))
    if (isa<LambdaExpr>(Ancestor))
      Lambda = Ancestor;
  return Lambda;
}

const VarDecl *
FunctionBodyIndex::getInitializedVariable(const Expr &Initializer) const {
  const VarDecl *Variable =
      getDeclaredVariable(getParentIgnoringImplicit(Initializer, Parents));
  return Variable && Variable->hasLocalStorage() && Variable->getIdentifier() &&
                 Variable->getLocation().isFileID()
             ? Variable
             : nullptr;
}

/// Returns true if each execution of \p Parent runs \p Child exactly once.
static bool runsExactlyOnce(const Stmt &Parent, const Stmt &Child,
                            const ASTContext &AST) {
  // A macro may wrap its statements in `do { } while (false)`.
  if (const auto *Do = dyn_cast<DoStmt>(&Parent))
    return evaluateIntegerConstant(*Do->getCond(), AST) == 0;
  if (isLoop(Parent))
    return false;
  const auto *Binary = dyn_cast<BinaryOperator>(&Parent);
  if (isa<CompoundStmt, AbstractConditionalOperator>(Parent) ||
      (Binary && Binary->isLogicalOp()))
    return &Child == *Parent.child_begin();
  return !isSubstatement(Parent, Child);
}

bool FunctionBodyIndex::isUnconditional(const Expr &Expression) const {
  const Stmt *Statement = &getEnclosingStatement(Expression);
  for (const Stmt *Child = &Expression; Child != Statement;
       Child = Parents.getParent(Child))
    if (!runsExactlyOnce(*Parents.getParent(Child), *Child, AST))
      return false;
  return true;
}

bool FunctionBodyIndex::contains(const Stmt &Outer, const Stmt &Inner) const {
  const Stmt *Ancestor = &Inner;
  while (Ancestor && Ancestor != &Outer)
    Ancestor = Parents.getParent(Ancestor);
  return Ancestor != nullptr;
}

bool FunctionBodyIndex::precedes(SourceLocation First,
                                 SourceLocation Second) const {
  return First.isValid() && Second.isValid() &&
         AST.getSourceManager().isBeforeInTranslationUnit(First, Second);
}

bool FunctionBodyIndex::isSameExpression(const Expr &First,
                                         const Expr &Second) const {
  llvm::FoldingSetNodeID FirstId;
  llvm::FoldingSetNodeID SecondId;
  First.IgnoreParenImpCasts()->Profile(FirstId, AST, /*Canonical=*/true);
  Second.IgnoreParenImpCasts()->Profile(SecondId, AST, /*Canonical=*/true);
  return FirstId == SecondId;
}

bool FunctionBodyIndex::containsIdentifier(SourceRange Range,
                                           StringRef Name) const {
  return llvm::any_of(Index.getTokens(Range), [&](const RawToken &Token) {
    return Token.IsUnqualifiedName && Token.Text == Name;
  });
}

bool FunctionBodyIndex::hasUnparsedUse(const NamedDecl &Variable,
                                       SourceRange Range) const {
  llvm::DenseSet<const char *> ParsedTokens;
  const auto AddToken = [&](SourceLocation Loc) {
    if (Loc.isValid())
      ParsedTokens.insert(AST.getSourceManager().getCharacterData(Loc));
  };
  const Stmt *OutermostBody = Outermost.getBody();
  forEachDeclaration(OutermostBody, [&](const NamedDecl &Declaration) {
    AddToken(Declaration.getLocation());
  });
  for (const Stmt *Root : {OutermostBody, &Body})
    walkPreorder(Root, [&](const Stmt &Node) {
      if (isa<DeclRefExpr, MemberExpr>(Node) &&
          getReferencedDecl(cast<Expr>(Node))->getDeclName() ==
              Variable.getDeclName())
        AddToken(cast<Expr>(Node).getExprLoc());
      return true;
    });
  const ArrayRef<RawToken> Tokens = Index.getTokens(Range);
  return llvm::any_of(Tokens, [&](const RawToken &Token) {
    const bool IsQualifier =
        &Token != &Tokens.back() && (&Token)[1].Kind == tok::coloncolon;
    return Token.IsUnqualifiedName && !IsQualifier &&
           Token.Text == Variable.getName() &&
           !ParsedTokens.contains(Token.Text.begin());
  });
}

} // namespace spanner_tidy
