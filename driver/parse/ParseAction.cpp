//===--- ParseAction.cpp - The frontend action for one unit ---------------===//

#include "driver/parse/ParseAction.h"
#include "checks/frontend/RuleMatcher.h"
#include "checks/frontend/UserCode.h"
#include "checks/frontend/UserDefinitions.h"
#include "checks/support/Paths.h"
#include "checks/syntactic/BuildModule.h"
#include "driver/parse/FunctionBodySkipper.h"
#include "driver/parse/PCHLoading.h"
#include "driver/parse/PCHLookups.h"
#include "driver/parse/TypeTables.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

namespace spanner_tidy::driver {

using namespace clang;

/// Forwards the end of the translation unit only if there are findings.
class ParseAction::ConditionalTidyConsumer : public MultiplexConsumer {
public:
  ConditionalTidyConsumer(ParseAction &Action,
                          std::vector<std::unique_ptr<ASTConsumer>> Consumers)
      : MultiplexConsumer(std::move(Consumers)), Action(Action) {}

  void HandleTranslationUnit(ASTContext &AST) override {
    Action.processAST(AST);
    if (!Action.Findings.empty())
      MultiplexConsumer::HandleTranslationUnit(AST);
  }

private:
  ParseAction &Action;
};

bool ParseAction::hasProjectPCH() const {
  return Mode.PCH && Mode.PCH->isProjectPCH();
}

std::unique_ptr<ASTConsumer>
ParseAction::CreateASTConsumer(CompilerInstance &Compiler, StringRef File) {
  std::vector<std::unique_ptr<ASTConsumer>> Consumers;
  Consumers.push_back(TidyConsumerFactory.createASTConsumer(Compiler, File));
  if (Mode.SkipThirdPartyBodies)
    Consumers.push_back(std::make_unique<FunctionBodySkipper>(
        Compiler.getSourceManager(), Mode.SkipUserBodies ? nullptr : &Config,
        // Without a PCH, what is loaded comes from a C++20 module.
        Mode.PCH && !hasProjectPCH()
            ? UserCodeFilter::PCHPolicy::AssumeThirdParty
            : UserCodeFilter::PCHPolicy::Classify,
        Mode.GenericHeaders));
  if (hasProjectPCH())
    Consumers.push_back(
        std::make_unique<InstantiationRecorder>(Instantiations));
  return std::make_unique<ConditionalTidyConsumer>(*this, std::move(Consumers));
}

void ParseAction::ExecuteAction() {
  CompilerInstance &Compiler = getCompilerInstance();
  Visibility = std::make_unique<IncludeVisibility>(Mode.IncludedFiles,
                                                   Compiler.getSourceManager());
  if (Mode.PCH)
    restrictPCHLookups(Compiler, hasProjectPCH() ? Visibility.get() : nullptr);
  reserveTypeTables(Compiler.getASTContext());
  if (!Mode.SelectUnit ||
      replaceMainFileWithPCH(Compiler, Mode.SelectUnit(Compiler), *Mode.PCH))
    ASTFrontendAction::ExecuteAction();
}

/// Returns the declarations whose existence allowed a handler rule to match in
/// \p Module.
static std::vector<const Decl *> findRequiredDecls(ASTContext &AST,
                                                   const ProjectConfig &Config,
                                                   const ir::Module &Module) {
  std::vector<const Decl *> Decls;
  for (const HandlerRule &Rule : Config.getRules().Handlers)
    if (!Rule.RequiredDeclaration.empty() &&
        llvm::is_contained(Module.MatchedRules, Rule.Name.getText()))
      llvm::append_range(Decls,
                         RuleMatcher(AST, Config)
                             .lookupQualifiedName(Rule.RequiredDeclaration));
  return Decls;
}

/// Returns the path and the digest of each user file that was read from the
/// file system, followed by the others of \p PrecompiledFiles.
static std::vector<SourceVersion>
collectUserFiles(const SourceManager &Sources, UserCodeFilter &UserCode,
                 ArrayRef<SourceVersion> PrecompiledFiles) {
  std::vector<SourceVersion> Versions;
  llvm::StringSet<> VisitedPaths;
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    const auto Start = SourceLocation::getFromRawEncoding(Entry.getOffset());
    if (!Entry.isFile() || !UserCode.contains(Start) ||
        Entry.getFile().getContentCache().BufferOverridden)
      continue;
    std::string Path = getCanonicalPath(Entry.getFile().getName());
    if (VisitedPaths.insert(Path).second)
      Versions.push_back({.File = std::move(Path),
                          .Digest = llvm::xxh3_64bits(Sources.getBufferData(
                              Sources.getFileID(Start)))});
  }
  for (const SourceVersion &Version : PrecompiledFiles)
    if (VisitedPaths.insert(Version.File).second)
      Versions.push_back(Version);
  return Versions;
}

