//===--- OptionAnalysis.cpp - Properties of connection options ------------===//

#include "checks/fixits/OptionAnalysis.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the code that computes \p Value: its callees, and the initializers
/// and mutations of the variables of class type that they name.
static ReachableCode collectDefinitions(SyntaxIndex &Index, const Expr &Value) {
  ReachableCode Definitions(Index, &Value);
  llvm::DenseSet<const VarDecl *> Visited;
  // The list of nodes grows during this loop.
  for (size_t NodeIndex = 0; NodeIndex != Definitions.getNodes().size();
       ++NodeIndex) {
    const VarDecl *Variable =
        getNamedVariable(*Definitions.getNodes()[NodeIndex]);
    if (!Variable || !getClassDefinition(Variable->getType()) ||
        !Visited.insert(Variable).second)
      continue;
    if (const Expr *Initializer = Variable->getAnyInitializer())
      Definitions.addStatement(*Initializer);
    for (const DeclRefExpr *Reference : Index.findReferences(*Variable))
      for (const Mutation &Change : findMutations(Index, *Reference))
        if (const Stmt *Parent =
                Change.Call ? Change.Call
                            : Index.getParents().getParent(Change.Subject))
          Definitions.addStatement(*Parent);
  }
  return Definitions;
}

/// Returns the `Option` of a call such as `set<Option>(...)`, or a null type.
static QualType getOptionType(const CallParts &Call) {
  const TemplateArgumentList *Arguments =
      Call.Callee ? Call.Callee->getTemplateSpecializationArgs() : nullptr;
  return Arguments && Arguments->size() != 0 &&
                 Arguments->get(0).getKind() == TemplateArgument::Type
             ? Arguments->get(0).getAsType()
             : QualType();
}

bool hasUnshareableOption(SyntaxIndex &Index, const Expr &Call) {
  const auto IsUnshareable = [&](QualType Type) {
    return Index.Rules.isInNameList(NameList::Unshareable, Type);
  };
  const auto IsUnshareableArgument = [&](const Expr *Argument) {
    return !isa<CXXDefaultArgExpr>(Argument) &&
           IsUnshareable(Argument->getType());
  };
  const ReachableCode Definitions = collectDefinitions(Index, Call);
  return Definitions.callsAnyOf(NameList::Unshareable) ||
         Definitions.containsNode([&](const Stmt &Node) {
           const std::optional<CallParts> Inner = decomposeIfCall(&Node);
           return Inner &&
                  (IsUnshareable(getOptionType(*Inner)) ||
                   llvm::any_of(Inner->Arguments, IsUnshareableArgument));
         });
}

/// Returns true if \c collectDefinitions finds every value that the options
/// variable \p Variable receives.
static bool hasOnlyVisibleDefinitions(SyntaxIndex &Index,
                                      const VarDecl &Variable) {
  if (isa<ParmVarDecl>(Variable) || !Variable.getAnyInitializer())
    return false;
  if (!Variable.hasLocalStorage())
    return Variable.getType().isConstQualified();
  const auto IsAssignmentOrSetter = [](const Mutation &Change) {
    return Change.Kind == MutationKind::Write ||
           (Change.Kind == MutationKind::MethodCall &&
            getClassDefinition(Change.Call->getType()) ==
                getClassDefinition(Change.Subject->getType()));
  };
  return llvm::all_of(Index.findReferences(Variable),
                      [&](const DeclRefExpr *Reference) {
                        return llvm::all_of(findMutations(Index, *Reference),
                                            IsAssignmentOrSetter);
                      });
}

/// Returns true if \p Source, an expression of the options' type, adds only
/// comparable options, given that the same holds for its operands.
static bool isComparableSource(SyntaxIndex &Index, const Expr &Source) {
  if (isa<DeclRefExpr, MemberExpr>(Source)) {
    const auto *Variable = dyn_cast<VarDecl>(getReferencedDecl(Source));
    return Variable && hasOnlyVisibleDefinitions(Index, *Variable);
  }
  const std::optional<CallParts> Call = decomposeCall(Source);
  if (!Call)
    return !isa<UnaryOperator, ArraySubscriptExpr>(Source);
  if (const auto *Constructor =
          dyn_cast_or_null<CXXConstructorDecl>(Call->Callee))
    return Constructor->isDefaultConstructor() ||
           Constructor->isCopyOrMoveConstructor();
  return cast<CallExpr>(Source).isCallToStdMove() ||
         Index.findDefinition(Call->Callee) ||
         Index.Rules.isInNameList(NameList::ComparableOptions,
                                  getOptionType(*Call));
}

bool hasOnlyComparableOptions(SyntaxIndex &Index, const Expr &Options) {
  const CXXRecordDecl *OptionsClass = getClassDefinition(Options.getType());
  const ReachableCode Definitions = collectDefinitions(Index, Options);
  return !Definitions.containsNode([&](const Stmt &Node) {
    const auto *Source = dyn_cast<Expr>(&Node);
    return Source && getClassDefinition(Source->getType()) == OptionsClass &&
           !isComparableSource(Index, *Source);
  });
}

bool mayReadOption(SyntaxIndex &Index, const Expr &Setter) {
  const CallParts SetterParts = *decomposeCall(Setter);
  const auto IsGetter = [&](const Stmt &Node) {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(&Node);
    return Call && Call->getRecordDecl() == SetterParts.Class &&
           getClassDefinition(Call->getType()) != SetterParts.Class &&
           getOptionType(*decomposeCall(*Call)) == getOptionType(SetterParts);
  };
  for (const FunctionDecl *Function : Index.getFunctions())
    for (const Stmt *Root : Index.getRootStatements(*Function))
      if (containsNode(Root, IsGetter))
        return true;
  return false;
}

} // namespace spanner_tidy
