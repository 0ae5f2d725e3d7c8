//===--- ExistingConnection.cpp - Uses a connection in scope --------------===//

#include "checks/fixits/ExistingConnection.h"
#include "checks/fixits/ConnectionSharing.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include <functional>

using namespace clang;

namespace spanner_tidy {

/// Returns the variables and the fields that the function can name without a
/// new capture by reference, which might dangle.
static SmallVector<const ValueDecl *>
getDeclarationsInScope(const FunctionBodyIndex &Function) {
  SmallVector<const ValueDecl *> Declarations(Function.Definition.parameters());
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function.Outermost);
  bool HasThis = Method && Method->isImplicitObjectMemberFunction() &&
                 !isLambdaCallOperator(Method) &&
                 !isa<CXXConstructorDecl, CXXDestructorDecl>(Method);
  if (isLambdaCallOperator(&Function.Definition)) {
    const CXXRecordDecl &Closure =
        *cast<CXXMethodDecl>(Function.Definition).getParent();
    HasThis &= llvm::any_of(Closure.captures(),
                            std::mem_fn(&LambdaCapture::capturesThis));
    for (const LambdaCapture &Capture : Closure.captures())
      if (Capture.capturesVariable())
        Declarations.push_back(Capture.getCapturedVar());
  } else {
    HasThis &= &Function.Definition == &Function.Outermost;
  }
  if (HasThis)
    llvm::append_range(Declarations, Method->getParent()->fields());
  return Declarations;
}

/// Returns the variables of the namespaces around the function that the edited
/// file declares before it.
static SmallVector<const ValueDecl *>
getGlobalsOfFile(const FixContext &Context) {
  const FunctionBodyIndex &Function = Context.Function;
  const SourceManager &Sources = Function.AST.getSourceManager();
  SmallVector<const ValueDecl *> Globals;
  for (const DeclContext *Scope = &Function.Outermost; Scope;
       Scope = Scope->getLexicalParent())
    if (Scope->isFileContext())
      for (const Decl *Member : Scope->noload_decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Member);
            Variable && Variable->isFirstDecl() &&
            Sources.isInFileID(Variable->getLocation(),
                               Context.Editor.getFile()) &&
            Function.precedes(Variable->getEndLoc(),
                              Function.Outermost.getBeginLoc()))
          Globals.push_back(Variable);
  return Globals;
}

/// Returns the factory calls in the visible initializers of \p Declaration.
static SmallVector<const Expr *, 1>
findInitialConnections(RuleMatcher &Rules, const ValueDecl &Declaration) {
  SmallVector<const Stmt *> Initializers{getBodyOrInitializer(Declaration)};
  if (const auto *Field = dyn_cast<FieldDecl>(&Declaration))
    for (const auto *Constructor :
         cast<CXXRecordDecl>(Field->getParent())->ctors())
      if (const auto *Definition =
              cast_or_null<CXXConstructorDecl>(Constructor->getDefinition()))
        for (const CXXCtorInitializer *Initializer : Definition->inits())
          if (Initializer->getMember() == Field)
            Initializers.push_back(Initializer->getInit());
  SmallVector<const Expr *, 1> Calls;
  for (const Stmt *Initializer : Initializers)
    walkPreorder(Initializer, [&](const Stmt &Node) {
      if (const std::optional<CallParts> Call = decomposeIfCall(&Node);
          Call && hasEffect(Rules, *Call, ir::Opcode::Acquire))
        Calls.push_back(cast<Expr>(&Node));
      return true;
    });
  return Calls;
}

/// Returns true if the arguments of \p Call read nothing but constants and
/// members, so that they do not vary between the calls on one object.
static bool readsOnlyMembers(const FunctionBodyIndex &Function,
                             const Expr &Call) {
  return llvm::all_of(
      decomposeCall(Call)->Arguments, [&](const Expr *Argument) {
        const auto *Member =
            dyn_cast<MemberExpr>(&ignoreImplicitNodes(*Argument));
        return (Member &&
                isa<CXXThisExpr>(Member->getBase()->IgnoreImpCasts())) ||
               proveInvariantInProcess(Function, Call, Argument);
      });
}

