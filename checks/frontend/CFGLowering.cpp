//===--- CFGLowering.cpp - Lowering of control flow -----------------------===//

#include "checks/frontend/CFGLowering.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/IndirectStores.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace spanner_tidy {

static EnclosingTryMap findEnclosingTries(const Stmt &Body) {
  EnclosingTryMap EnclosingTries;
  // An inner try block is visited later, and overwrites the outer one.
  walkPreorder(&Body, [&](const Stmt &S) {
    if (const auto *Try = dyn_cast<CXXTryStmt>(&S))
      walkPreorder(Try->getTryBlock(), [&](const Stmt &Inner) {
        EnclosingTries[&Inner] = Try;
        return !isa<LambdaExpr>(Inner);
      });
    return !isa<LambdaExpr>(S);
  });
  return EnclosingTries;
}

CFGLowering::CFGLowering(IRBuilder &Builder, Environment &Env,
                         ExprLowering &Exprs, ObjectLowering &Objects,
                         const FunctionDecl *Function, const Stmt &Body,
                         const ParentMap &Parents)
    : Builder(Builder), Rules(Builder.getModuleBuilder().getRuleMatcher()),
      Env(Env), Exprs(Exprs), Objects(Objects), Function(Function), Body(Body),
      Parents(Parents), Classifier(Rules, Body, Parents),
      EnclosingTries(findEnclosingTries(Body)) {}

void CFGLowering::lowerBody(llvm::function_ref<void()> EmitPrologue,
                            llvm::function_ref<void()> EmitEpilogue) {
  CFG::BuildOptions Options;
  Options.AddInitializers = true;
  Options.AddLifetime = true;
  Options.AddStaticInitBranches = true;
  Options.setAllAlwaysAdd();
  const std::unique_ptr<CFG> Graph = CFG::buildCFG(
      Function, const_cast<Stmt *>(&Body), &Rules.getASTContext(), Options);
  if (!Graph)
    return;

  const std::vector<const CFGBlock *> Order =
      computeBlockOrder(*Graph, EnclosingTries);
  for (const CFGBlock *Block : Order)
    for (const CFGElement &Element : *Block)
      if (const auto S = Element.getAs<CFGStmt>())
        Exprs.registerConditionalOperands(*S->getStmt());

  std::vector<uint32_t> IndexByBlockId(Graph->getNumBlockIDs(), ir::NoIndex);
  for (const CFGBlock *Block : Order) {
    Builder.startBlock();
    Builder.setTryIndex(ir::NoIndex);
    IndexByBlockId[Block->getBlockID()] = Builder.getCurrentBlockIndex();
    if (Block == &Graph->getEntry() && EmitPrologue)
      EmitPrologue();
    const Expr *LastExpr = lowerElements(*Block);
    if (Block == &Graph->getExit() && EmitEpilogue)
      EmitEpilogue();
    lowerTerminator(*Block, LastExpr);
  }
  std::vector<ir::BasicBlock> &Blocks = Builder.getFunction().Blocks;
  for (const PendingEdge &Edge : PendingEdges)
    Blocks[Edge.SourceIndex].Successors[Edge.SuccessorIndex] =
        IndexByBlockId[Edge.Target->getBlockID()];
}

void CFGLowering::addSuccessor(const CFGBlock *Target) {
  std::vector<uint32_t> &Successors = Builder.getCurrentBlock().Successors;
  if (Target)
    PendingEdges.push_back({.SourceIndex = Builder.getCurrentBlockIndex(),
                            .SuccessorIndex = Successors.size(),
                            .Target = Target});
  Successors.push_back(ir::NoIndex);
}

