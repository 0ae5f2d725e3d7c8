//===--- PCHWriter.cpp - Writing a shared PCH -----------------------------===//

#include "driver/parse/PCHWriter.h"
#include "driver/parse/FunctionBodySkipper.h"
#include "driver/parse/InstantiationRecorder.h"
#include "driver/parse/TypeTables.h"
#include "driver/scan/HeaderInput.h"
#include "driver/scan/MacroHasher.h"
#include "driver/support/Files.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Config/llvm-config.h"

namespace spanner_tidy::driver {

using namespace clang;

namespace {

/// Omits timestamps, so that the PCH stays valid in a fresh checkout.
class PCHSerializer : public PCHGenerator {
public:
  PCHSerializer(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Buffer)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     /*OutputFile=*/"", /*isysroot=*/"", std::move(Buffer),
#if LLVM_VERSION_MAJOR >= 22
                     Compiler.getCodeGenOpts(),
#endif
                     Compiler.getFrontendOpts().ModuleFileExtensions,
                     /*AllowASTWithErrors=*/false,
                     /*IncludeTimestamps=*/false) {
  }

  using PCHGenerator::getWriter;
};

/// Keeps pending work out of the PCH, since each unit would load and do it.
class PendingWorkFinisher : public SemaConsumer {
  void InitializeSema(Sema &S) override { SemaRef = &S; }

  void HandleTranslationUnit([[maybe_unused]] ASTContext &AST) override {
    finishInstantiations(*SemaRef);
#if LLVM_VERSION_MAJOR >= 22
    // Warnings are disabled, so their pragmas have no effect.
    AST.getDiagnostics().ResetPragmas();
#endif
  }

  Sema *SemaRef = nullptr;
};

} // namespace

/// Rejects each header that causes an error.
class WritePCHAction::HeaderRejector : public DiagnosticConsumer {
public:
  HeaderRejector(WritePCHAction &Action, const CompilerInstance &Compiler)
      : Action(Action), Compiler(Compiler) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    if (Level < DiagnosticsEngine::Error || !Compiler.hasSema())
      return;
    const SourceLocation Cause =
        InstantiationRecorder::getRootCause(Compiler.getSema());
    std::vector<uint64_t> &Rejected = Action.Result.RejectedHeaders;
    if (const uint64_t Header = Action.findHeaderToReject(
            Cause.isValid() ? Cause : Info.getLocation());
        Header && !llvm::is_contained(Rejected, Header))
      Rejected.push_back(Header);
  }

private:
  WritePCHAction &Action;
  const CompilerInstance &Compiler;
};

WritePCHAction::WritePCHAction(const ProjectConfig *Config, SharedPCH &Result)
    : Result(Result), Config(Config), Buffer(std::make_shared<PCHBuffer>()) {
  // This avoids repeated copies, and untouched pages cost no memory.
  Buffer->Data.reserve(200 << 20);
}

void WritePCHAction::compileAndWrite(CompilerInstance &Compiler,
                                     StringRef Text) {
  setHeaderInput(Compiler, Text);
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  Compiler.getLangOpts().PCHInstantiateTemplates = true;
  Compiler.getDiagnostics().setClient(new HeaderRejector(*this, Compiler),
                                      /*ShouldOwnClient=*/true);
  Compiler.getDiagnostics().setErrorLimit(0);
  if (!Compiler.ExecuteAction(*this))
    return;
  const StringRef Bytes(Buffer->Data.data(), Buffer->Data.size());
  // The scheduler detects a failed write by the absence of the file.
  llvm::consumeError(writeFile(Result.Path, Bytes));
  Result.FileDigest = llvm::xxh3_64bits(Bytes);
}

std::unique_ptr<ASTConsumer>
WritePCHAction::CreateASTConsumer(CompilerInstance &Compiler, StringRef) {
  ConsumerList Consumers;
  Consumers.push_back(std::make_unique<PendingWorkFinisher>());
  addConsumers(Consumers);
  auto Serializer = std::make_unique<PCHSerializer>(Compiler, Buffer);
  Writer = &Serializer->getWriter();
  Consumers.push_back(std::move(Serializer));
  Consumers.push_back(std::make_unique<FunctionBodySkipper>(
      Compiler.getSourceManager(), Config,
      UserCodeFilter::PCHPolicy::AssumeThirdParty, GenericHeaders));
  return std::make_unique<MultiplexConsumer>(std::move(Consumers));
}

void WritePCHAction::ExecuteAction() {
  reserveTypeTables(getCompilerInstance().getASTContext());
  GeneratePCHAction::ExecuteAction();
}

void WritePCHAction::EndSourceFileAction() {
  describePCH(*Writer);
  Preprocessor &PP = getCompilerInstance().getPreprocessor();
  MacroHasher Hasher(PP);
  // Loading a macro from the base PCH would invalidate the iterators.
  for (const IdentifierInfo *Name :
       llvm::to_vector(llvm::make_first_range(PP.macros())))
    if (const MacroInfo *Macro = PP.getMacroInfo(Name))
      Result.Macros.emplace_back(hashIdentifier(Name->getName()),
                                 Hasher.hashMacro(*Macro));
}

} // namespace spanner_tidy::driver
