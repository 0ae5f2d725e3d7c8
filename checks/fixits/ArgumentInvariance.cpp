//===--- ArgumentInvariance.cpp - Arguments that never change -------------===//

#include "checks/fixits/ArgumentInvariance.h"
#include "checks/fixits/ImmutableParameters.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/NonLocalWrites.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

namespace {

/// Visits all code that the arguments depend on. Each fragment is proven on the
/// assumption that the others are invariant, and one failure fails the whole
/// proof, so cycles need no special treatment.
class InvarianceProver {
public:
  InvarianceProver(const FunctionBodyIndex &Function, const Expr &Call,
                   ArrayRef<const Stmt *> Region)
      : Function(Function), Index(Function.Index), Rules(Function.Rules),
        Call(Call), Region(Region) {}

  std::optional<InvarianceConditions>
  proveInvariant(ArrayRef<const Expr *> Arguments);

private:
  /// The function in which a fragment runs. A helper has only invariant
  /// arguments, so its local variables and its `this` are invariant too.
  enum class FrameKind : uint8_t { EditedFunction, Helper };

  /// Returns false if \p Fragment is null, which fails the proof.
  bool enqueueFragment(const Stmt *Fragment, FrameKind Frame);
  /// Returns false if the body of \p Callee is unavailable or may vary.
  bool enqueueFunction(const FunctionDecl &Callee);
  void enqueueFlagOperands(const CallExpr &FlagReader, FrameKind Frame);
  /// Records a dependency on non-local memory. Returns false for a proof over
  /// the whole process, in which any code may write that memory.
  bool addNonLocalDependency();

  bool isInvariantFragment(const Stmt *Fragment, FrameKind Frame);
  bool isAllowedNode(const Stmt &Node, FrameKind Frame);
  bool isAllowedCall(const Expr &Node, const CallParts &Parts);
  bool hasAllowedDestructor(QualType Type);
  bool isInvariantName(const ValueDecl &Declaration, FrameKind Frame);
  bool isInvariantGlobal(const VarDecl &Variable);
  bool isInvariantLocal(const VarDecl &Variable);
  bool isBuiltInvariantly(const VarDecl &Variable);
  bool isUnmodifiedInRegion(const VarDecl &Variable);

  const FunctionBodyIndex &Function;
  SyntaxIndex &Index;
  RuleMatcher &Rules;
  const Expr &Call;
  /// This is empty for a proof over the whole process.
  const ArrayRef<const Stmt *> Region;
  InvarianceConditions Conditions;
  SmallVector<std::pair<const Stmt *, FrameKind>> Worklist;
  llvm::DenseSet<const Decl *> Visited;
  bool DependsOnNonLocals = false;
};

} // namespace

/// Returns true if \p Node always ends in a `throw` or the end of the process.
/// What runs on that path never precedes a successful evaluation.
static bool neverCompletes(const Stmt &Node) {
  const auto *Block = dyn_cast<CompoundStmt>(&Node);
  const auto *Last = dyn_cast_or_null<Expr>(Block ? Block->body_back() : &Node);
  if (!Last)
    return false;
  Last = &ignoreImplicitNodes(*Last);
  const auto *Call = dyn_cast<CallExpr>(Last);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return (isa<CXXThrowExpr>(Last) || (Callee && Callee->isNoReturn())) &&
         !containsNode(
             &Node,
             llvm::IsaPred<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>);
}

bool InvarianceProver::enqueueFragment(const Stmt *Fragment, FrameKind Frame) {
  Worklist.emplace_back(Fragment, Frame);
  return Fragment != nullptr;
}

bool InvarianceProver::enqueueFunction(const FunctionDecl &Callee) {
  const FunctionDecl *Definition = Index.findDefinition(&Callee);
  if (!Definition || !Visited.insert(Definition).second)
    return Definition != nullptr;
  for (const Stmt *Root : Index.getRootStatements(*Definition))
    enqueueFragment(Root, FrameKind::Helper);
  return Definition->isImplicit() ||
         Function.isSameInAllBuilds(Definition->getSourceRange());
}

