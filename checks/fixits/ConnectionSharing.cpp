//===--- ConnectionSharing.cpp - Support for connection fix-its -----------===//

#include "checks/fixits/ConnectionSharing.h"
#include "checks/fixits/OptionAnalysis.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if the function may query the number of owners of the result of
/// \p Call, which sharing changes.
static bool observesOwnership(const FunctionBodyIndex &Function,
                              const Expr &Call) {
  const auto GetPointee = [](QualType Pointer) {
    return getClassDefinition(getTemplateArgumentType(Pointer, 0));
  };
  const CXXRecordDecl *Pointee = GetPointee(Call.getType());
  const ReachableCode Reachable(Function.Index, Function.Outermost.getBody());
  return Reachable.containsNode([&](const Stmt &Node) {
    const auto *Query = dyn_cast<CXXMemberCallExpr>(&Node);
    return Query &&
           Function.Rules.isInNameList(NameList::OwnershipObservers,
                                       Query->getMethodDecl()) &&
           GetPointee(Query->getObjectType()) == Pointee;
  });
}

const Expr *findShareableCall(const FixContext &Context,
                              const SourcePosition &Position) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Call = Function.findCall(Position, ir::Opcode::Acquire);
  if (!Call || Call->getExprLoc().isMacroID() ||
      Context.Conditions.MayChangeInputs)
    return nullptr;
  // The proofs about local variables assume structured control flow.
  if (containsLabel(&Function.Body))
    return nullptr;
  const bool IsFactory =
      Call->isPRValue() && !decomposeCall(*Call)->Object &&
      Function.Rules.isInNameList(NameList::Pointers, Call->getType());
  if (!IsFactory || hasUnshareableOption(Function.Index, *Call) ||
      observesOwnership(Function, *Call))
    return nullptr;
  return Call;
}

bool acceptProof(const FixContext &Context,
                 const std::optional<InvarianceConditions> &Proof) {
  if (!Proof || (Proof->ReadsFlags && Context.Conditions.MayParseFlagsLate))
    return false;
  if (!Context.Conditions.IsWholeProgram &&
      (Proof->ReadsEnvironment || Proof->ReadsFlags))
    Context.addAssumption("no other file changes the environment variables or "
                          "flags that its arguments read");
  return true;
}

bool namesDeclarationOf(const FunctionBodyIndex &Function, const Expr &Call,
                        const Stmt &Enclosing) {
  return containsNode(&Call, [&](const Stmt &Node) {
    const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
    if (!Reference)
      return false;
    const SourceLocation Loc = Reference->getDecl()->getLocation();
    return Function.precedes(Enclosing.getBeginLoc(), Loc) &&
           Function.precedes(Loc, Enclosing.getEndLoc());
  });
}

bool canPrecedeStatement(const FunctionBodyIndex &Function, const Expr &Call) {
  const Stmt &Statement = Function.getEnclosingStatement(Call);
  const CompoundStmt *Block = Function.getParentBlock(Statement);
  // An earlier call may be the check that makes the arguments valid.
  const auto IsEarlierCall = [&](const Stmt &Node) {
    return isa<CallExpr, CXXThrowExpr>(Node) && Function.precedes(Node, Call);
  };
  return Block && Function.isUnconditional(Call) &&
         !hasJumpTarget(getStatementsAfter(*Block, Statement)) &&
         !namesDeclarationOf(Function, Call, Statement) &&
         !containsNode(&Statement, IsEarlierCall);
}

/// Returns true if `Type(name)` in place of \p Conversion could be parsed as a
/// declaration of `name`.
static bool mayParseAsDeclaration(const FunctionBodyIndex &Function,
                                  const Expr &Conversion) {
  const Expr *Construction = &Conversion;
  if (!isa<CXXTemporaryObjectExpr>(Conversion)) {
    const Stmt *Parent = Function.Parents.getParent(&Conversion);
    while (isa_and_nonnull<CXXBindTemporaryExpr, MaterializeTemporaryExpr,
                           ImplicitCastExpr, FullExpr>(Parent))
      Parent = Function.Parents.getParent(Parent);
    Construction = dyn_cast_or_null<CXXFunctionalCastExpr>(Parent);
  }
  if (!Construction)
    return false;
  const Stmt *User = getParentIgnoringImplicit(*Construction, Function.Parents);
  const VarDecl *Variable = getDeclaredVariable(User);
  return !isa_and_nonnull<CallExpr, MemberExpr, ReturnStmt>(User) &&
         !(Variable && Variable->getInitStyle() == VarDecl::CInit);
}

