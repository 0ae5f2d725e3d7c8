//===--- SourceTree.cpp - Repositories and dependencies on disk -----------===//

#include "checks/rules/SourceTree.h"
#include "checks/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace spanner_tidy {

static bool hasAnyEntry(StringRef Directory,
                        std::initializer_list<StringRef> Names) {
  return any_of(Names, [&](StringRef Name) {
    return sys::fs::exists(Directory + "/" + Name);
  });
}

/// Returns true if Bazel created \p Directory, which is named `external`: in
/// its output base, its execution root or its outputs, or as a link from the
/// workspace.
static bool isBazelExternal(StringRef Directory, bool IsInRepository) {
  const StringRef Parent = parent_path(Directory);
  const StringRef Grandparent = parent_path(Parent);
  if (hasAnyEntry(Parent, {"execroot"}) ||
      filename(Grandparent) == "execroot" ||
      filename(parent_path(Grandparent)) == "bazel-out")
    return true;
  return sys::fs::is_symlink_file(Directory) &&
         (IsInRepository ||
          hasAnyEntry(Parent, {"MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel",
                               "bazel-out"}));
}

/// A name alone is not enough, since a project may be checked out anywhere.
static bool isDependencyDirectory(StringRef Directory, bool IsInRepository) {
  const StringRef Name = filename(Directory);
  const StringRef Parent = parent_path(Directory);
  if (Name == "external")
    return isBazelExternal(Directory, IsInRepository);
  if (Name == "_deps")
    return IsInRepository ||
           hasAnyEntry(Parent, {"CMakeCache.txt", "compile_commands.json"});
  return Name == "vcpkg_installed" ||
         (filename(Parent) == "_deps" &&
          (Name.ends_with("-src") || Name.ends_with("-build")));
}

SourceTree::DirectoryInfo SourceTree::getDirectoryInfo(StringRef Directory) {
  if (Directory.empty())
    return {};
  if (const auto It = Directories.find(Directory); It != Directories.end())
    return It->second;
  const StringRef Parent = parent_path(Directory);
  DirectoryInfo Info = getDirectoryInfo(Parent);
  if (isDependencyDirectory(Directory, Info.RepositoryLength != 0))
    Info.DependencyLength = Directory.size();
  if (hasAnyEntry(Directory, {".git"})) {
    Info.RepositoryLength = Directory.size();
  } else if (Info.RepositoryLength != 0) {
    const bool IsPrefixInclude = filename(Directory) == "include" &&
                                 Parent.size() > Info.RepositoryLength;
    if (IsPrefixInclude &&
        hasAnyEntry(Directory, {"google/cloud/version.h", "c++", "stdio.h"}))
      Info.InstallationLength = Directory.size();
    if ((IsPrefixInclude && hasAnyEntry(Parent, {"lib", "lib64"})) ||
        hasAnyEntry(Directory, {"CMakeCache.txt"}))
      Info.OutputLength = Directory.size();
  }
  return Directories[Directory] = Info;
}

const GitIndex &SourceTree::getIndex(StringRef Root) {
  std::shared_ptr<const GitIndex> &Index = Indexes[Root];
  if (!Index)
    Index = GitIndex::load(Root);
  return *Index;
}

bool SourceTree::isTracked(StringRef Root, StringRef Path) {
  return !Root.empty() && isWithinDirectory(Path, Root) &&
         getIndex(Root).isTracked(Path.substr(Root.size()).ltrim('/'));
}

StringRef SourceTree::findRepository(StringRef Directory) {
  return Directory.take_front(getDirectoryInfo(Directory).RepositoryLength);
}

StringRef SourceTree::findSuperproject(StringRef Directory) {
  const StringRef Root = findRepository(Directory);
  const StringRef EnclosingRoot = findRepository(parent_path(Root));
  return isTracked(EnclosingRoot, Root) ? findSuperproject(EnclosingRoot)
                                        : Root;
}

FileOrigin SourceTree::classifyFile(StringRef Path, StringRef RealPath) {
  SmallString<256> NormalizedPath = Path;
  sys::path::remove_dots(NormalizedPath, /*remove_dot_dot=*/true);
  // A dependency may be a repository itself, so only an enclosing one counts.
  for (const StringRef File : {RealPath, NormalizedPath.str()})
    if (const size_t Length =
            getDirectoryInfo(parent_path(File)).DependencyLength) {
      const std::string Parent =
          getCanonicalPath(parent_path(File.take_front(Length)));
      if (!isTracked(findRepository(Parent), RealPath))
        return FileOrigin::Dependency;
    }

  const DirectoryInfo Info = getDirectoryInfo(parent_path(RealPath));
  if (Info.RepositoryLength == 0 ||
      Info.InstallationLength > Info.RepositoryLength)
    return FileOrigin::Unknown;
  const GitIndex &Index = getIndex(RealPath.take_front(Info.RepositoryLength));
  const StringRef RelativePath =
      RealPath.substr(Info.RepositoryLength).ltrim('/');
  const bool IsSource = Index.isNewRepository()
                            ? Info.OutputLength < Info.RepositoryLength
                            : Index.hasTrackedSibling(RelativePath);
  return IsSource ? FileOrigin::Repository : FileOrigin::Unknown;
}

} // namespace spanner_tidy
