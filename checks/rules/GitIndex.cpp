//===--- GitIndex.cpp - The paths that a repository tracks ----------------===//

#include "checks/rules/GitIndex.h"
#include "checks/support/Serialization.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace spanner_tidy {

// DenseSet reserves the two largest keys, hence the shifts.
static uint64_t hashPath(StringRef Path) { return xxh3_64bits(Path) >> 1; }

static uint64_t hashDirectoryAndExtension(StringRef Path) {
  return (xxh3_64bits(sys::path::parent_path(Path)) * 31 +
          xxh3_64bits(sys::path::extension(Path))) >>
         1;
}

/// Calls \p AddPath for each entry, as gitformat-index(5) lays them out. \p
/// HashSize is the size of an object name, which the file does not state.
static bool parseEntries(StringRef Bytes, unsigned HashSize,
                         function_ref<void(StringRef)> AddPath) {
  constexpr unsigned StatDataSize = 40;
  constexpr uint16_t ExtendedFlag = 0x4000, LengthMask = 0xFFF;
  DataExtractor Data(Bytes, /*IsLittleEndian=*/false, /*AddressSize=*/0);
  DataExtractor::Cursor Cursor(0);
  bool IsValid = Data.getBytes(Cursor, 4) == "DIRC";
  const uint32_t Version = Data.getU32(Cursor);
  IsValid &= Version >= 2 && Version <= 4;
  std::string Path;
  for (uint32_t Count = Data.getU32(Cursor); IsValid && Count; --Count) {
    const uint64_t EntryOffset = Cursor.tell();
    Data.skip(Cursor, StatDataSize + HashSize);
    const uint16_t Flags = Data.getU16(Cursor);
    if (Flags & ExtendedFlag)
      Data.skip(Cursor, 2);
    if (Version == 4) {
      // The path shares a prefix with the previous one.
      uint8_t Byte = Data.getU8(Cursor);
      uint64_t RemovedSize = Byte & 0x7F;
      while (Byte & 0x80) {
        Byte = Data.getU8(Cursor);
        RemovedSize = (RemovedSize + 1) << 7 | (Byte & 0x7F);
      }
      Path.resize(Path.size() - std::min<uint64_t>(RemovedSize, Path.size()));
      Path += Data.getCStrRef(Cursor);
    } else {
      Path = Data.getCStrRef(Cursor);
      Data.skip(Cursor, (EntryOffset - Cursor.tell()) % 8);
    }
    IsValid = Cursor &&
              (Flags & LengthMask) == std::min<size_t>(Path.size(), LengthMask);
    AddPath(Path);
  }
  return !errorToBool(Cursor.takeError()) && IsValid;
}

bool GitIndex::addEntries(StringRef Bytes) {
  for (const unsigned HashSize : {20, 32}) { // SHA-1 and SHA-256.
    std::vector<uint64_t> Paths, Siblings;
    if (!parseEntries(Bytes, HashSize, [&](StringRef Path) {
          Paths.push_back(hashPath(Path));
          Siblings.push_back(hashDirectoryAndExtension(Path));
        }))
      continue;
    PathHashes.insert(Paths.begin(), Paths.end());
    SiblingHashes.insert(Siblings.begin(), Siblings.end());
    return true;
  }
  return false;
}

bool GitIndex::isTracked(StringRef Path) const {
  return PathHashes.contains(hashPath(Path));
}

bool GitIndex::hasTrackedSibling(StringRef Path) const {
  return SiblingHashes.contains(hashDirectoryAndExtension(Path));
}

std::string findGitDirectory(StringRef Root) {
  std::string DotGit = (Root + "/.git").str();
  const auto Buffer = MemoryBuffer::getFile(DotGit);
  StringRef Text = Buffer ? (*Buffer)->getBuffer() : "";
  if (!Text.consume_front("gitdir:"))
    return DotGit;
  Text = Text.trim();
  return sys::path::is_absolute(Text) ? Text.str() : (Root + "/" + Text).str();
}

std::shared_ptr<const GitIndex> GitIndex::load(StringRef Root) {
  const std::string Directory = findGitDirectory(Root);
  auto Index = std::make_shared<GitIndex>();
  sys::fs::file_status Status;
  if (sys::fs::status(Directory + "/index", Status)) {
    Index->IsNewRepository = sys::fs::exists(Directory + "/HEAD");
    return Index;
  }
  const uint64_t Stamp =
      computeDigest(Status.getLastModificationTime().time_since_epoch().count(),
                    Status.getSize(), Status.getUniqueID().getFile());

  static std::mutex Mutex;
  static StringMap<std::pair<uint64_t, std::shared_ptr<const GitIndex>>> Cache;
  const std::lock_guard Lock(Mutex);
  auto &[CachedStamp, CachedIndex] = Cache[Directory];
  if (CachedIndex && CachedStamp == Stamp)
    return CachedIndex;
  // With core.splitIndex, most entries are in a sharedindex file.
  std::error_code EC;
  for (sys::fs::directory_iterator It(Directory, EC), End; !EC && It != End;
       It.increment(EC))
    if (const StringRef Name = sys::path::filename(It->path());
        Name == "index" || Name.starts_with("sharedindex."))
      if (const auto Buffer = MemoryBuffer::getFile(It->path()))
        Index->addEntries((*Buffer)->getBuffer());
  CachedStamp = Stamp;
  return CachedIndex = std::move(Index);
}

} // namespace spanner_tidy
