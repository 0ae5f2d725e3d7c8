//===--- Checkout.cpp - The source files under review ---------------------===//

#include "driver/review/Checkout.h"
#include "checks/support/Encoding.h"
#include "checks/support/Paths.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

Checkout Checkout::findForFile(StringRef File) {
  const std::string WorkingDirectory = getCanonicalPath(".");
  for (const StringRef Root : {findAncestorContaining(WorkingDirectory, ".git"),
                               findAncestorContaining(File, ".git")})
    if (!Root.empty() && (File.empty() || isWithinDirectory(File, Root)))
      return Checkout(Root.str());
  return Checkout(WorkingDirectory);
}

std::string Checkout::getPathFromRoot(StringRef File) const {
  return (isWithinDirectory(File, Root) ? File.substr(Root.size()).ltrim('/')
                                        : File)
      .str();
}

const Checkout::SourceFile &Checkout::loadFile(StringRef File) {
  const auto [It, IsNew] = Files.try_emplace(File);
  SourceFile &Source = It->second;
  if (!IsNew)
    return Source;
  if (const auto Override = Overrides.find(File.str());
      Override != Overrides.end())
    Source.Text = Override->second.value_or("");
  else if (const auto Buffer = llvm::expectedToOptional(readFile(File)))
    Source.Text = (*Buffer)->getBuffer();
  Source.LineOffsets = {0};
  for (const auto [Offset, Char] : llvm::enumerate(Source.Text))
    if (Char == '\n')
      Source.LineOffsets.push_back(Offset + 1);
  Source.LineOffsets.push_back(Source.Text.size());
  return Source;
}

StringRef Checkout::getLines(StringRef File, uint32_t FirstLine,
                             uint32_t LastLine) {
  const auto &[Text, LineOffsets] = loadFile(File);
  if (FirstLine == 0 || LastLine >= LineOffsets.size())
    return "";
  StringRef Lines =
      StringRef(Text).slice(LineOffsets[FirstLine - 1], LineOffsets[LastLine]);
  if (FirstLine == 1)
    Lines.consume_front(ByteOrderMark);
  if (LastLine + 1 < LineOffsets.size() && Lines.consume_back("\n"))
    Lines.consume_back("\r");
  return Lines;
}

SourcePosition Checkout::getPosition(StringRef File, uint32_t Offset) {
  const auto LineStarts =
      llvm::ArrayRef(loadFile(File).LineOffsets).drop_back();
  const uint32_t Line =
      llvm::upper_bound(LineStarts, Offset) - LineStarts.begin();
  return {File.str(), Line, Offset - LineStarts[Line - 1] + 1};
}

uint32_t Checkout::getOffset(const SourcePosition &Position) {
  const std::vector<uint32_t> &LineOffsets =
      loadFile(Position.File).LineOffsets;
  if (Position.Line == 0 || Position.Column == 0 ||
      Position.Line >= LineOffsets.size())
    return 0;
  return LineOffsets[Position.Line - 1] + Position.Column - 1;
}

uint32_t Checkout::getColumn(const SourcePosition &Position, ColumnUnit Unit) {
  StringRef Prefix = StringRef(loadFile(Position.File).Text)
                         .slice(getOffset({Position.File, Position.Line, 1}),
                                getOffset(Position));
  if (Position.Line == 1)
    Prefix.consume_front(ByteOrderMark);
  if (Unit == ColumnUnit::Byte)
    return Prefix.size() + 1;
  uint32_t Column = 1;
  for (const unsigned char Byte : toValidUTF8(Prefix)) {
    const bool StartsCodePoint = (Byte & 0xC0) != 0x80;
    const bool NeedsSurrogatePair = Unit == ColumnUnit::UTF16 && Byte >= 0xF0;
    Column += StartsCodePoint + NeedsSurrogatePair;
  }
  return Column;
}

} // namespace spanner_tidy::driver
