//===--- Index.cpp - The index file ---------------------------------------===//

#include "checks/index/Index.h"
#include "checks/checkers/Analyze.h"
#include "checks/index/MemoryResultCache.h"
#include "checks/rules/ProjectConfig.h"
#include "checks/support/Format.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "checks/support/Version.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace spanner_tidy {

namespace {

/// Caches the digest of the rules that apply in each directory.
class RulesDigestCache {
public:
  /// Returns 0 if the configuration of \p File is invalid.
  uint64_t getDigest(StringRef File) {
    const auto [Entry, IsNew] =
        Digests.try_emplace(sys::path::parent_path(File));
    if (IsNew)
      if (const auto Config = expectedToOptional(ProjectConfig::load(File)))
        Entry->second = Config->getRules().Digest;
    return Entry->second;
  }

private:
  StringMap<uint64_t> Digests;
};

} // namespace

static std::string getFormatName() {
  return std::format("spanner-tidy index 3 {}\n", getVersion());
}

static bool isUnmodified(const sys::fs::file_status &OldStatus,
                         const sys::fs::file_status &NewStatus) {
  return OldStatus.getLastModificationTime() ==
             NewStatus.getLastModificationTime() &&
         OldStatus.getSize() == NewStatus.getSize() &&
         OldStatus.getUniqueID() == NewStatus.getUniqueID();
}

/// Returns true if \p Source matches the file on disk. An editor calls this
/// after every edit, so a file is read again only after its status has changed.
static bool isCurrent(const SourceVersion &Source) {
  struct CachedDigest {
    sys::fs::file_status Status;
    uint64_t Digest = 0;
  };
  static std::mutex Mutex;
  static StringMap<CachedDigest> Cache;

  sys::fs::file_status Status;
  if (sys::fs::status(Source.File, Status))
    return false;
  const std::lock_guard Lock(Mutex);
  CachedDigest &Cached = Cache[Source.File];
  if (!isUnmodified(Cached.Status, Status)) {
    const auto Buffer = MemoryBuffer::getFile(Source.File);
    if (!Buffer)
      return false;
    Cached = {Status, xxh3_64bits((*Buffer)->getBuffer())};
  }
  return Cached.Digest == Source.Digest;
}

/// Returns \p Indexed with only the functions in headers for which \p Current
/// has no body.
static ir::Module extractMissingHeaderFunctions(ir::Module Indexed,
                                                const ir::Module &Current) {
  DenseSet<ir::FunctionId> DefinedFunctions;
  for (const ir::Function &Body : Current.Functions)
    if (!Body.Blocks.empty())
      DefinedFunctions.insert(Body.Id);
  erase_if(Indexed.Functions, [&](const ir::Function &Body) {
    return Body.Loc.File == 0 || DefinedFunctions.contains(Body.Id);
  });
  return Indexed;
}

/// Returns a hash of the functions in the main file of \p Module. The driver
/// lowers the functions of a header in only one of the files that include it,
/// so the rest of a module depends on the host.
static uint64_t hashMainFile(const ir::Module &Module) {
  uint64_t Hash = 0;
  for (const ir::Function &Body : Module.Functions) {
    if (Body.Loc.File != 0)
      continue;
    ByteWriter Writer;
    Writer(hashInstructions(Body), Body.Kind, Body.IsNoexcept, Body.Loc,
           Body.EndLoc, Body.Overrides, Body.TryBlocks);
    for (const ir::Instruction &Inst : Body.Instructions)
      Writer(Inst.Loc.Line, Inst.Loc.Column, Inst.TryIndex);
    for (ir::BasicBlock Block : Body.Blocks) {
      Block.Loc.File = 0;
      Writer(Block);
    }
    // The hosts may lower the functions in different orders.
    Hash += xxh3_64bits(Writer.takeBytes());
  }
  return Hash;
}

/// Resolves \p Path against the working directory, if it is relative.
static void resolvePath(std::string &Path) {
  if (!Path.empty() && sys::path::is_relative(Path))
    Path = getCanonicalPath(Path);
}

