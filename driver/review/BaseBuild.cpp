//===--- BaseBuild.cpp - The translation units of the base commit ---------===//

#include "driver/review/BaseBuild.h"
#include "checks/rules/UnityFile.h"
#include "checks/support/Format.h"
#include "checks/support/Paths.h"
#include "driver/compilation/FileSettings.h"
#include "driver/review/BuildFiles.h"
#include "driver/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <algorithm>
#include <tuple>

namespace spanner_tidy::driver {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Maps the translation units of the working tree to the base commit.
class UnitRelocator {
public:
  UnitRelocator(const GitDiff &Diff, const Checkout &WorkingTree,
                StringRef BaseRoot, FileOverrides *Overlay,
                llvm::ArrayRef<std::string> Paths, SettingsReader Reader)
      : Diff(Diff), WorkingTree(WorkingTree), BaseRoot(BaseRoot),
        Overlay(Overlay), CurrentBuildFiles(WorkingTree.getRoot(), Paths),
        BaseBuildFiles(BaseRoot, Paths), Reader(std::move(Reader)) {}

  TranslationUnitSet relocateBuild(const TranslationUnitSet &UnitSet) &&;

private:
  bool isNewFile(StringRef Path) const {
    return !Path.empty() && Diff.getOldPath(Path).empty();
  }
  bool isInAddedSubdirectory(StringRef BuildFile) const;
  bool wasCompiled(StringRef Path) const;
  const std::string &getCheckoutPath(StringRef CurrentPath);
  std::string getBasePath(StringRef CurrentPath);
  std::string writeGeneratedFile(const std::string &File, std::string Text);
  std::string relocateIncludes(const std::string &File);
  void addUnit(TranslationUnit Unit, const std::string &File);
  void addInvalidEntry(const std::string &File, llvm::Error Err) {
    BaseBuild.InvalidEntries.push_back(
        {File, makeError(toString(std::move(Err)))});
  }

  const GitDiff &Diff;
  const Checkout &WorkingTree;
  StringRef BaseRoot;
  FileOverrides *Overlay;
  const BuildFiles CurrentBuildFiles, BaseBuildFiles;
  SettingsReader Reader;
  llvm::StringMap<std::string> BasePaths;
  llvm::StringMap<std::string> RelocatedFiles;
  TranslationUnitSet BaseBuild;
};

} // namespace

/// Returns true if the diff adds the directory of \p BuildFile, or a directory
/// above it, to the build.
bool UnitRelocator::isInAddedSubdirectory(StringRef BuildFile) const {
  for (StringRef Directory = path::parent_path(BuildFile); !Directory.empty();
       Directory = path::parent_path(Directory))
    if (const std::string Path =
            std::format("{}/{}", Directory, path::filename(BuildFile));
        CurrentBuildFiles.isAddedAsSubdirectory(Path) && !isNewFile(Path) &&
        !BaseBuildFiles.isAddedAsSubdirectory(Diff.getOldPath(Path)))
      return true;
  return false;
}

/// Returns true if the source at \p Path, which is compiled now, was compiled
/// in the base commit. If no build file names the source, that is assumed.
bool UnitRelocator::wasCompiled(StringRef Path) const {
  if (isNewFile(Path))
    return false;
  return path::is_absolute(Path) ||
         CurrentBuildFiles.findListings(Path).empty() ||
         llvm::any_of(BaseBuildFiles.findListings(Diff.getOldPath(Path)),
                      [&](StringRef BuildFile) {
                        return !isInAddedSubdirectory(BuildFile);
                      });
}

/// Returns the path in the base checkout of the file or directory at
/// \p CurrentPath, or \p CurrentPath itself if git does not track it.
const std::string &UnitRelocator::getCheckoutPath(StringRef CurrentPath) {
  const auto [It, IsNew] = BasePaths.try_emplace(CurrentPath, CurrentPath);
  if (!IsNew)
    return It->second;
  const std::string Path =
      WorkingTree.getPathFromRoot(getCanonicalPath(CurrentPath));
  const std::string BasePath = getAbsolutePath(Diff.getOldPath(Path), BaseRoot);
  if (!isNewFile(Path) && fs::exists(BasePath) &&
      isWithinDirectory(getCanonicalPath(BasePath), BaseRoot))
    It->second = BasePath;
  return It->second;
}

/// Returns the path at which the base version of \p CurrentPath is analyzed.
std::string UnitRelocator::getBasePath(StringRef CurrentPath) {
  if (!Overlay)
    return getCheckoutPath(CurrentPath);
  const std::string Path =
      WorkingTree.getPathFromRoot(getCanonicalPath(CurrentPath));
  const std::string OldPath = Diff.getOldPath(Path);
  return OldPath.empty() || OldPath == Path
             ? CurrentPath.str()
             : getAbsolutePath(OldPath, WorkingTree.getRoot());
}

/// Stores \p Text as the base version of the generated \p File, and returns its
/// path.
std::string UnitRelocator::writeGeneratedFile(const std::string &File,
                                              std::string Text) {
  if (Overlay) {
    (*Overlay)[getCanonicalPath(File)] = std::move(Text);
    return File;
  }
  // No file of the base commit can have this path.
  const std::string CopyPath =
      std::format("{}/.git/relocated{}", BaseRoot, File);
  std::ignore = fs::create_directories(path::parent_path(CopyPath));
  if (llvm::Error Err = writeFile(CopyPath, Text))
    addInvalidEntry(CopyPath, std::move(Err));
  return CopyPath;
}

