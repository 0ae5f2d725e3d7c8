//===--- AssociatedTemplates.cpp - Templates found by a type --------------===//

#include "driver/parse/AssociatedTemplates.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace spanner_tidy::driver {

using namespace clang;

/// Returns the innermost namespace around \p D that is not inline.
static const DeclContext &getLookupNamespace(const Decl &D) {
  const DeclContext *Scope = D.getDeclContext()->getEnclosingNamespaceContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent()->getEnclosingNamespaceContext();
  return *Scope;
}

void AssociatedTemplates::insertType(QualType Type,
                                     const DeclContext &Namespace) {
  const TagDecl *Tag = getTagDecl(Type);
  if (!Tag)
    return;
  if (&getLookupNamespace(*Tag) == &Namespace)
    Decls.insert(Tag->getCanonicalDecl());
  for (const QualType Argument :
       getTemplateArgumentTypes(dyn_cast<CXXRecordDecl>(Tag)))
    insertType(Argument, Namespace);
}

void AssociatedTemplates::readDecl(const Decl &D) {
  const auto *Template = dyn_cast<FunctionTemplateDecl>(&D);
  if (!Template || Template->isCXXClassMember() || !Code.isUserCode(D) ||
      !Code.mayUseSpanner(D))
    return;
  const DeclContext &Namespace = getLookupNamespace(D);
  const FunctionDecl &Pattern = *Template->getTemplatedDecl();
  for (const ParmVarDecl *Parameter : Pattern.parameters())
    insertType(Parameter->getType(), Namespace);
  const auto IsUserType = [&](const ParmVarDecl *Parameter) {
    const TagDecl *Tag = getTagDecl(Parameter->getType());
    return Tag && Code.isUserCode(*Tag);
  };
  if (Pattern.isOverloadedOperator() &&
      llvm::any_of(Pattern.parameters(), hasFullyDeducedType) &&
      llvm::none_of(Pattern.parameters(), IsUserType))
    Decls.insert(cast<Decl>(&Namespace));
}

void AssociatedTemplates::readBlock(const DeclContext &Block) {
  const auto [It, IsNew] = LastDecls.try_emplace(&Block);
  if (IsNew && Block.hasExternalLexicalStorage()) {
    // Loading the other declarations of a PCH would take longer than the parse.
    SmallVector<Decl *> Templates;
    Block.getParentASTContext().getExternalSource()->FindExternalLexicalDecls(
        &Block, [](Decl::Kind Kind) { return Kind == Decl::FunctionTemplate; },
        Templates);
    for (const Decl *Template : Templates)
      readDecl(*Template);
  }
  const Decl *&Last = It->second;
  for (const Decl *D : llvm::make_range(
           Last
               ? std::next(DeclContext::decl_iterator(const_cast<Decl *>(Last)))
               : Block.noload_decls_begin(),
           Block.noload_decls_end())) {
    readDecl(*D);
    Last = D;
  }
}

/// Reads the blocks of \p Namespace from the latest to the first one that was
/// read before. No earlier block can have changed.
void AssociatedTemplates::readNamespace(const DeclContext &Namespace) {
  for (const Decl *Block = cast<Decl>(Namespace).getMostRecentDecl(); Block;
       Block = Block->getPreviousDecl()) {
    const auto *Scope = cast<DeclContext>(Block);
    const bool WasRead = LastDecls.contains(Scope);
    if (Scope->isTranslationUnit() || Code.isUserCode(*Block))
      readBlock(*Scope);
    else
      LastDecls.try_emplace(Scope);
    if (WasRead)
      return;
  }
}

bool AssociatedTemplates::update() {
  const size_t OldSize = Decls.size();
  for (const DeclContext *Namespace : Namespaces)
    readNamespace(*Namespace);
  return Decls.size() != OldSize;
}

bool AssociatedTemplates::contains(const TagDecl &Tag) {
  if (!Code.isUserCode(Tag) && !Code.mayUseSpanner(Tag))
    return false;
  const DeclContext &Namespace = getLookupNamespace(Tag);
  for (const DeclContext *Scope = Tag.getDeclContext();
       Scope && Namespace.Encloses(Scope); Scope = Scope->getParent())
    if (Scope->isFileContext() && Namespaces.insert(Scope->getPrimaryContext()))
      readNamespace(*Scope);
  return Decls.contains(Tag.getCanonicalDecl()) ||
         Decls.contains(cast<Decl>(&Namespace));
}

} // namespace spanner_tidy::driver
