//===--- BorrowSession.cpp - Borrows a session from a pool ----------------===//

#include "checks/fixits/BorrowSession.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/ResourceHolder.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace spanner_tidy {

namespace {

/// Finds the code that a lease makes unnecessary, and replaces it.
class SessionReplacer {
public:
  SessionReplacer(const FixContext &Context, const BorrowSessionFix &Request)
      : Context(Context), Function(Context.Function), Rules(Function.Rules),
        Request(Request) {}

  /// Returns true if the session can be replaced. This makes no edit.
  bool planReplacement();
  void replaceSession();

private:
  bool isRemoved(const Stmt &Node) const;
  /// Returns the statement that consists of \p Call alone, or null.
  const Stmt *getDiscardingStatement(const Expr &Call) const;
  /// Returns the statement that only calls a library method on \p Reference, as
  /// a setter of a request is called, or null.
  const Stmt *getSetterStatement(const DeclRefExpr &Reference) const;
  /// Returns the call of the session's name accessor on \p Reference, or null.
  const Expr *getNameRead(const DeclRefExpr &Reference) const;
  bool onlyDeletesSession(const Stmt &Root) const;
  bool hasPlainRequest() const;
  bool removeReleases();
  bool removeGuard();
  void removeIfUnused(const VarDecl &Variable);
  void removeUnusedVariables();
  std::string spellStatus(StringRef Lease) const;

  const FixContext &Context;
  const FunctionBodyIndex &Function;
  RuleMatcher &Rules;
  const BorrowSessionFix &Request;
  ReleasePlan Plan;
  llvm::SmallSetVector<const Stmt *, 8> RemovedStatements;
  /// The deletions whose status is used.
  SmallVector<const Expr *, 1> ReplacedReleases;
  llvm::SmallPtrSet<const Decl *, 8> UnusedVariables;
};

} // namespace

bool SessionReplacer::isRemoved(const Stmt &Node) const {
  const auto ContainsNode = [&](const Stmt *Root) {
    return Function.contains(*Root, Node);
  };
  return ContainsNode(Plan.Acquisition) ||
         llvm::any_of(RemovedStatements, ContainsNode) ||
         llvm::any_of(ReplacedReleases, ContainsNode);
}

const Stmt *SessionReplacer::getDiscardingStatement(const Expr &Call) const {
  const auto *Statement = dyn_cast<Expr>(&Function.getEnclosingStatement(Call));
  return Statement && &ignoreImplicitNodesAndCasts(*Statement) == &Call
             ? Statement
             : nullptr;
}

/// Returns the call of a method on \p Reference, or null.
static const CXXMemberCallExpr *
getMethodCallOn(const FunctionBodyIndex &Function,
                const DeclRefExpr &Reference) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(
      getParentIgnoringImplicit(Reference, Function.Parents));
  return Member ? dyn_cast_or_null<CXXMemberCallExpr>(
                      Function.Parents.getParent(Member))
                : nullptr;
}

const Stmt *
SessionReplacer::getSetterStatement(const DeclRefExpr &Reference) const {
  const Expr *Call = getMethodCallOn(Function, Reference);
  const auto MayRunUserCode = [&](const Stmt &Node) {
    const std::optional<CallParts> Parts = decomposeIfCall(&Node);
    return Parts && (!Parts->Callee || Rules.isUserCode(*Parts->Callee));
  };
  return Call && !containsNode(Call, MayRunUserCode)
             ? getDiscardingStatement(*Call)
             : nullptr;
}

/// Returns the field in which \p Creation stores the name of its session.
static ir::PathElement getNameField(RuleMatcher &Rules, const Expr &Creation) {
  return findEffect(Rules, *decomposeCall(Creation), ir::Opcode::Acquire)
      ->getTarget()
      ->Path.back();
}

const Expr *SessionReplacer::getNameRead(const DeclRefExpr &Reference) const {
  const CXXMemberCallExpr *Call = getMethodCallOn(Function, Reference);
  return Call && Call->getMethodDecl() && Call->getBeginLoc().isFileID() &&
                 !Function.findOutermostLambda(*Call) &&
                 ir::PathElement::getField(
                     getSimpleName(*Call->getMethodDecl())) ==
                     getNameField(Rules, *Plan.Acquisition)
             ? Call
             : nullptr;
}

