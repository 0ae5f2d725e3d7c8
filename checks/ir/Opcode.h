//===--- Opcode.h - Opcodes and their enumerations --------------*- C++ -*-===//
//
// A rule describes a library function as a list of instructions, and a user
// function is lowered to the same instructions. Instructions.h documents each.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_OPCODE_H
#define SPANNER_TIDY_CHECKS_IR_OPCODE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace spanner_tidy::ir {

/// The kind of an instruction. The opcode `X` belongs to the struct `XInst`.
enum class Opcode : uint8_t {
#define INSTRUCTION(Name, Spelling) Name,
#include "checks/ir/Opcodes.def"
};

/// Returns the name that printed IR uses for \p Op.
llvm::StringRef getSpelling(Opcode Op);

enum class ResourceKind : uint8_t {
  None,
  Connection,
  AdminConnection,
  /// A gRPC channel. It counts as a connection once a Spanner stub uses it.
  Channel,
  Session,
  Transaction,
  /// A read-only transaction.
  Snapshot,
  /// A gRPC stream.
  Reader,
  Iterator,
  RowStream,
  /// An iterator or a view of a RowStream.
  Cursor,
  Lock,
  Last = Lock
};

/// Returns the name that rules and printed IR use for \p Kind.
llvm::StringRef getSpelling(ResourceKind Kind);

inline bool isConnection(ResourceKind Kind) {
  return Kind == ResourceKind::Connection ||
         Kind == ResourceKind::AdminConnection || Kind == ResourceKind::Channel;
}

/// An arithmetic, bitwise or ordering operator.
enum class BinaryOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  ThreeWayCompare,
  Last = ThreeWayCompare
};

/// Returns \p Operator as C++ spells it, such as "<=".
llvm::StringRef getSpelling(BinaryOperator Operator);

/// Returns the operator that C++ spells as \p Spelling, if there is one.
std::optional<BinaryOperator> parseBinaryOperator(llvm::StringRef Spelling);

/// The meaning of a connection option, from the `settings` of the rules.
enum class OptionKind : uint8_t {
  /// No rule names the option, so its assignments are not recorded.
  Unnamed,
  /// A rule names the option, but no check reads it.
  Other,
  Channels,
  MinSessions,
  SessionsPerChannel,
  MaxIdle,
  KeepAlive,
  OnExhaustion,
  Multiplexed,
  RowLimit,
  Last = RowLimit
};

/// Returns the key that `settings` uses for \p Kind.
llvm::StringRef getSpelling(OptionKind Kind);

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_OPCODE_H
