//===--- ReleasePlan.cpp - How a fix-it releases a resource ---------------===//

#include "checks/fixits/ReleasePlan.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include <functional>

using namespace clang;

namespace spanner_tidy {

SourceLocation ReleasePlan::getStartLoc() const {
  return PrecedingStatement ? PrecedingStatement->getEndLoc()
                            : Block->getLBracLoc();
}

ArrayRef<Stmt *> ReleasePlan::getGuardedStatements() const {
  return PrecedingStatement ? getStatementsAfter(*Block, *PrecedingStatement)
                            : ArrayRef(Block->body_begin(), Block->body_end());
}

bool ReleasePlan::isGuarded(const FunctionBodyIndex &Function,
                            const Stmt &Node) const {
  return Function.contains(*Block, Node) &&
         Function.precedes(getStartLoc(), Node.getBeginLoc());
}

bool ReleasePlan::followsStart(const FunctionBodyIndex &Function,
                               const SourcePosition &Position) const {
  const SourceManager &Sources = Function.AST.getSourceManager();
  return Sources.getExpansionRange(getStartLoc()).getEnd() <
         getSourceLocation(Position, Function.AST);
}

bool ReleasePlan::containsAll(const FunctionBodyIndex &Function,
                              ArrayRef<SourcePosition> Positions) const {
  return llvm::all_of(Positions, [&](const SourcePosition &Position) {
    return followsStart(Function, Position) &&
           getSourceLocation(Position, Function.AST) <= Block->getRBracLoc();
  });
}

bool ReleasePlan::containsNode(StmtPredicate Predicate) const {
  return llvm::any_of(getGuardedStatements(), [&](const Stmt *Statement) {
    return spanner_tidy::containsNode(Statement, Predicate);
  });
}

bool ReleasePlan::hidesName(const NamedDecl &Declaration) const {
  return llvm::any_of(getGuardedStatements(), [&](const Stmt *Statement) {
    return isNameHidden(Declaration, Statement);
  });
}

bool ReleasePlan::hasAssignment() const {
  return llvm::any_of(Transitions,
                      std::mem_fn(&OwnershipTransition::isAssignment));
}

SmallVector<const Expr *, 2> ReleasePlan::getAcquisitions() const {
  SmallVector<const Expr *, 2> Acquisitions;
  if (const auto *Initial = dyn_cast<Expr>(InitialNode))
    Acquisitions.push_back(Initial);
  for (const OwnershipTransition &Transition : Transitions)
    if (Transition.isAssignment())
      Acquisitions.push_back(Transition.Acquisition);
  return Acquisitions;
}

void ReleasePlan::insertAtStart(SourceEditor &Editor, StringRef Lines) const {
  if (PrecedingStatement)
    Editor.insertAfter(*PrecedingStatement, Lines);
  else
    Editor.insertBefore(*Block->body_front(), Lines);
}

static bool hasConversionToBool(const CXXRecordDecl &Class) {
  return llvm::any_of(
      Class.getVisibleConversionFunctions(), [](const NamedDecl *Conversion) {
        const FunctionDecl *Method =
            Conversion->getUnderlyingDecl()->getAsFunction();
        return Method && Method->getReturnType()->isBooleanType();
      });
}

void ReleasePlan::requirePresenceTest(RuleMatcher &Rules) {
  const QualType Type = Variable->getType().getNonReferenceType();
  const CXXRecordDecl *Class = getClassDefinition(Type);
  PresenceTest = Variable->getName();
  if (Class && !hasConversionToBool(*Class))
    PresenceTest += ".ok()";
  if (const UnwrappedType Layers = Rules.unwrapType(Type);
      Layers.HasWrapper && Layers.HasPointer)
    PresenceTest += std::format(" && *{}", Variable->getName());
}

bool ReleasePlan::addMethodCall(const FunctionBodyIndex &Function,
                                const Expr *Object, StringRef MethodName,
                                bool MayBeNull) {
  const QualType OuterType =
      Object ? Object->getType() : Variable->getType().getNonReferenceType();
  const QualType Type = Function.Rules.unwrapType(OuterType).Type;
  const CXXRecordDecl *Class = getClassDefinition(Type);
  if (!Class)
    return false;
  SmallVector<const CXXMethodDecl *, 2> Overloads;
  for (const CXXRecordDecl *Base : getClassAndBases(*Class))
    for (const NamedDecl *Member :
         Base->lookup(&Function.AST.Idents.get(MethodName)))
      if (const auto *Overload =
              dyn_cast_or_null<CXXMethodDecl>(Member->getAsFunction()))
        Overloads.push_back(Overload);
  llvm::append_range(Callees, Overloads);

  // A name without overloads is a field.
  const bool IsRead =
      Overloads.empty() ||
      (!Function.Rules.isUserCode(*Class) &&
       llvm::any_of(Overloads, std::mem_fn(&CXXMethodDecl::isConst)));
  using enum ReleaseDependency::AccessKind;
  Dependencies.push_back({.Object = Object,
                          .Class = Class,
                          .Access = IsRead ? Read : Call,
                          .MayBeNull = MayBeNull});
  return Overloads.empty() ||
         llvm::any_of(Overloads, [&](const CXXMethodDecl *Overload) {
           return Overload->getRefQualifier() != RQ_RValue &&
                  (Overload->isConst() || !Type.isConstQualified());
         });
}

} // namespace spanner_tidy
