//===--- EditFormatting.cpp - Merging and formatting of edits -------------===//

#include "checks/fixits/EditFormatting.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace clang;

namespace spanner_tidy {

std::string convertLineEndings(StringRef Text, StringRef Code) {
  const StringRef LineEnding = Code.detectEOL() == "\r\n" ? "\r\n" : "\n";
  std::string Result;
  for (const char Character : Text)
    if (Character == '\n')
      Result += LineEnding;
    else if (Character != '\r')
      Result += Character;
  return Result;
}

std::vector<tooling::Replacement>
mergeEditsAtSameOffset(std::vector<tooling::Replacement> Edits) {
  llvm::stable_sort(Edits, [](const auto &Left, const auto &Right) {
    return std::pair(Left.getOffset(), Left.getLength()) <
           std::pair(Right.getOffset(), Right.getLength());
  });
  std::vector<tooling::Replacement> Merged;
  for (tooling::Replacement &Edit : Edits)
    if (Merged.empty() || Merged.back().getOffset() != Edit.getOffset())
      Merged.push_back(std::move(Edit));
    else
      Merged.back() = tooling::Replacement(
          Edit.getFilePath(), Edit.getOffset(), Edit.getLength(),
          (Merged.back().getReplacementText() + Edit.getReplacementText())
              .str());
  return Merged;
}

Expected<tooling::Replacements>
combineEdits(std::vector<tooling::Replacement> Edits) {
  tooling::Replacements Combined;
  for (const tooling::Replacement &Edit :
       mergeEditsAtSameOffset(std::move(Edits)))
    if (llvm::Error Conflict = Combined.add(Edit))
      return Conflict;
  return Combined;
}

Expected<tooling::Replacements> formatEdits(StringRef Code,
                                            tooling::Replacements Edits,
                                            const format::FormatStyle &Style,
                                            bool ShouldCleanUp) {
  if (ShouldCleanUp)
    if (llvm::Error Failure =
            format::cleanupAroundReplacements(Code, Edits, Style)
                .moveInto(Edits))
      return Failure;
  if (Style.DisableFormat)
    return Edits;
  return format::formatReplacements(Code, Edits, Style);
}

} // namespace spanner_tidy
