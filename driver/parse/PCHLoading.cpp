//===--- PCHLoading.cpp - Parsing with a shared PCH -----------------------===//

#include "driver/parse/PCHLoading.h"
#include "driver/compilation/CompilerFactory.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Config/llvm-config.h"

namespace spanner_tidy::driver {

using namespace clang;
namespace vfs = llvm::vfs;

namespace {

/// Reads the underlying file as non-volatile, which allows mapping it.
class NonVolatileFile : public vfs::File {
public:
  explicit NonVolatileFile(std::unique_ptr<File> Underlying)
      : Underlying(std::move(Underlying)) {}

  llvm::ErrorOr<vfs::Status> status() override { return Underlying->status(); }
  std::error_code close() override { return Underlying->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool RequiresNullTerminator,
            bool /*IsVolatile*/) override {
    return Underlying->getBuffer(Name, Size, RequiresNullTerminator,
                                 /*IsVolatile=*/false);
  }

private:
  std::unique_ptr<File> Underlying;
};

/// Clang treats a PCH as volatile, and copies all of it into memory. A shared
/// PCH never changes, so this file system lets Clang map it instead.
class PCHMappingFileSystem : public vfs::ProxyFileSystem {
public:
  PCHMappingFileSystem(const SharedPCH &PCH,
                       IntrusiveRefCntPtr<FileSystem> Base)
      : ProxyFileSystem(std::move(Base)), PCH(PCH) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (const std::string Name = Path.str();
        Name != PCH.Path && Name != PCH.BasePath)
      return ProxyFileSystem::openFileForRead(Path);
    auto File = vfs::getRealFileSystem()->openFileForRead(Path);
    if (!File)
      return File;
    return std::make_unique<NonVolatileFile>(std::move(*File));
  }

private:
  const SharedPCH &PCH;
};

} // namespace

/// Returns \p CompileCommand without the macro flags that \p PCH has applied.
static Command removePrecompiledMacros(Command CompileCommand,
                                       const SharedPCH &PCH) {
  llvm::erase_if(CompileCommand.Macros, [&](const std::string &Flag) {
    return llvm::is_contained(PCH.MacroFlags, Flag);
  });
  return CompileCommand;
}

std::unique_ptr<CompilerInstance>
createCompilerWithPCH(const Command &CompileCommand, const SharedPCH &PCH,
                      DiagnosticConsumer &Consumer,
                      IntrusiveRefCntPtr<vfs::FileSystem> FileSystem) {
  std::unique_ptr<CompilerInstance> Compiler =
      createCompiler(removePrecompiledMacros(CompileCommand, PCH), Consumer,
                     llvm::makeIntrusiveRefCnt<PCHMappingFileSystem>(
                         PCH, std::move(FileSystem)));
  if (!Compiler)
    return nullptr;
  PreprocessorOptions &Options = Compiler->getPreprocessorOpts();
  Options.ImplicitPCHInclude = PCH.Path;
  // Clang would require equal timestamps and flags. The scan has established
  // the weaker condition that the headers have the same meaning.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  return Compiler;
}

bool replaceMainFileWithPCH(CompilerInstance &Compiler,
                            const Command &CompileCommand,
                            const SharedPCH &PCH) {
  if (!replaceMainFile(Compiler, removePrecompiledMacros(CompileCommand, PCH)))
    return false;
  // This is how Clang derives the predefines when it loads a PCH.
  Preprocessor &PP = Compiler.getPreprocessor();
  std::string Predefines;
  SimpleASTReaderListener(PP).ReadPreprocessorOptions(
      PreprocessorOptions(),
#if LLVM_VERSION_MAJOR >= 22
      PCH.Path,
#endif
      /*ReadMacros=*/true, /*Complain=*/false, Predefines);
  PP.setPredefines(std::move(Predefines));
  return true;
}

NamedDecl &loadDefinition(CompilerInstance &Compiler, uint64_t DeclId) {
  ASTReader &Reader = *Compiler.getASTReader();
  serialization::ModuleFile &File =
      Reader.getModuleManager().getPrimaryModule();
  return *cast<NamedDecl>(
      Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, DeclId)));
}

} // namespace spanner_tidy::driver
