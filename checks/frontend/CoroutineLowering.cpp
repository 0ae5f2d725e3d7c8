//===--- CoroutineLowering.cpp - Lowering of coroutines -------------------===//

#include "checks/frontend/CoroutineLowering.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/StmtCXX.h"
#include <tuple>

using namespace clang;

namespace spanner_tidy {

/// Returns the field of a task that holds the operand of its `co_return`.
static ir::PathElement getAwaitedField() {
  return ir::PathElement::getField("$awaited");
}

/// Returns true if \p Type is a class that declares the promise of a coroutine.
static bool declaresPromise(QualType Type) {
  const CXXRecordDecl *Class = getClassDefinition(Type);
  return Class &&
         !Class->lookup(&Class->getASTContext().Idents.get("promise_type"))
              .empty();
}

CoroutineLowering::CoroutineLowering(IRBuilder &Builder, Environment &Env,
                                     ObjectLowering &Objects,
                                     const NamedDecl &Definition,
                                     const ParentMap &Parents)
    : Builder(Builder), Rules(Builder.getModuleBuilder().getRuleMatcher()),
      Env(Env), Objects(Objects), Parents(Parents) {
  if (!isa_and_nonnull<CoroutineBodyStmt>(Definition.getBody()))
    return;
  Coroutine = cast<FunctionDecl>(&Definition);
  walkPreorder(getBodyOrInitializer(Definition), [&](const Stmt &S) {
    registerOperand(S);
    return true;
  });
}

void CoroutineLowering::registerOperand(const Stmt &S) {
  if (const auto *Return = dyn_cast<CoreturnStmt>(&S);
      Return && Return->getOperand())
    ReturnValues.insert(&ignoreTransparentNodes(*Return->getOperand()));
  else if (const auto *Await = dyn_cast<CoawaitExpr>(&S);
           Await && Await->isPRValue() && !Await->getType()->isVoidType() &&
           isUserTask(*Await->getOperand()))
    AwaitedValues.try_emplace(&ignoreImplicitNodes(*Await->getOperand()));
}

bool CoroutineLowering::isUserTask(const Expr &Operand) {
  const auto *Call = dyn_cast<CallExpr>(&ignoreImplicitNodes(Operand));
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const CXXRecordDecl *Class = getClassDefinition(Operand.getType());
  // Any other class of the project is an awaiter.
  return Callee && Class && Rules.isUserCode(*Callee) &&
         (declaresPromise(Operand.getType()) || !Rules.isUserCode(*Class));
}

void CoroutineLowering::saveOperand(const Expr &E) {
  if (ReturnValues.contains(&E))
    saveReturnValue(E);
  if (const auto Entry = AwaitedValues.find(&E); Entry != AwaitedValues.end()) {
    Entry->second = Builder.createTemporary();
    Builder.emit(
        ir::CopyInst{.Dest = Entry->second,
                     .Source = Env.materialize(E) / getAwaitedField()});
  }
}

void CoroutineLowering::saveReturnValue(const Expr &Operand) {
  // Copying any other object would duplicate its destructor.
  const QualType Type = getTemplateArgumentType(Coroutine->getReturnType(), 0);
  if (Type.isNull() || !(Type->isScalarType() || Rules.carriesStatus(Type)))
    return;
  const ir::AccessPath Dest =
      ir::AccessPath(ir::ResultVariable) / getAwaitedField();
  Objects.emitEmplacement(
      Dest, Type,
      TypedValue{.Value = Env.getValue(Operand), .Type = Operand.getType()});
  Builder.emit(ir::EscapeInst{.Values = {Dest}, .MayCall = false});
}

/// Returns the result of the `await_ready` of \p Await, if that is a constant.
static std::optional<bool>
evaluateReadiness(const CoroutineSuspendExpr &Await) {
  const Expr *Ready = Await.getReadyExpr();
  const auto *Call =
      Ready ? dyn_cast<CallExpr>(&ignoreImplicitNodes(*Ready)) : nullptr;
  const FunctionDecl *Method = Call ? Call->getDirectCallee() : nullptr;
  const auto *Body =
      Method ? dyn_cast_or_null<CompoundStmt>(Method->getBody()) : nullptr;
  const auto *Return =
      Body ? dyn_cast_or_null<ReturnStmt>(Body->body_front()) : nullptr;
  if (!Return || !Return->getRetValue())
    return std::nullopt;
  const std::optional<int64_t> Value =
      evaluateIntegerConstant(*Return->getRetValue(), Method->getASTContext());
  return Value ? std::optional(*Value != 0) : std::nullopt;
}

void CoroutineLowering::lowerInitialSuspension() {
  if (!Coroutine || !containsNode(getBodyOrInitializer(*Coroutine),
                                  llvm::IsaPred<CoyieldExpr>))
    return;
  const auto *Await = dyn_cast<CoawaitExpr>(&ignoreImplicitNodes(*cast<Expr>(
      cast<CoroutineBodyStmt>(Coroutine->getBody())->getInitSuspendStmt())));
  if (Await && !evaluateReadiness(*Await).value_or(true))
    Builder.emit(ir::SuspendInst{});
}

std::vector<ir::AccessPath>
CoroutineLowering::findAwaitedInputs(const Expr &Operand) {
  std::vector<ir::AccessPath> Inputs{Env.materialize(Operand)};
  walkPreorder(&Operand, [&](const Stmt &S) {
    ir::AccessPath Path;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&S))
      Path = Env.findVariable(*Reference->getDecl());
    else if (isa<CXXThisExpr>(S))
      Path = Env.getThisObject();
    if (Path && !llvm::is_contained(Inputs, Path))
      Inputs.push_back(std::move(Path));
    return true;
  });
  return Inputs;
}

