//===--- ParseScheduler.cpp - Choosing how to parse each unit -------------===//

#include "driver/pipeline/ParseScheduler.h"
#include "checks/support/Serialization.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"

namespace spanner_tidy::driver {

using llvm::ArrayRef;
using llvm::StringRef;

/// The number of times that units are grouped for a new PCH, when the previous
/// one turned out to be incompatible with them.
static constexpr unsigned MaxAttempts = 3;

void ParseScheduler::addUnit(const ScannedUnit &Unit) {
  TestedMacros.insert(Unit.Scan->TestedMacros.begin(),
                      Unit.Scan->TestedMacros.end());
  if (Unit.Scan->CanUseSharedPCH)
    Units.push_back(&Unit);
}

void ParseScheduler::runTasks(ArrayRef<ParseTask *> Tasks) {
  if (Tasks.empty())
    return;
  if (AvailablePCHs.empty())
    for (const SharedPCH &PCH : Scans.getPCHs())
      AvailablePCHs.emplace_back(PCH, Scans.getDependencies());
  Launcher.beginBatch(Tasks.size());
  std::vector<ParseTask *> TasksToParse;
  for (ParseTask *Task : Tasks)
    if (!Launcher.tryResumeTask(*Task))
      TasksToParse.push_back(Task);
  scheduleTasks(TasksToParse, /*Attempt=*/0);
  Workers.runUntilIdle();
}

bool ParseScheduler::isFileIntact(const SharedPCH &PCH) {
  if (!IntactPCHs.contains(&PCH) && PCH.computeFileDigest() != PCH.FileDigest)
    return false;
  IntactPCHs.insert(&PCH);
  return true;
}

const PCHCompatibility &
ParseScheduler::getCompatibility(const SharedPCH &PCH) const {
  const auto It =
      llvm::find_if(AvailablePCHs, [&](const PCHCompatibility &Candidate) {
        return &Candidate.getPCH() == &PCH;
      });
  assert(It != AvailablePCHs.end() && "every PCH must be indexed");
  return *It;
}

/// Calls \p OnReady with the PCH that has \p SourceDigest. Unless that is
/// cached, a worker first calls \p Build.
void ParseScheduler::requestPCH(uint64_t SourceDigest,
                                std::function<SharedPCH(StringRef Path)> Build,
                                const PCHCallback &OnReady) {
  // A PCH that did not compile is recorded too, so that later runs skip it.
  for (const SharedPCH &PCH : Scans.getPCHs())
    if (PCH.SourceDigest == SourceDigest &&
        (!PCH.hasCompiled() || isFileIntact(PCH)))
      return OnReady(&PCH);
  auto Run = [this, Build = std::move(Build),
              Path = Cache.reservePCHPath()](WorkerChannel &Parent) {
    DependencyExporter Exporter(Scans.getDependencies());
    const SharedPCH PCH = Build(Path);
    Parent.sendMessage(toBytes(PCH, Exporter.takeUpdate()));
  };
  Workers.addJob(
      {.Run = std::move(Run),
       .OnMessage = [this, OnReady](
                        StringRef Message) { OnReady(addBuiltPCH(Message)); },
       .OnCrash = [OnReady](StringRef) { OnReady(nullptr); }});
}

/// Returns null if the file could not be written, as on a full disk.
const SharedPCH *ParseScheduler::addBuiltPCH(StringRef Message) {
  SharedPCH ReceivedPCH;
  DependencyUpdate Update;
  decodeMessage(Message, ReceivedPCH, Update);
  DependencyImporter(Scans.getDependencies())
      .applyUpdate(std::move(Update), ReceivedPCH.Dependencies);
  if (ReceivedPCH.hasCompiled() && !llvm::sys::fs::exists(ReceivedPCH.Path))
    return nullptr;
  BuiltPCHCount += ReceivedPCH.hasCompiled();
  const SharedPCH &PCH = Scans.addPCH(std::move(ReceivedPCH));
  AvailablePCHs.emplace_back(PCH, Scans.getDependencies());
  IntactPCHs.insert(&PCH);
  return &PCH;
}

/// Returns the compatible base PCH that leaves the least code for \p Task to
/// parse. Discards a PCH whose file turns out to be corrupt or evicted.
ParseScheduler::PCHChoice ParseScheduler::chooseBasePCH(const ParseTask &Task) {
  auto Best = AvailablePCHs.end();
  uint64_t MinBytes = ThirdPartyFileSet().computeMissingBytes(
      *Task.Scan, Scans.getDependencies());
  for (auto It = AvailablePCHs.begin(); It != AvailablePCHs.end(); ++It) {
    if (It->getPCH().isProjectPCH())
      continue;
    const uint64_t Bytes = It->computeRemainingBytes(*Task.Scan);
    if (Bytes < MinBytes && It->isCompatible(Task)) {
      Best = It;
      MinBytes = Bytes;
    }
  }
  if (Best == AvailablePCHs.end())
    return {.RemainingBytes = MinBytes};
  if (isFileIntact(Best->getPCH()))
    return {.PCH = &Best->getPCH(), .RemainingBytes = MinBytes};
  Scans.removePCH(Best->getPCH());
  AvailablePCHs.erase(Best);
  return chooseBasePCH(Task);
}

void ParseScheduler::scheduleTasks(TaskList Tasks, unsigned Attempt) {
  std::vector<ParseTask *> GroupableTasks, StandaloneTasks;
  for (ParseTask *Task : Tasks) {
    const bool CanUsePCH =
        Task->Scan && Task->Scan->CanUseSharedPCH && Cache.isEnabled();
    (CanUsePCH ? GroupableTasks : StandaloneTasks).push_back(Task);
  }

  // PCHs are scheduled first, since other jobs depend on them.
  std::vector<ParseTask *> ReadyTasks;
  const PCHGrouping Grouping(TestedMacros, RejectedHeaders,
                             Scans.getDependencies());
  for (PCHGroup &Group : Grouping.groupTasks(GroupableTasks)) {
    uint64_t SavedBytes = 0;
    for (const ParseTask *Task : Group.Tasks)
      SavedBytes += chooseBasePCH(*Task).RemainingBytes;
    if (Attempt == MaxAttempts ||
        !Group.isProfitable(SavedBytes, Scans.hasPreviousRun())) {
      llvm::append_range(ReadyTasks, Group.Tasks);
      continue;
    }
    // The additional headers may be the reason that an attempt has failed.
    if (Attempt == 0)
      Grouping.addCommonIncludes(Group, Units);
    scheduleBasePCH(Group, Attempt);
  }
  for (ParseTask *Task : StandaloneTasks)
    Launcher.launchParse(
        *Task, {.SkipThirdPartyBodies = !Options.IsExhaustive && Task->Scan &&
                                        Task->Scan->IsComplete});
  llvm::MapVector<const SharedPCH *, std::vector<ParseTask *>> TasksByPCH;
  for (ParseTask *Task : ReadyTasks)
    if (const SharedPCH *PCH = chooseBasePCH(*Task).PCH)
      TasksByPCH[PCH].push_back(Task);
    else
      Launcher.launchParse(*Task, {});
  for (const auto &[PCH, PCHTasks] : TasksByPCH)
    scheduleWithBasePCH(*PCH, PCHTasks, /*Attempt=*/0);
}

void ParseScheduler::scheduleBasePCH(const PCHGroup &Group, unsigned Attempt) {
  requestPCH(
      computeDigest(Group.Source),
      [this, Source = Group.Source](StringRef Path) {
        return buildSharedPCH(Source, Path, Scans.getFileCache(),
                              Scans.getDependencies());
      },
      [this, Tasks = Group.Tasks, Attempt](const SharedPCH *PCH) {
        if (PCH)
          scheduleCompatibleTasks(*PCH, Tasks, Attempt);
        else
          scheduleTasks(Tasks, MaxAttempts);
      });
}

/// Schedules those of \p Tasks that are compatible with \p PCH, which was built
/// for them, and groups the others again.
void ParseScheduler::scheduleCompatibleTasks(const SharedPCH &PCH,
                                             TaskList Tasks, unsigned Attempt) {
  RejectedHeaders.insert(PCH.RejectedHeaders.begin(),
                         PCH.RejectedHeaders.end());
  const PCHCompatibility &Compatibility = getCompatibility(PCH);
  std::vector<ParseTask *> CompatibleTasks, IncompatibleTasks;
  for (ParseTask *Task : Tasks)
    (Compatibility.isCompatible(*Task) ? CompatibleTasks : IncompatibleTasks)
        .push_back(Task);
  scheduleWithBasePCH(PCH, CompatibleTasks, /*Attempt=*/0);

  // A scan sees only the macros in directives, whereas the PCH records every
  // identifier in its headers.
  bool HasNewTestedMacro = false;
  for (const ParseTask *Task : IncompatibleTasks)
    for (const std::string &Flag : Task->Unit->CompileCommand.Macros)
      if (const IdentifierHash Name = hashIdentifier(getMacroName(Flag));
          PCH.containsIdentifier(Name))
        HasNewTestedMacro |= TestedMacros.insert(Name).second;

  // Without any progress, two of the units may conflict. Bisecting the group
  // may separate them.
  const bool HasProgress = HasNewTestedMacro || !PCH.RejectedHeaders.empty() ||
                           IncompatibleTasks.size() < Tasks.size();
  const size_t SplitIndex = HasProgress ? 0 : IncompatibleTasks.size() / 2;
  scheduleTasks(ArrayRef(IncompatibleTasks).take_front(SplitIndex),
                Attempt + 1);
  scheduleTasks(ArrayRef(IncompatibleTasks).drop_front(SplitIndex),
                Attempt + 1);
}

/// Returns the compatible extension of \p Base that has the most headers of
/// \p Task, or null.
const SharedPCH *ParseScheduler::chooseProjectPCH(const ParseTask &Task,
                                                  const SharedPCH &Base) {
  const SharedPCH *Best = nullptr;
  ptrdiff_t MaxCount = 0;
  for (const PCHCompatibility &Candidate : AvailablePCHs) {
    if (Candidate.getPCH().BasePath != Base.Path)
      continue;
    const ptrdiff_t Count =
        llvm::count_if(Task.Scan->Headers, [&](const HeaderVariant &Header) {
          return Candidate.containsHeader(Header.File);
        });
    if (Count > MaxCount && Candidate.isCompatible(Task) &&
        isFileIntact(Candidate.getPCH())) {
      Best = &Candidate.getPCH();
      MaxCount = Count;
    }
  }
  return Best;
}

/// Returns the bytes that the tasks of \p Group would not parse with its PCH,
/// but must parse with the existing ones.
uint64_t ParseScheduler::computeSavedBytes(const ProjectPCHGroup &Group) {
  uint64_t Bytes = 0;
  for (const ParseTask *Task : Group.Tasks) {
    const SharedPCH *Existing = chooseProjectPCH(*Task, *Group.Source.Base);
    for (const HeaderVariant &Header : Task->Scan->Headers)
      if (!Existing || !getCompatibility(*Existing).containsHeader(Header.File))
        Bytes += Group.HeaderSizes.lookup(Header.File);
  }
  return Bytes;
}

/// Schedules \p Tasks, which are compatible with \p Base.
void ParseScheduler::scheduleWithBasePCH(const SharedPCH &Base, TaskList Tasks,
                                         unsigned Attempt) {
  std::vector<ParseTask *> GroupableTasks;
  for (ParseTask *Task : Tasks)
    if (Launcher.allowsProjectPCH(*Task))
      GroupableTasks.push_back(Task);
    else
      Launcher.launchParse(*Task, {.BasePCH = &Base});
  for (const ProjectPCHGroup &Group : groupByProjectHeaders(
           GroupableTasks, Base, RejectedHeaders, Scans.getDependencies())) {
    if (Attempt < MaxAttempts && Group.isProfitable(computeSavedBytes(Group))) {
      scheduleProjectPCH(Group, Attempt);
      continue;
    }
    for (ParseTask *Task : Group.Tasks)
      Launcher.launchParse(*Task, {.ProjectPCH = chooseProjectPCH(*Task, Base),
                                   .BasePCH = &Base});
  }
}

void ParseScheduler::scheduleProjectPCH(const ProjectPCHGroup &Group,
                                        unsigned Attempt) {
  requestPCH(
      Group.Source.computeDigest(),
      [this, Source = Group.Source](StringRef Path) {
        return buildProjectPCH(Source, Path, Scans.getFileCache(),
                               Scans.getDependencies());
      },
      [this, Base = Group.Source.Base, Tasks = Group.Tasks,
       Attempt](const SharedPCH *PCH) {
        const bool HasProgress =
            PCH && (PCH->hasCompiled() || !PCH->RejectedHeaders.empty());
        if (PCH)
          RejectedHeaders.insert(PCH->RejectedHeaders.begin(),
                                 PCH->RejectedHeaders.end());
        std::vector<ParseTask *> RemainingTasks;
        for (ParseTask *Task : Tasks)
          if (PCH && getCompatibility(*PCH).isCompatible(*Task))
            Launcher.launchParse(*Task, {.ProjectPCH = PCH, .BasePCH = Base});
          else
            RemainingTasks.push_back(Task);
        scheduleWithBasePCH(*Base, RemainingTasks,
                            HasProgress ? Attempt + 1 : MaxAttempts);
      });
}

} // namespace spanner_tidy::driver
