//===--- ConstexprBodySkipper.cpp - Eager instantiations ------------------===//

#include "driver/parse/ConstexprBodySkipper.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ASTLambda.h"

namespace spanner_tidy::driver {

using namespace clang;

/// Returns true if the current expression of \p S is evaluated only at run
/// time.
static bool isInRunTimeCode(const Sema &S) {
  const auto *Caller = dyn_cast<FunctionDecl>(S.CurContext);
  // Whether a lambda is constexpr is decided after its body.
  return Caller && !Caller->isConstexpr() && !isLambdaCallOperator(Caller) &&
         S.ExprEvalContexts.back().Context ==
             Sema::ExpressionEvaluationContext::PotentiallyEvaluated;
}

/// Returns true if a parameter of the free function \p Function, or the element
/// type of its class, is a lambda or has a destructor. No other call has the
/// same lambda, and few constant expressions create objects with destructors.
static bool hasRunTimeArgument(const FunctionDecl &Function) {
  const auto IsRunTimeType = [](QualType Type) {
    const CXXRecordDecl *Class = getClassDefinition(Type);
    return Class && (Class->isLambda() || Class->hasNonTrivialDestructor());
  };
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return llvm::any_of(
        ArrayRef<QualType>(getTemplateArgumentTypes(Method->getParent()))
            .take_front(),
        IsRunTimeType);
  return llvm::any_of(Function.parameters(), [&](const ParmVarDecl *Parameter) {
    return IsRunTimeType(Parameter->getType());
  });
}

void ConstexprBodySkipper::atTemplateBegin(const Sema &S,
                                           const SynthesisContext &Context) {
  if (Skipped || Context.Kind != SynthesisContext::TemplateInstantiation)
    return;
  const auto *Function = dyn_cast<FunctionDecl>(Context.Entity);
  if (!Function || !Function->isConstexprSpecified() ||
      isa<CXXConstructorDecl, CXXDestructorDecl>(Function) ||
      !Function->getReturnType()->isVoidType() || !isInRunTimeCode(S) ||
      !hasRunTimeArgument(*Function))
    return;
  Pattern = Function->getTemplateInstantiationPattern();
  if (!Pattern || Pattern->hasSkippedBody() ||
      Filter.shouldInstantiate(*Function))
    return;
  Skipped = Function;
  Pattern->setHasSkippedBody();
}

void ConstexprBodySkipper::atTemplateEnd(const Sema &,
                                         const SynthesisContext &Context) {
  if (Context.Kind != SynthesisContext::TemplateInstantiation ||
      Context.Entity != Skipped)
    return;
  Pattern->setHasSkippedBody(false);
  Skipped = nullptr;
}

} // namespace spanner_tidy::driver
