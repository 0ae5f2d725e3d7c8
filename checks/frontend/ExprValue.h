//===--- ExprValue.h - The results of lowered expressions -------*- C++ -*-===//
//
// Every operand of an instruction is an access path, but many expressions yield
// a constant or an address that is never used as an operand. These types delay
// the instruction that would store such a value until one is needed.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_EXPRVALUE_H
#define SPANNER_TIDY_CHECKS_FRONTEND_EXPRVALUE_H

#include "checks/ir/AccessPath.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <utility>

namespace spanner_tidy {

/// The value of an expression. A default-constructed value is unknown.
class ExprValue {
public:
  ExprValue() = default;

  /// Returns the value that is stored at \p Path.
  static ExprValue makeStored(ir::AccessPath Path) {
    return ExprValue(ValueKind::Stored, std::move(Path));
  }
  /// Returns a pointer to \p Path.
  static ExprValue makeAddress(ir::AccessPath Path) {
    return ExprValue(ValueKind::Address, std::move(Path));
  }
  static ExprValue makeInteger(int64_t Integer) {
    return ExprValue(ValueKind::Integer, {}, Integer);
  }
  /// Returns an integer that is a status code other than that of success.
  static ExprValue makeErrorCode(int64_t Code) {
    return ExprValue(ValueKind::ErrorCode, {}, Code);
  }
  /// \p String must outlive the value, as the bytes of an AST literal do.
  static ExprValue makeString(llvm::StringRef String) {
    return ExprValue(ValueKind::String, {}, 0, String);
  }

  bool isUnknown() const { return Kind == ValueKind::Unknown; }
  bool isStored() const { return Kind == ValueKind::Stored; }
  bool isAddress() const { return Kind == ValueKind::Address; }
  bool isInteger() const { return Kind == ValueKind::Integer || isErrorCode(); }
  bool isErrorCode() const { return Kind == ValueKind::ErrorCode; }
  bool isConstant() const { return isInteger() || Kind == ValueKind::String; }

  /// Returns the location of a stored value, or the target of an address.
  /// The path is absent for any other value.
  const ir::AccessPath &getPath() const { return Path; }
  /// Returns an integer constant, and 0 for any other value.
  int64_t getInteger() const { return Integer; }
  /// Returns a string constant, and an empty string for any other value.
  llvm::StringRef getString() const { return String; }

private:
  enum class ValueKind : uint8_t {
    Unknown,
    Stored,
    Address,
    Integer,
    ErrorCode,
    String
  };

  ExprValue(ValueKind Kind, ir::AccessPath Path, int64_t Integer = 0,
            llvm::StringRef String = {})
      : Kind(Kind), Path(std::move(Path)), Integer(Integer), String(String) {}

  ValueKind Kind = ValueKind::Unknown;
  ir::AccessPath Path;
  int64_t Integer = 0;
  llvm::StringRef String;
};

/// A value with the static properties that decide how it is passed or assigned.
struct TypedValue {
  ExprValue Value;
  clang::QualType Type;
  /// The value is an object that may be moved from.
  bool IsExpiring = false;
  bool IsDefaultArgument = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_EXPRVALUE_H
