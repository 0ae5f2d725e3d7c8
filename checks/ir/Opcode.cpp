//===--- Opcode.cpp - Opcodes and their enumerations ----------------------===//

#include "checks/ir/Opcode.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using llvm::StringLiteral;
using llvm::StringRef;

namespace spanner_tidy::ir {

/// Returns the entry for \p Value in a table that has one for each enumerator.
template <typename Enum, size_t N>
static StringRef lookupSpelling(const StringLiteral (&Table)[N], Enum Value) {
  static_assert(N == std::to_underlying(Enum::Last) + 1);
  return Table[std::to_underlying(Value)];
}

StringRef getSpelling(Opcode Op) {
  static constexpr StringLiteral Spellings[] = {
#define INSTRUCTION(Name, Spelling) Spelling,
#include "checks/ir/Opcodes.def"
  };
  return Spellings[std::to_underlying(Op)];
}

StringRef getSpelling(ResourceKind Kind) {
  static constexpr StringLiteral Spellings[] = {
      "none",     "connection",  "admin-connection", "channel",
      "session",  "transaction", "snapshot",         "reader",
      "iterator", "row-stream",  "cursor",           "lock"};
  return lookupSpelling(Spellings, Kind);
}

static constexpr StringLiteral OperatorSpellings[] = {
    "+",  "-",  "*", "/", "%",  "&",  "|",  "^",
    "<<", ">>", "<", ">", "<=", ">=", "<=>"};

StringRef getSpelling(BinaryOperator Operator) {
  return lookupSpelling(OperatorSpellings, Operator);
}

std::optional<BinaryOperator> parseBinaryOperator(StringRef Spelling) {
  for (const auto [Index, Candidate] : llvm::enumerate(OperatorSpellings))
    if (Candidate == Spelling)
      return static_cast<BinaryOperator>(Index);
  return std::nullopt;
}

StringRef getSpelling(OptionKind Kind) {
  static constexpr StringLiteral Spellings[] = {"unnamed",
                                                "other",
                                                "channels",
                                                "min_sessions",
                                                "sessions_per_channel",
                                                "max_idle",
                                                "keep_alive",
                                                "on_exhaustion",
                                                "multiplexed",
                                                "row_limit"};
  return lookupSpelling(Spellings, Kind);
}

} // namespace spanner_tidy::ir
