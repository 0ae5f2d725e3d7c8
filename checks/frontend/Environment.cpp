//===--- Environment.cpp - Variables and values of a function -------------===//

#include "checks/frontend/Environment.h"
#include "checks/frontend/CallParts.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the operand of \p E if \p E is a transparent node, and null
/// otherwise.
static const Expr *getTransparentNodeOperand(const Expr &E) {
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&E))
    return Opaque->getSourceExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return Rewritten->getSemanticForm();
  if (isa<ParenExpr, FullExpr, SubstNonTypeTemplateParmExpr>(E))
    return cast<Expr>(*E.child_begin());
  // This skips __extension__ and _Generic.
  const Expr *Inner = E.IgnoreParens();
  return Inner == &E ? nullptr : Inner;
}

const Expr &ignoreTransparentNodes(const Expr &E) {
  const Expr *Inner = &E;
  while (const Expr *Operand = getTransparentNodeOperand(*Inner))
    Inner = Operand;
  return *Inner;
}

bool isExpiring(const Expr &E) {
  return E.getType()->isRecordType() && !E.getType().isConstQualified() &&
         !E.isLValue();
}

void Environment::bindParameters(const FunctionDecl &Function) {
  ir::Function &Lowered = Builder.getFunction();
  assert(Lowered.Variables.size() == ir::getParameterVariable(0).getValue() &&
         "parameters must be the first variables");
  if (const ParmVarDecl *Object = getExplicitObjectParameter(Function))
    Variables[Object] = ir::AccessPath(ir::ThisVariable);
  for (const ParmVarDecl *Parameter : getNonObjectParameters(Function)) {
    Variables[Parameter] = Builder.createTemporary();
    ++Lowered.ParameterCount;
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
      Method && Method->getParent()->isLambda())
    bindCaptures(*Method->getParent());
}

void Environment::bindCaptures(const CXXRecordDecl &Closure) {
  const ir::AccessPath ClosureObject(ir::ThisVariable);
  llvm::DenseMap<const ValueDecl *, FieldDecl *> CaptureFields;
  FieldDecl *ThisField = nullptr;
  Closure.getCaptureFields(CaptureFields, ThisField);
  for (const auto &[Variable, Field] : CaptureFields)
    Variables[Variable] = getField(ClosureObject, *Field);
  if (!ThisField)
    return;
  ThisObject = getField(ClosureObject, *ThisField);
  if (ThisField->getType()->isPointerType())
    ThisObject = ThisObject / ir::PathElement::Deref;
}

ir::AccessPath Environment::getOrCreateVariable(const ValueDecl &Variable) {
  if (ir::AccessPath Path = findVariable(Variable))
    return Path;
  if (const auto *Binding = dyn_cast<BindingDecl>(&Variable)) {
    if (const VarDecl *HoldingVariable = Binding->getHoldingVar())
      return getOrCreateVariable(*HoldingVariable);
    const ir::AccessPath Object =
        getOrCreateVariable(*Binding->getDecomposedDecl());
    const auto *Member = dyn_cast_or_null<MemberExpr>(Binding->getBinding());
    return Member ? getField(Object, *Member->getMemberDecl())
                  : Object / ir::PathElement::Element;
  }

  const auto &Declaration = cast<VarDecl>(Variable);
  if (Declaration.hasLocalStorage())
    return Variables[&Variable] =
               ir::AccessPath(Builder.getFunction().addVariable(
                   Variable.getType()->isReferenceType()
                       ? ir::VariableKind::Reference
                       : ir::VariableKind::Local));
  Module.recordGlobal(Declaration);
  ir::AccessPath Globals(ir::GlobalsVariable);
  if (Declaration.getTLSKind() != VarDecl::TLS_None)
    Globals = Globals / ir::PathElement::ThreadLocals;
  return Variables[&Variable] = getField(Globals, Variable);
}

SmallVector<ir::AccessPath, 1>
Environment::findStatusVariables(StringRef Name) const {
  SmallVector<ir::AccessPath, 1> Paths;
  for (const auto &[Variable, Path] : Variables)
    if (Variable->getIdentifier() && Variable->getName() == Name &&
        Module.getRuleMatcher().carriesStatus(Variable->getType()))
      Paths.push_back(Path);
  std::ranges::sort(Paths, {}, &ir::AccessPath::Root);
  return Paths;
}

ir::AccessPath Environment::getField(const ir::AccessPath &Object,
                                     const ValueDecl &Field) {
  const ir::AccessPath Member = Object / Module.getMemberElement(Field);
  return Field.getType()->isReferenceType() ? Member / ir::PathElement::Deref
                                            : Member;
}

TypedValue Environment::getTypedValue(const Expr &E) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E);
  return {.Value = Default ? lowerDefaultArgument(*Default) : getValue(E),
          .Type = E.getType(),
          .IsExpiring = isExpiring(E),
          .IsDefaultArgument = Default != nullptr};
}

ExprValue Environment::lowerDefaultArgument(const CXXDefaultArgExpr &Argument) {
  const Expr &Default = *Argument.getExpr();
  if (const std::optional<int64_t> Constant =
          evaluateIntegerConstant(Default, Module.getASTContext()))
    return ExprValue::makeInteger(*Constant);
  if (const StringLiteral *Literal = findStringLiteral(Default))
    return ExprValue::makeString(Literal->getBytes());

  RuleMatcher &Rules = Module.getRuleMatcher();
  const Expr &Inner = ignoreImplicitNodesAndCasts(Default);
  const auto *Construction = dyn_cast<CXXConstructExpr>(&Inner);
  if (isa<CXXNullPtrLiteralExpr>(Inner) ||
      (Construction && !Rules.isUserCode(*Construction->getConstructor()) &&
       decomposeCall(Inner)->getSignature().ExplicitArgumentCount == 0))
    return ExprValue::makeInteger(0);
  if (!isa<CallExpr, CXXConstructExpr, InitListExpr, CXXParenListInitExpr,
           LambdaExpr, CXXNewExpr, ConditionalOperator>(Inner) ||
      !Rules.isUserCode(*Argument.getParam()))
    return {};

  // A default argument in user code may create a connection, so it is lowered
  // to a function of its own.
  const ir::AccessPath Result = Builder.createTemporary();
  Builder.emit(
      ir::CallInst{.Dest = Result,
                   .Callee = Module.enqueueDefinition(*Argument.getParam()),
                   .IsUserCode = true,
                   .IsVolatile = true});
  return ExprValue::makeStored(Result);
}

} // namespace spanner_tidy