void CoroutineLowering::emitWait(const CoawaitExpr &Await) {
  const Expr &Operand = *Await.getOperand();
  const std::optional<CallParts> Call =
      decomposeCall(ignoreImplicitNodes(Operand));
  if (Rules.isInNameList(NameList::ImmediateAwaits, Operand.getType()) ||
      (Call && Rules.isInNameList(NameList::ImmediateAwaits, Call->Callee)) ||
      evaluateReadiness(Await).value_or(false))
    return;
  ir::WaitInst Wait;
  if (isUserTask(Operand))
    Wait.Task = Builder.getModuleBuilder().getFunctionId(*Call->Callee);
  else if (declaresPromise(Operand.getType()))
    return;
  if (Wait.Task || containsNode(&Operand, llvm::IsaPred<LambdaExpr>))
    Wait.Inputs = findAwaitedInputs(Operand);
  Builder.emit(std::move(Wait), "co_await");
}

ExprValue CoroutineLowering::lowerAwait(const CoawaitExpr &Await) {
  const Expr &Operand = *Await.getOperand();
  emitWait(Await);
  if (ir::AccessPath Value =
          AwaitedValues.lookup(&ignoreImplicitNodes(Operand)))
    return ExprValue::makeStored(std::move(Value));
  return Await.getResumeExpr() ? Env.getValue(*Await.getResumeExpr())
                               : ExprValue();
}

void CoroutineLowering::emitYieldedRows(const CoyieldExpr &Yield) {
  const Stmt *OutermostLoop = nullptr;
  for (const Stmt *S = &Yield; S; S = Parents.getParent(S))
    if (isLoop(*S))
      OutermostLoop = S;
  if (!OutermostLoop || !Coroutine)
    return;
  const ir::DebugLoc LoopLoc =
      Builder.getModuleBuilder().getDebugLoc(OutermostLoop->getBeginLoc());

  const ir::Function &Function = Builder.getFunction();
  SmallVector<ir::AccessPath, 2> Cursors;
  for (const ir::BasicBlock &Block : Function.Blocks) {
    for (const ir::Instruction &Inst : Function.getInstructions(Block))
      if (const auto *Advance = Inst.getIf<ir::AdvanceInst>();
          Advance && std::tie(Inst.Loc.Line, Inst.Loc.Column) >=
                         std::tie(LoopLoc.Line, LoopLoc.Column))
        Cursors.push_back(Advance->Resource);
    // After a test of a counter, an element may be a batch of rows.
    if (Block.Classification == ir::ConditionKind::Count)
      Cursors.clear();
  }

  ir::YieldInst Inst{.Dest = ir::AccessPath(ir::ResultVariable)};
  for (const ParmVarDecl *Parameter : Coroutine->parameters())
    if (Parameter->getType()->isReferenceType() &&
        Rules.isInNameList(NameList::StreamTypes, Parameter->getType()))
      Inst.References.push_back(Env.findVariable(*Parameter));
  for (const ir::AccessPath &Cursor : Cursors) {
    Inst.Rows = Cursor;
    Builder.emit(Inst, "co_yield");
  }
}

void CoroutineLowering::lowerYield(const CoyieldExpr &Yield) {
  emitYieldedRows(Yield);
  Builder.emitCoroutineDestruction();
}

} // namespace spanner_tidy
