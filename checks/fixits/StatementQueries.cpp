//===--- StatementQueries.cpp - Searches in a statement tree --------------===//

#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace spanner_tidy {

bool containsLabel(const Stmt *Root) {
  return containsNode(Root, llvm::IsaPred<LabelStmt>);
}

/// Returns true if \p Root has a `case` or `default` of an enclosing `switch`.
static bool containsCaseOfOuterSwitch(const Stmt *Root) {
  bool HasCase = false;
  walkPreorder(Root, [&](const Stmt &Node) {
    HasCase |= isa<SwitchCase>(Node);
    return !isa<SwitchStmt, Expr>(Node);
  });
  return HasCase;
}

bool hasJumpTarget(ArrayRef<Stmt *> Statements) {
  return llvm::any_of(Statements, [](const Stmt *Statement) {
    return containsLabel(Statement) || containsCaseOfOuterSwitch(Statement);
  });
}

bool isEnteredByJump(ArrayRef<Stmt *> Statements, const Stmt &Body) {
  bool IsEntered = llvm::any_of(Statements, containsCaseOfOuterSwitch) ||
                   containsNode(&Body, llvm::IsaPred<AddrLabelExpr>);
  walkPreorder(&Body, [&](const Stmt &Node) {
    if (const auto *Goto = dyn_cast<GotoStmt>(&Node))
      for (const Stmt *Statement : Statements)
        IsEntered |= containsNode(Statement, [&](const Stmt &Target) {
          return &Target == Goto->getLabel()->getStmt();
        });
    return !llvm::is_contained(Statements, &Node);
  });
  return IsEntered;
}

static bool isReferenceTo(const Stmt &Node, const ValueDecl &Variable) {
  const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
  return Reference && Reference->getDecl() == &Variable;
}

bool refersTo(const Stmt *Root, const ValueDecl &Variable) {
  return containsNode(
      Root, [&](const Stmt &Node) { return isReferenceTo(Node, Variable); });
}

std::vector<const DeclRefExpr *> findReferencesIn(ArrayRef<const Stmt *> Roots,
                                                  const ValueDecl &Variable) {
  std::vector<const DeclRefExpr *> References;
  for (const Stmt *Root : Roots)
    walkPreorder(Root, [&](const Stmt &Node) {
      if (isReferenceTo(Node, Variable))
        References.push_back(cast<DeclRefExpr>(&Node));
      return true;
    });
  return References;
}

void forEachDeclaration(const Stmt *Root,
                        llvm::function_ref<void(const NamedDecl &)> Visit) {
  const auto VisitNames = [&](const Decl *Declaration) {
    if (const auto *Named = dyn_cast_or_null<NamedDecl>(Declaration))
      Visit(*Named);
    if (const auto *Tuple = dyn_cast_or_null<DecompositionDecl>(Declaration))
      for (const BindingDecl *Binding : Tuple->bindings())
        Visit(*Binding);
    if (const auto *Enumeration = dyn_cast_or_null<EnumDecl>(Declaration))
      for (const EnumConstantDecl *Enumerator : Enumeration->enumerators())
        Visit(*Enumerator);
  };
  walkPreorder(Root, [&](const Stmt &Node) {
    if (const auto *Statement = dyn_cast<DeclStmt>(&Node))
      llvm::for_each(Statement->decls(), VisitNames);
    if (const auto *Handler = dyn_cast<CXXCatchStmt>(&Node))
      VisitNames(Handler->getExceptionDecl());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
      llvm::for_each(Lambda->getCallOperator()->parameters(), VisitNames);
      for (const LambdaCapture &Capture : Lambda->captures())
        if (Lambda->isInitCapture(&Capture))
          VisitNames(Capture.getCapturedVar());
    }
    return true;
  });
}

bool isNameHidden(const NamedDecl &Named, const Stmt *Root) {
  bool IsHidden = false;
  forEachDeclaration(Root, [&](const NamedDecl &Other) {
    IsHidden |= &Other != &Named && Other.getDeclName() == Named.getDeclName();
  });
  return IsHidden;
}

ArrayRef<Stmt *> getStatementsAfter(const CompoundStmt &Block,
                                    const Stmt &Statement) {
  const auto *Position = llvm::find(Block.body(), &Statement);
  assert(Position != Block.body_end() && "Statement must be a child of Block");
  return {std::next(Position), Block.body_end()};
}

const VarDecl *getDeclaredVariable(const Stmt *Node) {
  const auto *Statement = dyn_cast_or_null<DeclStmt>(Node);
  return Statement && Statement->isSingleDecl()
             ? dyn_cast<VarDecl>(Statement->getSingleDecl())
             : nullptr;
}

const VarDecl *getNamedVariable(const Stmt &Node) {
  const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

std::optional<CallParts> decomposeIfCall(const Stmt *Node) {
  const auto *Expression = dyn_cast_or_null<Expr>(Node);
  return Expression ? decomposeCall(*Expression) : std::nullopt;
}

} // namespace spanner_tidy
