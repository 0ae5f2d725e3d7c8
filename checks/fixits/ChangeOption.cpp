//===--- ChangeOption.cpp - Changes the value of an option ----------------===//

#include "checks/fixits/ChangeOption.h"
#include "checks/frontend/Syntax.h"

using namespace clang;

namespace spanner_tidy {

bool buildEdits(const FixContext &Context, const ChangeOptionFix &Request) {
  const auto *Setter = dyn_cast_or_null<CallExpr>(
      Context.Function.findCall(Request.Assignment, ir::Opcode::Configure));
  if (!Setter || Setter->getNumArgs() != 1 || Setter->getExprLoc().isMacroID())
    return false;
  // An argument that is not constant may have other values in other calls.
  const Expr &Value = *Setter->getArg(0);
  if (!evaluateIntegerConstant(ignoreImplicitNodes(Value),
                               Context.Function.AST))
    return false;
  Context.Editor.replaceTokens(Value.getSourceRange(),
                               std::to_string(Request.NewValue));
  return true;
}

} // namespace spanner_tidy