uint32_t CFGLowering::getOrCreateTryIndex(const CXXTryStmt *Try) {
  if (!Try)
    return ir::NoIndex;
  if (const auto Entry = TryIndices.find(Try); Entry != TryIndices.end())
    return Entry->second;
  const uint32_t ParentIndex = getOrCreateTryIndex(EnclosingTries.lookup(Try));
  ir::Function &Lowered = Builder.getFunction();
  Lowered.TryBlocks.push_back(
      {.FirstVariable = ir::VariableId(Lowered.Variables.size()),
       .Parent = ParentIndex});
  return TryIndices[Try] = Lowered.TryBlocks.size() - 1;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

const Expr *CFGLowering::lowerElements(const CFGBlock &Block) {
  const Expr *LastExpr = nullptr;
  for (const CFGElement &Element : Block) {
    if (const auto S = Element.getAs<CFGStmt>()) {
      lowerStmt(*S->getStmt());
      LastExpr = dyn_cast<Expr>(S->getStmt());
    } else if (const auto Initializer = Element.getAs<CFGInitializer>()) {
      Objects.lowerCtorInitializer(*Initializer->getInitializer());
    } else if (const auto End = Element.getAs<CFGLifetimeEnds>()) {
      Objects.lowerLifetimeEnd(*End->getVarDecl(), End->getTriggerStmt());
    }
  }
  return LastExpr;
}

/// A release build drops the condition of `assert(Result.ok())`. If \p S starts
/// such a macro, the statuses that it names are lowered as if cast to void.
void CFGLowering::lowerDebugAssertion(const Stmt &S) {
  const SourceLocation Loc =
      isa<Expr>(S) ? cast<Expr>(S).getExprLoc() : SourceLocation();
  if (!Loc.isMacroID())
    return;
  const ASTContext &AST = Rules.getASTContext();
  const CharSourceRange Range = AST.getSourceManager().getExpansionRange(Loc);
  if (std::exchange(LastExpansion, Range.getBegin()) == Range.getBegin())
    return;

  StringRef Text =
      Lexer::getSourceText(Range, AST.getSourceManager(), AST.getLangOpts());
  const auto TakeIdentifier = [&] {
    const auto IsPart = [](char C) { return llvm::isAlnum(C) || C == '_'; };
    const StringRef Identifier = Text.take_while(IsPart);
    Text = Text.drop_front(Identifier.size()).drop_until(IsPart);
    return Identifier;
  };
  if (!Rules.getRules().isInNameList(NameList::DebugAssertions,
                                     TakeIdentifier()))
    return;
  Builder.setLocation(Range.getBegin());
  while (!Text.empty())
    for (const ir::AccessPath &Path : Env.findStatusVariables(TakeIdentifier()))
      Builder.emit(ir::AbandonInst{.Resource = Path,
                                   .Kind = ir::ResourceKind::RowStream});
}

void CFGLowering::lowerStmt(const Stmt &S) {
  // For `int a, b;` the CFG synthesizes one DeclStmt for each variable. Those
  // are not in the map, and stay in the current try block.
  if (const CXXTryStmt *Try = EnclosingTries.lookup(&S);
      Try || !isa<DeclStmt>(S))
    Builder.setTryIndex(getOrCreateTryIndex(Try));
  lowerDebugAssertion(S);
  if (const auto *E = dyn_cast<Expr>(&S))
    return Exprs.lowerExpr(*E);

  Builder.setLocation(S.getBeginLoc());
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
    lowerDeclStmt(*Declarations);
  else if (isa<ReturnStmt, CoreturnStmt>(S))
    lowerReturn(S);
  else if (const auto *Catch = dyn_cast<CXXCatchStmt>(&S))
    lowerCatch(*Catch);
  else if (const auto *Assembly = dyn_cast<AsmStmt>(&S))
    for (const Expr *Output : Assembly->outputs())
      invalidateNumbers(Builder, Env, Env.materialize(*Output),
                        Output->getType());
}

/// Returns true if \p Call may obtain the current exception by rethrowing it.
static bool mayAccessCurrentException(const CallExpr &Call) {
  return Call.getNumArgs() == 0 && !isa<CXXMemberCallExpr>(Call);
}

void CFGLowering::lowerCatch(const CXXCatchStmt &Catch) {
  const VarDecl *Exception = Catch.getExceptionDecl();
  const bool IsStatus =
      Exception &&
      Rules.carriesStatus(Catch.getCaughtType().getNonReferenceType());
  // A method of a library class has a rule or is opaque, whereas the class of
  // the project may have stored the error code in any member.
  const auto IsModeledCall = [&](const Stmt &S) {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(&S);
    return Call && Exception && Call->getMethodDecl() &&
           getReferencedDecl(*Call->getImplicitObjectArgument()) == Exception &&
           !Rules.isUserCode(*Call->getMethodDecl());
  };
  bool HasOtherAccess = false;
  walkPreorder(Catch.getHandlerBlock(), [&](const Stmt &S) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&S))
      HasOtherAccess |= Reference->getDecl() == Exception && !IsStatus;
    else if (const auto *Call = dyn_cast<CallExpr>(&S))
      HasOtherAccess |= mayAccessCurrentException(*Call);
    return !IsModeledCall(S);
  });
  if (!HasOtherAccess)
    Builder.emit(ir::CatchInst{
        .Exception = Exception ? Env.getOrCreateVariable(*Exception)
                               : ir::AccessPath()});
}

