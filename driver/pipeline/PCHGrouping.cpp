//===--- PCHGrouping.cpp - Units that can share a PCH ---------------------===//

#include "driver/pipeline/PCHGrouping.h"
#include "checks/support/Paths.h"

namespace spanner_tidy::driver {

std::vector<std::string>
PCHGrouping::selectMacroFlags(const ScannedUnit &Member) const {
  std::vector<std::string> Flags;
  for (const std::string &Flag : Member.Unit->CompileCommand.Macros)
    if (TestedMacros.contains(hashIdentifier(getMacroName(Flag))))
      Flags.push_back(Flag);
  return Flags;
}

bool PCHGrouping::canAddUnit(const PCHGroup &Group,
                             const ScannedUnit &Member) const {
  const Command &GroupCommand = Group.Source.CompileCommand;
  return Member.Unit->CompileCommand.LanguageFlags ==
             GroupCommand.LanguageFlags &&
         selectMacroFlags(Member) == GroupCommand.Macros &&
         !Group.Files.conflictsWith(*Member.Scan, Dependencies);
}

void PCHGrouping::addIncludes(PCHGroup &Group,
                              const ScannedUnit &Member) const {
  std::vector<const Dependency *> NewFiles;
  for (const Dependency &File :
       Dependencies.getThirdPartyFiles(Member.Scan->Dependencies)) {
    if (!Group.Files.insert(File))
      continue;
    Group.SourceBytes += File.Size;
    NewFiles.push_back(&File);
  }
  // Directories that supply no third-party file are omitted, so that the user's
  // headers cannot shadow anything.
  std::vector<SearchPathEntry> &SearchPath =
      Group.Source.CompileCommand.SearchPath;
  for (const SearchPathEntry &Entry : Member.Unit->CompileCommand.SearchPath)
    if (!llvm::is_contained(SearchPath, Entry) &&
        llvm::any_of(NewFiles, [&](const Dependency *File) {
          return isWithinDirectory(File->Path, Entry.second);
        }))
      SearchPath.push_back(Entry);
  for (const std::string &Operand : Member.Scan->ThirdPartyIncludes)
    if (Group.IncludeOperands.insert(Operand).second &&
        !RejectedHeaders.contains(hashIncludeOperand(Operand)))
      Group.Source.Text += "#include " + Operand + "\n";
}

bool PCHGroup::isProfitable(uint64_t SavedBytes, bool IsRerunLikely) const {
  // Costs are in bytes of third-party code to parse. The SDK has about 12 MB.
  constexpr uint64_t FixedOverheadBytes = 200'000;
  constexpr uint64_t MinSavedBytesForRerun = 4'000'000;
  return SavedBytes > SourceBytes * 3 / 2 + FixedOverheadBytes ||
         (IsRerunLikely && SavedBytes > MinSavedBytesForRerun);
}

std::vector<PCHGroup>
PCHGrouping::groupTasks(llvm::ArrayRef<ParseTask *> Tasks) const {
  std::vector<PCHGroup> Groups;
  for (ParseTask *Task : Tasks) {
    auto Group = llvm::find_if(Groups, [&](const PCHGroup &Candidate) {
      return canAddUnit(Candidate, *Task);
    });
    if (Group == Groups.end()) {
      const Command &First = Task->Unit->CompileCommand;
      Group = Groups.emplace(Groups.end());
      Group->Source.CompileCommand = {.Directory = First.Directory,
                                      .LanguageFlags = First.LanguageFlags,
                                      .CodeGenFlags = First.CodeGenFlags,
                                      .Macros = selectMacroFlags(*Task)};
    }
    Group->Tasks.push_back(Task);
    addIncludes(*Group, *Task);
  }
  return Groups;
}

void PCHGrouping::addCommonIncludes(
    PCHGroup &Group, llvm::ArrayRef<const ScannedUnit *> Units) const {
  // Precompiling a header costs less than parsing it twice, so this many
  // includers repay it if half of them are requested.
  constexpr unsigned MinIncluderCount = 4;
  const uint64_t MaxSourceBytes = Group.SourceBytes + Group.SourceBytes / 4;

  std::vector<std::pair<uint64_t, const ScannedUnit *>> Candidates;
  llvm::DenseMap<uint64_t, unsigned> IncluderCounts;
  const auto GetMissingBytes = [&](const ScannedUnit &Member) {
    return Group.Files.computeMissingBytes(*Member.Scan, Dependencies);
  };
  for (const ScannedUnit *Member : Units) {
    const uint64_t MissingBytes =
        canAddUnit(Group, *Member) ? GetMissingBytes(*Member) : 0;
    if (MissingBytes == 0)
      continue;
    Candidates.emplace_back(MissingBytes, Member);
    for (const Dependency &File :
         Dependencies.getThirdPartyFiles(Member->Scan->Dependencies))
      ++IncluderCounts[File.StateDigest];
  }

  const auto IsCommon = [&](const Dependency &File) {
    return Group.Files.contains(File.StateDigest) ||
           IncluderCounts.lookup(File.StateDigest) >= MinIncluderCount;
  };
  llvm::stable_sort(Candidates, llvm::less_first());
  for (const ScannedUnit *Member : llvm::make_second_range(Candidates))
    if (Group.SourceBytes + GetMissingBytes(*Member) <= MaxSourceBytes &&
        llvm::all_of(
            Dependencies.getThirdPartyFiles(Member->Scan->Dependencies),
            IsCommon) &&
        canAddUnit(Group, *Member))
      addIncludes(Group, *Member);
}

} // namespace spanner_tidy::driver
