//===--- RecordingFileSystem.cpp - Recording dependencies -----------------===//

#include "driver/scan/RecordingFileSystem.h"
#include "checks/support/Paths.h"
#include "clang/Lex/DependencyDirectivesScanner.h"

namespace spanner_tidy::driver {

namespace vfs = llvm::vfs;

/// Records a dependency on the content when Clang reads the file.
class RecordingFileSystem::RecordingFile : public vfs::File {
public:
  RecordingFile(RecordingFileSystem &Parent, CachedFile &Entry,
                vfs::Status Status)
      : Parent(Parent), Entry(Entry), Status(std::move(Status)) {}

  llvm::ErrorOr<vfs::Status> status() override { return Status; }
  std::error_code close() override { return {}; }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &, int64_t, bool, bool) override {
    if (Parent.Accesses[&Entry].Kind == DependencyKind::Status)
      Parent.recordAccess(Entry, DependencyKind::ThirdPartyFile);
    const llvm::MemoryBuffer *Buffer = Parent.Files.getBuffer(Entry);
    if (!Buffer)
      return std::make_error_code(std::errc::permission_denied);
    return llvm::MemoryBuffer::getMemBuffer(Buffer->getMemBufferRef());
  }

private:
  RecordingFileSystem &Parent;
  CachedFile &Entry;
  vfs::Status Status;
};

RecordingFileSystem::RecordingFileSystem(FileCache &Files)
    : ProxyFileSystem(vfs::getRealFileSystem()), Files(Files) {}

CachedFile &RecordingFileSystem::accessFile(const llvm::Twine &Path) {
  llvm::SmallString<256> Storage;
  const llvm::StringRef Spelling = Path.toStringRef(Storage);
  CachedFile &File = Spelling.starts_with("/")
                         ? Files.getFile(Spelling)
                         : Files.getFile(getAbsolutePath(Spelling));
  Accesses.try_emplace(&File);
  return File;
}

void RecordingFileSystem::recordAccess(CachedFile &File, DependencyKind Kind,
                                       llvm::StringRef IncludeName) {
  FileAccess &Access = Accesses[&File];
  Access.Kind = std::max(Access.Kind, Kind);
  if (Access.IncludeName.empty())
    Access.IncludeName = IncludeName;
}

llvm::ErrorOr<vfs::Status>
RecordingFileSystem::status(const llvm::Twine &Path) {
  const CachedFile &File = accessFile(Path);
  if (!File.Status)
    return File.Status;
  return vfs::Status::copyWithNewName(*File.Status, Path);
}

llvm::ErrorOr<std::unique_ptr<vfs::File>>
RecordingFileSystem::openFileForRead(const llvm::Twine &Path) {
  CachedFile &File = accessFile(Path);
  if (!File.Status)
    return File.Status.getError();
  return std::make_unique<RecordingFile>(
      *this, File, vfs::Status::copyWithNewName(*File.Status, Path));
}

vfs::directory_iterator
RecordingFileSystem::dir_begin(const llvm::Twine &Directory,
                               std::error_code &EC) {
  recordAccess(accessFile(Directory), DependencyKind::DirectoryListing);
  return ProxyFileSystem::dir_begin(Directory, EC);
}

/// Returns the Dependency::DirectiveDigest of \p Text.
static uint64_t computeDirectiveDigest(llvm::StringRef Text) {
  namespace scan = clang::dependency_directives_scan;
  llvm::SmallVector<scan::Token> Tokens;
  llvm::SmallVector<scan::Directive> Directives;
  if (clang::scanSourceForDependencyDirectives(Text, Tokens, Directives))
    return 0;
  return llvm::xxh3_64bits(
      Text.take_front(Tokens.empty() ? 0 : Tokens.back().getEnd()));
}

/// Fills in the members of \p Entry that describe the content of \p File.
static void describeContent(Dependency &Entry, CachedFile &File,
                            FileCache &Files) {
  const llvm::MemoryBuffer *Buffer =
      isFileContent(Entry.Kind) ? Files.getBuffer(File) : nullptr;
  if (!Buffer)
    return;
  Entry.RealPath = File.RealPath;
  Entry.Size = Buffer->getBufferSize();
  Entry.ContentDigest = File.ContentDigest.value_or(0);
  if (Entry.Kind != DependencyKind::UserFile)
    return;
  Entry.DirectiveDigest = computeDirectiveDigest(Buffer->getBuffer());
  Entry.Identifiers = indexIdentifiers(Buffer->getBuffer());
}

std::vector<DependencyId>
RecordingFileSystem::internDependencies(DependencyTable &Dependencies) {
  std::vector<DependencyId> Ids;
  for (const auto &[File, Access] : Accesses)
    Ids.push_back(Dependencies.intern(
        {.Kind = Access.Kind,
         .Path = File->Path.str(),
         .StateDigest = Files.computeStateDigest(Access.Kind, *File),
         .IncludeName = Access.IncludeName},
        [&](Dependency &Entry) { describeContent(Entry, *File, Files); }));
  return Ids;
}

} // namespace spanner_tidy::driver
