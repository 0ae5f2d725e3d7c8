//===--- PCHLookups.cpp - Name lookup in a shared PCH ---------------------===//

#include "driver/parse/PCHLookups.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclContextInternals.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/MultiplexExternalSemaSource.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Config/llvm-config.h"

namespace spanner_tidy::driver {

using namespace clang;

namespace {

class RestrictedSource : public MultiplexExternalSemaSource {
public:
  RestrictedSource(ASTReader &Reader, IncludeVisibility *Visibility)
      : MultiplexExternalSemaSource(&Reader, new ExternalSemaSource),
        Reader(Reader), Visibility(Visibility) {}

  /// Without modules, a lookup by name loads the latest declaration, and with
  /// it the whole redeclaration chain. A class is also reached through a type,
  /// and a project PCH may define one that its base PCH only declares.
  void CompleteRedeclChain(const Decl *D) override {
    if (isa<TagDecl>(D) && !isa<ClassTemplateSpecializationDecl>(D) &&
        D->getDeclContext()->getRedeclContext()->isFileContext())
      Reader.CompleteRedeclChain(D);
  }

#if LLVM_VERSION_MAJOR >= 22
  bool FindExternalVisibleDeclsByName(const DeclContext *Context,
                                      DeclarationName Name,
                                      const DeclContext *Original) override {
    return Reader.FindExternalVisibleDeclsByName(Context, Name, Original) &&
           hideMembers(*Context, Name);
  }
#else
  bool FindExternalVisibleDeclsByName(const DeclContext *Context,
                                      DeclarationName Name) override {
    return Reader.FindExternalVisibleDeclsByName(Context, Name) &&
           hideMembers(*Context, Name);
  }
#endif

  void InitializeSema(Sema &S) override {
    MultiplexExternalSemaSource::InitializeSema(S);
    // Clang calls CompleteRedeclChain only after the generation has changed.
    if (Reader.getModuleManager().size() > 1)
      incrementGeneration(S.getASTContext());
    HasParseStarted = true;
    for (const auto &[Context, Name] : EarlyLookups)
      hideMembers(*Context, Name);
    if (Visibility)
      S.getPreprocessor().setTokenWatcher([this, &S](const Token &Tok) {
        if (Tok.is(tok::identifier))
          hideGlobals(S, *Tok.getIdentifierInfo());
      });
  }

private:
  bool isHidden(const NamedDecl &D) {
    return !isa<NamespaceDecl>(D) &&
           Reader.getOwningModuleFile(&D) ==
               &Reader.getModuleManager().getPrimaryModule() &&
           !Visibility->isIncluded(D);
  }

  /// Returns false if that leaves no declaration of \p Name in \p Context.
  bool hideMembers(const DeclContext &Context, DeclarationName Name) {
    if (!Visibility || !Context.isFileContext())
      return true;
    if (!HasParseStarted) {
      EarlyLookups.emplace_back(&Context, Name);
      return true;
    }
    // A call of isHidden may load declarations, which invalidates the list.
    const auto GetDecls = [&]() -> StoredDeclsList & {
      return (*Context.getLookupPtr())[Name];
    };
    for (NamedDecl *D : llvm::to_vector(GetDecls().getLookupResult()))
      if (isHidden(*D))
        GetDecls().remove(D);
    return !GetDecls().isNull();
  }

  /// An unqualified lookup finds a global declaration through its identifier.
  void hideGlobals(Sema &S, IdentifierInfo &Name) {
    if (!Name.isFromAST() || !VisitedNames.insert(&Name).second)
      return;
    SmallVector<NamedDecl *> Decls;
    for (NamedDecl *D : S.IdResolver.decls(&Name))
      Decls.push_back(D);
    for (NamedDecl *D : Decls)
      if (isHidden(*D))
        S.IdResolver.RemoveDecl(D);
  }

  ASTReader &Reader;
  IncludeVisibility *Visibility;
  llvm::DenseSet<const IdentifierInfo *> VisitedNames;
  /// Until then, the includes of the unit may be unknown.
  bool HasParseStarted = false;
  std::vector<std::pair<const DeclContext *, DeclarationName>> EarlyLookups;
};

} // namespace

void restrictPCHLookups(CompilerInstance &Compiler,
                        IncludeVisibility *Visibility) {
  Compiler.getASTContext().setExternalSource(
      new RestrictedSource(*Compiler.getASTReader(), Visibility));
}

} // namespace spanner_tidy::driver
