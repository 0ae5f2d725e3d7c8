//===--- ModuleBuilder.h - State of one translation unit --------*- C++ -*-===//
//
// ModuleBuilder assigns IR identifiers to declarations, maps source locations
// to debug locations, keeps the worklist of definitions that remain to be
// lowered, and collects the module-level data.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_MODULEBUILDER_H
#define SPANNER_TIDY_CHECKS_FRONTEND_MODULEBUILDER_H

#include "checks/frontend/ErrorDetector.h"
#include "checks/frontend/RuleMatcher.h"
#include "checks/ir/Module.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include <deque>
#include <map>

namespace spanner_tidy {

class ModuleBuilder {
public:
  ModuleBuilder(clang::ASTContext &AST, const ProjectConfig &Config);

  clang::ASTContext &getASTContext() const { return AST; }
  RuleMatcher &getRuleMatcher() { return Rules; }
  ErrorDetector &getErrorDetector() { return Errors; }

  /// Returns the ID of the function that \p Declaration is lowered to. If
  /// \p Declaration is user code, this also adds it to the worklist, once.
  ///
  /// Besides a function, it may be a field or a global variable (for its
  /// initializer), a parameter (for its default argument) or a class (for its
  /// implicit default construction).
  ir::FunctionId enqueueDefinition(const clang::NamedDecl &Declaration);
  /// Removes and returns the oldest declaration of the worklist, or null.
  const clang::NamedDecl *dequeueDefinition();

  /// Returns the same ID as enqueueDefinition, and leaves the worklist alone.
  ir::FunctionId getFunctionId(const clang::NamedDecl &Declaration);
  /// Returns the ID of the function that initializes the globals of this
  /// translation unit.
  ir::FunctionId getGlobalInitializerId();
  /// Returns the path element of a field or of a variable with static storage.
  ir::PathElement getMemberElement(const clang::ValueDecl &Member);
  /// Returns the global that is set once \p StaticLocal has been initialized.
  ir::AccessPath getInitializedFlag(const clang::VarDecl &StaticLocal);
  /// Adds \p Record to the classes of the module and returns its ID. Returns
  /// the null ID unless it is a mock, or a user class that is polymorphic or
  /// has a user destructor.
  ir::ClassId getDynamicClassId(const clang::CXXRecordDecl &Record);
  /// Adds the definition \p Record to the classes of the module, once, and
  /// returns its ID.
  ir::ClassId addClass(const clang::CXXRecordDecl &Record);
  ir::DebugLoc getDebugLoc(clang::SourceLocation Loc);

  /// Records \p Variable, which has static storage, if it can be modified.
  void recordGlobal(const clang::VarDecl &Variable);
  /// Records the SDK version if \p Callee is in a versioned inline namespace.
  void recordSdkVersion(const clang::Decl &Callee);
  void recordInputChange() { Module.ChangesInputs = true; }
  void recordLateFlagParsing() { Module.ParsesFlagsLate = true; }

  void setFunctions(std::vector<ir::Function> Functions) {
    Module.Functions = std::move(Functions);
  }
  /// Adds \p Finding unless it is a duplicate from another instantiation of the
  /// same template.
  void addSyntacticFinding(ir::SyntacticFinding Finding);

  ir::Module takeModule() &&;

private:
  uint32_t getPathIndex(clang::FileID File);
  /// Returns a hash that is equal for one entity in all translation units.
  uint64_t hashDecl(const clang::NamedDecl &Declaration);
  /// Combines \p Hash with the hash of each lambda among \p Arguments.
  uint64_t
  hashLambdaArguments(uint64_t Hash,
                      llvm::ArrayRef<clang::TemplateArgument> Arguments);
  /// Hashes the contents of \p File, so that IDs do not depend on its path.
  uint64_t hashFile(clang::FileID File);

  clang::ASTContext &AST;
  RuleMatcher Rules;
  ErrorDetector Errors;
  ir::Module Module;

  llvm::DenseMap<const clang::Decl *, uint64_t> DeclHashes;
  llvm::DenseMap<clang::FileID, uint64_t> FileHashes;
  llvm::DenseMap<const clang::CXXRecordDecl *, ir::ClassId> DynamicClassIds;
  llvm::DenseSet<ir::ClassId> AddedClasses;
  llvm::DenseMap<clang::FileID, uint32_t> PathIndexByFile;
  llvm::StringMap<uint32_t> PathIndexByPath;

  /// The canonical declarations that enqueueDefinition has been called for.
  llvm::DenseSet<const clang::Decl *> ReferencedDecls;
  std::deque<const clang::NamedDecl *> Worklist;

  // These maps are ordered so that the module is deterministic.
  std::map<ir::FunctionId, std::string> FunctionIdentifiers;
  std::map<ir::PathElement, std::string> MemberIdentifiers;
  /// For each mutable global, whether the translation unit defines it.
  std::map<ir::PathElement, bool> MutableGlobals;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_MODULEBUILDER_H
