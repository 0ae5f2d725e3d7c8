//===--- CompilerFactory.cpp - Creating a compiler instance ---------------===//

#include "driver/compilation/CompilerFactory.h"
#include "driver/support/Files.h"
#include "clang/Basic/Stack.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Driver/CreateInvocationFromArgs.h"
#else
#include "clang/Frontend/Utils.h"
#endif

namespace spanner_tidy::driver {

using FileSystemPtr = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// Returns null if Clang's driver cannot interpret \p CompileCommand. Flags
/// that it rejects are ignored, since they were written for another compiler.
static std::unique_ptr<clang::CompilerInvocation>
createInvocation(const Command &CompileCommand, FileSystemPtr FileSystem) {
  // A fresh checkout may lack the build directory, and rarely needs it.
  std::ignore =
      FileSystem->setCurrentWorkingDirectory(CompileCommand.Directory);
  const std::vector<std::string> Arguments = CompileCommand.getArguments();
  std::vector<const char *> Argv;
  for (const std::string &Argument : Arguments)
    Argv.push_back(Argument.c_str());
  clang::CreateInvocationOptions Options;
#if LLVM_VERSION_MAJOR >= 22
  clang::DiagnosticOptions DiagnosticOptions;
  Options.Diags = clang::CompilerInstance::createDiagnostics(
      *FileSystem, DiagnosticOptions, new clang::IgnoringDiagConsumer);
#else
  Options.Diags = clang::CompilerInstance::createDiagnostics(
      new clang::DiagnosticOptions, new clang::IgnoringDiagConsumer);
#endif
  Options.VFS = std::move(FileSystem);
  Options.RecoverOnError = true;
  return clang::createInvocation(Argv, std::move(Options));
}

static std::unique_ptr<ImportingCompiler>
createInstance(std::shared_ptr<clang::CompilerInvocation> Invocation,
               FileSystemPtr FileSystem, clang::DiagnosticConsumer &Consumer) {
#if LLVM_VERSION_MAJOR >= 22
  auto Compiler = std::make_unique<ImportingCompiler>(std::move(Invocation));
  Compiler->createVirtualFileSystem(std::move(FileSystem), &Consumer);
  Compiler->createDiagnostics(&Consumer, /*ShouldOwnClient=*/false);
  Compiler->createFileManager();
#else
  auto Compiler = std::make_unique<ImportingCompiler>();
  Compiler->setInvocation(std::move(Invocation));
  Compiler->createDiagnostics(&Consumer, /*ShouldOwnClient=*/false);
  Compiler->createFileManager(clang::createVFSFromCompilerInvocation(
      Compiler->getInvocation(), Compiler->getDiagnostics(),
      std::move(FileSystem)));
#endif
  return Compiler;
}

/// Ignores the warnings that Clang, unlike GCC, maps to errors by default, and
/// that -w therefore leaves enabled.
///
/// -Wno-everything has the same effect, but each diagnostic pragma copies all
/// mappings. With the thousands of pragmas in protobuf's headers, that doubles
/// the parse time.
static void ignoreDefaultErrorWarnings(clang::DiagnosticsEngine &Engine) {
  namespace diag = clang::diag;
  const clang::DiagnosticIDs &Table = *Engine.getDiagnosticIDs();
  std::vector<diag::kind> Ids;
  clang::DiagnosticIDs::getAllDiagnostics(diag::Flavor::WarningOrError, Ids);
  for (const diag::kind Id : Ids) {
#if LLVM_VERSION_MAJOR >= 22
    const bool IsWarning = Table.isWarningOrExtension(Id);
#else
    const bool IsWarning = Table.isBuiltinWarningOrExtension(Id);
#endif
    if (IsWarning && Table.isDefaultMappingAsError(Id))
      Engine.setSeverity(Id, diag::Severity::Ignored, {});
  }
}

/// CMake marks its list of headers to precompile as a system header, which
/// would make third-party code of the user's headers in that list. This remaps
/// the file to a copy of equal size in which the pragma is misspelled.
static void disableSystemHeaderPragma(clang::PreprocessorOptions &Options) {
  for (const std::string &File : Options.Includes) {
    if (llvm::sys::path::filename(File) != "cmake_pch.hxx")
      continue;
    const auto Buffer = llvm::expectedToOptional(readFile(File));
    std::string Text = Buffer ? (*Buffer)->getBuffer().str() : "";
    const size_t Offset = Text.find(" system_header");
    if (Offset == std::string::npos)
      continue;
    Text[Offset + 1] = '_';
    Options.addRemappedFile(
        File, llvm::MemoryBuffer::getMemBufferCopy(Text, File).release());
  }
}

static std::unique_ptr<ImportingCompiler>
createImportingCompiler(const Command &CompileCommand,
                        clang::DiagnosticConsumer &Consumer,
                        FileSystemPtr FileSystem) {
  clang::noteBottomOfStack();
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      createInvocation(CompileCommand, FileSystem);
  if (!Invocation)
    return nullptr;
  // This suppresses the summary "1 error generated."
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Invocation->getPreprocessorOpts().SetUpStaticAnalyzer = true;
  disableSystemHeaderPragma(Invocation->getPreprocessorOpts());
  // InterfaceCache validates a module by the contents of its user files,
  // whereas Clang would compare their modification times.
  Invocation->getPreprocessorOpts().DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::Module;
  auto Compiler =
      createInstance(std::move(Invocation), std::move(FileSystem), Consumer);
  ignoreDefaultErrorWarnings(Compiler->getDiagnostics());
  return Compiler;
}

std::unique_ptr<clang::CompilerInstance>
createCompiler(const Command &CompileCommand,
               clang::DiagnosticConsumer &Consumer, FileSystemPtr FileSystem) {
  auto Compiler = createImportingCompiler(CompileCommand, Consumer, FileSystem);
  if (Compiler && CompileCommand.Modules)
    Compiler->setInterfaceCache(
        InterfaceCache(CompileCommand, std::move(FileSystem)));
  return Compiler;
}

bool replaceMainFile(clang::CompilerInstance &Compiler,
                     const Command &CompileCommand) {
  const std::unique_ptr<const clang::CompilerInvocation> Invocation =
      createInvocation(CompileCommand, &Compiler.getVirtualFileSystem());
  if (!Invocation)
    return false;
  Compiler.getPreprocessorOpts().Macros =
      Invocation->getPreprocessorOpts().Macros;
  Compiler.getHeaderSearchOpts() = Invocation->getHeaderSearchOpts();
  clang::ApplyHeaderSearchOptions(
      Compiler.getPreprocessor().getHeaderSearchInfo(),
      Compiler.getHeaderSearchOpts(), Compiler.getLangOpts(),
      Compiler.getTarget().getTriple());
  return Compiler.InitializeSourceManager(
      Invocation->getFrontendOpts().Inputs.front());
}

std::unique_ptr<clang::CompilerInstance>
createInterfaceCompiler(const Command &Interface,
                        clang::DiagnosticConsumer &Consumer,
                        FileSystemPtr FileSystem, InterfaceCache &Cache,
                        ImportingCompiler::ImportCallback OnImport) {
  auto Compiler =
      createImportingCompiler(Interface, Consumer, std::move(FileSystem));
  if (Compiler)
    Compiler->shareInterfaceCache(Cache, std::move(OnImport));
  return Compiler;
}

} // namespace spanner_tidy::driver