/// Returns the base version of \p File. A generated file, as for a unity build
/// or a precompiled header, may include files of the working tree by path. For
/// such a file, returns a copy that includes their base versions.
std::string UnitRelocator::relocateIncludes(const std::string &File) {
  const auto [It, IsNew] = RelocatedFiles.try_emplace(File, getBasePath(File));
  const auto Buffer = IsNew && getCheckoutPath(File) == File
                          ? llvm::expectedToOptional(readFile(File))
                          : std::nullopt;
  if (!Buffer)
    return It->second;
  StringRef Remainder = (*Buffer)->getBuffer();
  std::string Text;
  bool HasChanged = false;
  for (const auto &[Directive, Included] :
       findIncludesByPath(File, Remainder)) {
    Text.append(Remainder.begin(), Directive.begin());
    Remainder = Remainder.drop_front(Directive.end() - Remainder.begin());
    const std::string Path = WorkingTree.getPathFromRoot(Included);
    const bool IsInBase =
        hasSourceExtension(Path) ? wasCompiled(Path) : !isNewFile(Path);
    if (IsInBase)
      Text += std::format("#include \"{}\"", getBasePath(Included));
    HasChanged |= !IsInBase || getBasePath(Included) != Included;
  }
  if (HasChanged)
    return It->second = writeGeneratedFile(File, Text + Remainder.str());
  // The overlay hides a generated file that git does not ignore.
  if (Overlay)
    Overlay->erase(getCanonicalPath(File));
  return File;
}

/// Adds a translation unit for \p File with the flags of \p Unit.
void UnitRelocator::addUnit(TranslationUnit Unit, const std::string &File) {
  Command &Compilation = Unit.CompileCommand;
  if (!Overlay || File != Unit.File) {
    auto Settings = Reader.getSettings(File);
    if (!Settings) {
      addInvalidEntry(File, Settings.takeError());
      return;
    }
    if (!(*Settings)->Config.isUserCode(File))
      return;
    Unit.Settings = std::move(*Settings);
    Unit.File = Compilation.File = File;
  }
  for (SearchPathEntry &Entry : Compilation.SearchPath)
    Entry.second = getBasePath(Entry.second);
  for (std::string &Argument : Compilation.ForcedIncludes)
    if (const std::string Header =
            getAbsolutePath(Argument, Compilation.Directory);
        fs::is_regular_file(Header))
      Argument = relocateIncludes(Header);
  BaseBuild.Units.push_back(std::move(Unit));
}

/// Returns the translation unit whose flags the deleted \p File most likely
/// had: the one in the nearest directory with the same extension.
static const TranslationUnit *findNearestUnit(const TranslationUnitSet &UnitSet,
                                              StringRef File) {
  for (StringRef Directory = File; !Directory.empty();
       Directory = path::parent_path(Directory)) {
    const auto IsSimilar = [&](StringRef Source) {
      return isWithinDirectory(Source, Directory) &&
             path::extension(Source) == path::extension(File);
    };
    for (const TranslationUnit &Unit : UnitSet.Units)
      if (IsSimilar(Unit.File) ||
          llvm::any_of(Unit.Settings->Config.getUnitySources(), IsSimilar))
        return &Unit;
  }
  return nullptr;
}

TranslationUnitSet
UnitRelocator::relocateBuild(const TranslationUnitSet &UnitSet) && {
  for (const TranslationUnit &Unit : UnitSet.Units) {
    if (!Unit.Settings->Config.getUnitySources().empty()) {
      const std::string UnityFile = relocateIncludes(Unit.File);
      if (Overlay || !readUnitySources(UnityFile).empty())
        addUnit(Unit, UnityFile);
    } else if (wasCompiled(WorkingTree.getPathFromRoot(Unit.File))) {
      addUnit(Unit, getBasePath(Unit.File));
    }
  }
  for (const std::string &Path : Diff.getDeletedPaths())
    if (const TranslationUnit *Nearest = findNearestUnit(
            UnitSet, getAbsolutePath(Path, WorkingTree.getRoot())))
      addUnit(*Nearest,
              getAbsolutePath(Path, Overlay ? StringRef(WorkingTree.getRoot())
                                            : BaseRoot));
  std::ranges::stable_sort(BaseBuild.Units, {}, &TranslationUnit::File);
  // The suffix gives the base checkout its own dependency scans in the cache.
  BaseBuild.DatabasePath = UnitSet.DatabasePath + (Overlay ? "" : "@base");
  BaseBuild.IsWholeProgram = UnitSet.IsWholeProgram;
  return std::move(BaseBuild);
}

llvm::Expected<TranslationUnitSet>
createBaseBuild(const TranslationUnitSet &UnitSet, StringRef CheckGlobs,
                const GitDiff &Diff, const Checkout &WorkingTree,
                StringRef BaseRoot, FileOverrides *Overlay) {
  llvm::Expected<SettingsReader> Reader = SettingsReader::create(CheckGlobs);
  if (!Reader)
    return Reader.takeError();
  llvm::Expected<std::vector<std::string>> Paths = Diff.listAllPaths();
  if (!Paths)
    return Paths.takeError();
  return UnitRelocator(Diff, WorkingTree, BaseRoot, Overlay, *Paths,
                       std::move(*Reader))
      .relocateBuild(UnitSet);
}

} // namespace spanner_tidy::driver
