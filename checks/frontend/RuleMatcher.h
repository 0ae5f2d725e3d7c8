//===--- RuleMatcher.h - The rules applied to one AST -----------*- C++ -*-===//
//
// RuleMatcher looks up what the rule set says about a declaration, a type or a
// call, and caches the results. The lowering, the AST matchers in Matchers.h
// and the fix builders all query the rules through it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_RULEMATCHER_H
#define SPANNER_TIDY_CHECKS_FRONTEND_RULEMATCHER_H

#include "checks/frontend/CallParts.h"
#include "checks/frontend/UserCode.h"
#include "checks/ir/Function.h"
#include "checks/rules/ProjectConfig.h"
#include "checks/rules/RuleSet.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace spanner_tidy {

/// The effect of a function on a user-defined resource, which is one that no
/// library rule describes.
struct UserResourceFunction {
  enum class Kind : uint8_t { None, Acquire, Release, Advance, Use };
  Kind Action = Kind::None;
  ir::ResourceKind Resource = ir::ResourceKind::None;
  /// True if a `resources` rule of the project names the function. That rule
  /// then replaces the function's body.
  bool IsDeclared = false;
};

/// The type inside at most one wrapper and then at most one pointer, as in
/// `StatusOr<std::unique_ptr<T>>`.
struct UnwrappedType {
  /// This is null if a template argument is not a type.
  clang::QualType Type;
  bool HasWrapper = false;
  bool HasPointer = false;
};

class RuleMatcher {
public:
  RuleMatcher(clang::ASTContext &AST, const ProjectConfig &Config)
      : AST(AST), Rules(Config.getRules()),
        UserCode(AST.getSourceManager(), &Config) {}

  clang::ASTContext &getASTContext() const { return AST; }
  const RuleSet &getRules() const { return Rules; }

  bool isUserCode(clang::SourceLocation Loc) { return UserCode.contains(Loc); }
  /// A function is classified by its definition if that is visible.
  bool isUserCode(const clang::Decl &Declaration);

  /// Returns the qualified name of \p Declaration from a cache.
  const std::string &getCachedName(const clang::NamedDecl &Declaration);

  /// Returns true if \p List has the qualified name of \p Declaration, which
  /// may be null.
  bool isInNameList(NameList List, const clang::NamedDecl *Declaration);
  /// Returns true if \p List has the class or enumeration that \p Type is or
  /// refers to.
  bool isInNameList(NameList List, clang::QualType Type);
  /// Returns true if \p Type is, refers to or points to a class or enumeration
  /// that \p Name matches.
  bool matchesType(const Pattern &Name, clang::QualType Type);
  /// Returns true if \p Type is a status, or a wrapper that may hold one.
  bool carriesStatus(clang::QualType Type);
  /// Returns true if a mocking framework generates the methods of \p Class.
  bool isMock(const clang::CXXRecordDecl &Class);
  /// Returns true if the translation unit includes a mocking framework.
  bool declaresMockTypes() const;
  UnwrappedType unwrapType(clang::QualType Type);

  /// Returns the first function rule that matches \p Call, or null.
  const FunctionRule *findRule(const CallSignature &Call);

  /// \p Class is the class of the call's object, or null.
  UserResourceFunction
  classifyResourceFunction(const clang::FunctionDecl &Callee,
                           const clang::CXXRecordDecl *Class);
  /// Returns the method that stops an object of \p Class if the name of the
  /// class marks it as an iterator. Otherwise returns null.
  const clang::CXXMethodDecl *findStopMethod(const clang::CXXRecordDecl *Class);

  /// Returns true if the callable arguments of \p Callee are request handlers.
  bool registersHandlers(const clang::FunctionDecl &Callee,
                         const clang::CXXRecordDecl *Class);
  ir::FunctionKind classifyFunction(const clang::FunctionDecl &Function);

  /// Returns the declarations that the qualified name \p Name denotes.
  clang::DeclContextLookupResult
  lookupQualifiedName(llvm::StringRef Name) const;

  /// Returns the text of each handler or resource pattern that has matched, and
  /// the location of each such function rule.
  const std::set<std::string> &getMatchedPatterns() const {
    return MatchedPatterns;
  }

private:
  /// A callee, and the class of the object that it is called on.
  using CalleeKey =
      std::pair<const clang::NamedDecl *, const clang::CXXRecordDecl *>;

  /// Returns the rules that match the callee of \p Call, for any arguments.
  llvm::ArrayRef<const FunctionRule *>
  getCandidateRules(const CallSignature &Call);
  bool matchesAnyType(const PatternList &Names, clang::QualType Type);
  /// Returns true if \p Tag has one of \p Names, is a member of such a class,
  /// or is a chain of range adaptors that contains one.
  bool wrapsAnyType(const PatternList &Names, const clang::TagDecl *Tag);
  /// Returns true if the types of \p Call meet the conditions of \p Rule.
  bool matchesTypes(const FunctionRule &Rule, const CallSignature &Call);
  /// Returns true if \p Name matches \p Callee, either by its own name or as a
  /// member of \p Class, and records the match.
  bool matchCallee(const Pattern &Name, const clang::FunctionDecl &Callee,
                   const clang::CXXRecordDecl *Class);
  /// Returns true if \p Name matches \p Member as a member of \p Class or of
  /// one of its bases.
  bool matchesMemberInHierarchy(const Pattern &Name,
                                const clang::CXXRecordDecl &Class,
                                llvm::StringRef Member);
  /// Returns true if \p Method overrides a method that \p Name matches.
  bool overridesMatchingMethod(const Pattern &Name,
                               const clang::CXXMethodDecl &Method);
  /// Returns true if \p Rule makes \p Function a handler, and records the
  /// match.
  bool matchHandler(const HandlerRule &Rule,
                    const clang::FunctionDecl &Function);

  UserResourceFunction
  computeResourceFunction(const clang::FunctionDecl &Callee,
                          const clang::CXXRecordDecl *Class);
  /// Returns true if the caller of \p Callee must stop the returned iterator.
  bool returnsNewIterator(const clang::FunctionDecl &Callee);

  clang::ASTContext &AST;
  const RuleSet &Rules;
  UserCodeFilter UserCode;
  /// The strings are on the heap so that references survive a rehash.
  llvm::DenseMap<const clang::NamedDecl *, std::unique_ptr<std::string>>
      NameCache;
  llvm::DenseMap<std::pair<const clang::NamedDecl *, unsigned>, bool>
      NameListCache;
  llvm::DenseMap<CalleeKey, std::vector<const FunctionRule *>> CandidateCache;
  llvm::DenseMap<CalleeKey, UserResourceFunction> ResourceFunctionCache;
  llvm::DenseMap<CalleeKey, bool> RegistersHandlersCache;
  std::set<std::string> MatchedPatterns;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_RULEMATCHER_H
