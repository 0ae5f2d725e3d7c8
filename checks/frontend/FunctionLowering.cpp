//===--- FunctionLowering.cpp - Lowering of one definition ----------------===//

#include "checks/frontend/FunctionLowering.h"
#include "checks/frontend/CFGLowering.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/SkippedTokens.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"

using namespace clang;

namespace spanner_tidy {

static bool isNoexcept(const FunctionDecl &Function) {
  const auto *Type = Function.getType()->getAs<FunctionProtoType>();
  return isa<CXXDestructorDecl>(Function) ||
         (Type && isNoexceptExceptionSpec(Type->getExceptionSpecType()) &&
          Type->isNothrow());
}

static ir::ResultKind classifyResult(const FunctionDecl &Function,
                                     RuleMatcher &Rules) {
  using enum ir::ResultKind;
  const QualType Type = Function.getReturnType();
  // The IR has no value for what a coroutine returns, and a reference is not
  // the outcome of the call.
  if (Type->isVoidType() || Type->isReferenceType() ||
      isa<CoroutineBodyStmt>(Function.getBody()))
    return Void;
  if (Type->isBooleanType())
    return Boolean;
  if (Function.isMain() || Rules.isInNameList(NameList::StatusTypes, Type))
    return Status;
  if (Rules.carriesStatus(Type))
    return StatusWrapper;
  return Rules.isInNameList(NameList::Wrappers, Type) ? Optional : Other;
}

namespace {

/// Owns the state for lowering one definition that has no errors.
class FunctionLowering {
public:
  FunctionLowering(ModuleBuilder &Module, const NamedDecl &Definition,
                   ir::Function &Result)
      : Module(Module), Definition(Definition), Result(Result),
        Body(getBodyOrInitializer(Definition)),
        Parents(const_cast<Stmt *>(Body)),
        Builder(Module, Result, Definition.getLocation()), Env(Builder),
        Calls(Builder, Env, Objects, Definition, Parents),
        Objects(Builder, Env, Calls, Parents),
        Coroutines(Builder, Env, Objects, Definition, Parents),
        Exprs(Builder, Env, Calls, Objects, Coroutines, Parents) {}

  void lowerFunction(const FunctionDecl &Function);
  void lowerInitializer(const ValueDecl &Target);
  void lowerDefaultArgument(const ParmVarDecl &Parameter);
  void lowerDefaultConstruction(const CXXRecordDecl &Class);

private:
  void lowerBody(llvm::function_ref<void()> EmitPrologue,
                 llvm::function_ref<void()> EmitEpilogue) {
    CFGLowering(Builder, Env, Exprs, Objects,
                dyn_cast<FunctionDecl>(&Definition), *Body, Parents)
        .lowerBody(EmitPrologue, EmitEpilogue);
  }

  ModuleBuilder &Module;
  const NamedDecl &Definition;
  ir::Function &Result;
  const Stmt *Body;
  ParentMap Parents;
  IRBuilder Builder;
  Environment Env;
  CallLowering Calls;
  ObjectLowering Objects;
  CoroutineLowering Coroutines;
  ExprLowering Exprs;
};

} // namespace

void FunctionLowering::lowerFunction(const FunctionDecl &Function) {
  Result.Identifier = getCallIdentifier(Function);
  Result.Kind = Module.getRuleMatcher().classifyFunction(Function);
  Result.IsNoexcept = isNoexcept(Function);
  Result.Returns = classifyResult(Function, Module.getRuleMatcher());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function)) {
    Result.ParentClass = Module.getDynamicClassId(*Method->getParent());
    for (const CXXMethodDecl *Overridden : getOverriddenMethods(*Method))
      Result.Overrides.push_back(Module.getFunctionId(*Overridden));
  }
  Env.bindParameters(Function);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    Objects.registerBaseInitializers(*Constructor);

  const auto EmitPrologue = [&] {
    if (Result.Kind == ir::FunctionKind::Main)
      Builder.emit(ir::CallInst{.Callee = Module.getGlobalInitializerId()});
    Coroutines.lowerInitialSuspension();
  };
  lowerBody(EmitPrologue, /*EmitEpilogue=*/nullptr);
}

void FunctionLowering::lowerInitializer(const ValueDecl &Target) {
  Result.Kind = ir::FunctionKind::Initializer;
  if (const auto *Field = dyn_cast<FieldDecl>(&Target)) {
    Result.Kind = ir::FunctionKind::Constructor;
    Result.Identifier = getSimpleName(*Field->getParent());
  }
  lowerBody(/*EmitPrologue=*/nullptr,
            [&] { Objects.lowerInitializer(Target, *cast<Expr>(Body)); });
}

void FunctionLowering::lowerDefaultArgument(const ParmVarDecl &Parameter) {
  if (const auto *Function =
          dyn_cast<FunctionDecl>(Parameter.getDeclContext())) {
    Result.Name = getDisplayName(*Function);
    Result.Identifier = getCallIdentifier(*Function);
  }
  const Expr &Default = *cast<Expr>(Body);
  lowerBody(/*EmitPrologue=*/nullptr, [&] {
    Objects.emitInitialization(ir::AccessPath(ir::ResultVariable),
                               Default.getType(), Default);
  });
}

void FunctionLowering::lowerDefaultConstruction(const CXXRecordDecl &Class) {
  Result.Kind = ir::FunctionKind::Constructor;
  Result.Identifier = getSimpleName(Class);
  Builder.startBlock();
  Objects.lowerDefaultConstruction(Class);
}

/// Returns the redeclaration of \p Declaration that has its code, or null if
/// there is no code to lower.
static const NamedDecl *findDefinition(const NamedDecl &Declaration,
                                       RuleMatcher &Rules) {
  if (Declaration.isTemplated())
    return nullptr;
  const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
  if (!Function)
    return &Declaration;
  const FunctionDecl *Definition = nullptr;
  if (!Function->hasBody(Definition) || !Definition->getBody())
    return nullptr;
  // An iterator that defaults its destructor out of line hides its members, and
  // relies on their destructors to stop it. An empty body would imply a leak.
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Definition);
      Destructor && Destructor->isDefaulted() &&
      Rules.findStopMethod(Destructor->getParent()))
    return nullptr;
  return Definition;
}

std::optional<ir::Function> lowerDefinition(ModuleBuilder &Module,
                                            const NamedDecl &Declaration) {
  const NamedDecl *Definition =
      findDefinition(Declaration, Module.getRuleMatcher());
  if (!Definition)
    return std::nullopt;
  ir::Function Result{.Id = Module.getFunctionId(*Definition),
                      .Name = getDisplayName(*Definition),
                      .Loc = Module.getDebugLoc(Definition->getLocation()),
                      .EndLoc = Module.getDebugLoc(Definition->getEndLoc())};
  if (Module.getErrorDetector().hasErrors(*Definition)) {
    Result.SpelledIdentifiers = findSpelledIdentifiers(*Definition);
    return Result;
  }

  FunctionLowering Lowering(Module, *Definition, Result);
  if (const auto *Function = dyn_cast<FunctionDecl>(Definition))
    Lowering.lowerFunction(*Function);
  else if (const auto *Class = dyn_cast<CXXRecordDecl>(Definition))
    Lowering.lowerDefaultConstruction(*Class);
  else if (const auto *Parameter = dyn_cast<ParmVarDecl>(Definition))
    Lowering.lowerDefaultArgument(*Parameter);
  else
    Lowering.lowerInitializer(*cast<ValueDecl>(Definition));
  // Instructions make up most of a module's memory.
  Result.Instructions.shrink_to_fit();
  return Result;
}

} // namespace spanner_tidy
