//===--- InterfaceCache.cpp - Compiled module interfaces ------------------===//

#include "driver/compilation/InterfaceCache.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/compilation/CompilerFactory.h"
#include "driver/compilation/ModuleCatalog.h"
#include "driver/support/Files.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <random>

namespace spanner_tidy::driver {

using llvm::ArrayRef;
using llvm::StringRef;

struct InterfaceCache::Manifest {
  struct Input {
    std::string Path;
    bool IsSystemHeader = false;
    uint64_t Digest = 0;

    void mapFields(this auto &Self, auto &Archive) {
      Archive(Self.Path, Self.IsSystemHeader, Self.Digest);
    }
  };

  /// Each compilation has a new path, so a BMI never changes while it is read.
  std::string Path;
  std::vector<Input> Inputs;
  /// The name and the BMI of each module that it imports directly.
  std::vector<std::pair<std::string, std::string>> Imports;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Path, Self.Inputs, Self.Imports);
  }
};

std::optional<Command>
InterfaceCache::findInterface(const std::string &Name,
                              ArrayRef<std::string> IncludeDirectories) const {
  if (!isStandardModule(Name))
    return Importer.Modules->findInterface(Name, Importer);
  Command Interface{.Directory = "/",
                    .LanguageFlags = Importer.LanguageFlags,
                    .CodeGenFlags = Importer.CodeGenFlags};
  // Only a reserved name can configure the standard library.
  for (const std::string &Flag : Importer.Macros)
    if (getMacroName(Flag).starts_with("_"))
      Interface.Macros.push_back(Flag);
  // These are the layouts of libstdc++ and of libc++.
  for (const std::string &Directory : IncludeDirectories)
    for (const std::string &Source :
         {"/bits/" + Name + ".cc",
          "/../../../share/libc++/v1/" + Name + ".cppm"})
      if (FileSystem->exists(Directory + Source)) {
        Interface.File = getCanonicalPath(Directory + Source);
        return Interface;
      }
  return std::nullopt;
}

/// A system header is identified by its size and time, which is much faster.
uint64_t InterfaceCache::computeFileDigest(StringRef Path,
                                           bool IsSystemHeader) const {
  if (IsSystemHeader) {
    const llvm::ErrorOr<llvm::vfs::Status> Status = FileSystem->status(Path);
    return Status ? computeDigest(
                        Status->getSize(),
                        static_cast<uint64_t>(Status->getLastModificationTime()
                                                  .time_since_epoch()
                                                  .count()))
                  : 0;
  }
  const auto Buffer = FileSystem->getBufferForFile(Path);
  return Buffer ? llvm::xxh3_64bits((*Buffer)->getBuffer()) : 0;
}

bool InterfaceCache::isUpToDate(const Manifest &Cached,
                                ArrayRef<std::string> IncludeDirectories) {
  const auto IsUnchanged = [&](const Manifest::Input &File) {
    return computeFileDigest(File.Path, File.IsSystemHeader) == File.Digest;
  };
  const auto IsCurrent = [&](const auto &Import) {
    return !llvm::errorToBool(
               loadInterface(Import.first, IncludeDirectories)) &&
           Paths.at(Import.first) == Import.second;
  };
  return llvm::sys::fs::exists(Cached.Path) &&
         llvm::all_of(Cached.Inputs, IsUnchanged) &&
         llvm::all_of(Cached.Imports, IsCurrent);
}

/// Returns the first error in \p Errors, with its position.
static std::string describeFirstError(const clang::TextDiagnosticBuffer &Errors,
                                      const clang::CompilerInstance &Compiler) {
  if (Errors.err_begin() == Errors.err_end())
    return "it does not compile";
  const auto &[Loc, Text] = *Errors.err_begin();
  return Loc.isValid() && Compiler.hasSourceManager()
             ? Loc.printToString(Compiler.getSourceManager()) + ": " + Text
             : Text;
}

