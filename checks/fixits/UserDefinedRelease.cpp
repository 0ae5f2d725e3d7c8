//===--- UserDefinedRelease.cpp - Release of a user-defined type ----------===//

#include "checks/fixits/UserDefinedRelease.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the method of \p Class that a guard should call, or null.
static const CXXMethodDecl *selectReleaseMethod(RuleMatcher &Rules,
                                                const CXXRecordDecl &Class) {
  SmallVector<const CXXMethodDecl *, 2> Methods;
  for (const CXXRecordDecl *Base : getClassAndBases(Class))
    for (const CXXMethodDecl *Method : Base->methods())
      if (Method->getAccess() == AS_public &&
          Method->getMinRequiredArguments() == 0 &&
          Rules.classifyResourceFunction(*Method, &Class).Action ==
              UserResourceFunction::Kind::Release)
        Methods.push_back(Method);
  if (Methods.empty())
    return nullptr;

  // A transaction must not be committed by a guard. The same may hold for any
  // other class with several release methods, except an iterator.
  const bool MayCommit =
      Methods.size() > 1
          ? !Rules.findStopMethod(&Class)
          : Rules.classifyResourceFunction(*Methods.front(), &Class).Resource ==
                ir::ResourceKind::Transaction;
  for (const CXXMethodDecl *Method : Methods)
    if (!MayCommit || Rules.getRules().isInNameList(NameList::GuardMethods,
                                                    getSimpleName(*Method)))
      return Method;
  return nullptr;
}

const CXXMethodDecl *findReleaseMethod(RuleMatcher &Rules, QualType Type) {
  const CXXRecordDecl *Class = getUnwrappedClass(Rules, Type);
  return Class ? selectReleaseMethod(Rules, *Class) : nullptr;
}

/// Adds the operands of each acquisition to the dependencies of \p Plan, since
/// a user-defined resource may point to the objects that it was acquired from.
static void addAcquisitionOperands(RuleMatcher &Rules, ReleasePlan &Plan) {
  const auto AddOperand = [&](const Expr *Operand) {
    if (!Operand || isa<CXXDefaultArgExpr>(Operand) ||
        refersTo(Operand, *Plan.Variable) ||
        !(Operand->isLValue() || Operand->getType()->isPointerType()))
      return;
    const Expr &Object = ignoreAddressOf(Rules, *Operand);
    const QualType Type = Rules.unwrapType(Object.getType()).Type;
    if (const CXXRecordDecl *Class = getClassDefinition(Type);
        Class && (Rules.isUserCode(*Class) || !isValueType(Rules, Type)))
      Plan.Dependencies.push_back({.Object = &Object, .Class = Class});
  };
  for (const Expr *Acquisition : Plan.getAcquisitions()) {
    const CallParts Call = *decomposeCall(*Acquisition);
    AddOperand(Call.Object);
    llvm::for_each(Call.Arguments, AddOperand);
  }
}

/// Returns the text that precedes a member of the resource in \p VariableName.
static std::string spellResourceAccess(StringRef VariableName,
                                       const UnwrappedType &Resource) {
  if (Resource.HasWrapper && Resource.HasPointer)
    return std::format("(*{})->", VariableName);
  return VariableName.str() +
         (Resource.HasWrapper || Resource.HasPointer ? "->" : ".");
}

std::string spellReleaseCall(RuleMatcher &Rules, const ValueDecl &Holder,
                             const CXXMethodDecl &Method) {
  const UnwrappedType Resource =
      Rules.unwrapType(Holder.getType().getNonReferenceType());
  return std::format(
      "{}{}{}();", Method.getReturnType()->isVoidType() ? "" : "(void)",
      spellResourceAccess(Holder.getName(), Resource), getSimpleName(Method));
}

bool addUserDefinedRelease(const FunctionBodyIndex &Function,
                           ReleasePlan &Plan) {
  RuleMatcher &Rules = Function.Rules;
  const QualType VariableType = Plan.Variable->getType();
  const CXXMethodDecl *Method = findReleaseMethod(Rules, VariableType);
  // The object behind a raw pointer may be deleted before the guard runs.
  if (!Method || VariableType->isPointerType())
    return false;
  const std::string MethodName = getSimpleName(*Method);
  if (!Plan.addMethodCall(Function, /*Object=*/nullptr, MethodName,
                          /*MayBeNull=*/false))
    return false;
  addAcquisitionOperands(Rules, Plan);

  const StringRef VariableName = Plan.Variable->getName();
  Plan.Statements = spellReleaseCall(Rules, *Plan.Variable, *Method);
  Plan.CancelStatement = Plan.Statements;
  Plan.GuardName =
      std::format("{}_{}", StringRef(MethodName).lower(), VariableName);
  return true;
}

} // namespace spanner_tidy
