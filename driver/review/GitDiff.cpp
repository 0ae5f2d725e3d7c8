//===--- GitDiff.cpp - The working tree against a base commit -------------===//

#include "driver/review/GitDiff.h"
#include "checks/support/Format.h"
#include "checks/support/Paths.h"
#include "driver/review/Git.h"
#include "driver/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <tuple>

namespace spanner_tidy::driver {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

llvm::Expected<GitDiff> GitDiff::create(StringRef Revision, StringRef Root) {
  llvm::Expected<std::string> Commit =
      runGit(Root, {"rev-parse", "--verify", "--end-of-options",
                    (Revision + "^{commit}").str()});
  if (!Commit)
    return llvm::createStringError(
        std::format("--since {}: cannot find this revision in {}; a shallow "
                    "clone may lack it ({})",
                    Revision, Root, toString(Commit.takeError())));
  // In a shallow clone, the two commits may have no common ancestor.
  const std::string MergeBase =
      llvm::expectedToOptional(
          runGit(Root, {"merge-base", "HEAD", StringRef(*Commit).trim()}))
          .value_or(*Commit);
  GitDiff Diff;
  Diff.Root = Root;
  Diff.BaseCommit = StringRef(MergeBase).trim();
  if (llvm::Error Err = Diff.loadChangedFiles())
    return Err;
  return Diff;
}

llvm::Error GitDiff::loadChangedFiles() {
  llvm::Expected<std::string> Tracked =
      runGit(Root, {"diff", "--name-status", "-z", "--find-renames", BaseCommit,
                    "--"});
  if (!Tracked)
    return Tracked.takeError();
  // Each record is a status and a path. A rename also has the new path.
  const llvm::SmallVector<StringRef> Fields = splitGitFields(*Tracked);
  for (size_t Index = 0; Index + 1 < Fields.size(); Index += 2) {
    const char Status = Fields[Index].front();
    const std::string Path = Fields[Index + 1].str();
    if (Status == 'D') {
      DeletedPaths.push_back(Path);
    } else if (Status == 'R' && Index + 2 < Fields.size()) {
      ChangedFiles[Fields[Index + 2]].OldPath = Path;
      ++Index;
    } else {
      ChangedFiles[Path].OldPath = Status == 'A' ? "" : Path;
    }
  }
  llvm::Expected<std::string> Untracked =
      runGit(Root, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Untracked)
    return Untracked.takeError();
  for (const StringRef Path : splitGitFields(*Untracked))
    ChangedFiles.try_emplace(Path);
  return llvm::Error::success();
}

std::vector<std::string> GitDiff::listChangedPaths() const {
  std::vector<std::string> Paths = DeletedPaths;
  for (const auto &[Path, File] : ChangedFiles) {
    Paths.push_back(Path.str());
    if (!File.OldPath.empty() && File.OldPath != Path)
      Paths.push_back(File.OldPath);
  }
  return Paths;
}

std::string GitDiff::getOldPath(StringRef Path) const {
  const auto It = ChangedFiles.find(Path);
  return It == ChangedFiles.end() ? Path.str() : It->second.OldPath;
}

llvm::Expected<std::vector<std::string>> GitDiff::listAllPaths() const {
  llvm::Expected<std::string> Output = runGit(
      Root, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  if (!Output)
    return Output.takeError();
  std::vector<std::string> Paths = DeletedPaths;
  for (const StringRef Path : splitGitFields(*Output)) {
    Paths.push_back(Path.str());
    if (std::string OldPath = getOldPath(Path);
        !OldPath.empty() && OldPath != Path)
      Paths.push_back(std::move(OldPath));
  }
  return Paths;
}

/// Parses a range of a hunk header, such as "12,3" or "12". The header gives an
/// empty range by the line before it.
static LineRange parseLineRange(StringRef Text) {
  const auto [BeginText, CountText] = Text.split(' ').first.split(',');
  uint32_t Begin = 0, Count = 1;
  llvm::to_integer(BeginText, Begin, 10);
  llvm::to_integer(CountText, Count, 10);
  Begin += Count == 0;
  return {Begin, Begin + Count};
}

llvm::Error GitDiff::loadHunks(StringRef Path) {
  const auto It = ChangedFiles.find(Path);
  if (It == ChangedFiles.end() || It->second.Hunks)
    return llvm::Error::success();
  ChangedFile &File = It->second;
  std::vector<Hunk> &Hunks = File.Hunks.emplace();
  if (File.OldPath.empty()) {
    Hunks.push_back({.Old = {1, 1}, .New = {1, INT32_MAX}});
    return llvm::Error::success();
  }
  llvm::Expected<std::string> Patch =
      runGit(Root, {"diff", "--unified=0", "--inter-hunk-context=0",
                    "--find-renames", "--text", "--no-color", "--no-ext-diff",
                    "--no-textconv", BaseCommit, "--", File.OldPath, Path});
  if (!Patch)
    return Patch.takeError();
  for (StringRef Line : llvm::split(*Patch, '\n'))
    if (Line.consume_front("@@ -"))
      Hunks.push_back({.Old = parseLineRange(Line),
                       .New = parseLineRange(Line.split('+').second)});
  return llvm::Error::success();
}

llvm::ArrayRef<Hunk> GitDiff::getHunks(StringRef Path) const {
  const auto It = ChangedFiles.find(Path);
  if (It == ChangedFiles.end() || !It->second.Hunks)
    return {};
  return *It->second.Hunks;
}

llvm::Error GitDiff::checkOutBase(StringRef Directory) const {
  // With a .git directory, the analysis treats Directory as a repository.
  const std::string GitDirectory = getAbsolutePath(".git", Directory);
  if (const std::error_code EC = fs::create_directories(GitDirectory))
    return makeFileError(GitDirectory, EC.message());
  const std::string IndexFile = getAbsolutePath("index", GitDirectory);
  if (llvm::Error Err =
          runGit(Root, {"read-tree", BaseCommit}, IndexFile).takeError())
    return Err;
  const std::string PrefixFlag = std::format("--prefix={}/", Directory);
  if (llvm::Error Err =
          runGit(Root, {"checkout-index", "--all", "--force", PrefixFlag},
                 IndexFile)
              .takeError())
    return Err;

  llvm::Expected<std::string> IgnoredPaths =
      runGit(Root, {"ls-files", "-z", "--others", "--ignored",
                    "--exclude-standard", "--directory"});
  if (!IgnoredPaths)
    return IgnoredPaths.takeError();
  llvm::Expected<std::string> IndexEntries =
      runGit(Root, {"ls-files", "-z", "--stage"}, IndexFile);
  if (!IndexEntries)
    return IndexEntries.takeError();
  constexpr llvm::StringLiteral SubmoduleMode = "160000 ";
  llvm::SmallVector<StringRef> LinkedPaths = splitGitFields(*IgnoredPaths);
  for (const StringRef Entry : splitGitFields(*IndexEntries))
    if (Entry.starts_with(SubmoduleMode)) {
      LinkedPaths.push_back(Entry.split('\t').second);
      std::ignore = fs::remove(getAbsolutePath(LinkedPaths.back(), Directory));
    }
  // Creating a link fails if the base commit lacks its parent directory.
  for (const StringRef Path : LinkedPaths)
    std::ignore = fs::create_link(getAbsolutePath(Path.rtrim('/'), Root),
                                  getAbsolutePath(Path.rtrim('/'), Directory));
  return llvm::Error::success();
}

} // namespace spanner_tidy::driver
