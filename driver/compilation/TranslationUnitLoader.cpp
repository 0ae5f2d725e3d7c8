//===--- TranslationUnitLoader.cpp - From a database to units -------------===//

#include "driver/compilation/TranslationUnitLoader.h"
#include "checks/support/Paths.h"
#include "driver/compilation/CommandParser.h"
#include "driver/compilation/ModuleCatalog.h"
#include "driver/support/Files.h"
#include "clang/Driver/Types.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

using clang::tooling::CompileCommand;
using llvm::StringRef;

namespace {

class TranslationUnitLoader {
public:
  TranslationUnitLoader(LoadedDatabase Database, const UnitLoadOptions &Options,
                        SettingsReader Reader, ToolchainResolver &Toolchains)
      : Database(std::move(Database)), Options(Options),
        Reader(std::move(Reader)), Toolchains(Toolchains),
        Modules(std::make_shared<ModuleCatalog>(
            getAbsolutePath(Options.CacheDirectory))) {}

  TranslationUnitSet load() &&;

private:
  void addDatabaseEntries();
  void addSelectedPath(const std::string &Path);
  void addEntry(const CompileCommand &Entry, const std::string &File);
  llvm::Expected<std::optional<TranslationUnit>>
  createUnit(const CompileCommand &Entry, const std::string &File);
  bool hasCommandOfIncluder(const TranslationUnit &Unit) const;
  void addToolchainFlags(TranslationUnit &Unit);
  void addInterface(const std::string &Name, const CompileCommand &Entry,
                    const std::optional<TranslationUnit> &Unit);
  void handleUnityFile(const TranslationUnit &Unit);

  LoadedDatabase Database;
  const UnitLoadOptions &Options;
  SettingsReader Reader;
  ToolchainResolver &Toolchains;
  std::shared_ptr<ModuleCatalog> Modules;

  TranslationUnitSet Result;
  /// The canonical path of each file that has an entry.
  llvm::StringSet<> ListedFiles;
  /// The units by file and digest, which removes duplicates and sorts them.
  std::map<std::pair<std::string, uint64_t>, TranslationUnit> UniqueUnits;
};

} // namespace

static bool isSourceFile(StringRef File) {
  namespace types = clang::driver::types;
  const types::ID Type =
      types::lookupTypeForExtension(llvm::sys::path::extension(File).substr(1));
  return Type != types::TY_INVALID && !types::onlyPrecompileType(Type);
}

static std::string getCanonicalFile(const CompileCommand &Entry) {
  return getCanonicalPath(getAbsolutePath(Entry.Filename, Entry.Directory));
}

/// Returns std::nullopt if \p File is not user code, or cannot call C++.
llvm::Expected<std::optional<TranslationUnit>>
TranslationUnitLoader::createUnit(const CompileCommand &Entry,
                                  const std::string &File) {
  const std::string SpelledPath =
      getAbsolutePath(Entry.Filename, Entry.Directory);
  std::shared_ptr<const FileSettings> Settings;
  if (llvm::Error Error =
          Reader.getSettings(SpelledPath, File).moveInto(Settings))
    return Error;
  if (!Settings->Config.isUserCode(SpelledPath, File, /*IsSystemHeader=*/false))
    return std::nullopt;

  const clang::tidy::ClangTidyOptions &TidyOptions = Settings->TidyOptions;
  std::vector<std::string> ExtraArgsBefore = Options.ExtraArgsBefore;
  if (TidyOptions.ExtraArgsBefore)
    llvm::append_range(ExtraArgsBefore, *TidyOptions.ExtraArgsBefore);
  std::vector<std::string> ExtraArgs =
      TidyOptions.ExtraArgs.value_or(std::vector<std::string>());
  llvm::append_range(ExtraArgs, Options.ExtraArgs);

  std::optional<Command> Parsed;
  if (llvm::Error Error =
          parseCommand(Entry.Directory, Entry.Filename, Entry.CommandLine,
                       ExtraArgsBefore, ExtraArgs)
              .moveInto(Parsed))
    return Error;
  if (!Parsed || !Parsed->UnsupportedLanguage.empty())
    Result.NonCxxSources.push_back(File);
  if (!Parsed)
    return std::nullopt;
  return TranslationUnit{.File = File,
                         .CompileCommand = std::move(*Parsed),
                         .Settings = std::move(Settings)};
}

/// Returns true if the command of \p Unit compiles another listed file instead.
/// Some generators list each header with the command of a source that includes
/// it.
bool TranslationUnitLoader::hasCommandOfIncluder(
    const TranslationUnit &Unit) const {
  const Command &Parsed = Unit.CompileCommand;
  if (llvm::is_contained(Parsed.Inputs, Parsed.File))
    return false;
  const auto Inputs =
      llvm::to_vector(llvm::map_range(Parsed.Inputs, getCanonicalPath));
  return !llvm::is_contained(Inputs, Unit.File) &&
         llvm::any_of(Inputs, [&](StringRef Input) {
           return isSourceFile(Input) && ListedFiles.contains(Input);
         });
}

void TranslationUnitLoader::addToolchainFlags(TranslationUnit &Unit) {
  const llvm::ArrayRef<std::string> UnitySources =
      Unit.Settings->Config.getUnitySources();
  Command &Parsed = Unit.CompileCommand;
  ToolchainFlags Toolchain = Toolchains.getFlags(
      Parsed, UnitySources.empty() ? Unit.File : UnitySources.front(),
      Database.Path);
  Parsed.LanguageFlags.insert(Parsed.LanguageFlags.begin() + 1,
                              Toolchain.Flags.begin(), Toolchain.Flags.end());
  Parsed.QueryFailure = std::move(Toolchain.Failure);
}