bool SessionReplacer::onlyDeletesSession(const Stmt &Root) const {
  const auto HasOtherEffect = [&](const Stmt &Node) {
    if (const VarDecl *Variable = getNamedVariable(Node);
        Variable && findDirectMutation(Function.Index, Node) &&
        Variable->getType().getNonReferenceType()->isArithmeticType())
      return true;
    const std::optional<CallParts> Call = decomposeIfCall(&Node);
    if (!Call)
      return false;
    if (const Effect *Release = findEffect(Rules, *Call, ir::Opcode::Release))
      return Release->getIf<ir::ReleaseInst>()->Kind !=
             ir::ResourceKind::Session;
    return hasEffect(Rules, *Call, ir::Opcode::Query) ||
           hasEffect(Rules, *Call, ir::Opcode::Acquire);
  };
  const ReachableCode Code(Function.Index, &Root);
  return Code.hasRelease() && !Code.hasOpaqueCall() &&
         !Code.containsNode(HasOtherEffect);
}

/// A pooled session would lack a role or a label that the request sets, so the
/// request may set one field only, which must be its database.
bool SessionReplacer::hasPlainRequest() const {
  const CallParts Creation = *decomposeCall(*Plan.Acquisition);
  return llvm::all_of(Creation.Arguments, [&](const Expr *Argument) {
    const VarDecl *Variable = getNamedVariable(ignoreImplicitNodes(*Argument));
    return !Variable || !isValueType(Rules, Variable->getType()) ||
           llvm::count_if(Function.Index.findReferences(*Variable),
                          [&](const DeclRefExpr *Reference) {
                            return findDirectMutation(Function.Index,
                                                      *Reference)
                                .has_value();
                          }) <= 1;
  });
}

bool SessionReplacer::removeReleases() {
  for (const SourcePosition &Position : Request.Releases) {
    const Expr *Release = Function.findCall(Position);
    if (!Release || !onlyDeletesSession(*Release))
      return false;
    if (const Stmt *Statement = getDiscardingStatement(*Release))
      RemovedStatements.insert(Statement);
    else if (Function.AST.hasSameType(Release->getType(),
                                      Plan.Acquisition->getType()))
      ReplacedReleases.push_back(Release);
    else
      return false;
  }
  return true;
}

bool SessionReplacer::removeGuard() {
  SmallVector<const Stmt *, 1> Guards;
  for (const Stmt *Statement : Plan.getGuardedStatements())
    if (getDeclaredVariable(Statement) && refersTo(Statement, *Plan.Variable) &&
        onlyDeletesSession(*Statement))
      Guards.push_back(Statement);
  if (Guards.size() != 1)
    return false;
  RemovedStatements.insert(Guards.front());
  return Function.Index.findReferences(*getDeclaredVariable(Guards.front()))
      .empty();
}

void SessionReplacer::removeIfUnused(const VarDecl &Variable) {
  const auto *Construction =
      dyn_cast_or_null<CXXConstructExpr>(Variable.getInit());
  if (!Variable.isLocalVarDecl() || !Variable.hasLocalStorage() ||
      !Construction || Construction->getNumArgs() != 0 ||
      Rules.isUserCode(*Construction->getConstructor()) ||
      Variable.getParentFunctionOrMethod() != &Function.Definition ||
      Function.hasUnparsedUse(Variable, Function.Body.getSourceRange()))
    return;
  SmallVector<const Stmt *> Setters;
  for (const DeclRefExpr *Reference : Function.Index.findReferences(Variable))
    if (!isRemoved(*Reference) &&
        !(&Variable == Plan.Variable && getNameRead(*Reference)))
      Setters.push_back(getSetterStatement(*Reference));
  if (llvm::is_contained(Setters, nullptr))
    return;
  RemovedStatements.insert(Setters.begin(), Setters.end());
  UnusedVariables.insert(&Variable);
  const auto *Declaration =
      dyn_cast<DeclStmt>(&Function.getEnclosingStatement(*Construction));
  if (Declaration && llvm::all_of(Declaration->decls(), [&](const Decl *Other) {
        return UnusedVariables.contains(Other);
      }))
    RemovedStatements.insert(Declaration);
}

void SessionReplacer::removeUnusedVariables() {
  llvm::SmallSetVector<const VarDecl *, 8> Operands;
  walkPreorder(&Function.Body, [&](const Stmt &Node) {
    if (const VarDecl *Variable = getNamedVariable(Node);
        Variable && Variable != Plan.Variable && isRemoved(Node))
      Operands.insert(Variable);
    return true;
  });
  // The session comes last, because the setters of a request refer to it.
  Operands.insert(Plan.Variable);
  for (const VarDecl *Variable : Operands)
    removeIfUnused(*Variable);
}

