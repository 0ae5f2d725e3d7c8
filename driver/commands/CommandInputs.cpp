//===--- CommandInputs.cpp - Loading what the options name ----------------===//

#include "driver/commands/CommandInputs.h"
#include "checks/index/IndexLocation.h"
#include "checks/support/Paths.h"
#include "driver/compilation/ToolchainResolver.h"
#include "driver/compilation/TranslationUnitLoader.h"
#include "driver/pipeline/DiskCache.h"
#include "driver/pipeline/UnsupportedSources.h"
#include "driver/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

namespace {

/// Compiles any file with one compiler and one list of flags.
class FixedCompilerDatabase : public clang::tooling::FixedCompilationDatabase {
public:
  FixedCompilerDatabase(std::string Compiler, llvm::ArrayRef<std::string> Flags)
      : FixedCompilationDatabase(getAbsolutePath("."), Flags),
        Compiler(std::move(Compiler)) {}

  std::vector<clang::tooling::CompileCommand>
  getCompileCommands(llvm::StringRef File) const override {
    auto Entries = FixedCompilationDatabase::getCompileCommands(File);
    Entries.front().CommandLine.front() = Compiler;
    return Entries;
  }

private:
  std::string Compiler;
};

} // namespace

static llvm::StringRef getFirstPath(const CommandOptions &Options) {
  return Options.Files.empty() ? llvm::StringRef(".") : Options.Files.front();
}

llvm::Expected<LoadedDatabase> selectDatabase(const CommandOptions &Options) {
  if (!Options.Compiler.empty()) {
    if (!Options.CompileFlags)
      return llvm::createStringError("--compiler needs the flags after '--'");
    return LoadedDatabase{.Commands = std::make_unique<FixedCompilerDatabase>(
                              Options.Compiler, *Options.CompileFlags)};
  }
  if (Options.CompileFlags)
    return createFixedDatabase(*Options.CompileFlags);
  if (!Options.DatabasePath.empty())
    return loadDatabase(Options.DatabasePath);
  return findDatabase(getFirstPath(Options));
}

llvm::Expected<TranslationUnitSet> loadBuild(const CommandOptions &Options,
                                             bool UseCache) {
  llvm::Expected<LoadedDatabase> Database = selectDatabase(Options);
  if (!Database)
    return Database.takeError();
  // analyzeBuild reports a cache that cannot be written, and evicts entries.
  DiskCache Cache;
  if (UseCache && !Options.Pipeline.IsExhaustive)
    llvm::consumeError(
        DiskCache::open(getCacheDirectory(Options, Database->Path),
                        Options.Pipeline.MaxCacheBytes)
            .moveInto(Cache));
  // A compiler that the user has named may be run, even inside the repository.
  std::vector<std::string> DriverGlobs = Options.QueryDriverGlobs;
  if (llvm::StringRef(Options.Compiler).contains('/'))
    DriverGlobs.push_back(getCanonicalPath(Options.Compiler));
  ToolchainResolver Toolchains(
      DriverGlobs,
      {[&](uint64_t Key) { return Cache.load(Key); },
       [&](uint64_t Key, llvm::StringRef Bytes) { Cache.store(Key, Bytes); }});
  std::string CacheDirectory = getCacheDirectory(Options, Database->Path);
  llvm::Expected<TranslationUnitSet> UnitSet =
      loadTranslationUnits(std::move(*Database),
                           {.Files = Options.Files,
                            .CheckGlobs = Options.CheckGlobs,
                            .ExtraArgsBefore = Options.ExtraArgsBefore,
                            .ExtraArgs = Options.ExtraArgs,
                            .CacheDirectory = std::move(CacheDirectory)},
                           Toolchains);
  if (UnitSet)
    rejectUnsupportedSources(*UnitSet, Cache, Options.Pipeline.JobCount);
  return UnitSet;
}

llvm::Expected<std::shared_ptr<const FileSettings>>
loadSelectedSettings(const CommandOptions &Options) {
  llvm::Expected<SettingsReader> Reader =
      SettingsReader::create(Options.CheckGlobs);
  if (!Reader)
    return Reader.takeError();
  const std::string Path = getCanonicalPath(getFirstPath(Options));
  if (!llvm::sys::fs::exists(Path))
    return makeFileError(Path, "no such file or directory");
  // The settings of a directory are those of any source in it.
  return Reader->getSettings(llvm::sys::fs::is_directory(Path)
                                 ? getAbsolutePath("any.cc", Path)
                                 : Path);
}

std::string getCacheDirectory(const CommandOptions &Options,
                              llvm::StringRef DatabasePath) {
  if (!Options.Pipeline.CacheDirectory.empty())
    return Options.Pipeline.CacheDirectory;
  return getDefaultCacheDirectory(llvm::sys::path::parent_path(DatabasePath));
}

} // namespace spanner_tidy::driver
