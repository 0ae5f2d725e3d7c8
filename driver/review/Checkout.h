//===--- Checkout.h - The source files under review -------------*- C++ -*-===//
//
// Converts canonical paths, byte offsets and byte columns to what review
// services expect: paths relative to the repository, and other column units.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_CHECKOUT_H
#define SPANNER_TIDY_DRIVER_REVIEW_CHECKOUT_H

#include "checks/support/SourcePosition.h"
#include "driver/support/Files.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

enum class ColumnUnit : uint8_t { Byte, CodePoint, UTF16 };

/// A directory tree whose files are read on demand and then cached.
class Checkout {
public:
  explicit Checkout(std::string Root, FileOverrides Overrides = {})
      : Root(std::move(Root)), Overrides(std::move(Overrides)) {}

  /// Returns the first of these that applies: the repository of the working
  /// directory, if \p File is inside it or is empty; the repository of \p File;
  /// the working directory.
  static Checkout findForFile(llvm::StringRef File);

  const std::string &getRoot() const { return Root; }

  /// Returns \p File relative to the root, or unchanged if it is outside.
  std::string getPathFromRoot(llvm::StringRef File) const;

  llvm::StringRef getText(llvm::StringRef File) { return loadFile(File).Text; }

  /// Returns the lines from \p FirstLine through \p LastLine of \p File,
  /// without the last line ending and without a byte order mark.
  llvm::StringRef getLines(llvm::StringRef File, uint32_t FirstLine,
                           uint32_t LastLine);
  llvm::StringRef getLine(const SourcePosition &Position) {
    return getLines(Position.File, Position.Line, Position.Line);
  }

  SourcePosition getPosition(llvm::StringRef File, uint32_t Offset);
  uint32_t getOffset(const SourcePosition &Position);

  /// Returns the 1-based column of \p Position. A byte order mark is not
  /// counted.
  uint32_t getColumn(const SourcePosition &Position, ColumnUnit Unit);

private:
  struct SourceFile {
    std::string Text;
    /// The offset of each line, followed by the size of Text.
    std::vector<uint32_t> LineOffsets;
  };
  /// Treats a file that cannot be read as empty.
  const SourceFile &loadFile(llvm::StringRef File);

  std::string Root;
  FileOverrides Overrides;
  llvm::StringMap<SourceFile> Files;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_CHECKOUT_H