/// A global that is the operand of a flag reader is the flag itself, which
/// \c ReadsFlags covers. Any other operand needs a proof.
void InvarianceProver::enqueueFlagOperands(const CallExpr &FlagReader,
                                           FrameKind Frame) {
  for (const Expr *Flag : FlagReader.arguments())
    if (const auto *Variable =
            dyn_cast_or_null<VarDecl>(getReferencedDecl(*Flag));
        !Variable || Variable->hasLocalStorage() ||
        Variable->getType()->isReferenceType())
      enqueueFragment(Flag, Frame);
}

bool InvarianceProver::addNonLocalDependency() {
  DependsOnNonLocals = true;
  return !Region.empty();
}

bool InvarianceProver::isInvariantGlobal(const VarDecl &Variable) {
  const QualType Type = Variable.getType();
  const bool IsThreadLocal = Variable.getTLSKind() != VarDecl::TLS_None;
  if (IsThreadLocal && Region.empty())
    return false;
  if (!Type->isReferenceType() &&
      !Index.AST.getBaseElementType(Type).isConstQualified())
    return addNonLocalDependency();
  if (isValueType(Rules, Type))
    return true;
  // The target of a constant pointer or view must be invariant too.
  const VarDecl *Definition = nullptr;
  const Expr *Initializer = Variable.getAnyInitializer(Definition);
  if (!Initializer)
    return addNonLocalDependency();
  return Function.isSameInAllBuilds(Definition->getSourceRange()) &&
         enqueueFragment(Initializer, FrameKind::EditedFunction);
}

/// Proves that \p Variable has an invariant initializer, and that only
/// statements that always run modify it before the call.
bool InvarianceProver::isBuiltInvariantly(const VarDecl &Variable) {
  const Expr *Initializer = Variable.getInit();
  if (isa<ParmVarDecl>(Variable) || Variable.isCXXForRangeDecl() ||
      !enqueueFragment(Initializer, FrameKind::EditedFunction))
    return false;
  if (Variable.getParentFunctionOrMethod() != &Function.Definition)
    return Variable.getType().isConstQualified() || !isMutated(Index, Variable);

  const Stmt &Declaration = Function.getEnclosingStatement(*Initializer);
  const CompoundStmt *Block = isa<DeclStmt>(Declaration)
                                  ? Function.getParentBlock(Declaration)
                                  : nullptr;
  const bool IsCallRepeated = !Block || Function.findOutermostLoop(Call, Block);
  const std::vector<const DeclRefExpr *> References =
      Index.findReferences(Variable);
  return llvm::all_of(References, [&](const DeclRefExpr *Reference) {
    const MutationList Mutations = findMutations(Index, *Reference);
    if (Mutations.empty())
      return true;
    if (hasDeferredMutation(Mutations))
      return false;
    Conditions.ReadsModifiedLocal = true;
    // The fix-it skips a mutation inside the call, so nothing may observe it.
    if (Function.contains(Call, *Reference))
      return !IsCallRepeated && Function.contains(Call, *References.back());
    const Stmt &Statement = Function.getEnclosingStatement(*Reference);
    if (Function.precedes(Function.getEnclosingStatement(Call), Statement))
      return !IsCallRepeated;
    return Block && isa<Expr>(Statement) &&
           Function.getParentBlock(Statement) == Block &&
           enqueueFragment(&Statement, FrameKind::EditedFunction);
  });
}

bool InvarianceProver::isUnmodifiedInRegion(const VarDecl &Variable) {
  return llvm::all_of(
      Index.findReferences(Variable), [&](const DeclRefExpr *Reference) {
        const MutationList Mutations = findMutations(Index, *Reference);
        const bool IsInRegion =
            llvm::any_of(Region, [&](const Stmt *Statement) {
              return Function.contains(*Statement, *Reference);
            });
        return IsInRegion ? Mutations.empty() : !hasDeferredMutation(Mutations);
      });
}

