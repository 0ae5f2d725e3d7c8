//===--- ShareConnection.cpp - One connection for the process -------------===//

#include "checks/fixits/ShareConnection.h"
#include "checks/fixits/ConnectionAccessor.h"
#include "checks/fixits/ConnectionSharing.h"
#include "checks/fixits/ExistingConnection.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/OptionAnalysis.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace spanner_tidy {

/// Calls the project's `shared_connection` function in place of \p Call.
static bool callConnectionCache(const FixContext &Context, const Expr &Call) {
  const FunctionBodyIndex &Function = Context.Function;
  RuleMatcher &Rules = Function.Rules;
  const auto &Cache = Rules.getRules().ConnectionCache;
  const CallParts Parts = *decomposeCall(Call);
  if (!Cache || !Context.CanInclude(Cache->Header) || !isa<CallExpr>(Call) ||
      !Rules.isInNameList(NameList::Shareable, Parts.Callee) ||
      Parts.Arguments.size() != 2)
    return false;
  // An option that is not comparable or that varies, such as the tag of a
  // request, would cause a cache miss each time.
  const Expr &Options = *Parts.Arguments.back();
  if (!hasOnlyComparableOptions(Function.Index, Options) ||
      !proveInvariantInProcess(Function, Call, &Options))
    return false;
  // The cache must not call itself.
  if (Rules.getCachedName(Function.Outermost) ==
      StringRef(Cache->Function).ltrim(':'))
    return false;

  Context.Editor.replaceTokens(
      cast<CallExpr>(Call).getCallee()->getSourceRange(),
      Context.Names.spellQualifiedName(Cache->Function));
  Context.Editor.addInclude(Cache->Header);
  Context.Title = "take the connection from the cache";
  return true;
}

/// Returns true if \p Function is declared `constexpr`, which rules out a
/// static variable. A lambda that is only implicitly constexpr can have one.
static bool isExplicitlyConstexpr(const FunctionBodyIndex &Function) {
  if (!isLambdaCallOperator(&Function.Definition))
    return Function.Definition.isConstexprSpecified();
  return Function.containsIdentifier(
      {Function.Definition.getBeginLoc(), Function.Body.getBeginLoc()},
      "constexpr");
}

/// Returns true if \p Variable can become a reference to a const static.
static bool canBecomeStatic(const FunctionBodyIndex &Function,
                            const VarDecl &Variable) {
  const auto IsCapturedOrReturned = [&](const DeclRefExpr *Reference) {
    return Reference->refersToEnclosingVariableOrCapture() ||
           isa_and_nonnull<LambdaExpr, ReturnStmt>(
               getParentIgnoringImplicit(*Reference, Function.Parents));
  };
  const SourceRange BodyRange = Function.Body.getSourceRange();
  return !Variable.getType()->isReferenceType() && !Variable.hasAttrs() &&
         !isMutated(Function.Index, Variable) &&
         !Function.containsIdentifier(BodyRange, "decltype") &&
         !Function.hasUnparsedUse(Variable, BodyRange) &&
         llvm::none_of(Function.Index.findReferences(Variable),
                       IsCapturedOrReturned);
}

/// Returns true if a `*` before each reference to \p Variable applies to that
/// reference alone.
static bool isOnlyPassedAsArgument(const FunctionBodyIndex &Function,
                                   const VarDecl &Variable) {
  return llvm::all_of(Function.Index.findReferences(Variable),
                      [&](const DeclRefExpr *Reference) {
                        const Stmt *User = getParentIgnoringImplicit(
                            *Reference, Function.Parents);
                        return Reference->getLocation().isFileID() &&
                               decomposeIfCall(User) &&
                               !isa<CXXOperatorCallExpr>(User);
                      });
}

/// Makes the variable that \p Call initializes static.
/// \returns false, without editing, if there is none that allows it.
static bool makeVariableStatic(const FixContext &Context, const Expr &Call,
                               const StaticConnection &Static) {
  const FunctionBodyIndex &Function = Context.Function;
  const Stmt &Statement = Function.getEnclosingStatement(Call);
  const VarDecl *Variable = Function.getInitializedVariable(Call);
  if (!Variable || !isa<DeclStmt>(Statement) ||
      !canBecomeStatic(Function, *Variable))
    return false;
  const StringRef Name = Variable->getName();
  if (const std::string Value = Static.spellValue(Name); Value != Name) {
    if (!isOnlyPassedAsArgument(Function, *Variable))
      return false;
    for (const DeclRefExpr *Reference :
         Function.Index.findReferences(*Variable))
      Context.Editor.replaceTokens(Reference->getSourceRange(), Value);
  }
  Context.Editor.replaceTokens(
      Statement.getSourceRange(),
      Static.spellDeclaration(Name, Context.Editor.getText(Call)));
  return true;
}

static void storeInStatic(const FixContext &Context, const Expr &Call) {
  const FunctionBodyIndex &Function = Context.Function;
  SourceEditor &Editor = Context.Editor;
  const StaticConnection Static(Context);
  const bool CanPrecede = canPrecedeStatement(Function, Call);
  if (CanPrecede && makeVariableStatic(Context, Call, Static))
    return;
  const std::string Name = createConnectionName(Context, Call);
  const std::string Declaration =
      Static.spellDeclaration(Name, Editor.getText(Call));
  if (CanPrecede) {
    Editor.insertBefore(Function.getEnclosingStatement(Call), Declaration);
    replaceWithVariable(Context, Call, Static.spellValue(Name));
  } else {
    Editor.replaceTokens(Call.getSourceRange(),
                         std::format("[&] {{ {} return {}; }}()", Declaration,
                                     Static.spellValue(Name)));
  }
}

/// Makes the edit a suggestion if it leaves a second connection to one
/// database. \p SharingCalls are the calls that get the same connection.
static void checkDuplicate(const FixContext &Context,
                           const ShareConnectionFix &Request,
                           ArrayRef<const Expr *> SharingCalls) {
  if (!Request.Duplicate)
    return;
  const SourcePosition &Other = *Request.Duplicate;
  if (llvm::none_of(SharingCalls, [&](const Expr *Call) {
        return Other.File == Request.Creation.File &&
               Call->getExprLoc() ==
                   getSourceLocation(Other, Context.Function.AST);
      }))
    Context.addAssumption(
        std::format("it cannot be the connection to the same database at {}:{}",
                    llvm::sys::path::filename(Other.File), Other.Line));
}

bool buildEdits(const FixContext &Context, const ShareConnectionFix &Request) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Call = findShareableCall(Context, Request.Creation);
  if (!Call)
    return false;
  const bool IsInvariant =
      acceptProof(Context, proveInvariantInProcess(Function, *Call));
  if ((IsInvariant && callExistingAccessor(Context, *Call)) ||
      (!Request.HasSeveralDatabases && useExistingConnection(Context, *Call)) ||
      callConnectionCache(Context, *Call))
    return true;
  if (!IsInvariant || isExplicitlyConstexpr(Function))
    return false;
  const SmallVector<const Expr *> SharingCalls =
      callNewAccessor(Context, *Call, Request.Peers);
  if (SharingCalls.empty())
    storeInStatic(Context, *Call);
  checkDuplicate(Context, Request, SharingCalls);
  return true;
}

} // namespace spanner_tidy
