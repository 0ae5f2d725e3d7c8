//===--- ProjectPCHGrouping.cpp - Units that share user headers -----------===//

#include "driver/pipeline/ProjectPCHGrouping.h"
#include "llvm/ADT/MapVector.h"

namespace spanner_tidy::driver {

namespace {

class ProjectGroupBuilder {
public:
  explicit ProjectGroupBuilder(const DependencyTable &Dependencies)
      : Dependencies(Dependencies) {}

  bool canAddTask(const ParseTask &Task) const;
  void addTask(ParseTask &Task);
  ProjectPCHGroup buildGroup(const SharedPCH &Base,
                             const llvm::DenseSet<uint64_t> &RejectedHeaders);

private:
  struct HeaderInfo {
    uint64_t VariantDigest = 0;
    const Dependency *File = nullptr;
    /// The indices of the tasks that include it, sorted.
    std::vector<size_t> Includers;
  };

  bool isShared(const HeaderInfo &Header,
                llvm::ArrayRef<const HeaderInfo *> RejectedHeaders) const;
  Command buildCommand(const SharedPCH &Base,
                       llvm::ArrayRef<const HeaderInfo *> SharedHeaders) const;

  const DependencyTable &Dependencies;
  std::vector<ParseTask *> Tasks;
  /// The headers by HeaderVariant::File, in the order of their first inclusion.
  llvm::MapVector<uint64_t, HeaderInfo> Headers;
};

} // namespace

bool ProjectGroupBuilder::canAddTask(const ParseTask &Task) const {
  return Task.Unit->Settings->ModuleDigest ==
             Tasks.front()->Unit->Settings->ModuleDigest &&
         llvm::all_of(Task.Scan->Headers, [&](const HeaderVariant &Header) {
           const auto *It = Headers.find(Header.File);
           return It == Headers.end() ||
                  It->second.VariantDigest == Header.Digest;
         });
}

void ProjectGroupBuilder::addTask(ParseTask &Task) {
  for (const HeaderVariant &Header : Task.Scan->Headers) {
    HeaderInfo &Info = Headers[Header.File];
    Info.VariantDigest = Header.Digest;
    Info.Includers.push_back(Tasks.size());
  }
  for (const Dependency &File :
       Dependencies.getUserFiles(Task.Scan->Dependencies))
    if (auto *It = Headers.find(File.StateDigest); It != Headers.end())
      It->second.File = &File;
  Tasks.push_back(&Task);
}

bool ProjectGroupBuilder::isShared(
    const HeaderInfo &Header,
    llvm::ArrayRef<const HeaderInfo *> RejectedHeaders) const {
  // A header with few includers saves little, and editing it would invalidate
  // the PCH for all.
  constexpr size_t MaxTasksPerIncluder = 32;
  const auto MayInclude = [&](const HeaderInfo *Other) {
    return std::ranges::includes(Other->Includers, Header.Includers);
  };
  return Header.Includers.size() >= 2 &&
         Header.Includers.size() >= Tasks.size() / MaxTasksPerIncluder &&
         llvm::none_of(RejectedHeaders, MayInclude);
}

/// Returns a command with the flags that \p SharedHeaders can depend on.
Command ProjectGroupBuilder::buildCommand(
    const SharedPCH &Base,
    llvm::ArrayRef<const HeaderInfo *> SharedHeaders) const {
  const Command &First = Tasks.front()->Unit->CompileCommand;
  Command Result{.Directory = First.Directory,
                 .LanguageFlags = First.LanguageFlags,
                 .CodeGenFlags = First.CodeGenFlags,
                 .Macros = Base.MacroFlags};
  for (const HeaderInfo *Header : SharedHeaders) {
    const ParseTask &Includer = *Tasks[Header->Includers.front()];
    const Command &IncluderCommand = Includer.Unit->CompileCommand;
    for (const std::string &Flag : IncluderCommand.Macros)
      if (Header->File->Identifiers.isReferenced(getMacroName(Flag)) &&
          !llvm::is_contained(Result.Macros, Flag))
        Result.Macros.push_back(Flag);
    for (const SearchPathEntry &Entry : IncluderCommand.SearchPath)
      if (llvm::is_contained(Includer.Scan->HeaderSearchDirectories,
                             hashSearchDirectory(Entry.second)) &&
          !llvm::is_contained(Result.SearchPath, Entry))
        Result.SearchPath.push_back(Entry);
  }
  return Result;
}

ProjectPCHGroup ProjectGroupBuilder::buildGroup(
    const SharedPCH &Base, const llvm::DenseSet<uint64_t> &RejectedHeaders) {
  std::vector<const HeaderInfo *> Rejected, Shared;
  for (const auto &[File, Header] : Headers)
    if (RejectedHeaders.contains(File))
      Rejected.push_back(&Header);

  ProjectPCHGroup Group;
  Group.Tasks = Tasks;
  ProjectPCHSource &Source = Group.Source;
  for (const auto &[File, Header] : Headers) {
    if (!isShared(Header, Rejected))
      continue;
    Shared.push_back(&Header);
    Source.Text += "#include \"" + Header.File->Path + "\"\n";
    Source.Headers.push_back({.File = File, .Digest = Header.VariantDigest});
    Group.HeaderSizes[File] = Header.File->Size;
  }
  Source.CompileCommand = buildCommand(Base, Shared);
  Source.Base = &Base;
  Source.Settings = Tasks.front()->Unit->Settings.get();
  return Group;
}

bool ProjectPCHGroup::isProfitable(uint64_t SavedBytes) const {
  // Costs are in bytes of user headers to parse.
  uint64_t CostBytes = 50'000;
  for (const uint64_t Size : llvm::make_second_range(HeaderSizes))
    CostBytes += 2 * Size;
  return SavedBytes > CostBytes;
}

std::vector<ProjectPCHGroup>
groupByProjectHeaders(llvm::ArrayRef<ParseTask *> Tasks, const SharedPCH &Base,
                      const llvm::DenseSet<uint64_t> &RejectedHeaders,
                      const DependencyTable &Dependencies) {
  std::vector<ProjectGroupBuilder> Builders;
  for (ParseTask *Task : Tasks) {
    const auto It =
        llvm::find_if(Builders, [&](const ProjectGroupBuilder &Builder) {
          return Builder.canAddTask(*Task);
        });
    (It != Builders.end() ? *It : Builders.emplace_back(Dependencies))
        .addTask(*Task);
  }
  std::vector<ProjectPCHGroup> Groups;
  for (ProjectGroupBuilder &Builder : Builders)
    Groups.push_back(Builder.buildGroup(Base, RejectedHeaders));
  return Groups;
}

} // namespace spanner_tidy::driver
