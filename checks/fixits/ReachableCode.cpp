//===--- ReachableCode.cpp - The code that statements may run -------------===//

#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

ReachableCode::ReachableCode(SyntaxIndex &Index, ArrayRef<const Stmt *> Roots)
    : Index(Index) {
  for (const Stmt *Root : Roots)
    addStatement(*Root);
}

void ReachableCode::addStatement(const Stmt &Root) {
  enqueueStatement(&Root);
  processWorklist();
}

void ReachableCode::addFunction(const FunctionDecl &Function) {
  enqueueFunction(Function);
  processWorklist();
}

bool ReachableCode::containsNode(StmtPredicate Predicate) const {
  return llvm::any_of(llvm::make_pointee_range(Nodes), Predicate);
}

bool ReachableCode::callsAnyOf(NameList List) const {
  return llvm::any_of(Callees, [&](const FunctionDecl *Callee) {
    return Index.Rules.isInNameList(List, Callee);
  });
}

bool ReachableCode::hasRelease() const {
  return containsNode([&](const Stmt &Node) {
    const std::optional<CallParts> Call = decomposeIfCall(&Node);
    return Call && isReleaseCall(Index.Rules, *Call);
  });
}

void ReachableCode::enqueueStatement(const Stmt *Root) {
  if (!Root)
    return;
  if (!Index.getParents().hasParent(Root))
    Index.addRoot(*Root);
  Worklist.push_back(Root);
}

void ReachableCode::enqueueFunction(const FunctionDecl &Function) {
  if (!Callees.insert(&Function).second || !Index.Rules.isUserCode(Function))
    return;
  // A defaulted member is defined only if it is used.
  HasOpaqueCall |= !Index.findDefinition(&Function) &&
                   !Function.isDefaulted() && !Function.isDeleted();
  if (const FunctionDecl *Definition = Function.getDefinition())
    llvm::append_range(Worklist, Index.getRootStatements(*Definition));
}

void ReachableCode::enqueueImplicitMembers(QualType Type) {
  containsClass(Index.Rules, Type, [&](const CXXRecordDecl &Class) {
    if (Index.Rules.isUserCode(Class) && Class.hasDefinition())
      for (const CXXMethodDecl *Method : Class.getDefinition()->methods())
        if (Method->isUserProvided() &&
            (!Method->getIdentifier() || Method->isVirtual()))
          enqueueFunction(*Method);
    return false;
  });
}

void ReachableCode::enqueueDestructor(const Expr &Expression) {
  const auto *Delete = dyn_cast<CXXDeleteExpr>(&Expression);
  if (!Delete && !Expression.isPRValue())
    return;
  const QualType Type =
      Delete ? Delete->getDestroyedType() : Expression.getType();
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && Class->getDestructor())
    enqueueFunction(*Class->getDestructor());
}

void ReachableCode::enqueueCallees(const Expr &Expression) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Expression))
    return enqueueStatement(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Expression))
    return enqueueStatement(Default->getExpr());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Expression))
    if (const auto *Function = dyn_cast<FunctionDecl>(Reference->getDecl()))
      return enqueueFunction(*Function);
  enqueueDestructor(Expression);

  const std::optional<CallParts> Call = decomposeCall(Expression);
  if (!Call)
    return;
  HasIndirectCall |=
      !Call->Callee || hasEffect(Index.Rules, *Call, ir::Opcode::Invoke);
  if (!Call->Callee)
    return;
  enqueueFunction(*Call->Callee);
  if (Index.Rules.isUserCode(*Call->Callee) || isAccessor(Index.Rules, *Call))
    return;
  enqueueImplicitMembers(Expression.getType());
  for (const Expr *Argument : Call->Arguments)
    enqueueImplicitMembers(Argument->getType());
}

void ReachableCode::processWorklist() {
  while (!Worklist.empty())
    walkPreorder(Worklist.pop_back_val(), [&](const Stmt &Node) {
      if (!Visited.insert(&Node).second)
        return false;
      Nodes.push_back(&Node);
      if (const auto *Expression = dyn_cast<Expr>(&Node))
        enqueueCallees(*Expression);
      return true;
    });
}

} // namespace spanner_tidy
