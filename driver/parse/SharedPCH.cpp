//===--- SharedPCH.cpp - A PCH that several units share -------------------===//

#include "driver/parse/SharedPCH.h"
#include "checks/support/Serialization.h"
#include "driver/compilation/CompilerFactory.h"
#include "driver/parse/PCHWriter.h"
#include "driver/scan/HeaderInput.h"
#include "driver/scan/RecordingFileSystem.h"
#include "clang/Lex/Preprocessor.h"

namespace spanner_tidy::driver {

using namespace clang;

namespace {

class WriteBasePCHAction : public WritePCHAction {
public:
  explicit WriteBasePCHAction(SharedPCH &Result)
      : WritePCHAction(/*Config=*/nullptr, Result) {}

private:
  uint64_t findHeaderToReject(SourceLocation Loc) override {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    Loc = Sources.getExpansionLoc(Loc);
    while (Loc.isValid() && !Sources.isWrittenInMainFile(Loc))
      Loc = Sources.getIncludeLoc(Sources.getFileID(Loc));
    if (Loc.isInvalid())
      return 0;
    // The location is that of the operand of an #include.
    return hashIncludeOperand(Sources.getBufferData(Sources.getMainFileID())
                                  .drop_front(Sources.getFileOffset(Loc))
                                  .split('\n')
                                  .first);
  }

  void describePCH(ASTWriter &) override {
    for (const auto &Entry :
         getCompilerInstance().getPreprocessor().getIdentifierTable())
      Result.Identifiers.push_back(hashIdentifier(Entry.first()));
    sortAndUnique(Result.Identifiers);
  }
};

} // namespace

uint64_t SharedPCH::computeFileDigest() const {
  const auto Buffer = llvm::MemoryBuffer::getFile(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return Buffer ? llvm::xxh3_64bits((*Buffer)->getBuffer()) : 0;
}

SharedPCH buildSharedPCH(const PCHSource &Source, StringRef Path,
                         FileCache &Files, DependencyTable &Dependencies) {
  SharedPCH Result{.Path = Path.str(),
                   .SourceDigest = computeDigest(Source),
                   .LanguageFlags = Source.CompileCommand.LanguageFlags,
                   .MacroFlags = Source.CompileCommand.Macros};
  const auto FileSystem = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(Files);
  Command CompileCommand = Source.CompileCommand;
  CompileCommand.File = HeaderInputFile;
  DiagnosticConsumer ErrorCounter;
  if (const auto Compiler =
          createCompiler(CompileCommand, ErrorCounter, FileSystem))
    WriteBasePCHAction(Result).compileAndWrite(*Compiler, Source.Text);
  Result.Dependencies = FileSystem->internDependencies(Dependencies);
  return Result;
}

} // namespace spanner_tidy::driver
