//===--- ScanCache.cpp - Scans and PCHs across runs -----------------------===//

#include "driver/pipeline/ScanCache.h"
#include "checks/support/Serialization.h"
#include "driver/scan/ScanUpdate.h"
#include "driver/scan/Scanner.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/MathExtras.h"
#include <random>
#include <ranges>

namespace spanner_tidy::driver {

using llvm::ArrayRef;
using llvm::StringRef;

/// Older PCHs are dropped from the manifest, and eventually evicted.
static constexpr size_t MaxPCHCount = 32;

std::optional<ScanManifest> ScanManifest::parse(StringRef Bytes) {
  ScanManifest Manifest;
  if (!fromBytes(Bytes, Manifest))
    return std::nullopt;
  const auto HasValidIds = [&](const auto &Dependent) {
    return llvm::all_of(Dependent.Dependencies, [&](DependencyId Id) {
      return Id < Manifest.Dependencies.size();
    });
  };
  if (!llvm::all_of(llvm::make_second_range(Manifest.Scans), HasValidIds) ||
      !llvm::all_of(Manifest.PCHs, HasValidIds))
    return std::nullopt;
  return Manifest;
}

ScanCache::ScanCache(DiskCache &Cache, StringRef BuildName,
                     FileOverrides Overrides)
    : Cache(Cache),
      ManifestKey(computeDigest(StringRef("scan manifest"), BuildName)),
      Files(std::move(Overrides)) {
  if (std::optional<ScanManifest> Manifest =
          ScanManifest::parse(Cache.load(ManifestKey).value_or(""))) {
    HasPreviousRun = true;
    restoreManifest(std::move(*Manifest));
  }
}

bool ScanCache::isCurrent(const Dependency &Entry) {
  if (Entry.StateDigest == 0)
    return Files.isMissing(Entry.Path);
  return Files.computeStateDigest(Entry.Kind, Files.getFile(Entry.Path)) ==
         Entry.StateDigest;
}

/// The table keeps the outdated dependencies too, so that no ID changes.
void ScanCache::restoreManifest(ScanManifest Manifest) {
  llvm::BitVector IsOutdated;
  for (const Dependency &Entry : Manifest.Dependencies)
    IsOutdated.push_back(!isCurrent(Entry));
  Dependencies = DependencyTable(std::move(Manifest.Dependencies));
  MacroNames = std::move(Manifest.MacroNames);
  const auto FindOutdated = [&](ArrayRef<DependencyId> Ids) {
    return llvm::to_vector(llvm::make_filter_range(
        Ids, [&](DependencyId Id) { return IsOutdated.test(Id); }));
  };
  for (auto &[UnitDigest, Scan] : Manifest.Scans)
    if (const auto Ids = FindOutdated(Scan.Dependencies); Ids.empty())
      ScansByUnit.emplace(UnitDigest, std::move(Scan));
    else if (Ids.size() == 1)
      OutdatedScans[UnitDigest] = {std::move(Scan), Ids.front()};
  // A base PCH is older than each project PCH that extends it.
  for (SharedPCH &PCH : llvm::reverse(Manifest.PCHs))
    if (FindOutdated(PCH.Dependencies).empty() &&
        (!PCH.isProjectPCH() ||
         std::ranges::contains(PCHs, PCH.BasePath, &SharedPCH::Path)))
      PCHs.push_front(std::move(PCH));
}

bool ScanCache::tryUpdateOutdatedScan(const TranslationUnit &Unit,
                                      uint64_t UnitDigest) {
  auto Node = OutdatedScans.extract(UnitDigest);
  if (!Node)
    return false;
  auto &[Scan, EditedId] = Node.mapped();
  if (!tryUpdateScan(Scan, Unit, EditedId, MacroNames, Files, Dependencies))
    return false;
  // Repeating the update in the next run costs less than saving the manifest.
  ScansByUnit.emplace(UnitDigest, std::move(Scan));
  return true;
}

void ScanCache::addScanJob(ArrayRef<const TranslationUnit *> Units,
                           WorkerPool &Workers, ProgressBar &Progress) {
  if (Units.empty())
    return;
  struct JobState {
    /// The units whose scans the parent has not received.
    ArrayRef<const TranslationUnit *> PendingUnits;
    DependencyImporter Importer;
  };
  const auto State =
      std::make_shared<JobState>(Units, DependencyImporter(Dependencies));
  const auto PopPendingUnit = [State, &Progress] {
    Progress.completeStep();
    const TranslationUnit *Unit = State->PendingUnits.front();
    State->PendingUnits = State->PendingUnits.drop_front();
    return Unit;
  };

  auto Run = [this, Units](WorkerChannel &Parent) {
    DependencyExporter Exporter(Dependencies);
    Scanner UnitScanner(Files, Dependencies);
    for (const TranslationUnit *Unit : Units) {
      const ScanResult Scan = UnitScanner.scanUnit(*Unit);
      Parent.sendMessage(toBytes(Scan, Exporter.takeUpdate(),
                                 UnitScanner.takeNewMacroNames()));
    }
    WorkerChannel::exitWorker();
  };
  auto OnMessage = [this, State, PopPendingUnit](StringRef Message) {
    ScanResult &Scan = ScansByUnit[PopPendingUnit()->computeDigest()];
    DependencyUpdate Update;
    std::vector<IdentifierHash> NewMacroNames;
    decodeMessage(Message, Scan, Update, NewMacroNames);
    llvm::append_range(MacroNames, NewMacroNames);
    State->Importer.applyUpdate(std::move(Update), Scan.Dependencies);
  };
  // The unit that crashed gets an incomplete scan, so it is parsed in full.
  auto OnCrash = [this, State, PopPendingUnit, &Workers, &Progress](StringRef) {
    if (!State->PendingUnits.empty())
      PopPendingUnit();
    addScanJob(State->PendingUnits, Workers, Progress);
  };
  Workers.addJob({.Run = std::move(Run),
                  .OnMessage = std::move(OnMessage),
                  .OnCrash = std::move(OnCrash)});
}

std::vector<const ScanResult *>
ScanCache::scanUnits(ArrayRef<TranslationUnit> Units, unsigned JobCount,
                     WorkerPool &Workers, ProgressBar &Progress) {
  std::map<uint64_t, ScanResult> PreviousScans = std::exchange(ScansByUnit, {});
  std::vector<uint64_t> UnitDigests;
  std::vector<const TranslationUnit *> UnscannedUnits;
  for (const TranslationUnit &Unit : Units) {
    UnitDigests.push_back(Unit.computeDigest());
    if (auto Node = PreviousScans.extract(UnitDigests.back()))
      ScansByUnit.insert(std::move(Node));
    else if (!tryUpdateOutdatedScan(Unit, UnitDigests.back()))
      UnscannedUnits.push_back(&Unit);
  }
  IsDirty |= !UnscannedUnits.empty();

  // Adjacent units have similar costs, so shuffling balances the batches.
  llvm::shuffle(UnscannedUnits.begin(), UnscannedUnits.end(),
                std::minstd_rand());
  Progress.beginStage("scanning");
  Progress.addSteps(UnscannedUnits.size());
  const size_t BatchSize = llvm::divideCeil(UnscannedUnits.size(), JobCount);
  for (size_t Start = 0; Start < UnscannedUnits.size(); Start += BatchSize)
    addScanJob(ArrayRef(UnscannedUnits).drop_front(Start).take_front(BatchSize),
               Workers, Progress);
  Workers.runUntilIdle();
  if (!UnscannedUnits.empty())
    sortAndUnique(MacroNames);

  std::vector<const ScanResult *> Scans;
  for (const uint64_t UnitDigest : UnitDigests)
    Scans.push_back(&ScansByUnit[UnitDigest]);
  return Scans;
}

const SharedPCH &ScanCache::addPCH(SharedPCH PCH) {
  IsDirty = true;
  return PCHs.emplace_front(std::move(PCH));
}

void ScanCache::removePCH(const SharedPCH &PCH) {
  IsDirty = true;
  PCHs.remove_if([&](const SharedPCH &Entry) { return &Entry == &PCH; });
}

void ScanCache::save() {
  // Scans of overridden files must not replace those of the files on disk,
  // which the next run needs.
  if (!std::exchange(IsDirty, false) || !Cache.isEnabled() ||
      Files.hasOverrides())
    return;
  // The manifest contains only the dependencies that are still referenced.
  llvm::BitVector IsReferenced(Dependencies.size());
  const auto MarkDependencies = [&](const auto &Dependent) {
    for (const DependencyId Id : Dependent.Dependencies)
      IsReferenced.set(Id);
  };
  std::vector<const std::pair<const uint64_t, ScanResult> *> Scans;
  for (const auto &Entry : ScansByUnit)
    if (!Entry.second.Dependencies.empty())
      MarkDependencies(Scans.emplace_back(&Entry)->second);
  const auto NewestPCHs = std::as_const(PCHs) | std::views::take(MaxPCHCount);
  std::ranges::for_each(NewestPCHs, MarkDependencies);

  const auto OldIds = llvm::to_vector(IsReferenced.set_bits());
  std::vector<DependencyId> NewIds(Dependencies.size());
  for (const auto [NewId, OldId] : llvm::enumerate(OldIds))
    NewIds[OldId] = NewId;
  const auto TranslateIds = [&](auto Dependent) {
    for (DependencyId &Id : Dependent.Dependencies)
      Id = NewIds[Id];
    return Dependent;
  };
  // These are the members of ScanManifest, as views that avoid a second copy.
  Cache.store(
      ManifestKey,
      toBytes(OldIds | std::views::transform(
                           [&](DependencyId Id) -> const Dependency & {
                             return Dependencies[Id];
                           }),
              Scans | std::views::transform([&](const auto *Entry) {
                return std::pair(Entry->first, TranslateIds(Entry->second));
              }),
              NewestPCHs | std::views::transform(TranslateIds), MacroNames));
}

} // namespace spanner_tidy::driver
