//===--- NameSpeller.cpp - The names that a fix-it writes -----------------===//

#include "checks/fixits/NameSpeller.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the identifiers that \p Function declares or uses unqualified.
static llvm::StringSet<> collectUsedNames(const FunctionDecl &Function) {
  llvm::StringSet<> Names;
  const auto AddName = [&](const NamedDecl &Declaration) {
    if (Declaration.getIdentifier())
      Names.insert(Declaration.getName());
  };
  forEachDeclaration(Function.getBody(), AddName);
  walkPreorder(Function.getBody(), [&](const Stmt &Node) {
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    if (isa<DeclRefExpr>(Node) || (Member && Member->isImplicitAccess()))
      AddName(*getReferencedDecl(cast<Expr>(Node)));
    return true;
  });
  for (const ParmVarDecl *Parameter : Function.parameters())
    AddName(*Parameter);
  return Names;
}

std::string NameSpeller::createUniqueName(StringRef BaseName,
                                          StringRef Prefix) {
  // The tokens lack the names in macro expansions, and the AST lacks types and
  // discarded macro arguments, so both are searched. A lambda sees the names of
  // the functions around it.
  const llvm::StringSet<> UsedNames = collectUsedNames(Function.Outermost);
  const auto IsAvailable = [&](StringRef Name) {
    return !DeclaredNames.contains(Name) && !UsedNames.contains(Name) &&
           !Function.AST.Idents.get(Name).hadMacroDefinition() &&
           !Function.containsIdentifier(Function.Outermost.getSourceRange(),
                                        Name);
  };
  std::string Name = BaseName.str();
  for (unsigned Suffix = 1; !IsAvailable(Name); ++Suffix)
    Name = (Prefix + "_" + BaseName).str() +
           (Suffix == 1 ? "" : std::to_string(Suffix));
  DeclaredNames.insert(Name);
  return Name;
}

bool NameSpeller::isQualifierHidden(StringRef Name,
                                    const DeclContext &Limit) const {
  const IdentifierInfo &Identifier = Function.AST.Idents.get(Name);
  // Only namespaces and types count in the lookup of a name before `::`.
  const auto HidesName = [&](const NamedDecl *Other) {
    return Other->getIdentifier() == &Identifier &&
           !isa<ValueDecl>(Other->getUnderlyingDecl());
  };
  bool IsHidden = false;
  forEachDeclaration(Function.Outermost.getBody(), [&](const NamedDecl &Local) {
    IsHidden |= HidesName(&Local);
  });
  for (const DeclContext *Scope = &Function.Definition; !Scope->Equals(&Limit);
       Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
      for (const CXXRecordDecl *Base : getClassAndBases(*Class))
        IsHidden |= llvm::any_of(Base->lookup(&Identifier), HidesName);
    else if (Scope->isFileContext())
      IsHidden |= llvm::any_of(Scope->lookup(&Identifier), HidesName);
  return IsHidden;
}

bool NameSpeller::isVisibleInAllIncluders(const NamedDecl &Alias) const {
  const SourceManager &Sources = Function.AST.getSourceManager();
  const FileID EditedFile =
      Sources.getFileID(Sources.getExpansionLoc(Function.Body.getBeginLoc()));
  SourceLocation Loc = Sources.getExpansionLoc(Alias.getLocation());
  while (Loc.isValid() && Sources.getFileID(Loc) != EditedFile)
    Loc = Sources.getIncludeLoc(Sources.getFileID(Loc));
  return (Loc.isValid() || EditedFile == Sources.getMainFileID()) &&
         Function.isInAllBuilds(Alias.getLocation());
}

/// Returns the declarations in \p Scope of the namespace aliases that the file
/// of \p Function uses or declares. Unlike a traversal of the scope, a lookup
/// also finds those in a precompiled header.
static SmallVector<const NamespaceAliasDecl *>
findAliases(const FunctionBodyIndex &Function, const DeclContext &Scope) {
  const SourceManager &Sources = Function.AST.getSourceManager();
  const FileID File =
      Sources.getFileID(Sources.getExpansionLoc(Function.Body.getBeginLoc()));
  SmallVector<const NamespaceAliasDecl *> Aliases;
  for (const StringRef Name :
       Function.Index.getFileTokens(File).getQualifierNames())
    for (const auto *Alias = Scope.lookup(&Function.AST.Idents.get(Name))
                                 .find_first<NamespaceAliasDecl>();
         Alias; Alias = Alias->getPreviousDecl())
      Aliases.push_back(Alias);
  return Aliases;
}

std::string NameSpeller::spellQualifier(StringRef Namespace) const {
  for (const DeclContext *Scope = &Function.Definition; Scope;
       Scope = Scope->getParent()) {
    if (!Scope->isFileContext())
      continue;
    for (const auto *Alias : findAliases(Function, *Scope))
      if (getScopeName(Alias->getNamespace()) == Namespace &&
          Function.Rules.isUserCode(*Alias) &&
          Function.precedes(Alias->getLocation(),
                            Function.Body.getBeginLoc()) &&
          isVisibleInAllIncluders(*Alias) &&
          !isQualifierHidden(Alias->getName(), *Scope))
        return Alias->getName().str() + "::";
  }
  return spellQualifiedName(Namespace) + "::";
}

std::string NameSpeller::spellQualifiedName(StringRef QualifiedName) const {
  const StringRef FirstPart = QualifiedName.split("::").first;
  const bool IsHidden =
      !FirstPart.empty() &&
      isQualifierHidden(FirstPart, *Function.AST.getTranslationUnitDecl());
  return ((IsHidden ? "::" : "") + QualifiedName).str();
}

std::string NameSpeller::spellDeclName(const NamedDecl &Declaration) const {
  return spellQualifier(getScopeName(Declaration.getDeclContext())) +
         getSimpleName(Declaration);
}

std::string NameSpeller::spellShortName(const NamedDecl &Declaration) const {
  const DeclContext *Home = Declaration.getDeclContext()->getRedeclContext();
  while (isa<NamespaceDecl>(Home) &&
         cast<NamespaceDecl>(Home)->isAnonymousNamespace())
    Home = Home->getParent()->getRedeclContext();
  const auto IsOtherEntity = [&](const NamedDecl *Other) {
    return Other->getDeclName() == Declaration.getDeclName() &&
           !Other->getDeclContext()->Equals(Declaration.getDeclContext());
  };
  bool IsHidden = !Home->Encloses(&Function.Definition) ||
                  isNameHidden(Declaration, Function.Outermost.getBody()) ||
                  llvm::any_of(Function.Outermost.parameters(), IsOtherEntity);
  for (const DeclContext *Scope = &Function.Definition;
       !IsHidden && !Scope->Equals(Home); Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
      for (const CXXRecordDecl *Base : getClassAndBases(*Class))
        IsHidden |= !Base->lookup(Declaration.getDeclName()).empty();
    else if (Scope->isFileContext())
      IsHidden =
          llvm::any_of(Scope->lookup(Declaration.getDeclName()), IsOtherEntity);
  return IsHidden ? spellDeclName(Declaration) : getSimpleName(Declaration);
}

} // namespace spanner_tidy
