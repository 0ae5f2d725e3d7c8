//===--- Git.cpp - Running git --------------------------------------------===//

#include "driver/review/Git.h"
#include "driver/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include <array>
#include <unistd.h>
#include <vector>

namespace spanner_tidy::driver {

using llvm::StringRef;

llvm::Expected<std::string> runGit(StringRef Root,
                                   llvm::ArrayRef<StringRef> Arguments,
                                   StringRef IndexFile) {
  const llvm::ErrorOr<std::string> Git = llvm::sys::findProgramByName("git");
  if (!Git)
    return llvm::createStringError("git is not on the PATH");
  std::vector<StringRef> CommandLine = {*Git, "-C", Root,
                                        "--literal-pathspecs"};
  llvm::append_range(CommandLine, Arguments);

  const std::string IndexVariable = ("GIT_INDEX_FILE=" + IndexFile).str();
  std::vector<StringRef> Environment;
  for (char **Entry = environ; *Entry; ++Entry)
    if (IndexFile.empty() || !StringRef(*Entry).starts_with("GIT_INDEX_FILE="))
      Environment.emplace_back(*Entry);
  if (!IndexFile.empty())
    llvm::append_values(Environment, IndexVariable, "GIT_LFS_SKIP_SMUDGE=1");

  llvm::SmallString<128> OutputPath, ErrorPath;
  std::array<llvm::FileRemover, 2> Removers;
  for (auto [Remover, Path] :
       llvm::zip(Removers, std::array{&OutputPath, &ErrorPath})) {
    if (const std::error_code EC =
            llvm::sys::fs::createTemporaryFile("spanner-tidy", "", *Path))
      return makeFileError("cannot create a temporary file", EC.message());
    Remover.setFile(*Path);
  }
  const bool HasFailed =
      llvm::sys::ExecuteAndWait(
          *Git, CommandLine, Environment,
          {StringRef(), OutputPath.str(), ErrorPath.str()}) != 0;
  auto Buffer = readFile(HasFailed ? ErrorPath : OutputPath);
  if (!Buffer)
    return Buffer.takeError();
  if (HasFailed)
    return makeFileError("git " + Arguments.front(),
                         (*Buffer)->getBuffer().trim());
  return (*Buffer)->getBuffer().str();
}

llvm::SmallVector<StringRef> splitGitFields(StringRef Output) {
  llvm::SmallVector<StringRef> Fields;
  Output.split(Fields, '\0', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return Fields;
}

} // namespace spanner_tidy::driver
