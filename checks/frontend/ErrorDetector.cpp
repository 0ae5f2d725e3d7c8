//===--- ErrorDetector.cpp - Code that Clang parsed with errors -----------===//

#include "checks/frontend/ErrorDetector.h"
#include "checks/frontend/SkippedTokens.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace spanner_tidy {

ErrorDetector::ErrorDetector(ASTContext &AST, RuleMatcher &Rules)
    : AST(AST), Rules(Rules),
      HasCompileErrors(AST.getDiagnostics().hasUncompilableErrorOccurred()) {}

static bool isInvalidDeclaration(const Decl *Declaration) {
  if (!Declaration)
    return false;
  const auto *Value = dyn_cast<ValueDecl>(Declaration);
  return Declaration->isInvalidDecl() ||
         (Value &&
          (Value->getType().isNull() || Value->getType()->containsErrors()));
}

bool ErrorDetector::hasErrors(const NamedDecl &Definition) {
  if (isInvalidDeclaration(&Definition))
    return true;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Definition))
    return isInvalidClass(*Class);
  const auto *Function = dyn_cast<FunctionDecl>(&Definition);
  if (!Function) {
    const Stmt *Initializer = getBodyOrInitializer(Definition);
    return !Initializer || hasErrors(Initializer, /*InTemplate=*/false);
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      if (!Initializer->getInit() ||
          isInvalidDeclaration(Initializer->getAnyMember()) ||
          hasErrors(Initializer->getInit(), /*InTemplate=*/false))
        return true;
  // An instantiation omits tokens, such as those of a fold expression, so its
  // pattern shows whether the parser has skipped any.
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  const Stmt *PatternBody = Pattern ? Pattern->getBody() : nullptr;
  const llvm::SaveAndRestore TokenScope(ShouldCheckTokens, HasCompileErrors);
  if (HasCompileErrors && hasErrors(PatternBody, /*InTemplate=*/true))
    return true;
  ShouldCheckTokens &= !PatternBody;
  return llvm::any_of(Function->parameters(), isInvalidDeclaration) ||
         hasErrors(Function->getBody(), /*InTemplate=*/false) ||
         (HasCompileErrors && hasSkippedTokens(*Function));
}

bool ErrorDetector::hasErrors(const Stmt *Root, bool InTemplate) {
  bool HasErrors = false;
  llvm::SmallPtrSet<const Stmt *, 4> VisitedSeparately;
  walkPreorder(Root, [&](const Stmt &Statement) {
    if (HasErrors || VisitedSeparately.contains(&Statement))
      return false;
    HasErrors = isInvalidStatement(Statement, InTemplate);
    // An error in a lambda's body is one in the enclosing function too, because
    // the body determines the implicit captures.
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Statement);
        Lambda && !HasErrors && Lambda->isGenericLambda()) {
      VisitedSeparately.insert(Lambda->getBody());
      HasErrors = hasErrors(Lambda->getBody(), /*InTemplate=*/true);
    }
    // Instantiation replaces a discarded branch with an empty statement that
    // has the branch's source range.
    if (const auto *If = dyn_cast<IfStmt>(&Statement); If && If->isConstexpr())
      for (const Stmt *Branch : {If->getThen(), If->getElse()})
        if (isa_and_nonnull<CompoundStmt, NullStmt>(Branch) &&
            Branch->children().empty() && If->getCond() &&
            evaluateIntegerConstant(*If->getCond(), AST) ==
                (Branch != If->getThen()))
          VisitedSeparately.insert(Branch);
    return !HasErrors;
  });
  return HasErrors;
}

bool ErrorDetector::isInvalidStatement(const Stmt &Statement, bool InTemplate) {
  if (const auto *Expression = dyn_cast<Expr>(&Statement))
    return isInvalidExpression(*Expression, InTemplate);
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement);
      Declarations && llvm::any_of(Declarations->decls(), isInvalidDeclaration))
    return true;
  if (const auto *Catch = dyn_cast<CXXCatchStmt>(&Statement))
    return isInvalidDeclaration(Catch->getExceptionDecl());
  if (const auto *Loop = dyn_cast<CXXForRangeStmt>(&Statement))
    return !Loop->getBody() || (!InTemplate && !Loop->getCond());
  if (const auto *Goto = dyn_cast<GotoStmt>(&Statement))
    return !Goto->getLabel()->getStmt();
  return ShouldCheckTokens && hasSkippedTokens(Statement, AST);
}

