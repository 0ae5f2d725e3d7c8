//===--- EditedFileMap.cpp - Positions before and after fixes -------------===//

#include "driver/pipeline/EditedFileMap.h"
#include "llvm/Support/MathExtras.h"

namespace spanner_tidy::driver {

EditedFileMap::EditedFileMap(llvm::ArrayRef<FileChange> Changes) {
  for (const FileChange &Change : Changes)
    Files[Change.File] = {.Change = &Change,
                          .OldBufferId = addBuffer(Change.OldContents),
                          .NewBufferId = addBuffer(Change.NewContents)};
}

unsigned EditedFileMap::addBuffer(llvm::StringRef Contents) {
  return Buffers.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(Contents),
                                    /*IncludeLoc=*/{});
}

unsigned EditedFileMap::getOffset(unsigned BufferId,
                                  const SourcePosition &Position) {
  const char *Pointer =
      Buffers.FindLocForLineAndColumn(BufferId, Position.Line, Position.Column)
          .getPointer();
  return Pointer ? Pointer - Buffers.getMemoryBuffer(BufferId)->getBufferStart()
                 : 0;
}

uint64_t EditedFileMap::computeDistance(const EditedFile &File,
                                        unsigned OldOffset,
                                        const SourcePosition &NewPosition) {
  return llvm::AbsoluteDifference(
      File.Change->Replacements.getShiftedCodePosition(OldOffset),
      getOffset(File.NewBufferId, NewPosition));
}

uint64_t EditedFileMap::computeDistance(const SourcePosition &OldPosition,
                                        const SourcePosition &NewPosition) {
  if (OldPosition.File != NewPosition.File)
    return InfiniteDistance;
  const auto It = Files.find(OldPosition.File);
  if (It == Files.end())
    return llvm::AbsoluteDifference(OldPosition.Line, NewPosition.Line);
  const EditedFile &File = It->second;
  return computeDistance(File, getOffset(File.OldBufferId, OldPosition),
                         NewPosition);
}

uint64_t EditedFileMap::computeDistance(llvm::ArrayRef<TextEdit> Fix,
                                        const SourcePosition &NewPosition) {
  uint64_t MinDistance = InfiniteDistance;
  for (const TextEdit &Edit : Fix)
    if (Edit.File == NewPosition.File)
      MinDistance =
          std::min(MinDistance,
                   computeDistance(Files[Edit.File], Edit.Offset, NewPosition));
  return MinDistance;
}

} // namespace spanner_tidy::driver
