//===--- ObjectExpressions.cpp - Expressions that name objects ------------===//

#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/SourceEditor.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

QualType getAccessedType(const Expr &Object) {
  const QualType Type = Object.getType();
  return Object.isPRValue() && Type->isPointerType() ? Type->getPointeeType()
                                                     : Type;
}

const Expr *getBaseObject(RuleMatcher &Rules, const Expr &Object) {
  const Expr *Inner = Object.IgnoreParenImpCasts();
  const Expr *Base = nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(Inner)) {
    if (isa<FieldDecl>(Member->getMemberDecl()))
      Base = Member->getBase();
  } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Inner)) {
    Base = Subscript->getBase();
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(Inner)) {
    if (Unary->getOpcode() == UO_Deref || Unary->getOpcode() == UO_AddrOf)
      Base = Unary->getSubExpr();
  } else if (const std::optional<CallParts> Call = decomposeCall(*Inner);
             Call && isAccessor(Rules, *Call)) {
    Base = Call->Object || Call->Arguments.empty() ? Call->Object
                                                   : Call->Arguments.front();
  }
  return Base ? Base->IgnoreParenImpCasts() : nullptr;
}

const Expr *getResourceOperand(RuleMatcher &Rules, const Expr &Call) {
  const std::optional<CallParts> Parts = decomposeCall(Call);
  if (!Parts || !Parts->Callee ||
      Parts->Arguments.size() != (Parts->Object ? 0 : 1))
    return nullptr;
  const Expr *Operand = Parts->Object ? Parts->Object : Parts->Arguments[0];
  const CXXRecordDecl *Class = getUnwrappedClass(Rules, Call.getType());
  const bool IsWrapping = isNullable(Rules, Call.getType()) &&
                          (isa<CXXConstructExpr>(Call) ||
                           hasEffect(Rules, *Parts, ir::Opcode::Allocate));
  return Class &&
                 Class == getUnwrappedClass(
                              Rules, Operand->IgnoreImpCasts()->getType()) &&
                 (IsWrapping || isAccessor(Rules, *Parts))
             ? Operand
             : nullptr;
}

/// Returns true if \p Part is stored in its base object \p Base.
static bool isStoredIn(RuleMatcher &Rules, const Expr &Part, const Expr &Base) {
  // The accessor of a view, an iterator or a smart pointer leads elsewhere.
  if (const auto *Accessor = dyn_cast<CallExpr>(&Part))
    return isValueType(Rules, Base.getType()) || Accessor->isCallToStdMove() ||
           Rules.isInNameList(NameList::Wrappers, Base.getType());
  if (const auto *Member = dyn_cast<MemberExpr>(&Part);
      Member && Member->getMemberDecl()->getType()->isReferenceType())
    return false;
  const bool IsPointerObject =
      Base.isGLValue() && Base.getType()->isPointerType();
  return !IsPointerObject || Part.isPRValue();
}

const VarDecl *getEnclosingLocal(RuleMatcher &Rules, const Expr &Object) {
  const Expr *Root = Object.IgnoreParenImpCasts();
  while (const Expr *Base = getBaseObject(Rules, *Root)) {
    if (!isStoredIn(Rules, *Root, *Base))
      return nullptr;
    Root = Base;
  }
  const VarDecl *Variable = getNamedVariable(*Root);
  return Variable && Variable->hasLocalStorage() &&
                 !Variable->getType()->isReferenceType()
             ? Variable
             : nullptr;
}

static bool isPointerGetter(RuleMatcher &Rules, const CXXMethodDecl *Method) {
  return Method && Method->getParent()->isInStdNamespace() &&
         Rules.getRules().isInNameList(NameList::PointerGetters,
                                       getSimpleName(*Method));
}

const Expr &ignoreAddressOf(RuleMatcher &Rules, const Expr &Pointer) {
  const Expr &Inner = ignoreImplicitNodes(Pointer);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Inner);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return ignoreImplicitNodes(*Unary->getSubExpr());
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Inner);
      Operator && Operator->getOperator() == OO_Arrow)
    return ignoreImplicitNodes(*Operator->getArg(0));
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Inner);
      Call && isPointerGetter(Rules, Call->getMethodDecl()))
    return ignoreImplicitNodes(*Call->getImplicitObjectArgument());
  return Inner;
}

const Expr *getMemberChainRoot(RuleMatcher &Rules, const Expr &Object) {
  const Expr &Inner = ignoreAddressOf(Rules, Object);
  if (const auto *Member = dyn_cast<MemberExpr>(&Inner))
    return getMemberChainRoot(Rules, *Member->getBase());
  return isa<DeclRefExpr, CXXThisExpr>(Inner) ? &Inner : nullptr;
}

std::optional<std::string> spellMemberAccess(RuleMatcher &Rules,
                                             SourceEditor &Editor,
                                             const Expr &Object) {
  const Expr &Target = ignoreAddressOf(Rules, Object);
  if (!getMemberChainRoot(Rules, Object) || Target.getBeginLoc().isInvalid() ||
      isa<CXXThisExpr>(Target))
    return std::nullopt;
  return Editor.getText(Target) +
         (isNullable(Rules, Target.getType()) ? "->" : ".");
}

} // namespace spanner_tidy