/// Resolves the paths in the parts of \p Result that filterByFile returns.
static void resolvePaths(AnalysisResult &Result) {
  for (Finding &Report : Result.Findings) {
    resolvePath(Report.MainFile);
    forEachPosition(
        Report, [](SourcePosition &Position) { resolvePath(Position.File); });
  }
  for (IncompleteFunction &Function : Result.IncompleteFunctions) {
    resolvePath(Function.MainFile);
    resolvePath(Function.Position.File);
  }
}

/// Returns the part of \p Result that \p File reports. A header that is open in
/// an editor reports the findings that are located in it.
static AnalysisResult filterByFile(const AnalysisResult &Result,
                                   StringRef File) {
  const auto BelongsToFile = [&](const auto &Report) {
    return Report.MainFile == File || Report.Position.File == File;
  };
  AnalysisResult Filtered;
  copy_if(Result.Findings, std::back_inserter(Filtered.Findings),
          BelongsToFile);
  copy_if(Result.IncompleteFunctions,
          std::back_inserter(Filtered.IncompleteFunctions), BelongsToFile);
  return Filtered;
}

std::string serializeIndex(std::vector<const IndexEntry *> Entries,
                           const AnalysisResult &Result) {
  sort(Entries, [](const IndexEntry *LHS, const IndexEntry *RHS) {
    return LHS->SerializedModule < RHS->SerializedModule;
  });
  ByteWriter Writer;
  Writer(Entries.size());
  for (const IndexEntry *Entry : Entries)
    Writer(*Entry);
  Writer(Result);
  return addChecksumHeader(getFormatName(), Writer.takeBytes());
}

Expected<Index> Index::parse(StringRef Bytes) {
  Index Result;
  std::vector<IndexEntry> Entries;
  const std::optional<StringRef> Payload =
      stripChecksumHeader(getFormatName(), Bytes);
  if (!Payload || !fromBytes(*Payload, Entries, Result.StoredResult))
    return createStringError(
        "it is corrupt, or not an index of this version of spanner-tidy");
  Result.ContentDigest = xxh3_64bits(Bytes);
  resolvePaths(Result.StoredResult);

  for (IndexEntry &Entry : Entries) {
    IndexedUnit &Unit = Result.Units.emplace_back();
    if (Error Err =
            ir::deserializeModule(Entry.SerializedModule).moveInto(Unit.Module))
      return Err;
    if (Entry.Sources.empty())
      return createStringError("it has an entry without a source file");
    Unit.Sources = std::move(Entry.Sources);
    Unit.RulesDigest = Entry.RulesDigest;
    for (std::string &Path : Unit.Module.Paths)
      resolvePath(Path);
    for (SourceVersion &Source : Unit.Sources)
      resolvePath(Source.File);
    Result.Components.addModule(Unit.Module);
  }
  return Result;
}

Expected<std::shared_ptr<const Index>> Index::load(StringRef Path) {
  struct CachedIndex {
    sys::fs::file_status Status;
    std::shared_ptr<const Index> Content;
  };
  static std::mutex Mutex;
  static StringMap<CachedIndex> Cache;
  const auto MakeError = [&](const std::string &Cause) {
    return createStringError(Path + ": " + Cause);
  };

  sys::fs::file_status Status;
  if (const std::error_code EC = sys::fs::status(Path, Status))
    return MakeError(EC.message());
  const std::lock_guard Lock(Mutex);
  CachedIndex &Cached = Cache[getCanonicalPath(Path)];
  if (Cached.Content && isUnmodified(Cached.Status, Status))
    return Cached.Content;
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return MakeError(Buffer.getError().message());
  Expected<Index> Parsed = parse((*Buffer)->getBuffer());
  if (!Parsed)
    return MakeError(toString(Parsed.takeError()));
  Cached = {Status, std::make_shared<const Index>(std::move(*Parsed))};
  return Cached.Content;
}

