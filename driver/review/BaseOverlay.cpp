//===--- BaseOverlay.cpp - The base commit in the working tree ------------===//

#include "driver/review/BaseOverlay.h"
#include "checks/rules/UnityFile.h"
#include "checks/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

/// Returns the canonical directories in which \p UnitSet finds system headers.
static std::vector<std::string>
collectSystemDirectories(const TranslationUnitSet &UnitSet) {
  llvm::StringSet<> Directories;
  for (const TranslationUnit &Unit : UnitSet.Units)
    for (const auto &[Flag, Directory] : Unit.CompileCommand.SearchPath)
      if (Flag != "-I" && Flag != "-iquote")
        Directories.insert(Directory);
  std::vector<std::string> Result;
  for (const StringRef Directory : Directories.keys())
    Result.push_back(getCanonicalPath(Directory));
  return Result;
}

std::optional<FileOverrides>
createBaseOverlay(const TranslationUnitSet &UnitSet, const GitDiff &Diff,
                  StringRef Root, StringRef BaseRoot) {
  namespace fs = llvm::sys::fs;
  namespace path = llvm::sys::path;
  const std::vector<std::string> SystemDirectories =
      collectSystemDirectories(UnitSet);
  const auto IsRemovedSystemHeader = [&](StringRef File) {
    return !fs::exists(File) && !hasSourceExtension(File) &&
           llvm::any_of(SystemDirectories, [&](StringRef Directory) {
             return isWithinDirectory(File, Directory);
           });
  };
  FileOverrides Overlay;
  for (const std::string &Path : Diff.listChangedPaths()) {
    const std::string File = getAbsolutePath(Path, Root);
    const std::string BaseFile = getAbsolutePath(Path, BaseRoot);
    const bool IsInBase = fs::is_regular_file(BaseFile);
    if (llvm::is_contained({".spanner-tidy.yaml", ".clang-tidy"},
                           path::filename(Path)) ||
        fs::is_symlink_file(BaseFile) ||
        (IsInBase && fs::is_symlink_file(File)) || IsRemovedSystemHeader(File))
      return std::nullopt;
    if (IsInBase) {
      const auto Buffer = llvm::expectedToOptional(readFile(BaseFile));
      if (!Buffer)
        return std::nullopt;
      Overlay[File] = (*Buffer)->getBuffer().str();
    } else if (fs::is_regular_file(File) &&
               fs::is_directory(path::parent_path(BaseFile))) {
      // A new directory stays visible, since it may hold generated headers.
      Overlay[File] = std::nullopt;
    }
  }
  return Overlay;
}

} // namespace spanner_tidy::driver
