//===--- Encoding.h - UTF-8 helpers -----------------------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_ENCODING_H
#define SPANNER_TIDY_CHECKS_SUPPORT_ENCODING_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include <string>

namespace spanner_tidy {

inline constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// Returns \p Text with each invalid UTF-8 sequence replaced by U+FFFD.
inline std::string toValidUTF8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_ENCODING_H
