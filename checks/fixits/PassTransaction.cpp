//===--- PassTransaction.cpp - Reads in the open transaction --------------===//

#include "checks/fixits/PassTransaction.h"
#include "checks/fixits/AliasAnalysis.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/TypeQueries.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if a literal in \p Function names a schema that a read-write
/// transaction cannot read.
static bool namesReadOnlySchema(const FunctionBodyIndex &Function) {
  return containsNode(Function.Outermost.getBody(), [&](const Stmt &Node) {
    const auto *Literal = dyn_cast<StringLiteral>(&Node);
    return Literal &&
           Function.Rules.getRules().isInNameList(NameList::ReadOnlyQueries,
                                                  Literal->getBytes().lower());
  });
}

/// Returns the first parameter of \p Function that an overload of \p Callee
/// takes as an additional first argument, or null.
static const ParmVarDecl *findTransactionParameter(const FunctionDecl &Function,
                                                   const FunctionDecl &Callee) {
  for (const ParmVarDecl *Parameter : Function.parameters()) {
    const CXXRecordDecl *Class = getClassDefinition(Parameter->getType());
    const auto TakesParameterFirst = [&](const NamedDecl *Candidate) {
      const auto *Overload = dyn_cast<FunctionDecl>(Candidate);
      return Overload &&
             Overload->getNumParams() == Callee.getNumParams() + 1 &&
             getClassDefinition(Overload->getParamDecl(0)->getType()) == Class;
    };
    if (Class &&
        llvm::any_of(Callee.getDeclContext()->lookup(Callee.getDeclName()),
                     TakesParameterFirst))
      return Parameter;
  }
  return nullptr;
}

/// Returns true if \p Parameter may be moved from or assigned before \p Query.
static bool mayBeModifiedBefore(const FunctionBodyIndex &Function,
                                const ParmVarDecl &Parameter,
                                const Expr &Query) {
  return llvm::any_of(
      Function.Index.findReferences(Parameter),
      [&](const DeclRefExpr *Reference) {
        return !findMutations(Function.Index, *Reference).empty() &&
               (Function.precedes(Reference->getLocation(),
                                  Query.getEndLoc()) ||
                Function.findOutermostLoop(Query));
      });
}

bool buildEdits(const FixContext &Context, const PassTransactionFix &) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Query =
      Function.findCall(Context.FindingPosition, ir::Opcode::Query);
  // A stream that outlives the callback would outlive its transaction.
  if (!Query ||
      mayBeAliased(Function.Index, *Query, Function.Body.getBeginLoc()) ||
      namesReadOnlySchema(Function))
    return false;
  const CallParts Call = *decomposeCall(*Query);
  const ParmVarDecl *Transaction =
      findTransactionParameter(Function.Definition, *Call.Callee);
  if (!Transaction || Call.Arguments.empty() ||
      mayBeModifiedBefore(Function, *Transaction, *Query) ||
      (Transaction->getIdentifier() &&
       isNameHidden(*Transaction, &Function.Body)))
    return false;

  std::string Name = Transaction->getName().str();
  if (Name.empty()) {
    Name = Context.Names.createUniqueName("txn");
    Context.Editor.insertText(Transaction->getLocation(), " " + Name);
  }
  Context.Editor.insertText(Call.Arguments.front()->getBeginLoc(), Name + ", ");
  return true;
}

} // namespace spanner_tidy
