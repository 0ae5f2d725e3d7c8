//===--- DeclPreloading.cpp - Loading a PCH for many units ----------------===//

#include "driver/parse/DeclPreloading.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Serialization/ASTDeserializationListener.h"
#include "clang/Serialization/ASTReader.h"

namespace spanner_tidy::driver {

using namespace clang;

class DeclLoadRecorder::Listener : public ASTDeserializationListener {
public:
  void DeclRead(GlobalDeclID, const Decl *D) override { Decls.push_back(D); }

  std::vector<const Decl *> Decls;
};

DeclLoadRecorder::DeclLoadRecorder(CompilerInstance &Compiler)
    : Loads(std::make_unique<Listener>()) {
  Compiler.getASTReader()->setDeserializationListener(Loads.get());
}

DeclLoadRecorder::~DeclLoadRecorder() = default;

/// Returns true if a lookup could load \p D at any time. Clang expects to load
/// any other declaration as a part of its parent.
static bool isLoadedIndependently(const Decl *D) {
  const auto IsLocalScope = [](const DeclContext &Scope) {
    const auto *Class = dyn_cast<CXXRecordDecl>(&Scope);
    return Scope.isFunctionOrMethod() || (Class && Class->isLambda());
  };
  if (isa<ParmVarDecl>(D) || D->isTemplateParameter() ||
      !isa<NamedDecl, FriendDecl, StaticAssertDecl>(D))
    return false;
  const DeclContext *Scope =
      isa<TagDecl>(D) ? cast<TagDecl>(D) : D->getDeclContext();
  while (Scope && !IsLocalScope(*Scope))
    Scope = Scope->getParent();
  return !Scope;
}

std::vector<uint64_t> DeclLoadRecorder::collectDeclIds() const {
  std::vector<uint64_t> Ids;
  for (const Decl *D :
       llvm::make_filter_range(Loads->Decls, isLoadedIndependently))
    Ids.push_back(D->getGlobalID().getRawValue());
  return Ids;
}

void preloadDecls(CompilerInstance &Compiler, ArrayRef<uint64_t> DeclIds) {
  ASTReader &Reader = *Compiler.getASTReader();
  const SourceManager &Sources = Compiler.getSourceManager();
  for (const uint64_t Id : DeclIds) {
    // A fork classifies each declaration by the canonical name of its file.
    const SourceLocation Loc = Reader.GetDecl(GlobalDeclID(Id))->getLocation();
    if (const OptionalFileEntryRef File = Sources.getFileEntryRefForID(
            Sources.getFileID(Sources.getExpansionLoc(Loc))))
      Compiler.getFileManager().getCanonicalName(*File);
  }
  // Otherwise each fork would pass all these declarations to the consumer.
  Reader.StartTranslationUnit(&Compiler.getASTConsumer());
}

} // namespace spanner_tidy::driver