llvm::Expected<InterfaceCache::Manifest>
InterfaceCache::compileInterface(const Command &Interface,
                                 StringRef PathPrefix) {
  Manifest Result;
  Result.Path =
      (PathPrefix + "-" + llvm::utohexstr(std::random_device()()) + ".pcm")
          .str();
  clang::TextDiagnosticBuffer Errors;
  const std::unique_ptr<clang::CompilerInstance> Compiler =
      createInterfaceCompiler(
          Interface, Errors, FileSystem, *this, [&](const std::string &Name) {
            Result.Imports.emplace_back(Name, Paths.at(Name));
          });
  if (!Compiler)
    return makeFileError(Interface.File, "Clang cannot use its command");
  clang::FrontendOptions &Options = Compiler->getFrontendOpts();
  Options.OutputFile = Result.Path;
  Options.ProgramAction = clang::frontend::GenerateReducedModuleInterface;
  Options.DisableFree = false;
  clang::GenerateReducedModuleInterfaceAction Action;
  if (!Compiler->ExecuteAction(Action) || !llvm::sys::fs::exists(Result.Path))
    return llvm::createStringError(describeFirstError(Errors, *Compiler));

  const clang::SourceManager &Sources = Compiler->getSourceManager();
  llvm::StringSet<> VisitedPaths;
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index) {
    const clang::SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() || !Entry.getFile().getContentCache().OrigEntry)
      continue;
    std::string Path =
        getAbsolutePath(Entry.getFile().getName(), Interface.Directory);
    const bool IsSystemHeader =
        clang::SrcMgr::isSystem(Entry.getFile().getFileCharacteristic());
    if (VisitedPaths.insert(Path).second)
      Result.Inputs.push_back(
          {Path, IsSystemHeader, computeFileDigest(Path, IsSystemHeader)});
  }
  return Result;
}

namespace {

/// Marks a module as being loaded, and keeps other processes from compiling it
/// at the same time.
class InterfaceLock {
public:
  InterfaceLock(llvm::StringSet<> &ActiveNames, const std::string &Name,
                const std::string &Path)
      : ActiveNames(ActiveNames), Name(Name), File(Path, Error) {
    ActiveNames.insert(Name);
    // Without the lock, the only cost is a redundant compilation.
    if (!Error)
      Lock = llvm::expectedToOptional(File.lock());
  }
  InterfaceLock(const InterfaceLock &) = delete;
  InterfaceLock &operator=(const InterfaceLock &) = delete;
  ~InterfaceLock() { ActiveNames.erase(Name); }

private:
  llvm::StringSet<> &ActiveNames;
  const std::string &Name;
  std::error_code Error;
  llvm::raw_fd_ostream File;
  std::optional<llvm::sys::fs::FileLocker> Lock;
};

} // namespace

llvm::Error
InterfaceCache::loadInterface(const std::string &Name,
                              ArrayRef<std::string> IncludeDirectories) {
  if (Paths.contains(Name))
    return llvm::Error::success();
  if (ActiveNames.contains(Name))
    return llvm::createStringError("it imports itself");
  const std::optional<Command> Interface =
      findInterface(Name, IncludeDirectories);
  if (!Interface)
    return llvm::createStringError(
        isStandardModule(Name)
            ? "the standard library has no source for it"
            : "no file in the compilation database exports it");
  const std::string &Directory = Importer.Modules->getCacheDirectory();
  if (const std::error_code Error =
          llvm::sys::fs::create_directories(Directory))
    return makeFileError(Directory, Error.message());

  // The cache evicts the files that have this prefix.
  const std::string PathPrefix =
      Directory + "/llvmcache-" +
      llvm::utohexstr(computeDigest(clang::getClangFullVersion(), *Interface));
  const InterfaceLock Lock(ActiveNames, Name, PathPrefix + ".lock");
  const std::string ManifestPath = PathPrefix + ".manifest";
  Manifest Current;
  if (const auto Bytes = llvm::expectedToOptional(readFile(ManifestPath));
      !Bytes || !fromBytes((*Bytes)->getBuffer(), Current) ||
      !isUpToDate(Current, IncludeDirectories)) {
    // Creating a compiler changes the working directory of the file system.
    const llvm::ErrorOr<std::string> WorkingDirectory =
        FileSystem->getCurrentWorkingDirectory();
    llvm::Error Error =
        compileInterface(*Interface, PathPrefix).moveInto(Current);
    if (WorkingDirectory)
      std::ignore = FileSystem->setCurrentWorkingDirectory(*WorkingDirectory);
    if (Error)
      return Error;
    // Without the manifest, the next importer compiles the interface again.
    llvm::consumeError(writeFile(ManifestPath, toBytes(Current)));
  }
  Paths[Name] = std::move(Current.Path);
  return llvm::Error::success();
}

} // namespace spanner_tidy::driver
