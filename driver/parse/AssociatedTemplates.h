//===--- AssociatedTemplates.h - Templates found by a type ------*- C++ -*-===//
//
// Third-party code can call a free function template of the project through
// argument-dependent lookup, as a JSON library calls `to_json`. This file finds
// the types that lead to such a template, if that template may use Spanner.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_ASSOCIATEDTEMPLATES_H
#define SPANNER_TIDY_DRIVER_PARSE_ASSOCIATEDTEMPLATES_H

#include "driver/parse/CodeClassifier.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace spanner_tidy::driver {

class AssociatedTemplates {
public:
  /// \p Code must outlive this object.
  explicit AssociatedTemplates(CodeClassifier &Code) : Code(Code) {}

  /// Reads the declarations that were parsed since the previous call.
  /// \returns true if that changes a result of contains.
  bool update();

  /// Returns true if a template in the namespace of \p Tag names it in the type
  /// of a parameter, or is an operator that accepts any type.
  bool contains(const clang::TagDecl &Tag);

private:
  void insertType(clang::QualType Type, const clang::DeclContext &Namespace);
  void readDecl(const clang::Decl &D);
  void readBlock(const clang::DeclContext &Block);
  void readNamespace(const clang::DeclContext &Namespace);

  CodeClassifier &Code;
  /// The canonical declarations of classes and enumerations, and of namespaces
  /// all of whose types are included.
  llvm::DenseSet<const clang::Decl *> Decls;
  /// The namespaces of the types that contains has received.
  llvm::SetVector<const clang::DeclContext *> Namespaces;
  /// For each block of those that has been read, its last declaration, or null.
  llvm::DenseMap<const clang::DeclContext *, const clang::Decl *> LastDecls;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_ASSOCIATEDTEMPLATES_H