bool InvarianceProver::isInvariantLocal(const VarDecl &Variable) {
  if (Function.hasUnparsedUse(Variable,
                              Function.Outermost.getBody()->getSourceRange()))
    return false;
  const bool IsDeclaredBeforeRegion =
      !Region.empty() &&
      Function.precedes(Variable.getLocation(), Region.front()->getBeginLoc());
  if (!IsDeclaredBeforeRegion)
    return isBuiltInvariantly(Variable);
  if (!isUnmodifiedInRegion(Variable))
    return false;
  if (isValueType(Rules, Variable.getType()))
    return Variable.getParentFunctionOrMethod() == &Function.Definition ||
           !isMutated(Index, Variable);
  // A parameter cannot refer to the local variables of this call.
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable))
    return isBoundToImmutables(Index, *Parameter) || addNonLocalDependency();
  return isBuiltInvariantly(Variable);
}

bool InvarianceProver::isInvariantName(const ValueDecl &Declaration,
                                       FrameKind Frame) {
  if (Declaration.getType().isVolatileQualified() ||
      !Function.isInAllBuilds(Declaration.getLocation()))
    return false;
  if (const auto *Field = dyn_cast<FieldDecl>(&Declaration))
    return !Field->isMutable();
  // A function is proven at its call, and an indirect call fails the proof.
  if (isa<FunctionDecl, EnumConstantDecl>(Declaration))
    return true;
  const auto *Variable = dyn_cast<VarDecl>(&Declaration);
  if (!Variable)
    return Frame == FrameKind::Helper;
  if ((Variable->hasLocalStorage() && Frame == FrameKind::Helper) ||
      !Visited.insert(Variable->getCanonicalDecl()).second)
    return true;
  return Variable->hasLocalStorage() ? isInvariantLocal(*Variable)
                                     : isInvariantGlobal(*Variable);
}

/// A fix-it that skips the construction of an object also skips its destructor.
bool InvarianceProver::hasAllowedDestructor(QualType Type) {
  const CXXRecordDecl *Class = getClassDefinition(Type);
  const CXXDestructorDecl *Destructor =
      Class && Rules.isUserCode(*Class) ? Class->getDestructor() : nullptr;
  return !Destructor || Destructor->isDefaulted() ||
         enqueueFunction(*Destructor);
}

bool InvarianceProver::isAllowedCall(const Expr &Node, const CallParts &Parts) {
  if (!Parts.Callee)
    return false;
  const bool IsListed =
      Rules.isInNameList(NameList::StableInputs, Parts.Callee);
  Conditions.ReadsEnvironment |=
      Rules.isInNameList(NameList::EnvironmentReaders, Parts.Callee);
  if (Rules.isUserCode(*Parts.Callee))
    return IsListed || enqueueFunction(*Parts.Callee);
  if (isAccessor(Rules, Parts))
    return true;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Parts.Callee);
  if (!IsListed && !(Constructor && Constructor->isCopyOrMoveConstructor()))
    return false;
  // A library template that is given a class of user code may call its members.
  const auto MayCallUserCode = [&](const Expr *Operand) {
    return Operand && containsUserClass(Rules, Operand->getType());
  };
  const auto IsFunction = [](const Expr *Argument) {
    return Argument->getType()->isFunctionType() ||
           Argument->getType()->isFunctionPointerType();
  };
  return !MayCallUserCode(&Node) && !MayCallUserCode(Parts.Object) &&
         llvm::none_of(Parts.Arguments, MayCallUserCode) &&
         llvm::none_of(Parts.Arguments, IsFunction);
}

