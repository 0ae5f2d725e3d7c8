//===--- Files.cpp - Reading and replacing whole files --------------------===//

#include "driver/support/Files.h"
#include "checks/support/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <tuple>
#include <unistd.h>
#include <utility>

namespace spanner_tidy::driver {

namespace fs = llvm::sys::fs;

llvm::Error makeFileError(const llvm::Twine &File, const llvm::Twine &Cause) {
  return llvm::createStringError(File + ": " + Cause);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(const llvm::Twine &Path) {
  // A volatile file is not memory-mapped. Reading a mapping raises SIGBUS if
  // another process truncates the file.
  auto Buffer = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true,
                                            /*IsVolatile=*/true);
  if (!Buffer)
    return makeFileError(Path, Buffer.getError().message());
  return std::move(*Buffer);
}

llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents) {
  llvm::Expected<StagedFile> Staged =
      StagedFile::create(Path, Contents, /*ShouldSync=*/false);
  return Staged ? Staged->commit() : Staged.takeError();
}

llvm::Error writeOutputFile(llvm::StringRef Path, llvm::StringRef Contents) {
  fs::file_status Status;
  if (Path != "-" && (fs::status(Path, Status) || !fs::is_other(Status)))
    return writeFile(getCanonicalPath(Path), Contents);
  std::error_code EC;
  llvm::raw_fd_ostream OS(Path, EC);
  if (!EC) {
    (OS << Contents).flush();
    EC = OS.error();
    OS.clear_error();
  }
  return EC ? makeFileError(Path, EC.message()) : llvm::Error::success();
}

llvm::Expected<StagedFile> StagedFile::create(llvm::StringRef Path,
                                              llvm::StringRef Contents,
                                              bool ShouldSync) {
  int Descriptor = -1;
  std::string TemporaryPath;
  std::error_code EC;
  // createUniqueFile would also replace each '%' in Path itself.
  do {
    llvm::SmallString<16> Suffix;
    fs::createUniquePath(".%%%%%%%%.tmp", Suffix, /*MakeAbsolute=*/false);
    TemporaryPath = (Path + Suffix).str();
    EC = fs::openFileForWrite(TemporaryPath, Descriptor, fs::CD_CreateNew);
  } while (EC == std::errc::file_exists);
  if (EC)
    return makeFileError(Path, EC.message());

  StagedFile Staged(Path, TemporaryPath);
  llvm::raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  if (fs::file_status OldStatus; !fs::status(Path, OldStatus)) {
    // Only root may change the owner, so a failure is expected.
    std::ignore = fs::changeFileOwnership(Descriptor, OldStatus.getUser(),
                                          OldStatus.getGroup());
    EC = fs::setPermissions(Descriptor, OldStatus.permissions());
  }
  OS << Contents;
  OS.flush();
  if (ShouldSync && ::fsync(Descriptor) != 0)
    EC = llvm::errnoAsErrorCode();
  OS.close();
  if (OS.has_error())
    EC = OS.error();
  OS.clear_error();
  if (EC)
    return makeFileError(Path, EC.message());
  return Staged;
}

StagedFile::StagedFile(StagedFile &&Other) noexcept
    : Path(std::move(Other.Path)),
      TemporaryPath(std::exchange(Other.TemporaryPath, {})) {}

StagedFile::~StagedFile() {
  if (!TemporaryPath.empty())
    std::ignore = fs::remove(TemporaryPath);
}

llvm::Error StagedFile::commit() {
  if (const std::error_code EC = fs::rename(TemporaryPath, Path))
    return makeFileError(Path, EC.message());
  TemporaryPath.clear();
  return llvm::Error::success();
}

} // namespace spanner_tidy::driver