bool SessionReplacer::planReplacement() {
  const auto &Accessor = Rules.getRules().SessionPoolAccessor;
  Plan.Acquisition =
      Function.findCall(Context.FindingPosition, ir::Opcode::Acquire);
  if (!Accessor || !Context.CanInclude(Accessor->Header) || !Plan.Acquisition ||
      Plan.Acquisition->getBeginLoc().isMacroID())
    return false;
  // The target is one field of an output parameter, and not a list of sessions.
  const Effect &Acquire = *findEffect(Rules, *decomposeCall(*Plan.Acquisition),
                                      ir::Opcode::Acquire);
  const RuleOperand *Target = Acquire.getTarget();
  if (!Acquire.MayFail || !Target ||
      Target->Kind != RuleOperand::Base::Argument || Target->Path.size() != 2)
    return false;
  if (findResourceHolder(Context, /*Leak=*/nullptr, Plan).empty() ||
      !Plan.Condition.empty() || !Plan.containsAll(Function, Request.Uses) ||
      isEnteredByJump(Plan.getGuardedStatements(), Function.Body) ||
      !hasPlainRequest() || !removeReleases() ||
      (Request.HasGuard && !removeGuard()))
    return false;
  removeUnusedVariables();
  return llvm::all_of(Function.Index.findReferences(*Plan.Variable),
                      [&](const DeclRefExpr *Reference) {
                        return isRemoved(*Reference) ||
                               Plan.isGuarded(Function, *Reference);
                      });
}

/// Returns the text that replaces the creation, and has the status of \p Lease.
std::string SessionReplacer::spellStatus(StringRef Lease) const {
  const auto *Member = dyn_cast_or_null<MemberExpr>(
      getParentIgnoringImplicit(*Plan.Acquisition, Function.Parents));
  if (Member &&
      Rules.getRules().isInNameList(NameList::ValidityTests,
                                    getSimpleName(*Member->getMemberDecl())))
    return Lease.str();
  const CXXRecordDecl *Status = getClassDefinition(Plan.Acquisition->getType());
  for (const CXXConstructorDecl *Constructor : Status->ctors())
    if (Constructor->getNumParams() == 2 &&
        Constructor->getParamDecl(0)->getType()->isEnumeralType())
      return std::format(
          "{0}(static_cast<{1}>({2}.status().code()), {2}.status().message())",
          Context.Names.spellDeclName(*Status),
          Context.Names.spellDeclName(
              *getTagDecl(Constructor->getParamDecl(0)->getType())),
          Lease);
  Context.Editor.failIf(true);
  return "";
}

void SessionReplacer::replaceSession() {
  SourceEditor &Editor = Context.Editor;
  const ProjectFunction &Accessor = *Rules.getRules().SessionPoolAccessor;
  const std::string Lease = Context.Names.createUniqueName("lease");
  const std::string Name = Lease + "->session()";
  Editor.addInclude(Accessor.Header);
  Editor.insertBefore(
      Function.getEnclosingStatement(*Plan.Acquisition),
      std::format("auto {} = {}().Borrow();", Lease,
                  Context.Names.spellQualifiedName(Accessor.Function)));
  Editor.replaceTokens(Plan.Acquisition->getSourceRange(), spellStatus(Lease));
  for (const Stmt *Statement : RemovedStatements)
    Editor.removeStatement(*Statement);
  for (const Expr *Release : ReplacedReleases)
    Editor.replaceTokens(
        Release->getSourceRange(),
        Context.Names.spellDeclName(*getTagDecl(Release->getType())) + "()");

  if (!UnusedVariables.contains(Plan.Variable))
    return Plan.insertAtStart(
        Editor,
        std::format("{}.set_name({});", Plan.Variable->getName(), Name));
  for (const DeclRefExpr *Reference :
       Function.Index.findReferences(*Plan.Variable))
    if (!isRemoved(*Reference))
      Editor.replaceTokens(getNameRead(*Reference)->getSourceRange(), Name);
}

bool canBorrowSession(const FixContext &Context,
                      const BorrowSessionFix &Request) {
  return SessionReplacer(Context, Request).planReplacement();
}

bool buildEdits(const FixContext &Context, const BorrowSessionFix &Request) {
  SessionReplacer Replacer(Context, Request);
  if (!Replacer.planReplacement())
    return false;
  Replacer.replaceSession();
  Context.addAssumption("the pool is connected to the same database");
  return true;
}

} // namespace spanner_tidy
