//===--- StatusSyntax.cpp - Code that tests a status ----------------------===//

#include "checks/fixits/StatusSyntax.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

const CXXMethodDecl *
findAccessor(const CXXRecordDecl &Class,
             llvm::function_ref<bool(const CXXMethodDecl &)> Predicate) {
  for (const CXXMethodDecl *Method : Class.methods())
    if (Method->getAccess() == AS_public && Method->isConst() &&
        Method->param_empty() && Predicate(*Method))
      return Method;
  return nullptr;
}

static bool isValidityTest(RuleMatcher &Rules, const CXXMethodDecl &Method) {
  return Rules.getRules().isInNameList(NameList::ValidityTests,
                                       getSimpleName(Method));
}

std::optional<StatusSpelling> spellStatus(RuleMatcher &Rules, QualType Type,
                                          StringRef Object) {
  const CXXRecordDecl *Class = getClassDefinition(Type);
  if (!Class || !Rules.carriesStatus(Type))
    return std::nullopt;
  const auto SpellCall = [&](const CXXMethodDecl &Method) {
    return std::format("{}.{}()", Object, Method.getName());
  };

  StatusSpelling Spelling{.Status = Object.str(), .StatusClass = Class};
  if (findAccessor(*Class, [](const CXXMethodDecl &Method) {
        return isa<CXXConversionDecl>(Method) &&
               Method.getReturnType()->isBooleanType();
      }))
    Spelling.FailureTest = "!" + Object.str();
  else if (const CXXMethodDecl *Test =
               findAccessor(*Class, [&](const CXXMethodDecl &Method) {
                 return Method.getIdentifier() && isValidityTest(Rules, Method);
               }))
    Spelling.FailureTest = "!" + SpellCall(*Test);
  else
    return std::nullopt;
  if (Rules.isInNameList(NameList::StatusTypes, Type))
    return Spelling;

  const CXXMethodDecl *Getter =
      findAccessor(*Class, [&](const CXXMethodDecl &Method) {
        return Rules.getRules().isInNameList(NameList::StatusAccessors,
                                             getSimpleName(Method));
      });
  // The error of a standard `expected` does not convert to its wrapper.
  if (!Getter || Class->isInStdNamespace())
    return std::nullopt;
  Spelling.Status = SpellCall(*Getter);
  Spelling.StatusClass = getClassDefinition(Getter->getReturnType());
  return Spelling.StatusClass ? std::optional(Spelling) : std::nullopt;
}

const VarDecl *findFailedVariable(RuleMatcher &Rules, const IfStmt &If) {
  const auto *Negation =
      If.getCond()
          ? dyn_cast<UnaryOperator>(&ignoreImplicitNodes(*If.getCond()))
          : nullptr;
  if (!Negation || Negation->getOpcode() != UO_LNot)
    return nullptr;
  const auto *Test = dyn_cast<CXXMemberCallExpr>(
      Negation->getSubExpr()->IgnoreParenImpCasts());
  if (!Test || !Test->getMethodDecl() ||
      !isValidityTest(Rules, *Test->getMethodDecl()))
    return nullptr;
  return getNamedVariable(
      ignoreImplicitNodes(*Test->getImplicitObjectArgument()));
}

} // namespace spanner_tidy