/// Returns the definitions from which the lowering starts. They omit the
/// functions and fields of foreign headers, but no instantiation and no
/// variable, since each unit has its own.
std::vector<const NamedDecl *> ParseAction::selectDefinitions(ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  llvm::DenseMap<FileID, bool> IsForeignByFile;
  const auto IsForeign = [&](const NamedDecl &Definition) {
    const auto *Function = dyn_cast<FunctionDecl>(&Definition);
    const auto *Class = dyn_cast<CXXRecordDecl>(Definition.getDeclContext());
    if (isa<VarDecl>(Definition) ||
        (Function ? Function->isTemplateInstantiation()
                  : Class && Class->getTemplateInstantiationPattern()))
      return false;
    const FileID File =
        Sources.getFileID(Sources.getExpansionLoc(Definition.getLocation()));
    const auto [It, IsNew] = IsForeignByFile.try_emplace(File);
    if (IsNew)
      It->second =
          Mode.ForeignHeaders.contains(getCanonicalPath(File, Sources));
    return It->second;
  };

  llvm::SetVector<const NamedDecl *, std::vector<const NamedDecl *>> Selected;
  for (const uint64_t DeclId : Mode.PrecompiledDefinitions)
    Selected.insert(&loadDefinition(getCompilerInstance(), DeclId));
  RuleMatcher Rules(AST, Config);
  forEachUserDefinition(AST, Rules, [&](const NamedDecl &Definition) {
    if (!Definition.isFromASTFile() && !IsForeign(Definition))
      Selected.insert(&Definition);
  });
  Selected.set_union(collectUserInstantiations(AST));
  return Selected.takeVector();
}

std::vector<const NamedDecl *>
ParseAction::collectUserInstantiations(ASTContext &AST) const {
  RuleMatcher Rules(AST, Config);
  std::vector<const NamedDecl *> Definitions;
  for (const NamedDecl *Instantiation : llvm::make_first_range(Instantiations))
    if (isUserInstantiation(*Instantiation, Rules))
      Definitions.push_back(Instantiation);
  return Definitions;
}

/// Collects the definitions of all headers of the unit, whichever unit owns
/// them, since a fix builder may search every function.
void ParseAction::collectIncludedDefinitions(ASTContext &AST) {
  for (const PrecompiledDefinition &Entry : Mode.PCH->Definitions)
    if (const NamedDecl &Definition =
            loadDefinition(getCompilerInstance(), Entry.DeclId);
        Visibility->isIncluded(Definition))
      IncludedDefinitions.push_back(&Definition);
  llvm::append_range(IncludedDefinitions, collectUserInstantiations(AST));
}

ir::Module ParseAction::lowerAST(ASTContext &AST) {
  const auto InstantiateBody = [&](const FunctionDecl &Function) {
    if (Mode.SkipThirdPartyBodies && Function.isImplicitlyInstantiable())
      finishInstantiations(getCompilerInstance().getSema(),
                           const_cast<FunctionDecl *>(&Function));
  };
  return buildModule(AST, Config, selectDefinitions(AST), InstantiateBody);
}

/// Returns true if the unit uses only the parts of the PCH that it includes.
bool ParseAction::isPCHTransparent(ArrayRef<Decl *> UserDecls,
                                   const ir::Module &Module) {
  CompilerInstance &Compiler = getCompilerInstance();
  std::vector<Decl *> CheckedDecls = UserDecls;
  for (const uint64_t DeclId : Mode.PrecompiledDefinitions)
    if (auto *Function =
            dyn_cast<FunctionDecl>(&loadDefinition(Compiler, DeclId));
        Function && !Function->isTemplateInstantiation())
      CheckedDecls.push_back(Function);
  return Visibility->usesOnlyIncludedDecls(CheckedDecls) &&
         llvm::all_of(
             findRequiredDecls(Compiler.getASTContext(), Config, Module),
             [&](const Decl *D) { return Visibility->isIncluded(*D); });
}

void ParseAction::processAST(ASTContext &AST) {
  if (AST.getDiagnostics().hasErrorOccurred())
    return;
  const SourceManager &Sources = AST.getSourceManager();
  UserCodeFilter UserCode(Sources, &Config,
                          UserCodeFilter::PCHPolicy::AssumeThirdParty);
  std::vector<Decl *> UserDecls;
  for (Decl *D : AST.getTranslationUnitDecl()->noload_decls())
    if (UserCode.contains(D->getLocation()))
      UserDecls.push_back(D);

  const ir::Module Module =
      Mode.ShouldBuildModule ? lowerAST(AST) : ir::Module();
  // An instantiation on demand may fail where the real build has none.
  if (AST.getDiagnostics().hasErrorOccurred())
    return;
  if (Mode.PCH && !isPCHTransparent(UserDecls, Module)) {
    Status = ParseStatus::IncompatiblePCH;
    return;
  }
  Status = ParseStatus::Succeeded;
  // Otherwise clang-tidy's matchers would traverse every third-party header.
  AST.setTraversalScope(UserDecls);
  UserFiles = collectUserFiles(Sources, UserCode, Mode.UserFiles);
  Findings = GetFindings(Module, UserFiles);
  if (hasProjectPCH() && hasFixRequest(Findings))
    collectIncludedDefinitions(AST);
}

} // namespace spanner_tidy::driver