void CFGLowering::lowerDeclStmt(const DeclStmt &S) {
  for (const Decl *Declaration : S.decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
      Objects.lowerVarDecl(*Variable);
  // The range of a range-based loop is not empty in the loop's body.
  if (const auto *Loop =
          dyn_cast_or_null<CXXForRangeStmt>(Parents.getParent(&S));
      Loop && Loop->getLoopVarStmt() == &S)
    Builder.emit(
        ir::AssumeInst{.Container = Env.getOrCreateVariable(*cast<VarDecl>(
                           Loop->getRangeStmt()->getSingleDecl()))});
}

void CFGLowering::lowerReturn(const Stmt &S) {
  Builder.getCurrentBlock().Jump = ir::JumpKind::Return;
  Builder.getCurrentBlock().Loc = Builder.getDebugLoc();
  if (const auto *Coreturn = dyn_cast<CoreturnStmt>(&S)) {
    if (const Expr *Operand = Coreturn->getOperand())
      Builder.emitEscape(Env.materialize(*Operand));
    return;
  }
  if (const Expr *Value = cast<ReturnStmt>(S).getRetValue(); Value && Function)
    Objects.emitInitialization(ir::AccessPath(ir::ResultVariable),
                               Function->getReturnType(), *Value);
  Builder.emit(ir::EndScopeInst{});
}

//===----------------------------------------------------------------------===//
// Terminators
//===----------------------------------------------------------------------===//

void CFGLowering::lowerTerminator(const CFGBlock &Block, const Expr *LastExpr) {
  const Stmt *Terminator = Block.getTerminatorStmt();
  if (Block.hasNoReturnElement())
    return Builder.emit(ir::AbortInst{});
  if (const auto *Try = dyn_cast_or_null<CXXTryStmt>(Terminator))
    return lowerTryDispatch(Block, *Try);
  if (isa_and_nonnull<SwitchStmt>(Terminator) && LastExpr)
    return lowerSwitch(Block, *LastExpr);

  for (const CFGBlock *Successor : Block.succs())
    addSuccessor(Successor);
  if (!Terminator)
    return;
  const bool HasTwoSuccessors = Block.succ_size() == 2;
  Builder.setLocation(LastExpr && HasTwoSuccessors ? LastExpr->getExprLoc()
                                                   : Terminator->getBeginLoc());
  ir::BasicBlock &Lowered = Builder.getCurrentBlock();
  if (const auto *StaticInit = dyn_cast<DeclStmt>(Terminator)) {
    Lowered.Condition =
        getStaticInitCondition(*cast<VarDecl>(StaticInit->getSingleDecl()));
    Lowered.Classification = ir::ConditionKind::Initialized;
  } else if (HasTwoSuccessors && !isa<IndirectGotoStmt, AsmStmt>(Terminator)) {
    const auto *For = dyn_cast<ForStmt>(Terminator);
    const Expr *Condition = For && !For->getCond() ? nullptr : LastExpr;
    Lowered.Condition =
        Builder.materialize(Condition ? Env.getValue(*Condition) : ExprValue());
    Lowered.Classification =
        Classifier.classifyCondition(Condition, *Terminator);
  }
  Lowered.Loc = Builder.getDebugLoc();
  if (isa<BreakStmt>(Terminator))
    Lowered.Jump = ir::JumpKind::Break;
  else if (isa<ContinueStmt>(Terminator))
    Lowered.Jump = ir::JumpKind::Continue;
}

ir::AccessPath CFGLowering::getStaticInitCondition(const VarDecl &StaticLocal) {
  ir::AccessPath Flag =
      Builder.getModuleBuilder().getInitializedFlag(StaticLocal);
  // A number is not a resource, and a constant-initialized library object
  // exists before any code runs.
  const QualType Type = StaticLocal.getType();
  if (!StaticLocal.getInit() || Type->isArithmeticType() ||
      (StaticLocal.hasConstantInitialization() && Type->isRecordType() &&
       !Rules.isUserCode(*Type->getAsRecordDecl())))
    return {};
  return Flag;
}

void CFGLowering::lowerTryDispatch(const CFGBlock &Block,
                                   const CXXTryStmt &Try) {
  const uint32_t TryIndex = getOrCreateTryIndex(&Try);
  ir::TryBlock &Lowered = Builder.getFunction().TryBlocks[TryIndex];
  Lowered.DispatchBlock = Builder.getCurrentBlockIndex();
  for (const CFGBlock *Clause : Block.succs()) {
    const auto *Catch =
        Clause ? dyn_cast_or_null<CXXCatchStmt>(Clause->getLabel()) : nullptr;
    if (!Catch)
      continue;
    Lowered.CatchTypes.push_back(
        Catch->getExceptionDecl()
            ? getExceptionTypeNames(Catch->getCaughtType()).front()
            : "");
    addSuccessor(Clause);
  }
}

/// A switch becomes a chain of comparisons, so that the state in each case is
/// constrained by its label.
void CFGLowering::lowerSwitch(const CFGBlock &Block, const Expr &Subject) {
  const ExprValue SubjectValue =
      ExprValue::makeStored(Env.materialize(Subject));
  const bool IsStatusCode = Rules.isInNameList(
      NameList::StatusTypes, ignoreImplicitNodes(Subject).getType());
  // The last successor is the default case, or the statement after the switch.
  for (const CFGBlock *Target : llvm::drop_end(Block.succs())) {
    const auto *Case =
        Target ? dyn_cast_or_null<CaseStmt>(Target->getLabel()) : nullptr;
    if (!Case)
      continue;
    Builder.setLocation(Case->getBeginLoc());
    // The condition of a GNU case range is unknown.
    const std::optional<int64_t> Constant =
        Case->getRHS()
            ? std::nullopt
            : evaluateIntegerConstant(*Case->getLHS(), Rules.getASTContext());
    ir::BasicBlock &Lowered = Builder.getCurrentBlock();
    Lowered.Condition = Builder.materialize(
        Constant ? Exprs.emitComparison(SubjectValue,
                                        ExprValue::makeInteger(*Constant),
                                        *Case->getLHS(), /*IsNegated=*/false)
                 : ExprValue());
    addSuccessor(Target);
    Lowered.Successors.push_back(Builder.getCurrentBlockIndex() + 1);
    Lowered.Loc = Builder.getDebugLoc();
    if (IsStatusCode && Constant)
      Lowered.Classification = *Constant == 0 ? ir::ConditionKind::Success
                                              : ir::ConditionKind::Failure;
    Builder.startBlock();
  }
  addSuccessor(*Block.succ_rbegin());
}

} // namespace spanner_tidy
