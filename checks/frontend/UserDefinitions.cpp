//===--- UserDefinitions.cpp - Definitions in user code -------------------===//

#include "checks/frontend/UserDefinitions.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"
#include <optional>

using namespace clang;

namespace spanner_tidy {

/// Returns true if the initializer of a variable or a field can create a
/// resource or refer to a function.
static bool hasInitializerCode(const DeclaratorDecl &Target) {
  const auto *Variable = dyn_cast<VarDecl>(&Target);
  if (Variable && !Variable->isInvalidDecl() &&
      Variable->getType()->isArithmeticType() &&
      Variable->hasConstantInitialization())
    return false;
  return containsNode(getBodyOrInitializer(Target), [](const Stmt &S) {
    const auto *Reference = dyn_cast<DeclRefExpr>(&S);
    return isa<LambdaExpr, CXXConstructExpr, CXXMemberCallExpr>(S) ||
           (Reference && isa<FunctionDecl>(Reference->getDecl()));
  });
}

/// Returns the template whose specializations are visited at \p Class, or null.
/// That is its definition, or else its first declaration. For a third-party
/// template, it is a partial specialization.
static const ClassTemplateDecl *getVisitedTemplate(const Decl &Class,
                                                   RuleMatcher &Rules) {
  if (const auto *Partial =
          dyn_cast<ClassTemplatePartialSpecializationDecl>(&Class)) {
    const ClassTemplateDecl *Primary = Partial->getSpecializedTemplate();
    return Rules.isUserCode(*Primary) ? nullptr : Primary;
  }
  const auto *Template = dyn_cast<ClassTemplateDecl>(&Class);
  return Template && (Template->getTemplatedDecl()->hasDefinition()
                          ? Template->isThisDeclarationADefinition()
                          : Template->isFirstDecl())
             ? Template
             : nullptr;
}

using DefinitionVisitor = llvm::function_ref<void(const NamedDecl &)>;

static void visitDefinitions(const Decl &Declaration, RuleMatcher &Rules,
                             DefinitionVisitor Visit);

/// Returns the closure types of the lambda expressions in \p Function. They do
/// not include that of `decltype([] {})`.
static llvm::DenseSet<const Decl *>
collectClosures(const FunctionDecl &Function) {
  llvm::DenseSet<const Decl *> Closures;
  walkPreorder(Function.getBody(), [&](const Stmt &Node) {
    const auto *Lambda = dyn_cast<LambdaExpr>(&Node);
    if (Lambda)
      Closures.insert(Lambda->getLambdaClass());
    return true;
  });
  return Closures;
}

/// Visits the members of the local classes of \p Function and of its lambdas.
static void visitLocalClasses(const FunctionDecl &Function, RuleMatcher &Rules,
                              DefinitionVisitor Visit) {
  std::optional<llvm::DenseSet<const Decl *>> Closures;
  for (const Decl *Local : Function.decls()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Local);
    if (!Class || !Class->isThisDeclarationADefinition() ||
        Class->isInvalidDecl())
      continue;
    if (!Closures)
      Closures = collectClosures(Function);
    if (!Closures->contains(Class))
      visitDefinitions(*Class, Rules, Visit);
    else
      for (const CXXMethodDecl *Operator : getCallOperators(*Class))
        visitLocalClasses(*Operator, Rules, Visit);
  }
}

static void visitDefinitions(const Decl &Declaration, RuleMatcher &Rules,
                             DefinitionVisitor Visit) {
  const auto VisitChild = [&](const Decl *Child) {
    if (Child)
      visitDefinitions(*Child, Rules, Visit);
  };
  // `extern "C" {` may open in one file around the contents of another.
  if (!isa<TranslationUnitDecl, LinkageSpecDecl>(Declaration) &&
      !Rules.isUserCode(Declaration.getLocation()))
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration)) {
    if (Function->doesThisDeclarationHaveABody() && !Function->isImplicit() &&
        (Function->isUserProvided() || !isa<CXXMethodDecl>(Function))) {
      Visit(*Function);
      visitLocalClasses(*Function, Rules, Visit);
    }
  } else if (isa<VarDecl, FieldDecl>(Declaration)) {
    const auto &Target = cast<DeclaratorDecl>(Declaration);
    if (!Target.isTemplated() && hasInitializerCode(Target))
      Visit(Target);
  } else if (const auto *FunctionTemplate =
                 dyn_cast<FunctionTemplateDecl>(&Declaration)) {
    // The member template of an instantiated class has no body of its own.
    if (FunctionTemplate->isThisDeclarationADefinition() ||
        FunctionTemplate->getInstantiatedFromMemberTemplate())
      llvm::for_each(FunctionTemplate->specializations(), VisitChild);
  } else if (const ClassTemplateDecl *ClassTemplate =
                 getVisitedTemplate(Declaration, Rules)) {
    for (const ClassTemplateSpecializationDecl *Class :
         ClassTemplate->specializations())
      if (!Class->isExplicitSpecialization() &&
          (ClassTemplate == &Declaration ||
           Class->getTemplateInstantiationPattern() == &Declaration))
        llvm::for_each(Class->decls(), VisitChild);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&Declaration)) {
    if (const NamedDecl *Target = Friend->getFriendDecl();
        Target && Target->getAsFunction())
      VisitChild(Target);
  } else if (const auto *Scope = dyn_cast<DeclContext>(&Declaration)) {
    // Loading a whole precompiled header would take longer than the parse.
    if (isa<TranslationUnitDecl>(Scope))
      llvm::for_each(Scope->noload_decls(), VisitChild);
    else if (!Scope->isDependentContext())
      llvm::for_each(Scope->decls(), VisitChild);
  }
}

void forEachUserDefinition(ASTContext &AST, RuleMatcher &Rules,
                           llvm::function_ref<void(const NamedDecl &)> Visit) {
  visitDefinitions(*AST.getTranslationUnitDecl(), Rules, Visit);
}

static void
visitExportedGlobals(const DeclContext &Scope, RuleMatcher &Rules,
                     llvm::function_ref<void(const VarDecl &)> Visit) {
  for (const Decl *Member : Scope.noload_decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Member);
    if (Variable && Variable->getPreviousDecl() && !Variable->isTemplated() &&
        Variable->getDefinition() == Variable)
      Visit(*Variable);
    else if (isa<LinkageSpecDecl>(Member) ||
             (isa<NamespaceDecl>(Member) && Rules.isUserCode(*Member)))
      visitExportedGlobals(*cast<DeclContext>(Member), Rules, Visit);
  }
}

void forEachExportedGlobal(ASTContext &AST, RuleMatcher &Rules,
                           llvm::function_ref<void(const VarDecl &)> Visit) {
  visitExportedGlobals(*AST.getTranslationUnitDecl(), Rules, Visit);
}

std::vector<const NamedDecl *> collectUserDefinitions(ASTContext &AST,
                                                      RuleMatcher &Rules) {
  std::vector<const NamedDecl *> Definitions;
  forEachUserDefinition(AST, Rules, [&](const NamedDecl &Definition) {
    Definitions.push_back(&Definition);
  });
  return Definitions;
}

bool isUserInstantiation(const NamedDecl &Instantiation, RuleMatcher &Rules) {
  bool IsVisited = false;
  visitDefinitions(Instantiation, Rules,
                   [&](const NamedDecl &) { IsVisited = true; });
  const auto *Class = dyn_cast<CXXRecordDecl>(Instantiation.getDeclContext());
  return IsVisited && !(Class && Class->isLambda());
}

} // namespace spanner_tidy
