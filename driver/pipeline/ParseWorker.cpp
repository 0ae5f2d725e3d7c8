//===--- ParseWorker.cpp - The worker side of a parse ---------------------===//

#include "driver/pipeline/ParseWorker.h"
#include "checks/support/Serialization.h"
#include "driver/parse/CodeClassifier.h"
#include "driver/parse/DeclPreloading.h"
#include "driver/scan/RecordingFileSystem.h"
#include <bit>

namespace spanner_tidy::driver {

ParseResult makeParseFailure(const TranslationUnit &Unit,
                             const llvm::Twine &Reason) {
  return {.Status = ParseStatus::Failed,
          .Diagnostics = {
              makeError(Unit.File + ": not analyzed, because " + Reason)}};
}

static void sendModule(const ParseTask &Task, const ir::Module &Module,
                       const std::vector<SourceVersion> &UserFiles,
                       WorkerChannel &Parent) {
  Parent.sendMessage(toBytes(ParseMessage(IndexEntry{
      .SerializedModule = ir::serializeModule(Module),
      .Sources = UserFiles,
      .RulesDigest = Task.Unit->Settings->Config.getRules().Digest})));
}

/// Builds the IR, and gets the findings from the parent.
static ParseResult parseForModule(const ParseTask &Task, const ParseMode &Mode,
                                  bool ShouldRetainAST, WorkerChannel &Parent) {
  const auto GetFindings = [&](const ir::Module &Module,
                               const std::vector<SourceVersion> &UserFiles) {
    sendModule(Task, Module, UserFiles, Parent);
    if (!ShouldRetainAST)
      WorkerChannel::exitWorker();
    return cantFail(deserializeFindings(Parent.waitForResume()));
  };
  return parseUnit(*Task.Unit, Mode, GetFindings);
}

/// Reports the findings of \p Task, which are valid only if the user's files
/// are still those from which the IR was built.
static ParseResult parseForDiagnostics(const ParseTask &Task,
                                       const ParseMode &Mode) {
  assert(Task.Entry && "a unit with findings must have IR");
  bool IsStale = false;
  const auto GetFindings = [&](const ir::Module &,
                               const std::vector<SourceVersion> &UserFiles) {
    IsStale = llvm::any_of(UserFiles, [&](const SourceVersion &Current) {
      return llvm::any_of(Task.Entry->Sources, [&](const SourceVersion &Old) {
        return Old.Digest != Current.Digest && Old.File == Current.File;
      });
    });
    return IsStale ? std::vector<Finding>() : Task.Findings;
  };
  ParseResult Result = parseUnit(*Task.Unit, Mode, GetFindings);
  if (IsStale)
    return makeParseFailure(*Task.Unit, "it changed during the run");
  return Result;
}

/// Fills in the members of \p Mode that describe the headers of \p Task.
static void describeHeaders(const ParseTask &Task,
                            const DependencyTable &Dependencies,
                            ParseMode &Mode) {
  const bool HasProjectPCH = Mode.PCH && Mode.PCH->isProjectPCH();
  Mode.GenericHeaders = collectGenericHeaders(
      Task.Scan->Headers, Task.Scan->Dependencies, Dependencies);
  llvm::DenseSet<uint64_t> UserFiles;
  for (const DependencyId Id : Task.Scan->Dependencies) {
    const Dependency &File = Dependencies[Id];
    if (Mode.PCH && isFileContent(File.Kind))
      Mode.IncludedFiles.insert(File.RealPath);
    if (File.Kind != DependencyKind::UserFile)
      continue;
    UserFiles.insert(File.StateDigest);
    if (Task.isForeignHeader(File.StateDigest))
      Mode.ForeignHeaders.insert(File.RealPath);
    if (HasProjectPCH)
      Mode.UserFiles.push_back(
          {.File = File.RealPath, .Digest = File.ContentDigest});
  }
  if (HasProjectPCH && Mode.ShouldBuildModule)
    for (const PrecompiledDefinition &Definition : Mode.PCH->Definitions)
      if (UserFiles.contains(Definition.Header) &&
          (Definition.IsVariable || !Task.isForeignHeader(Definition.Header)))
        Mode.PrecompiledDefinitions.push_back(Definition.DeclId);
}

static void applyFileOverrides(ScanCache &Scans, ParseMode &Mode) {
  if (FileCache &Files = Scans.getFileCache(); Files.hasOverrides())
    Mode.FileSystem = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(Files);
}

void runParseWorker(const ParseTask &Task, ParseMode Mode, bool ShouldRetainAST,
                    ScanCache &Scans, WorkerChannel &Parent) {
  if (Task.Scan)
    describeHeaders(Task, Scans.getDependencies(), Mode);
  applyFileOverrides(Scans, Mode);
  Parent.sendMessage(toBytes(
      ParseMessage(Mode.ShouldBuildModule
                       ? parseForModule(Task, Mode, ShouldRetainAST, Parent)
                       : parseForDiagnostics(Task, Mode))));
}

/// A task has the same address in a worker as in its parent.
std::string encodeServerTask(const ParseTask *Task) {
  return toBytes(std::bit_cast<uintptr_t>(Task));
}

/// Returns the next task of a server, or exits if there is none.
static const ParseTask *requestTask(WorkerChannel &Parent) {
  uintptr_t Address = 0;
  decodeMessage(Parent.sendRequest(), Address);
  if (!Address)
    WorkerChannel::exitWorker();
  return std::bit_cast<const ParseTask *>(Address);
}

namespace {

/// The state that a fork of a server has in addition to the server's own.
struct ServedParse {
  ServedParse(WorkerChannel Server, clang::CompilerInstance &Compiler)
      : Server(Server), Loads(Compiler) {}

  WorkerChannel Server;
  DeclLoadRecorder Loads;
};

} // namespace

void runParseServer(ParseMode Mode, ScanCache &Scans, WorkerChannel &Parent) {
  const ParseTask *Task = nullptr;
  std::unique_ptr<ServedParse> Fork;
  const auto ForkForEachTask =
      [&](clang::CompilerInstance &Compiler) -> const Command & {
    while (true) {
      std::vector<uint64_t> DeclIds;
      if (const std::optional<WorkerChannel> Server =
              WorkerChannel::forkAndWait([&](llvm::StringRef Message) {
                decodeMessage(Message, DeclIds);
              })) {
        Fork = std::make_unique<ServedParse>(*Server, Compiler);
        describeHeaders(*Task, Scans.getDependencies(), Mode);
        return Task->Unit->CompileCommand;
      }
      Task = requestTask(Parent);
      preloadDecls(Compiler, DeclIds);
    }
  };
  const auto SendResults =
      [&](const ir::Module &Module,
          const std::vector<SourceVersion> &UserFiles) -> std::vector<Finding> {
    sendModule(*Task, Module, UserFiles, Parent);
    Fork->Server.sendMessage(toBytes(Fork->Loads.collectDeclIds()));
    WorkerChannel::exitWorker();
  };
  Mode.SelectUnit = ForkForEachTask;
  applyFileOverrides(Scans, Mode);
  // parseUnit returns only on failure: in a fork, or if the PCH did not load.
  while (!Fork) {
    Task = requestTask(Parent);
    Parent.sendMessage(
        toBytes(ParseMessage(parseUnit(*Task->Unit, Mode, SendResults))));
  }
}

} // namespace spanner_tidy::driver
