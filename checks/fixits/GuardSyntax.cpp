//===--- GuardSyntax.cpp - How a file writes a scope guard ----------------===//

#include "checks/fixits/GuardSyntax.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

namespace {

/// The field that decides whether the destructor of a guard runs its callable.
struct ArmingField {
  /// This is null if the destructor always runs a callable that it has.
  const ValueDecl *Field = nullptr;
  bool ArmedValue = true;
};

} // namespace

/// Returns the only statement of \p Body, through any braces. Returns null if
/// there are several, or if \p Body is null.
static const Stmt *getOnlyStatement(const Stmt *Body) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Body))
    Body = Block->size() == 1 ? Block->body_front() : nullptr;
  const auto *Expression = dyn_cast_or_null<Expr>(Body);
  return Expression ? &ignoreImplicitNodes(*Expression) : Body;
}

/// Returns the field of `this` that \p Value is or converts, or null.
static const ValueDecl *getOwnField(const Expr &Value) {
  const Expr &Inner = ignoreImplicitNodes(Value);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Inner);
      Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()))
    return getOwnField(*Call->getImplicitObjectArgument());
  const auto *Member = dyn_cast<MemberExpr>(&Inner);
  return Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? Member->getMemberDecl()
             : nullptr;
}

/// Returns true if each constructor of \p Class that is neither a copy nor a
/// move arms the guard.
static bool startsArmed(const CXXRecordDecl &Class, const ArmingField &Arming) {
  SmallVector<std::optional<int64_t>> InitialValues;
  for (const CXXConstructorDecl *Constructor : Class.ctors())
    if (const auto *Definition =
            cast_or_null<CXXConstructorDecl>(Constructor->getDefinition());
        Definition && !Constructor->isCopyOrMoveConstructor())
      for (const CXXCtorInitializer *Initializer : Definition->inits())
        if (Initializer->getMember() == Arming.Field)
          InitialValues.push_back(evaluateIntegerConstant(
              *Initializer->getInit(), Class.getASTContext()));
  return !InitialValues.empty() && llvm::all_equal(InitialValues) &&
         InitialValues.front() == Arming.ArmedValue;
}

/// Matches a destructor that is `callable_();` or `if (armed_) callable_();`.
/// Any other class may run its callable only on some exits, or do more.
static std::optional<ArmingField> matchGuardClass(const CXXRecordDecl &Class) {
  const CXXDestructorDecl *Destructor = Class.getDestructor();
  const Stmt *Statement =
      getOnlyStatement(Destructor ? Destructor->getBody() : nullptr);
  ArmingField Arming;
  if (const auto *If = dyn_cast_or_null<IfStmt>(Statement)) {
    if (If->getElse() || If->getInit() || !If->getCond())
      return std::nullopt;
    const Expr *Condition = &ignoreImplicitNodes(*If->getCond());
    if (const auto *Not = dyn_cast<UnaryOperator>(Condition);
        Not && Not->getOpcode() == UO_LNot) {
      Condition = Not->getSubExpr();
      Arming.ArmedValue = false;
    }
    Arming.Field = getOwnField(*Condition);
    Statement = Arming.Field ? getOnlyStatement(If->getThen()) : nullptr;
  }
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(Statement);
  const ValueDecl *Callable = Call && Call->getOperator() == OO_Call
                                  ? getOwnField(*Call->getArg(0))
                                  : nullptr;
  if (!Callable)
    return std::nullopt;
  if (!Arming.Field || (Arming.Field == Callable && Arming.ArmedValue))
    return ArmingField();
  return startsArmed(Class, Arming) ? std::optional(Arming) : std::nullopt;
}

/// Returns true if all that \p Method does is to disarm its guard.
static bool disarmsGuard(const CXXMethodDecl &Method,
                         const ArmingField &Arming) {
  // A method of a template has no body until it is called.
  const FunctionDecl *Pattern = Method.getTemplateInstantiationPattern();
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(
      getOnlyStatement((Pattern ? Pattern : &Method)->getBody()));
  if (!Arming.Field || !Assignment || Assignment->getOpcode() != BO_Assign)
    return false;
  const ValueDecl *Field = getOwnField(*Assignment->getLHS());
  const auto *Value = dyn_cast<CXXBoolLiteralExpr>(Assignment->getRHS());
  return Field && Field->getDeclName() == Arming.Field->getDeclName() &&
         Value && Value->getValue() != Arming.ArmedValue;
}

/// Returns the lambda that is the only argument of \p Call, or null.
static const LambdaExpr *getLambdaArgument(const CallParts &Call) {
  if (Call.Object || Call.Arguments.size() != 1)
    return nullptr;
  const Expr &Argument = ignoreImplicitNodes(*Call.Arguments.front());
  // The lambda may be converted to a type-erased function first.
  if (const auto *Conversion = dyn_cast<CXXConstructExpr>(&Argument))
    return getLambdaArgument(*decomposeCall(*Conversion));
  return dyn_cast<LambdaExpr>(&Argument);
}