bool acceptsConstLValue(const FunctionBodyIndex &Function, const Expr &Call) {
  if (const VarDecl *Variable = Function.getInitializedVariable(Call)) {
    const AutoType *Placeholder = Variable->getType()->getContainedAutoType();
    return !Variable->getType()->isReferenceType() &&
           !(Placeholder && Placeholder->isDecltypeAuto());
  }
  const Stmt *User = getParentIgnoringImplicit(Call, Function.Parents);
  const std::optional<CallParts> Outer = decomposeIfCall(User);
  if (!Outer || !Outer->Callee || Outer->Callee->getPrimaryTemplate() ||
      mayParseAsDeclaration(Function, *cast<Expr>(User)))
    return false;
  for (const auto [Argument, Parameter] :
       llvm::zip(Outer->Arguments, Outer->Callee->parameters()))
    if (&ignoreImplicitNodes(*Argument) == &Call)
      return !Parameter->getType()->isRValueReferenceType();
  return false;
}

bool opensChannel(RuleMatcher &Rules, const Expr &Call) {
  const Effect *Acquire =
      findEffect(Rules, *decomposeCall(Call), ir::Opcode::Acquire);
  assert(Acquire && "Call must come from findShareableCall");
  return Acquire->Prototype.get<ir::AcquireInst>().Kind ==
         ir::ResourceKind::Channel;
}

std::string createConnectionName(const FixContext &Context, const Expr &Call) {
  return Context.Names.createUniqueName(
      opensChannel(Context.Function.Rules, Call) ? "channel" : "connection",
      "shared");
}

StaticConnection::StaticConnection(const FixContext &Context) {
  constexpr llvm::StringLiteral Header = "absl/base/no_destructor.h";
  if (!Context.Function.AST.getLangOpts().CPlusPlus17 ||
      !Context.CanInclude(Header))
    return;
  Context.Editor.addInclude(Header);
  Wrapper = Context.Names.spellQualifier("absl") + "NoDestructor";
}

std::string StaticConnection::spellDeclaration(StringRef Name,
                                               StringRef Initializer) const {
  return Wrapper.empty() ? std::format("static auto const& {} = *new auto({});",
                                       Name, Initializer)
                         : std::format("static {} const {}({});", Wrapper, Name,
                                       Initializer);
}

std::string StaticConnection::spellValue(StringRef Name) const {
  return ((Wrapper.empty() ? "" : "*") + Name).str();
}

std::string spellPointerType(const FixContext &Context, const Expr &Call) {
  const TagDecl *Pointee =
      getTagDecl(getTemplateArgumentType(Call.getType(), 0));
  Context.Editor.failIf(!Pointee);
  if (!Pointee)
    return "";
  return std::format("{}<{}>",
                     Context.Names.spellDeclName(*getTagDecl(Call.getType())),
                     Context.Names.spellDeclName(*Pointee));
}

std::string extractConstant(const FixContext &Context, const Expr &Call,
                            const Stmt &Statement) {
  std::string Name = createConnectionName(Context, Call);
  Context.Editor.insertBefore(
      Statement,
      std::format("auto const {} = {};", Name, Context.Editor.getText(Call)));
  replaceWithVariable(Context, Call, Name);
  return Name;
}

void replaceWithVariable(const FixContext &Context, const Expr &Call,
                         StringRef Name) {
  // A copy is a temporary of the same type, so it selects the same overloads.
  Context.Editor.replaceTokens(
      Call.getSourceRange(),
      acceptsConstLValue(Context.Function, Call)
          ? Name.str()
          : std::format("{}{{{}}}", spellPointerType(Context, Call), Name));
}

} // namespace spanner_tidy
