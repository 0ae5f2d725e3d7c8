//===--- TidyOptionsReader.cpp - Reading .clang-tidy strictly -------------===//

#include "driver/compilation/TidyOptionsReader.h"
#include "driver/compilation/CheckSelection.h"
#include "driver/support/Files.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace spanner_tidy::driver {

using clang::tidy::ClangTidyOptions;
using llvm::StringRef;

static ClangTidyOptions getDefaultOptions() {
  ClangTidyOptions Options = ClangTidyOptions::getDefaults();
  Options.HeaderFilterRegex = ".*";
  return Options;
}

namespace {

class StrictOptionsProvider : public clang::tidy::FileOptionsProvider {
public:
  StrictOptionsProvider()
      : FileOptionsProvider(
            {}, getDefaultOptions(), {},
            {{".clang-tidy", [this](llvm::MemoryBufferRef Buffer) {
                return parseOptions(Buffer);
              }}}) {
    // This constructor of the base class leaves FS null.
    FS = llvm::vfs::getRealFileSystem();
  }

  llvm::Expected<ClangTidyOptions> readOptions(StringRef SourceFile) {
    ClangTidyOptions Options = getOptions(SourceFile);
    if (!ErrorMessage.empty())
      return llvm::createStringError(ErrorMessage);
    return Options;
  }

private:
  llvm::ErrorOr<ClangTidyOptions> parseOptions(llvm::MemoryBufferRef Buffer);

  std::string ErrorMessage;
};

} // namespace

llvm::ErrorOr<ClangTidyOptions>
StrictOptionsProvider::parseOptions(llvm::MemoryBufferRef Buffer) {
  const StringRef File = Buffer.getBufferIdentifier();
  llvm::ErrorOr<ClangTidyOptions> Options =
      clang::tidy::parseConfigurationWithDiags(
          Buffer, [&](const llvm::SMDiagnostic &Diag) {
            if (ErrorMessage.empty() &&
                Diag.getKind() == llvm::SourceMgr::DK_Error)
              ErrorMessage = toString(
                  makeFileError(File + ":" + llvm::Twine(Diag.getLineNo()),
                                Diag.getMessage()));
          });
  if (!Options) {
    if (ErrorMessage.empty())
      ErrorMessage =
          toString(makeFileError(File, Options.getError().message()));
    return ClangTidyOptions();
  }
  const std::string Globs = Options->Checks.value_or("");
  for (const StringRef Glob : splitGlobs(Globs)) {
    if (!isSpannerGlob(Glob) || matchesAnyCheck(Glob))
      continue;
    const size_t Line = Buffer.getBuffer().split(Glob).first.count('\n') + 1;
    ErrorMessage =
        toString(makeUnknownCheckError(File + ":" + llvm::Twine(Line), Glob));
  }
  return Options;
}

llvm::Expected<ClangTidyOptions> readTidyOptions(StringRef SourceFile) {
  return StrictOptionsProvider().readOptions(SourceFile);
}

} // namespace spanner_tidy::driver
