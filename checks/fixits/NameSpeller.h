//===--- NameSpeller.h - The names that a fix-it writes ---------*- C++ -*-===//
//
// NameSpeller chooses the names that a fix-it declares, and qualifies those
// that it uses, so that name lookup at the edit finds the intended declaration.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_NAMESPELLER_H
#define SPANNER_TIDY_CHECKS_FIXITS_NAMESPELLER_H

#include "checks/fixits/FunctionBodyIndex.h"
#include "llvm/ADT/StringSet.h"
#include <string>

namespace spanner_tidy {

class NameSpeller {
public:
  /// \p DeclaredNames holds the names that earlier fix-its have declared in the
  /// same outermost function.
  NameSpeller(const FunctionBodyIndex &Function,
              llvm::StringSet<> DeclaredNames)
      : Function(Function), DeclaredNames(std::move(DeclaredNames)) {}

  /// Returns a new name that neither hides nor is hidden by another. It is the
  /// first available of `BaseName`, `Prefix_BaseName`, `Prefix_BaseName2`, etc.
  std::string createUniqueName(llvm::StringRef BaseName,
                               llvm::StringRef Prefix = "spanner");
  /// Returns the names that this fix-it and earlier ones declare.
  const llvm::StringSet<> &getDeclaredNames() const { return DeclaredNames; }

  /// Returns the nested name specifier for \p Namespace, with its final `::`.
  /// A visible namespace alias in user code is preferred.
  std::string spellQualifier(llvm::StringRef Namespace) const;
  /// Returns \p QualifiedName, with a leading `::` if its first part is hidden.
  std::string spellQualifiedName(llvm::StringRef QualifiedName) const;
  /// Returns the name of \p Declaration with the qualifier that it needs.
  std::string spellDeclName(const clang::NamedDecl &Declaration) const;
  /// Like spellDeclName, but without a qualifier if \p Declaration is in a
  /// namespace around the edit.
  std::string spellShortName(const clang::NamedDecl &Declaration) const;

private:
  /// Returns true if a scope between the edit and \p Limit declares a namespace
  /// or a type called \p Name.
  bool isQualifierHidden(llvm::StringRef Name,
                         const clang::DeclContext &Limit) const;
  /// Returns true if \p Alias is declared wherever the edited function is. A
  /// header must not rely on what one of its includers declares.
  bool isVisibleInAllIncluders(const clang::NamedDecl &Alias) const;

  const FunctionBodyIndex &Function;
  llvm::StringSet<> DeclaredNames;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_NAMESPELLER_H
