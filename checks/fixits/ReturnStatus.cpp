//===--- ReturnStatus.cpp - Returns of a failed status --------------------===//

#include "checks/fixits/ReturnStatus.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/StatusSyntax.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"

using namespace clang;

namespace spanner_tidy {

/// Spells the status in \p Object, if \p Function can return it.
static std::optional<StatusSpelling>
spellReturnedStatus(const FunctionBodyIndex &Function, QualType Type,
                    StringRef Object) {
  const FunctionDecl &Definition = Function.Definition;
  const QualType ReturnType = Definition.getReturnType();
  std::optional<StatusSpelling> Source =
      spellStatus(Function.Rules, Type, Object);
  const std::optional<StatusSpelling> Dest =
      spellStatus(Function.Rules, ReturnType, "");
  if (!Source || !Dest || Source->StatusClass != Dest->StatusClass ||
      ReturnType->isReferenceType())
    return std::nullopt;
  // A deduced return type must be the same in every `return` statement.
  if (Definition.getDeclaredReturnType()->getContainedAutoType() &&
      (getClassDefinition(ReturnType) != Source->StatusClass ||
       Definition.getDeclaredReturnType()
           ->getContainedAutoType()
           ->isDecltypeAuto()))
    return std::nullopt;
  return Source;
}

static std::string formatEarlyReturn(const StatusSpelling &Spelling) {
  return std::format("if ({}) return {};", Spelling.FailureTest,
                     Spelling.Status);
}

/// Spells the status field in the value of the wrapper \p Object.
static std::optional<StatusSpelling>
spellBatchStatus(const FunctionBodyIndex &Function, QualType Type,
                 StringRef Object) {
  const CXXRecordDecl *Batch =
      getClassDefinition(getTemplateArgumentType(Type, 0));
  const std::optional<StatusSpelling> Wrapper =
      spellStatus(Function.Rules, Type, Object);
  if (!Batch || !Wrapper)
    return std::nullopt;
  for (const FieldDecl *Field : Batch->fields())
    if (std::optional<StatusSpelling> Spelling = spellReturnedStatus(
            Function, Field->getType(),
            std::format("{}->{}", Object, Field->getName()))) {
      Spelling->FailureTest =
          std::format("{} && {}", StringRef(Wrapper->FailureTest).drop_front(),
                      Spelling->FailureTest);
      return Spelling;
    }
  return std::nullopt;
}

/// Tests the result of the reported call in the statement after it.
static bool testAfterCall(const FixContext &Context, bool IsBatch) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Call =
      Function.findCall(Context.FindingPosition, [&](const CallParts &Parts) {
        return Function.Rules.carriesStatus(Parts.Callee->getReturnType());
      });
  if (!Call)
    return false;
  const Stmt &Statement = Function.getEnclosingStatement(*Call);
  const CompoundStmt *Block = Function.getParentBlock(Statement);
  if (!Block)
    return false;

  std::string Name;
  if (const VarDecl *Variable = Function.getInitializedVariable(*Call);
      Variable && Variable == getDeclaredVariable(&Statement)) {
    Name = Variable->getName();
  } else if (const auto *Discarded = dyn_cast<Expr>(&Statement);
             Discarded && &ignoreImplicitNodes(*Discarded) == Call &&
             !hasJumpTarget(getStatementsAfter(*Block, Statement))) {
    Name = Context.Names.createUniqueName("result");
    Context.Editor.insertText(Statement.getBeginLoc(), "auto " + Name + " = ");
  } else {
    return false;
  }
  const std::optional<StatusSpelling> Spelling =
      IsBatch ? spellBatchStatus(Function, Call->getType(), Name)
              : spellReturnedStatus(Function, Call->getType(), Name);
  if (Spelling)
    Context.Editor.insertAfter(Statement, formatEarlyReturn(*Spelling));
  return Spelling.has_value();
}

/// Tests the variable that the reported operator unwraps, before its statement.
static bool testBeforeUnwrap(const FixContext &Context) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Unwrap =
      Function.findCall(Context.FindingPosition, ir::Opcode::Unwrap);
  const Expr *Object = Unwrap ? decomposeCall(*Unwrap)->Object : nullptr;
  if (!Object || !Function.isUnconditional(*Unwrap))
    return false;
  if (const auto *Move = dyn_cast<CallExpr>(&ignoreImplicitNodes(*Object));
      Move && Move->isCallToStdMove())
    Object = Move->getArg(0);
  const VarDecl *Variable = getNamedVariable(ignoreImplicitNodes(*Object));
  const Stmt &Statement = Function.getEnclosingStatement(*Unwrap);
  // Another reference in the statement may be the assignment of the variable.
  if (!Variable || !Variable->isLocalVarDeclOrParm() ||
      !Function.precedes(Variable->getLocation(), Statement.getBeginLoc()) ||
      !Function.contains(*Unwrap,
                         *findReferencesIn(&Statement, *Variable).front()))
    return false;
  const std::optional<StatusSpelling> Spelling =
      spellReturnedStatus(Function, Variable->getType(), Variable->getName());
  if (Spelling)
    Context.Editor.insertBefore(Statement, formatEarlyReturn(*Spelling));
  return Spelling.has_value();
}

/// Replaces the jump in the reported `if (!row) break;`.
static bool replaceJump(const FixContext &Context) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Test = Function.findCall(Context.FindingPosition);
  const auto *If =
      Test ? dyn_cast<IfStmt>(&Function.getEnclosingStatement(*Test)) : nullptr;
  const VarDecl *Row = If ? findFailedVariable(Function.Rules, *If) : nullptr;
  if (!Row)
    return false;
  const Stmt *Jump = If->getThen();
  if (const auto *Block = dyn_cast<CompoundStmt>(Jump);
      Block && Block->size() == 1)
    Jump = Block->body_front();
  const std::optional<StatusSpelling> Spelling =
      spellReturnedStatus(Function, Row->getType(), Row->getName());
  if (!Spelling || !isa<BreakStmt, ContinueStmt>(Jump))
    return false;
  Context.Editor.replaceTokens(Jump->getSourceRange(),
                               "return " + Spelling->Status);
  return true;
}

/// Returns true if an early return at \p Position could skip a later release.
static bool hasLaterRelease(const FunctionBodyIndex &Function,
                            const SourcePosition &Position) {
  const SourceLocation Loc = getSourceLocation(Position, Function.AST);
  return containsNode(&Function.Body, [&](const Stmt &Node) {
    const std::optional<CallParts> Call = decomposeIfCall(&Node);
    return Call && Call->Callee &&
           hasEffect(Function.Rules, *Call, ir::Opcode::Release) &&
           Function.precedes(Loc, Node.getBeginLoc());
  });
}

bool buildEdits(const FixContext &Context, const ReturnStatusFix &Request) {
  if (hasLaterRelease(Context.Function, Context.FindingPosition))
    return false;
  switch (Request.Defect) {
    using enum ReturnStatusFix::Kind;
  case UnreadResult:
  case UnreadBatchStatus:
    return testAfterCall(Context, Request.Defect == UnreadBatchStatus);
  case UntestedUnwrap:
    return testBeforeUnwrap(Context);
  case SkippedRow:
    return replaceJump(Context);
  }
  std::unreachable();
}

} // namespace spanner_tidy
