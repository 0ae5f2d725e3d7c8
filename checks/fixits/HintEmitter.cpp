//===--- HintEmitter.cpp - Turns edits into FixItHints --------------------===//

#include "checks/fixits/HintEmitter.h"
#include "checks/fixits/EditFormatting.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace spanner_tidy {

/// Returns \p Header without its quotes or angle brackets.
static StringRef getHeaderName(StringRef Header) {
  return Header.drop_front().drop_back();
}

/// Returns one replacement that has the effect of all of \p Edits on \p Code.
static tooling::Replacements joinEdits(const tooling::Replacements &Edits,
                                       StringRef Code) {
  const unsigned Begin = Edits.begin()->getOffset();
  unsigned End = Begin;
  std::string Text;
  for (const tooling::Replacement &Edit : Edits) {
    Text += Code.slice(End, Edit.getOffset());
    Text += Edit.getReplacementText();
    End = Edit.getOffset() + Edit.getLength();
  }
  return tooling::Replacements({EditedFilePath, Begin, End - Begin, Text});
}

StringRef HintEmitter::getPath(const SourceEditor &Editor) const {
  return Sources.getFileEntryRefForID(Editor.getFile())->getName();
}

/// Returns the insertion of \p Header, or std::nullopt if \p ExistingIncludes
/// have it with either kind of delimiter.
static std::optional<tooling::Replacement>
createInclude(const tooling::HeaderIncludes &ExistingIncludes,
              StringRef Header) {
  const auto CreateInsertion = [&](bool IsAngled) {
    return ExistingIncludes.insert(getHeaderName(Header), IsAngled,
                                   tooling::IncludeDirective::Include);
  };
  const bool IsAngled = Header.front() == '<';
  return CreateInsertion(!IsAngled) ? CreateInsertion(IsAngled) : std::nullopt;
}

bool HintEmitter::canInclude(const SourceEditor &Editor,
                             StringRef Header) const {
  // A contiguous edit adds no header. The SDK's headers include the standard
  // headers that fix-its use.
  if (Style == FixStyle::Contiguous && Header.front() != '<' &&
      createInclude({getPath(Editor), Editor.getCode(),
                     format::getLLVMStyle().IncludeStyle},
                    Header))
    return false;
  SmallVector<StringRef> Directories{
      Sources.getFileEntryRefForID(Editor.getFile())->getDir().getName()};
  for (const DirectoryLookup &Directory : Headers.search_dir_range())
    Directories.push_back(Directory.getName());
  return llvm::any_of(Directories, [&](StringRef Directory) {
    return Sources.getFileManager().getVirtualFileSystem().exists(
        Directory + "/" + getHeaderName(Header));
  });
}

bool HintEmitter::canFindIncludes(const SourceEditor &Editor) const {
  return llvm::all_of(Editor.getIncludes(), [&](StringRef Header) {
    return canInclude(Editor, Header);
  });
}

bool HintEmitter::reserveRanges(FileID File,
                                const tooling::Replacements &Edits) {
  if (IsSelfContained)
    return true;
  // An insertion counts as one character, so that two at one offset conflict.
  const auto GetRange = [](const tooling::Replacement &Edit) {
    return tooling::Range(Edit.getOffset(), std::max(Edit.getLength(), 1U));
  };
  std::vector<tooling::Range> &ReservedRanges = EditedRanges[File];
  for (const tooling::Replacement &Edit : Edits)
    for (const tooling::Range &Reserved : ReservedRanges)
      if (Reserved.overlapsWith(GetRange(Edit)))
        return false;
  llvm::append_range(ReservedRanges, llvm::map_range(Edits, GetRange));
  return true;
}

std::vector<tooling::Replacement>
HintEmitter::createIncludeEdits(const SourceEditor &Editor,
                                const tooling::IncludeStyle &IncludeOrder) {
  if (Style == FixStyle::Contiguous)
    return {};
  const tooling::HeaderIncludes ExistingIncludes(
      getPath(Editor), Editor.getCode(), IncludeOrder);
  std::vector<tooling::Replacement> Insertions;
  for (const std::string &Header : Editor.getIncludes())
    if (const auto Insertion = createInclude(ExistingIncludes, Header);
        Insertion && (IsSelfContained ||
                      AddedIncludes.emplace(Editor.getFile(), Header).second))
      Insertions.push_back(*Insertion);
  return Insertions;
}

std::vector<FixItHint> HintEmitter::emitHints(const SourceEditor &Editor,
                                              bool ShouldFormat) {
  const StringRef Code = Editor.getCode();
  // Without a valid .clang-format file, the edits keep the editor's layout.
  const format::FormatStyle Format =
      llvm::expectedToOptional(
          format::getStyle("file", getPath(Editor), "none", Code,
                           &Sources.getFileManager().getVirtualFileSystem(),
                           /*AllowUnknownOptions=*/true))
          .value_or(format::getNoStyle());
  tooling::Replacements Edits = Editor.getEdits();
  if (ShouldFormat)
    Edits = llvm::expectedToOptional(
                formatEdits(Code, Edits, Format, /*ShouldCleanUp=*/false))
                .value_or(Edits);
  if (Edits.empty())
    return {};
  if (Style == FixStyle::Contiguous)
    Edits = joinEdits(Edits, Code);
  if (!reserveRanges(Editor.getFile(), Edits))
    return {};

  std::vector<tooling::Replacement> AllEdits =
      createIncludeEdits(Editor, Format.IncludeStyle);
  llvm::append_range(AllEdits, Edits);

  std::vector<FixItHint> Hints;
  for (const tooling::Replacement &Edit :
       mergeEditsAtSameOffset(std::move(AllEdits))) {
    const SourceLocation Begin =
        Sources.getComposedLoc(Editor.getFile(), Edit.getOffset());
    Hints.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(Begin,
                                      Begin.getLocWithOffset(Edit.getLength())),
        convertLineEndings(Edit.getReplacementText(), Code)));
  }
  return Hints;
}

} // namespace spanner_tidy