bool InvarianceProver::isAllowedNode(const Stmt &Node, FrameKind Frame) {
  const auto *Expression = dyn_cast<Expr>(&Node);
  if (!Expression)
    return isa<CompoundStmt, DeclStmt, NullStmt, ReturnStmt, IfStmt, SwitchStmt,
               SwitchCase, BreakStmt, ContinueStmt>(Node) ||
           isLoop(Node);
  if (const SourceLocation Loc = Expression->getExprLoc();
      Loc.isMacroID() && !Function.isInAllBuilds(Loc))
    return false;
  if (Expression->isPRValue() && !hasAllowedDestructor(Expression->getType()))
    return false;

  if (isa<DeclRefExpr, MemberExpr>(Node))
    return isInvariantName(*getReferencedDecl(*Expression), Frame);
  if (const std::optional<CallParts> Parts = decomposeCall(*Expression))
    return isAllowedCall(*Expression, *Parts);
  if (isa<CXXThisExpr>(Node))
    return Frame == FrameKind::Helper || addNonLocalDependency();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Node))
    return Function.isSameInAllBuilds(Default->getParam()->getSourceRange()) &&
           enqueueFragment(Default->getExpr(), FrameKind::Helper);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Node))
    return Function.isSameInAllBuilds(Default->getField()->getSourceRange()) &&
           enqueueFragment(Default->getExpr(), FrameKind::Helper);
  if (const auto *List = dyn_cast<InitListExpr>(&Node))
    return !List->hasArrayFiller() ||
           enqueueFragment(List->getArrayFiller(), Frame);
  if (const auto *Cast = dyn_cast<CastExpr>(&Node))
    return !isa<CXXConstCastExpr>(Cast) &&
           !llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_Dynamic,
                                CK_PointerToIntegral, CK_IntegralToPointer},
                               Cast->getCastKind());
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
             CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr,
             ImplicitValueInitExpr, CXXScalarValueInitExpr, ParenExpr, FullExpr,
             MaterializeTemporaryExpr, CXXBindTemporaryExpr,
             CXXStdInitializerListExpr, CXXParenListInitExpr,
             SubstNonTypeTemplateParmExpr, CXXRewrittenBinaryOperator,
             UnaryOperator, BinaryOperator, ConditionalOperator,
             ArraySubscriptExpr>(Node);
}

bool InvarianceProver::isInvariantFragment(const Stmt *Fragment,
                                           FrameKind Frame) {
  bool IsInvariant = true;
  walkPreorder(Fragment, [&](const Stmt &Node) {
    if (!IsInvariant || isa<UnaryExprOrTypeTraitExpr>(Node) ||
        (Frame == FrameKind::Helper && neverCompletes(Node)))
      return false;
    // The body of a lambda is proven where it is called.
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
      for (const Expr *Capture : Lambda->capture_inits())
        IsInvariant &= enqueueFragment(Capture, Frame);
      return false;
    }
    if (const auto *Reader = dyn_cast<CallExpr>(&Node);
        Reader &&
        Rules.isInNameList(NameList::FlagReaders, Reader->getDirectCallee())) {
      Conditions.ReadsFlags = true;
      enqueueFlagOperands(*Reader, Frame);
      return false;
    }
    IsInvariant = isAllowedNode(Node, Frame);
    return IsInvariant;
  });
  return IsInvariant;
}

std::optional<InvarianceConditions>
InvarianceProver::proveInvariant(ArrayRef<const Expr *> Arguments) {
  if (!Function.isSameInAllBuilds(Function.Outermost.getSourceRange()))
    return std::nullopt;
  for (const Expr *Argument : Arguments)
    enqueueFragment(Argument, FrameKind::EditedFunction);
  while (!Worklist.empty())
    if (const auto [Fragment, Frame] = Worklist.pop_back_val();
        !isInvariantFragment(Fragment, Frame))
      return std::nullopt;
  if (DependsOnNonLocals && mayWriteNonLocals(Index, Region))
    return std::nullopt;
  return Conditions;
}

std::optional<InvarianceConditions>
proveInvariantInProcess(const FunctionBodyIndex &Function, const Expr &Call,
                        const Expr *Argument) {
  InvarianceProver Prover(Function, Call, /*Region=*/{});
  return Argument ? Prover.proveInvariant(Argument)
                  : Prover.proveInvariant(decomposeCall(Call)->Arguments);
}

std::optional<InvarianceConditions>
proveInvariantInRegion(const FunctionBodyIndex &Function, const Expr &Call,
                       ArrayRef<const Stmt *> Region) {
  return InvarianceProver(Function, Call, Region)
      .proveInvariant(decomposeCall(Call)->Arguments);
}

} // namespace spanner_tidy
