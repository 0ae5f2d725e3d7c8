//===--- Format.h - std::format for LLVM's string types ---------*- C++ -*-===//
//
// Include this header in place of <format>. Without these specializations,
// std::format prints a StringRef as a range of characters: ['a', 'b'].
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_FORMAT_H
#define SPANNER_TIDY_CHECKS_SUPPORT_FORMAT_H

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringRef.h"
#include <format>
#include <string_view>

template <>
struct std::formatter<llvm::StringRef> : std::formatter<std::string_view> {
  auto format(llvm::StringRef Text, std::format_context &Context) const {
    return std::formatter<std::string_view>::format(Text, Context);
  }
};

template <>
struct std::formatter<llvm::StringLiteral> : std::formatter<llvm::StringRef> {};

template <unsigned Capacity>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the type is not std's.
struct std::formatter<llvm::SmallString<Capacity>>
    : std::formatter<llvm::StringRef> {};

#endif // SPANNER_TIDY_CHECKS_SUPPORT_FORMAT_H
