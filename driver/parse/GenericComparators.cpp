//===--- GenericComparators.cpp - Lambdas that only compare ---------------===//

#include "driver/parse/GenericComparators.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <array>

namespace spanner_tidy::driver {

using namespace clang;

/// Returns true if one of \p Candidates is, or is made visible by, user code.
static bool hasUserCandidate(auto &&Candidates, CodeClassifier &Code) {
  return llvm::any_of(Candidates, [&](const NamedDecl *Candidate) {
    return Code.isUserCode(*Candidate);
  });
}

/// Returns true if \p Node is a comparison, a parameter or one of its fields,
/// or only connects those.
static bool isPartOfComparator(const Stmt &Node, CodeClassifier &Code) {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Node))
    return Call->isComparisonOp();
  if (const auto *Callee = dyn_cast<UnresolvedLookupExpr>(&Node))
    return CXXOperatorCallExpr::isComparisonOp(
               Callee->getName().getCXXOverloadedOperator()) &&
           !hasUserCandidate(Callee->decls(), Code);
  if (const auto *Operator = dyn_cast<BinaryOperator>(&Node))
    return Operator->isComparisonOp() || Operator->isLogicalOp();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(&Node))
    return !Member->isArrow();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Node))
    return isa<ParmVarDecl>(Reference->getDecl());
  return isa<CompoundStmt, ReturnStmt, ParenExpr, IntegerLiteral>(Node);
}

bool isGenericComparator(const CXXRecordDecl &Closure, CodeClassifier &Code) {
  if (!Closure.isGenericLambda() || Closure.capture_size() != 0)
    return false;
  const CXXMethodDecl &Operator = *Closure.getLambdaCallOperator();
  const QualType Result = Operator.getReturnType();
  return Operator.getBody() &&
         (Result->isBooleanType() || Result->getContainedAutoType()) &&
         llvm::all_of(Operator.parameters(), hasFullyDeducedType) &&
         !containsNode(Operator.getBody(), [&](const Stmt &Node) {
           return !isPartOfComparator(Node, Code);
         });
}

namespace {

/// Searches the types that can be reached from template arguments. Each method
/// returns true if it finds one that a comparator may not receive.
class UserOperatorFinder {
public:
  explicit UserOperatorFinder(CodeClassifier &Code) : Code(Code) {}

  bool searchDecl(const Decl &D);

private:
  bool searchArgument(const TemplateArgument &Argument);
  bool searchType(QualType Type);
  bool searchMember(const Decl &Member);
  bool searchNamespace(const DeclContext &Namespace);
  bool searchClass(const CXXRecordDecl &Class);

  CodeClassifier &Code;
  llvm::SmallPtrSet<const Decl *, 16> Visited;
};

} // namespace

bool UserOperatorFinder::searchArgument(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return searchType(Argument.getAsType());
  case TemplateArgument::Pack:
    return llvm::any_of(Argument.pack_elements(),
                        [&](const TemplateArgument &Element) {
                          return searchArgument(Element);
                        });
  case TemplateArgument::Integral:
    return searchType(Argument.getIntegralType());
  default:
    return true;
  }
}

bool UserOperatorFinder::searchType(QualType Type) {
  const clang::Type *Element =
      Type.getNonReferenceType()->getBaseElementTypeUnsafe();
  if (Element->isPointerType())
    return searchType(Element->getPointeeType());
  const TagDecl *Tag = Element->getAsTagDecl();
  return Tag ? searchDecl(*Tag) : !Element->isBuiltinType();
}

/// A method of a user class may be an operator, or may return another type.
bool UserOperatorFinder::searchMember(const Decl &Member) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Member))
    return Constructor->isUserProvided() &&
           Constructor->isCopyOrMoveConstructor();
  if (isa<FieldDecl, VarDecl, EnumConstantDecl>(Member))
    return searchType(cast<ValueDecl>(Member).getType());
  return !Member.isImplicit() &&
         isa<FunctionDecl, FunctionTemplateDecl, FriendDecl>(Member);
}

bool UserOperatorFinder::searchNamespace(const DeclContext &Namespace) {
  constexpr std::array Operators{
      OO_Less,         OO_Greater,    OO_LessEqual,
      OO_GreaterEqual, OO_EqualEqual, OO_ExclaimEqual,
      OO_Spaceship,    OO_AmpAmp,     OO_PipePipe};
  return llvm::any_of(Operators, [&](OverloadedOperatorKind Operator) {
    return hasUserCandidate(
        Namespace.lookup(
            Namespace.getParentASTContext().DeclarationNames.getCXXOperatorName(
                Operator)),
        Code);
  });
}

bool UserOperatorFinder::searchClass(const CXXRecordDecl &Class) {
  const CXXRecordDecl *Definition = Class.getDefinition();
  if (!Code.isUserCode(Definition ? *Definition : Class))
    return Code.mayUseSpanner(Class);
  return !Definition ||
         llvm::any_of(Definition->bases(),
                      [&](const CXXBaseSpecifier &Base) {
                        return searchType(Base.getType());
                      }) ||
         llvm::any_of(Definition->decls(), [&](const Decl *Member) {
           return searchMember(*Member);
         });
}

bool UserOperatorFinder::searchDecl(const Decl &D) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&D);
  if (!Visited.insert(&D).second ||
      (Class && isGenericComparator(*Class, Code)))
    return false;
  // Argument-dependent lookup searches the namespace of each type.
  const auto *Scope = dyn_cast<DeclContext>(&D);
  if (Scope && Scope->isFileContext() && !Scope->isInlineNamespace())
    return searchNamespace(*Scope);
  return (Class && searchClass(*Class)) ||
         llvm::any_of(getTemplateArguments(D),
                      [&](const TemplateArgument &Argument) {
                        return searchArgument(Argument);
                      }) ||
         searchDecl(*cast<Decl>(D.getDeclContext()));
}

bool mayCompareWithUserCode(const FunctionDecl &Function,
                            CodeClassifier &Code) {
  return UserOperatorFinder(Code).searchDecl(Function);
}

} // namespace spanner_tidy::driver
