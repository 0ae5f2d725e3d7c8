//===--- FunctionBodySkipper.cpp - Skipping third-party bodies ------------===//

#include "driver/parse/FunctionBodySkipper.h"
#include "driver/parse/ConstexprBodySkipper.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

namespace spanner_tidy::driver {

using namespace clang;

void FunctionBodySkipper::InitializeSema(Sema &S) {
  SemaRef = &S;
  // A body that a base PCH lacks could make every unit fail.
  if (HasUserCode)
    S.TemplateInstCallbacks.push_back(
        std::make_unique<ConstexprBodySkipper>(Filter));
}

bool FunctionBodySkipper::shouldSkipFunctionBody(Decl *D) {
  // After an error, the code is parsed again in another way.
  if (SemaRef->getDiagnostics().hasErrorOccurred())
    return true;
  const FunctionDecl *Function = D->getAsFunction();
  return Function && !Function->isTemplated() && !Code.isUserCode(*Function);
}

void FunctionBodySkipper::HandleCXXImplicitFunctionInstantiation(
    FunctionDecl *Function) {
  auto &Pending = SemaRef->PendingInstantiations;
  if (Pending.empty() || Pending.back().first != Function ||
      Function->isDefined() || Function->getReturnType()->isUndeducedType() ||
      Filter.shouldInstantiate(*Function))
    return;
  Pending.pop_back();
  // Otherwise a function with internal linkage is "used but not defined".
  Function->setHasSkippedBody();
}

void finishInstantiations(Sema &S, FunctionDecl *Function) {
  // An instantiation may declare a builtin in this scope.
  const llvm::SaveAndRestore TopLevelScope(S.TUScope, S.getCurScope());
  if (Function)
    S.InstantiateFunctionDefinition(Function->getLocation(), Function,
                                    /*Recursive=*/true);
  do {
    S.DefineUsedVTables();
    S.PerformPendingInstantiations();
  } while (!S.VTableUses.empty());
}

} // namespace spanner_tidy::driver