/// Returns true if the edited function can name \p Declaration.
static bool isVisibleGuardName(const FunctionBodyIndex &Function,
                               const NamedDecl &Declaration) {
  return Declaration.getDeclContext()->getRedeclContext()->isFileContext() &&
         Function.precedes(Declaration.getLocation(),
                           Function.Outermost.getBeginLoc()) &&
         (!Function.Rules.isUserCode(Declaration) ||
          Function.isInAllBuilds(Declaration.getLocation()));
}

/// Returns the syntax of \p Variable if it is a guard that runs a lambda.
static std::optional<GuardSyntax> getSyntaxOf(const FixContext &Context,
                                              const VarDecl &Variable) {
  RuleMatcher &Rules = Context.Function.Rules;
  const CXXRecordDecl *Class = Variable.getType()->getAsCXXRecordDecl();
  if (!Class || !Variable.getInit())
    return std::nullopt;
  const Expr &Creation = ignoreImplicitNodesAndCasts(*Variable.getInit());
  const std::optional<CallParts> Call = decomposeCall(Creation);
  const LambdaExpr *Lambda =
      Call && Call->Callee ? getLambdaArgument(*Call) : nullptr;
  if (!Lambda)
    return std::nullopt;
  const std::optional<ArmingField> Arming =
      Rules.isUserCode(*Class) ? matchGuardClass(*Class) : std::nullopt;
  if (!Arming && !hasEffect(Rules, *Call, ir::Opcode::Defer))
    return std::nullopt;
  // Otherwise the template arguments are written out, or a factory may have
  // wrapped the lambda.
  const bool IsDeduced =
      llvm::any_of(getTemplateArgumentTypes(Class), [&](QualType Argument) {
        return Argument->getAsCXXRecordDecl() == Lambda->getLambdaClass();
      });
  const bool IsFactory = isa<CallExpr>(Creation);
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  const NamedDecl &Name =
      IsFactory ? *Call->Callee : static_cast<const NamedDecl &>(*Class);
  if ((!IsDeduced && (IsFactory || Instance)) ||
      !isVisibleGuardName(Context.Function, Name))
    return std::nullopt;

  const std::string Spelling = Context.Names.spellShortName(Name);
  GuardSyntax Syntax{.Type = Spelling, .Prefix = "(", .Suffix = ")"};
  if (IsFactory)
    Syntax = {.Type = "auto", .Prefix = " = " + Spelling + "(", .Suffix = ")"};
  else if (Variable.getInitStyle() == VarDecl::CInit &&
           !cast<CXXConstructorDecl>(Call->Callee)->isExplicit())
    Syntax = {.Type = Spelling, .Prefix = " = "};
  for (const CXXMethodDecl *Method : Class->methods())
    if (Method->getAccess() == AS_public && Method->getIdentifier() &&
        Method->param_empty() &&
        (Arming ? disarmsGuard(*Method, *Arming)
                : hasEffect(Rules, {.Callee = Method, .Class = Class},
                            ir::Opcode::CancelDeferred))) {
      Syntax.CancelMethod = getSimpleName(*Method);
      Syntax.CancelsAsRValue = Method->getRefQualifier() == RQ_RValue;
    }
  return Syntax;
}

static std::optional<GuardSyntax> findGuardOfFile(const FixContext &Context) {
  const SourceManager &Sources = Context.Function.AST.getSourceManager();
  for (const VarDecl *Variable :
       Context.Function.Index.getVariablesWithLambda())
    if (Variable->getLocation().isFileID() &&
        Sources.getFileID(Variable->getLocation()) == Context.Editor.getFile())
      if (std::optional<GuardSyntax> Syntax = getSyntaxOf(Context, *Variable))
        return Syntax;
  return std::nullopt;
}

std::optional<GuardSyntax> findGuardSyntax(const FixContext &Context) {
  if (std::optional<GuardSyntax> Syntax = findGuardOfFile(Context))
    return Syntax;
  const std::string Absl = Context.Names.spellQualifier("absl");
  GuardSyntax Syntax{.Type = Absl + "Cleanup",
                     .Prefix = " = ",
                     .CancelMethod = "Cancel",
                     .CancelsAsRValue = true,
                     .Header = "absl/cleanup/cleanup.h"};
  if (!Context.Function.AST.getLangOpts().CPlusPlus17) {
    Syntax.Type = "auto";
    Syntax.Prefix = " = " + Absl + "MakeCleanup(";
    Syntax.Suffix = ")";
  }
  return Context.CanInclude(Syntax.Header) ? std::optional(Syntax)
                                           : std::nullopt;
}

std::string GuardSyntax::spellDeclaration(const FixContext &Context,
                                          StringRef Name,
                                          StringRef Lambda) const {
  if (!Header.empty())
    Context.Editor.addInclude(Header);
  return std::format("{} {}{}{}{};", Type, Name, Prefix, Lambda, Suffix);
}

std::string GuardSyntax::spellCancellation(const FixContext &Context,
                                           StringRef Name) const {
  if (!CancelsAsRValue)
    return std::format("{}.{}();", Name, CancelMethod);
  Context.Editor.addInclude("<utility>");
  return std::format("{}move({}).{}();", Context.Names.spellQualifier("std"),
                     Name, CancelMethod);
}

} // namespace spanner_tidy