bool Index::isKnownClean(StringRef File) const {
  const AnalysisResult Result = filterByFile(StoredResult, File);
  return Result.Findings.empty() && Result.IncompleteFunctions.empty() &&
         any_of(Units, [&](const IndexedUnit &Unit) {
           return Unit.Module.getMainFile() == File &&
                  Unit.RulesDigest == RulesDigestCache().getDigest(File) &&
                  all_of(Unit.Sources, isCurrent);
         });
}

uint64_t Index::computeStateDigest() const {
  RulesDigestCache Rules;
  StringMap<uint64_t> CheckedDigests;
  ByteWriter Writer;
  Writer(ContentDigest);
  for (const IndexedUnit &Unit : Units) {
    Writer(Unit.RulesDigest == Rules.getDigest(Unit.Module.getMainFile()));
    for (const SourceVersion &Source : Unit.Sources)
      if (std::exchange(CheckedDigests[Source.File], Source.Digest) !=
          Source.Digest)
        Writer(isCurrent(Source));
  }
  return xxh3_64bits(Writer.takeBytes());
}

AnalysisResult Index::analyzeModule(const ir::Module &CurrentModule,
                                    Validation Mode) const {
  const std::string &CurrentFile = CurrentModule.getMainFile();
  const uint64_t CurrentHash = hashMainFile(CurrentModule);
  std::vector<const ir::Module *> Modules = {&CurrentModule};
  std::optional<ir::Module> HeaderFunctions;
  // The indexed module has the functions in headers, which an editor skips. If
  // the current file is a header, its includers instantiate its templates.
  BitVector IsRelated = Components.findRelatedModules(CurrentModule);
  for (const IndexedUnit &Unit : Units)
    if (is_contained(Unit.Module.Paths, CurrentFile))
      IsRelated |= Components.findRelatedModules(Unit.Module);
  RulesDigestCache Rules;
  // Most units include the same headers.
  DenseSet<std::pair<StringRef, uint64_t>> CurrentSources;
  const auto IsCurrent = [&](const SourceVersion &Source) {
    const std::pair<StringRef, uint64_t> Key(Source.File, Source.Digest);
    return CurrentSources.contains(Key) ||
           (isCurrent(Source) && CurrentSources.insert(Key).second);
  };
  bool IsUnchanged = false;
  bool IsComplete = true;
  for (const IndexedUnit &Unit : Units) {
    const std::string &MainFile = Unit.Module.getMainFile();
    const auto IsValid = [&](ArrayRef<SourceVersion> Sources) {
      return Mode == Validation::None ||
             (Unit.RulesDigest == Rules.getDigest(MainFile) &&
              all_of(Sources, IsCurrent));
    };
    if (MainFile == CurrentFile) {
      if (!IsValid(ArrayRef(Unit.Sources).drop_front()))
        continue;
      IsUnchanged |= hashMainFile(Unit.Module) == CurrentHash &&
                     toBytes(Unit.Module.SyntacticFindings) ==
                         toBytes(CurrentModule.SyntacticFindings);
      if (Mode == Validation::CheckSourcesAndRestoreHeaders)
        HeaderFunctions =
            extractMissingHeaderFunctions(Unit.Module, CurrentModule);
    } else if (!IsValid(Unit.Sources)) {
      IsComplete = false;
    } else if (IsRelated[&Unit - Units.data()]) {
      Modules.push_back(&Unit.Module);
    }
  }
  if (IsUnchanged && IsComplete)
    return filterByFile(StoredResult, CurrentFile);
  if (HeaderFunctions)
    Modules.push_back(&*HeaderFunctions);
  const AnalysisScope Scope =
      IsComplete ? AnalysisScope::WholeProgram : AnalysisScope::Partial;
  // It is never destroyed, since an editor's threads may outlive main.
  constexpr size_t CacheBytes = size_t(64) << 20;
  static auto *const Cache = new MemoryResultCache(CacheBytes);
  return filterByFile(analyzeProgram(Modules, Scope, {.Cache = Cache}),
                      CurrentFile);
}

} // namespace spanner_tidy