/// Returns true if \p Candidate is likely to hold an open connection that
/// equals the result of \p Call.
static bool mayReplaceCall(const FunctionBodyIndex &Function,
                           const ValueDecl &Candidate, const Expr &Call) {
  // The function may be the one that sets it up, or may have moved from it.
  const auto IsReplaced = [&](const Stmt &Node) {
    if (!isa<DeclRefExpr, MemberExpr>(Node) ||
        getReferencedDecl(cast<Expr>(Node)) != &Candidate)
      return false;
    return llvm::any_of(findMutations(Function.Index, cast<Expr>(Node)),
                        [&](const Mutation &Change) {
                          return !Change.Call ||
                                 !hasEffect(Function.Rules,
                                            *decomposeCall(*Change.Call),
                                            ir::Opcode::Query);
                        });
  };
  const auto HidesCandidate = [&](const ParmVarDecl *Parameter) {
    return Parameter != &Candidate &&
           Parameter->getDeclName() == Candidate.getDeclName();
  };
  const auto IsSameCall = [&](const Expr *Other) {
    return Function.isSameExpression(*Other, Call);
  };
  return Candidate.getIdentifier() &&
         Function.isInAllBuilds(Candidate.getLocation()) &&
         !isNameHidden(Candidate, Function.Outermost.getBody()) &&
         llvm::none_of(Function.Outermost.parameters(), HidesCandidate) &&
         !containsNode(&Function.Body, IsReplaced) &&
         llvm::all_of(findInitialConnections(Function.Rules, Candidate),
                      IsSameCall);
}

/// Returns the class of the client that is constructed from \p Call alone, or
/// null.
static const CXXRecordDecl *getClientClass(const FunctionBodyIndex &Function,
                                           const Expr &Call) {
  const auto *Client = dyn_cast_or_null<CXXConstructExpr>(
      getParentIgnoringImplicit(Call, Function.Parents));
  return Client && acceptsConstLValue(Function, Call) &&
                 decomposeCall(*Client)->getSignature().ExplicitArgumentCount ==
                     1 &&
                 Function.Rules.isInNameList(NameList::CopyableClients,
                                             Client->getType())
             ? getClassDefinition(Client->getType())
             : nullptr;
}

bool useExistingConnection(const FixContext &Context, const Expr &Call) {
  const FunctionBodyIndex &Function = Context.Function;
  const CXXRecordDecl *Connection = getClassDefinition(Call.getType());
  const CXXRecordDecl *Client = getClientClass(Function, Call);
  SmallVector<const ValueDecl *> Candidates = getDeclarationsInScope(Function);
  llvm::append_range(Candidates, getGlobalsOfFile(Context));
  const auto IsOtherThan = [](const CXXRecordDecl *Class) {
    return [Class](const ValueDecl *Candidate) {
      return !Class || getClassDefinition(Candidate->getType()) != Class;
    };
  };
  const bool HasConnection = !llvm::all_of(Candidates, IsOtherThan(Connection));
  llvm::erase_if(Candidates, IsOtherThan(HasConnection ? Connection : Client));
  if (Candidates.size() != 1 ||
      !mayReplaceCall(Function, *Candidates.front(), Call) ||
      !(proveInvariantInProcess(Function, Call) ||
        (isa<FieldDecl>(Candidates.front()) &&
         readsOnlyMembers(Function, Call))))
    return false;

  const StringRef Name = Candidates.front()->getName();
  if (HasConnection)
    replaceWithVariable(Context, Call, Name);
  else
    Context.Editor.replaceTokens(Call.getSourceRange(), Name);
  Context.Title = std::format("use '{}'", Name);
  Context.addAssumption(
      "it is connected to the same database, with the same options");
  return true;
}

} // namespace spanner_tidy
