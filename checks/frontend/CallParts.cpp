//===--- CallParts.cpp - A uniform view of calls --------------------------===//

#include "checks/frontend/CallParts.h"
#include "checks/frontend/TypeQueries.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace spanner_tidy {

CallSignature CallParts::getSignature() const {
  CallSignature Signature{.Callee = Callee, .Class = Class};
  for (const Expr *Argument : Arguments)
    Signature.addArgument(Argument->getType(),
                          isa<CXXDefaultArgExpr>(Argument));
  return Signature;
}

std::optional<CallParts> decomposeCall(const Expr &E) {
  CallParts Parts;
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E)) {
    Parts.Callee = Construction->getConstructor();
    Parts.Class = Construction->getConstructor()->getParent();
    llvm::append_range(Parts.Arguments, Construction->arguments());
    return Parts;
  }
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call)
    return std::nullopt;
  Parts.Callee = Call->getDirectCallee();
  llvm::append_range(Parts.Arguments, Call->arguments());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Parts.Callee);
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(Call)) {
    Parts.Object = MemberCall->getImplicitObjectArgument();
  } else if (Method && isa<CXXOperatorCallExpr>(Call) &&
             !Method->isExplicitObjectMemberFunction() &&
             !Parts.Arguments.empty()) {
    Parts.Object = Parts.Arguments.front();
    Parts.Arguments.erase(Parts.Arguments.begin());
  }
  if (Parts.Object)
    Parts.Class = dyn_cast_or_null<CXXRecordDecl>(
        getTagDecl(Parts.Object->IgnoreParenImpCasts()->getType()));
  return Parts;
}

} // namespace spanner_tidy