/// Returns the name of the module that \p Entry provides, or an empty string.
static std::string readProvidedModule(const CompileCommand &Entry,
                                      const std::string &File) {
  if (!mayCompileModule(File, Entry.CommandLine))
    return "";
  const auto Source = llvm::expectedToOptional(readFile(File));
  return Source ? findProvidedModule((*Source)->getBuffer()) : "";
}

/// Records that \p Entry provides the module \p Name. A third-party entry lacks
/// \p Unit, but user code may import it too.
void TranslationUnitLoader::addInterface(
    const std::string &Name, const CompileCommand &Entry,
    const std::optional<TranslationUnit> &Unit) {
  std::optional<Command> Interface =
      Unit
          ? Unit->CompileCommand
          : llvm::expectedToOptional(
                parseCommand(Entry.Directory, Entry.Filename, Entry.CommandLine,
                             Options.ExtraArgsBefore, Options.ExtraArgs))
                .value_or(std::nullopt);
  if (Interface)
    Modules->addInterface(Name, std::move(*Interface));
}

void TranslationUnitLoader::addEntry(const CompileCommand &Entry,
                                     const std::string &File) {
  ListedFiles.insert(File);
  std::optional<TranslationUnit> Unit;
  if (llvm::Error Error = createUnit(Entry, File).moveInto(Unit))
    return Result.InvalidEntries.push_back(
        {File, makeError(toString(std::move(Error)))});
  const std::string Module = readProvidedModule(Entry, File);
  if (!Module.empty() && !isStandardModule(Module))
    addInterface(Module, Entry, Unit);
  if (!Unit || isStandardModule(Module) || hasCommandOfIncluder(*Unit)) {
    ++Result.SkippedCount;
  } else if (!Unit->CompileCommand.UnsupportedLanguage.empty()) {
    ++Result.SkippedCount;
    Result.UnsupportedUnits.push_back(std::move(*Unit));
  } else {
    addToolchainFlags(*Unit);
    const uint64_t Digest = Unit->computeDigest();
    UniqueUnits.try_emplace({File, Digest}, std::move(*Unit));
  }
}

void TranslationUnitLoader::addDatabaseEntries() {
  const std::vector<CompileCommand> Entries =
      Database.Commands->getAllCompileCommands();
  const auto Files =
      llvm::to_vector(llvm::map_range(Entries, getCanonicalFile));
  // hasCommandOfIncluder needs the files of later entries too.
  ListedFiles.insert(Files.begin(), Files.end());
  for (const auto [Entry, File] : llvm::zip(Entries, Files))
    addEntry(Entry, File);
  for (const std::string &Error : Database.EntryErrors)
    Result.InvalidEntries.push_back({Database.Path, makeError(Error)});
}

void TranslationUnitLoader::addSelectedPath(const std::string &Path) {
  const std::string File = getCanonicalPath(Path);
  Result.SelectedPaths.insert(File);
  if (!llvm::sys::fs::exists(File)) {
    Result.InvalidEntries.push_back(
        {File, makeError(Path + ": no such file or directory")});
    return;
  }
  if (ListedFiles.contains(File) || llvm::sys::fs::is_directory(File))
    return;
  // A header is analyzed through the sources that include it, if those are
  // known.
  if (Result.IsWholeProgram && !isSourceFile(File))
    return;
  for (const CompileCommand &Entry :
       Database.Commands->getCompileCommands(getAbsolutePath(Path)))
    addEntry(Entry, getCanonicalFile(Entry));
}

void TranslationUnitLoader::handleUnityFile(const TranslationUnit &Unit) {
  const ProjectConfig &Config = Unit.Settings->Config;
  const llvm::ArrayRef<std::string> Sources = Config.getUnitySources();
  // An error in a unity file must fail a run that selects all of its sources.
  if (!Result.SelectedPaths.empty() && !Sources.empty() &&
      llvm::all_of(Sources,
                   [&](StringRef Source) { return Result.isSelected(Source); }))
    Result.SelectedPaths.insert(Unit.File);
  if (Config.hasMixedConfigurations())
    Result.Warnings.push_back(makeWarning(
        Unit.File +
        ": its sources have different .spanner-tidy.yaml files; the rules of " +
        Sources.front() + " apply to all of them, with the 'exclude' of each"));
}

TranslationUnitSet TranslationUnitLoader::load() && {
  addDatabaseEntries();
  Result.DatabasePath = Database.Path;
  Result.IsWholeProgram = !ListedFiles.empty();
  if (Result.IsWholeProgram && !Options.Files.empty())
    Database.Commands =
        inferMissingCompileCommands(std::move(Database.Commands));
  for (const std::string &Path : Options.Files)
    addSelectedPath(Path);

  for (TranslationUnit &Unit : llvm::make_second_range(UniqueUnits)) {
    handleUnityFile(Unit);
    if (!Options.CacheDirectory.empty())
      Unit.CompileCommand.Modules = Modules;
    Result.Units.push_back(std::move(Unit));
  }
  return std::move(Result);
}

llvm::Expected<TranslationUnitSet>
loadTranslationUnits(LoadedDatabase Database, const UnitLoadOptions &Options,
                     ToolchainResolver &Toolchains) {
  llvm::Expected<SettingsReader> Reader =
      SettingsReader::create(Options.CheckGlobs);
  if (!Reader)
    return Reader.takeError();
  return TranslationUnitLoader(std::move(Database), Options, std::move(*Reader),
                               Toolchains)
      .load();
}

} // namespace spanner_tidy::driver