bool ErrorDetector::isInvalidExpression(const Expr &Expression,
                                        bool InTemplate) {
  if (Expression.containsErrors())
    return true;
  if (InTemplate)
    return false;
  if (Expression.getType().isNull() || Expression.isTypeDependent() ||
      Expression.isValueDependent())
    return true;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Expression))
    return isInvalidDeclaration(Reference->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(&Expression))
    return isInvalidDeclaration(Member->getMemberDecl());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Expression))
    return Lambda->getLambdaClass()->isInvalidDecl() ||
           isInvalidDeclaration(Lambda->getCallOperator());
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(Expression)) {
    const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&Expression);
    const Expr *Default = Argument
                              ? Argument->getExpr()
                              : cast<CXXDefaultInitExpr>(Expression).getExpr();
    // The entry is true during the visit, as a cyclic default is an error.
    if (InvalidDefaults.try_emplace(Default, true).second && Default) {
      const bool HasErrors = hasErrors(Default, /*InTemplate=*/false);
      InvalidDefaults[Default] = HasErrors;
    }
    return InvalidDefaults.lookup(Default);
  }
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Expression);
      Construction && isInvalidDeclaration(Construction->getConstructor()))
    return true;
  if (const auto *Call = dyn_cast<CallExpr>(&Expression);
      Call && HasCompileErrors && passesStatusToInvalidCallee(*Call))
    return true;
  return Expression.isPRValue() && hasInvalidClass(Expression.getType());
}

bool ErrorDetector::passesStatusToInvalidCallee(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee()
                                   ? Call.getDirectCallee()->getDefinition()
                                   : nullptr;
  if (!Callee || !Callee->getBody() || !Rules.isUserCode(*Callee) ||
      llvm::none_of(Callee->parameters(), [&](const ParmVarDecl *Parameter) {
        return Rules.carriesStatus(Parameter->getType());
      }))
    return false;
  if (InvalidCallees.try_emplace(Callee, false).second) {
    const bool HasErrors = hasErrors(*Callee);
    InvalidCallees[Callee] = HasErrors;
  }
  return InvalidCallees.lookup(Callee);
}

bool ErrorDetector::hasInvalidClass(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() || Type->isReferenceType()
          ? nullptr
          : getClassDefinition(QualType(Type->getBaseElementTypeUnsafe(), 0));
  if (!Class)
    return false;
  if (!HasCompileErrors)
    return Class->isInvalidDecl();
  if (InvalidClasses.try_emplace(Class, false).second) {
    const bool IsInvalid = isInvalidClass(*Class) ||
                           hasInvalidClass(getTemplateArgumentType(Type, 0)) ||
                           hasInvalidClass(getTemplateArgumentType(Type, 1));
    InvalidClasses[Class] = IsInvalid;
  }
  return InvalidClasses.lookup(Class);
}

bool ErrorDetector::isInvalidClass(const CXXRecordDecl &Class) {
  if (Class.isInvalidDecl() || !Class.isCompleteDefinition())
    return true;
  if (!HasCompileErrors || Class.isLambda() || !Rules.isUserCode(Class))
    return false;
  return hasSkippedDestructor(Class) ||
         llvm::any_of(Class.methods(),
                      [](const CXXMethodDecl *Method) {
                        return isa<CXXDestructorDecl>(Method) &&
                               Method->isInvalidDecl();
                      }) ||
         llvm::any_of(Class.bases(),
                      [&](const CXXBaseSpecifier &Base) {
                        return hasInvalidClass(Base.getType());
                      }) ||
         llvm::any_of(Class.fields(), [&](const FieldDecl *Field) {
           return hasInvalidClass(Field->getType());
         });
}

} // namespace spanner_tidy
