//===--- DirectiveFilter.cpp - Headers that are included again ------------===//

#include "driver/scan/DirectiveFilter.h"
#include "clang/Lex/Preprocessor.h"
#include <utility>

namespace spanner_tidy::driver {

using namespace clang;

DirectiveFilter::MacroSnapshot
DirectiveFilter::takeSnapshot(const Header &State) const {
  MacroSnapshot Macros;
  Macros.reserve(State.Names.size());
  for (const IdentifierInfo *Name : State.Names)
    Macros.push_back(PP.getMacroInfo(Name));
  return Macros;
}

/// Adds to Header::Names the identifiers to which they now expand.
/// \returns false if an expansion may connect two groups, or differ each time.
bool DirectiveFilter::addExpandedNames(Header &State,
                                       const DirectiveGroups &Groups) const {
  for (size_t Index = 0; Index != State.Names.size(); ++Index) {
    const MacroInfo *Macro = PP.getMacroInfo(State.Names[Index]);
    if (!Macro)
      continue;
    if (Macro->isBuiltinMacro() &&
        !State.Names[Index]->getName().starts_with("__has_"))
      return false;
    for (const Token &Tok : Macro->tokens()) {
      if (Tok.is(tok::hashhash))
        return false;
      const IdentifierInfo *Name = Tok.getIdentifierInfo();
      if (!Name || llvm::is_contained(Macro->params(), Name))
        continue;
      if (const auto *It = Groups.Names.find(Name->getName());
          It != Groups.Names.end() &&
          (It->second.IsDefined || It->second.IsUndefined))
        return false;
      State.ExpandedNames.insert(Name);
      State.Names.insert(Name);
    }
  }
  return true;
}

/// Returns the groups that may change a macro, given the \p Current macros, or
/// std::nullopt if all may.
std::optional<llvm::BitVector>
DirectiveFilter::findActiveGroups(const Header &State,
                                  const DirectiveGroups &Groups,
                                  const MacroSnapshot &Current) const {
  if (!State.HasSnapshots || Current.size() != State.AtExit.size())
    return std::nullopt;
  llvm::BitVector Active(Groups.GroupCount);
  Active.set(DirectiveGroups::IncludeGroup);
  for (const auto [Index, Macro] : llvm::enumerate(Current)) {
    const MacroInfo *Old = State.AtEntry[Index];
    const bool IsStable =
        Macro == State.AtExit[Index] &&
        (Macro == Old ||
         (Macro && Old &&
          Macro->isIdenticalTo(*Old, PP, /*Syntactically=*/false)));
    if (!IsStable && State.ExpandedNames.contains(State.Names[Index]))
      return std::nullopt;
    if (Index >= Groups.Names.size())
      continue;
    // Any group may undefine a macro that no group defines.
    const DirectiveGroups::NameUse &Use = Groups.Names.begin()[Index].second;
    if (!IsStable || (Macro && Use.IsUndefined && !Use.IsDefined))
      for (const unsigned Group : Use.Groups)
        Active.set(Group);
  }
  return Active;
}

std::optional<DirectiveList>
DirectiveFilter::selectDirectives(CachedFile &File) {
  const std::optional<DirectiveList> Directives =
      SourceInfos.getDirectives(File);
  Header &State = Headers[&File];
  if (!Directives || State.IsOpen)
    return Directives;
  PendingHeader = &State;
  const DirectiveGroups *Groups =
      State.IsRepeated ? SourceInfos.getDirectiveGroups(File) : nullptr;
  if (!Groups)
    return Directives;

  if (State.Names.empty())
    for (const StringRef Name : llvm::make_first_range(Groups->Names))
      State.Names.insert(PP.getIdentifierInfo(Name));
  const bool IsDeterministic = addExpandedNames(State, *Groups);
  MacroSnapshot Current = takeSnapshot(State);
  const std::optional<llvm::BitVector> Active =
      findActiveGroups(State, *Groups, Current);
  State.AtEntry = std::move(Current);
  State.HasSnapshots = IsDeterministic;
  State.Selected.clear();
  if (!IsDeterministic || !Active)
    return Directives;

  for (const auto [Directive, Group] :
       llvm::zip(Directives->drop_back(), Groups->GroupByDirective))
    if (Active->test(Group))
      State.Selected.push_back(Directive);
  // Otherwise a single conditional would pass for an include guard.
  State.Selected.push_back(
      {dependency_directives_scan::tokens_present_before_eof, {}});
  State.Selected.push_back(Directives->back());
  return DirectiveList(State.Selected);
}

void DirectiveFilter::LexedFileChanged(FileID, LexedFileChangeReason Reason,
                                       SrcMgr::CharacteristicKind Kind, FileID,
                                       SourceLocation) {
  if (Reason == LexedFileChangeReason::ExitFile) {
    if (Header *Exited = IncludeStack.pop_back_val()) {
      Exited->IsOpen = false;
      Exited->AtExit = takeSnapshot(*Exited);
    }
    return;
  }
  if (Header *Includer = IncludeStack.empty() ? nullptr : IncludeStack.back()) {
    Includer->HasSnapshots = false;
    IsExact &= Includer->Selected.empty();
  }
  Header *Entered = std::exchange(PendingHeader, nullptr);
  IncludeStack.push_back(Entered);
  if (Entered) {
    Entered->IsOpen = true;
    Entered->IsRepeated |= SrcMgr::isSystem(Kind);
  }
}

} // namespace spanner_tidy::driver
