//===--- DeclNames.cpp - Names of declarations and types ------------------===//

#include "checks/frontend/DeclNames.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/raw_ostream.h"

using namespace clang;

namespace spanner_tidy {

std::string getSimpleName(const NamedDecl &Declaration) {
  if (const IdentifierInfo *Identifier = Declaration.getIdentifier())
    return Identifier->getName().str();
  if (isa<CXXConstructorDecl>(Declaration))
    return "(constructor)";
  if (isa<CXXDestructorDecl>(Declaration))
    return "(destructor)";
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(&Declaration))
    return Conversion->getConversionType()->isBooleanType() ? "operator bool"
                                                            : "(conversion)";
  return Declaration.getNameAsString();
}

std::string getScopeName(const DeclContext *Scope) {
  for (; Scope && !Scope->isTranslationUnit(); Scope = Scope->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Scope);
    const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
    if (Named && !(Namespace && (Namespace->isInline() ||
                                 Namespace->isAnonymousNamespace())))
      return getQualifiedName(*Named);
  }
  return "";
}

std::string getQualifiedName(const NamedDecl &Declaration) {
  std::string Name = getScopeName(Declaration.getDeclContext());
  if (!Name.empty())
    Name += "::";
  return Name + getSimpleName(Declaration);
}

std::string getDisplayName(const NamedDecl &Declaration) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Declaration.getDeclContext());
  if (!Class)
    return Declaration.getNameAsString();
  if (Class->isLambda())
    return "lambda";
  if (isa<CXXConstructorDecl>(Declaration))
    return getSimpleName(*Class);
  return getSimpleName(*Class) + "::" + Declaration.getNameAsString();
}

std::string getCallIdentifier(const FunctionDecl &Function) {
  if (Function.getIdentifier())
    return getSimpleName(Function);
  // Code that calls a constructor or an operator must name its class somewhere.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return getSimpleName(*Method->getParent());
  for (const ParmVarDecl *Parameter : Function.parameters())
    if (const TagDecl *Tag = getTagDecl(Parameter->getType()))
      return getSimpleName(*Tag);
  return "operator";
}

/// Returns the qualified name of \p Class with its template arguments and those
/// of its enclosing classes.
static std::string getNameWithTemplateArguments(const CXXRecordDecl &Class) {
  const auto *Outer = dyn_cast<CXXRecordDecl>(Class.getDeclContext());
  std::string Name =
      Outer ? getNameWithTemplateArguments(*Outer) + "::" + getSimpleName(Class)
            : getQualifiedName(Class);
  if (const auto *Specialization =
          dyn_cast<ClassTemplateSpecializationDecl>(&Class)) {
    // The throw and the handler may be in different translation units, so the
    // text must not depend on the language standard or on file paths.
    PrintingPolicy Policy{LangOptions()};
    Policy.adjustForCPlusPlus();
    Policy.AnonymousTagLocations = false;
    llvm::raw_string_ostream OS(Name);
    printTemplateArgumentList(OS, Specialization->getTemplateArgs().asArray(),
                              Policy);
  }
  return Name;
}

std::vector<std::string> getExceptionTypeNames(QualType Type) {
  if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(getTagDecl(Type))) {
    std::vector<std::string> Names;
    for (const CXXRecordDecl *Base : getClassAndBases(*Class))
      Names.push_back(getNameWithTemplateArguments(*Base));
    return Names;
  }
  if (Type->isPointerType())
    return {"pointer"};
  return {Type.getNonReferenceType()
              .getCanonicalType()
              .getUnqualifiedType()
              .getAsString()};
}

} // namespace spanner_tidy
