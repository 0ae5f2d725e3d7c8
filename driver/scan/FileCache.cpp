//===--- FileCache.cpp - Memoized file system queries ---------------------===//

#include "driver/scan/FileCache.h"
#include "checks/support/Serialization.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <bit>

namespace spanner_tidy::driver {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
namespace vfs = llvm::vfs;

CachedFile &FileCache::getFile(llvm::StringRef Path) {
  const auto [It, IsNew] = Files.try_emplace(Path);
  CachedFile &File = It->second;
  if (!IsNew)
    return File;
  File.Path = It->first();

  fs::file_status Status;
  std::error_code EC = fs::status(Path, Status, /*follow=*/false);
  const bool IsSymlink = fs::is_symlink_file(Status);
  if (IsSymlink)
    EC = fs::status(Path, Status);
  if (EC) {
    File.Status = EC;
    applyOverride(File);
    return File;
  }
  File.Status = vfs::Status::copyWithNewName(Status, Path);

  // real_path makes a system call for each component, so a regular file reuses
  // the result for its directory.
  llvm::SmallString<256> RealPath;
  if (IsSymlink || fs::is_directory(Status))
    std::ignore = fs::real_path(Path, RealPath);
  else
    path::append(RealPath, getFile(path::parent_path(Path)).RealPath,
                 path::filename(Path));
  File.RealPath = RealPath.str();
  applyOverride(File);
  return File;
}

/// The file system may ignore case.
static uint64_t hashFileName(llvm::StringRef Name) {
  return llvm::caseFoldingDjbHash(Name);
}

/// Returns the hashFileName of each name in \p Directory, or nothing if it is
/// unreadable or has more than \p MaxCount.
static std::optional<llvm::DenseSet<uint64_t>>
listDirectory(llvm::StringRef Directory, size_t MaxCount) {
  llvm::DenseSet<uint64_t> Names{hashFileName(""), hashFileName("."),
                                 hashFileName("..")};
  std::error_code EC;
  for (fs::directory_iterator It(Directory, EC), End;
       !EC && It != End && Names.size() <= MaxCount; It.increment(EC))
    Names.insert(hashFileName(path::filename(It->path())));
  if (EC || Names.size() > MaxCount)
    return std::nullopt;
  return Names;
}

bool FileCache::isMissing(llvm::StringRef Path) {
  // Listing a directory costs as much as about this many queries, plus one for
  // each NamesPerQuery of its names.
  constexpr size_t MinQueryCount = 4;
  constexpr size_t NamesPerQuery = 64;
  const auto [Directory, Name] = Path.rsplit('/');
  DirectoryListing &Listing = Listings[Directory];
  ++Listing.QueryCount;
  if (Listing.QueryCount >= MinQueryCount && !Listing.Names &&
      std::has_single_bit(Listing.QueryCount) && Overrides.empty())
    Listing.Names =
        listDirectory(Directory, NamesPerQuery * Listing.QueryCount);
  return (Listing.Names && !Listing.Names->contains(hashFileName(Name))) ||
         !getFile(Path).Status;
}

/// Replaces, hides or creates \p File. The directories above an override are
/// created too.
void FileCache::applyOverride(CachedFile &File) {
  if (Overrides.empty() || !path::has_parent_path(File.Path))
    return;
  llvm::SmallString<256> RealPath(File.RealPath);
  if (!File.Status) {
    const CachedFile &Parent = getFile(path::parent_path(File.Path));
    if (!Parent.Status || !Parent.Status->isDirectory())
      return;
    path::append(RealPath, Parent.RealPath, path::filename(File.Path));
    path::remove_dots(RealPath, /*remove_dot_dot=*/true);
  }
  const auto Create = [&](fs::file_type Type) {
    File.RealPath = RealPath.str();
    File.Status = vfs::Status(
        File.Path, fs::UniqueID(UINT64_MAX, llvm::xxh3_64bits(File.RealPath)),
        llvm::sys::TimePoint<>(), /*User=*/0, /*Group=*/0, /*Size=*/0, Type,
        fs::all_all);
  };

  const auto Override = Overrides.find(std::string(RealPath));
  if (Override == Overrides.end()) {
    const std::string Prefix = std::string(RealPath) + '/';
    if (const auto Child = Overrides.lower_bound(Prefix);
        !File.Status && Child != Overrides.end() &&
        Child->first.starts_with(Prefix))
      Create(fs::file_type::directory_file);
    return;
  }
  if (!Override->second) {
    File.Status = std::make_error_code(std::errc::no_such_file_or_directory);
    return;
  }
  if (!File.Status)
    Create(fs::file_type::regular_file);
  const std::string &Content = *Override->second;
  File.Status = vfs::Status::copyWithNewSize(*File.Status, Content.size());
  File.Buffer = llvm::MemoryBuffer::getMemBuffer(Content);
  File.ContentDigest = llvm::xxh3_64bits(Content);
}

const llvm::MemoryBuffer *FileCache::getBuffer(CachedFile &File) {
  if (!File.Buffer &&
      !llvm::errorToBool(readFile(File.Path).moveInto(File.Buffer)))
    File.ContentDigest = llvm::xxh3_64bits(File.Buffer->getBuffer());
  return File.Buffer.get();
}

/// Returns a digest of the names in \p Directory that is independent of their
/// order.
static uint64_t computeListingDigest(llvm::StringRef Directory) {
  uint64_t Digest = 0;
  std::error_code EC;
  for (fs::directory_iterator It(Directory, EC), End; !EC && It != End;
       It.increment(EC))
    Digest += llvm::xxh3_64bits(It->path());
  return Digest;
}

uint64_t FileCache::computeStateDigest(DependencyKind Kind, CachedFile &File) {
  if (!File.Status)
    return 0;
  const auto CombineWithStatus = [&](uint64_t Digest) {
    return computeDigest(File.Status->getType(), File.RealPath, Digest) >> 1;
  };
  if (Kind == DependencyKind::DirectoryListing)
    return CombineWithStatus(computeListingDigest(File.Path));
  if (!isFileContent(Kind))
    return CombineWithStatus(0);
  if (!File.ContentStateDigest) {
    // Only a compilation needs the content again, so keep just its digest.
    if (!File.ContentDigest && getBuffer(File))
      File.Buffer.reset();
    // Adding a file to git can make it user code, which changes its scan.
    File.ContentStateDigest = CombineWithStatus(
        computeDigest(File.ContentDigest.value_or(0),
                      Tree.classifyFile(File.Path, File.RealPath)));
  }
  return *File.ContentStateDigest;
}

} // namespace spanner_tidy::driver
