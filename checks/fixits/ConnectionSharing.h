//===--- ConnectionSharing.h - Support for connection fix-its ---*- C++ -*-===//
//
// ShareConnection, HoistConnection and ReuseConnection all store the result of
// a factory call in a variable. This file has the preconditions and the text
// that they have in common.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_CONNECTIONSHARING_H
#define SPANNER_TIDY_CHECKS_FIXITS_CONNECTIONSHARING_H

#include "checks/fixits/ArgumentInvariance.h"
#include "checks/fixits/FixContext.h"
#include <optional>
#include <string>

namespace spanner_tidy {

/// Returns the call at \p Position if it is a library factory whose result may
/// be stored and used more than once. Otherwise returns null.
const clang::Expr *findShareableCall(const FixContext &Context,
                                     const SourcePosition &Position);

/// Returns true if \p Proof exists and the program meets its conditions. If
/// only a part of the program was analyzed, records them as an assumption.
bool acceptProof(const FixContext &Context,
                 const std::optional<InvarianceConditions> &Proof);

/// Returns true if \p Call can be evaluated just before its statement.
bool canPrecedeStatement(const FunctionBodyIndex &Function,
                         const clang::Expr &Call);

/// Returns true if \p Call names something that \p Enclosing declares.
bool namesDeclarationOf(const FunctionBodyIndex &Function,
                        const clang::Expr &Call, const clang::Stmt &Enclosing);

/// Returns true if a const lvalue in place of the temporary \p Call has the
/// same meaning.
bool acceptsConstLValue(const FunctionBodyIndex &Function,
                        const clang::Expr &Call);

/// Returns a new name for a variable that stores the result of \p Call.
std::string createConnectionName(const FixContext &Context,
                                 const clang::Expr &Call);

/// The source text of a function-local static that holds a connection. It is
/// never destroyed, because other threads may still use it when `main` returns.
class StaticConnection {
public:
  /// Adds the header that the text needs.
  explicit StaticConnection(const FixContext &Context);

  std::string spellDeclaration(llvm::StringRef Name,
                               llvm::StringRef Initializer) const;
  /// Returns the expression for the connection in the variable \p Name.
  std::string spellValue(llvm::StringRef Name) const;

private:
  /// The spelling of `absl::NoDestructor`, or "" if the project lacks it.
  std::string Wrapper;
};

/// Returns true if \p Call opens a gRPC channel, and not a connection.
bool opensChannel(RuleMatcher &Rules, const clang::Expr &Call);

/// Returns the smart pointer type of \p Call, as the edit must spell it.
std::string spellPointerType(const FixContext &Context,
                             const clang::Expr &Call);

/// Declares a constant that \p Call initializes before \p Statement, and
/// replaces \p Call with it. Returns the name of the constant.
std::string extractConstant(const FixContext &Context, const clang::Expr &Call,
                            const clang::Stmt &Statement);

/// Replaces \p Call with the value of the variable \p Name.
void replaceWithVariable(const FixContext &Context, const clang::Expr &Call,
                         llvm::StringRef Name);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_CONNECTIONSHARING_H
