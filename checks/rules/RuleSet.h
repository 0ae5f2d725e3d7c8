//===--- RuleSet.h - The rules that describe libraries ----------*- C++ -*-===//
//
// A rule set says what each library function does. It consists of the YAML
// files in rules/, which are compiled in, and optionally a project's
// .spanner-tidy.yaml.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_RULESET_H
#define SPANNER_TIDY_CHECKS_RULES_RULESET_H

#include "checks/ir/Opcode.h"
#include "checks/rules/Effect.h"
#include "checks/rules/Pattern.h"
#include "spanner_runtime/sizing.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace spanner_tidy {

/// The position of a rule, for the warning that it matches nothing.
struct RuleOrigin {
  /// Empty for a built-in rule.
  std::string File;
  unsigned Line = 0;
};

/// The source text with which a fix releases a resource. docs/rules.md lists
/// the placeholders that Statements and CancelStatement may contain.
struct ReleaseTemplate {
  /// The name of the scope guard.
  std::string GuardName;
  std::string Statements;
  /// The statement that cancels a reader: the `cancel` key, or else the first
  /// line of Statements.
  std::string CancelStatement;
  std::vector<std::string> Includes;
};

/// The effects of a call of the functions that the patterns match. An empty
/// list other than the first two, or an absent Arity, imposes no condition.
struct FunctionRule {
  /// The enclosing class or namespace must match.
  PatternList ScopePatterns;
  /// The unqualified name must match.
  PatternList NamePatterns;
  /// The class or one of its bases must match.
  PatternList BaseClassPatterns;
  /// The type of an argument must match.
  PatternList Taking;
  /// The return type must match.
  PatternList Returning;
  /// The type of the object or of an argument must match, possibly inside range
  /// adaptors.
  PatternList Wrapping;
  /// The number of arguments, not counting default arguments.
  std::optional<int> Arity;
  /// The rule does not apply to user functions.
  bool IsFallback = false;
  std::vector<Effect> Effects;
  /// The file name and the line of the rule, as in "standard.yaml:12".
  std::string Location;
  /// How a fix releases what the function acquires.
  std::optional<ReleaseTemplate> Release;

  /// Returns the first effect that emits \p Op, or null.
  const Effect *findEffect(ir::Opcode Op) const;
  bool hasEffect(ir::Opcode Op) const { return findEffect(Op) != nullptr; }
};

/// How a HandlerRule identifies request handlers.
enum class HandlerKind : uint8_t {
  /// The pattern matches the handler itself.
  Function,
  /// The pattern matches a method that the handler overrides.
  Overrides,
  /// The pattern matches a function to which the handler is passed.
  CallbackOf,
};

struct HandlerRule {
  HandlerKind Kind;
  Pattern Name;
  RuleOrigin Origin;
  /// If not empty, the type of a parameter must match.
  PatternList Taking;
  /// If not empty, the rule applies only in translation units that declare this
  /// qualified name.
  std::string RequiredDeclaration;
};

/// Declares a resource whose functions have no visible definitions.
struct ResourceRule {
  ir::ResourceKind Kind = ir::ResourceKind::None;
  PatternList Acquire;
  PatternList Release;
  RuleOrigin Origin;
};

/// A function of the project that a fix may call, and its header.
struct ProjectFunction {
  std::string Function;
  std::string Header;
};

/// A list of patterns under the `names` key.
enum class NameList : uint8_t {
#define NAME_LIST(Name, Key) Name,
#include "checks/rules/NameLists.def"
};

/// A connection option, as the `settings` key classifies it.
struct OptionInfo {
  ir::OptionKind Kind = ir::OptionKind::Unnamed;
  /// The key under `settings`, or else the qualified name of the option.
  std::string Name;
  /// The field of an options object that stores the option.
  ir::PathElement Field;
};

class RuleSet {
public:
  /// Returns the rules that are compiled in.
  static const RuleSet &getBuiltin();

  /// Returns a copy of this set to which the rules in \p Yaml are added, with
  /// precedence. An error names \p File, the line and the cause.
  llvm::Expected<RuleSet> extendWith(llvm::StringRef Yaml,
                                     llvm::StringRef File) const;

  const PatternList &getNameList(NameList List) const {
    return NameLists[std::to_underlying(List)];
  }
  bool isInNameList(NameList List, llvm::StringRef Name) const {
    return matchesAny(getNameList(List), Name);
  }
  /// Returns true if any whole word of \p Identifier is in \p List, alone or
  /// joined with the next word, as in `TearDown`.
  bool hasWordInNameList(NameList List, llvm::StringRef Identifier) const;
  /// Returns true if a predicate on a status that is named \p Identifier tests
  /// for success, as `IsOK` does, and not for a kind of failure.
  bool isSuccessPredicate(llvm::StringRef Identifier) const;

  /// Returns true if a file that includes \p Header uses Spanner.
  bool isSpannerHeader(llvm::StringRef Header) const {
    return isInNameList(NameList::Headers, Header);
  }
  /// Returns patterns of the identifiers with which a file can acquire a
  /// resource without including a Spanner header. Such a file must be parsed.
  PatternList getSeedIdentifiers() const;
  /// Returns the identifiers that a file must contain in order to fork, or to
  /// set an environment variable or a flag. Patterns with wildcards are
  /// returned by getSeedIdentifiers instead.
  std::vector<std::string> getInputWriterIdentifiers() const;
  /// Returns the identifiers that a file must contain in order to fork.
  std::vector<std::string> getForkIdentifiers() const;

  /// Classifies the option type or builder method \p QualifiedName.
  OptionInfo classifyOption(llvm::StringRef QualifiedName) const;

  /// The first rule that matches a call applies to it.
  std::vector<FunctionRule> Functions;
  std::vector<HandlerRule> Handlers;
  std::vector<ResourceRule> Resources;
  /// Patterns of the absolute paths that are not user code.
  PatternList ExcludedPaths;
  std::optional<spanner_runtime::Workload> Workload;
  /// The `shared_connection` key.
  std::optional<ProjectFunction> ConnectionCache;
  /// The `session_pool` key.
  std::optional<ProjectFunction> SessionPoolAccessor;
  /// The path and the text of the project's configuration, if it has one.
  std::string Path;
  std::string Source;
  /// Changes whenever the text of any rule does.
  uint64_t Digest = 0;

private:
  friend class RuleParser;

  static constexpr size_t NameListCount = 0
#define NAME_LIST(Name, Key) +1 // NOLINT(bugprone-macro-parentheses)
#include "checks/rules/NameLists.def"
      ;

  /// Copies NameList::RowLimitFields into each acquisition of a row stream.
  void propagateRowLimitFields();

  /// The number of rules at the front of Functions that are the project's.
  size_t ProjectFunctionCount = 0;
  std::array<PatternList, NameListCount> NameLists;
  /// The key under `settings` of each option type or builder method.
  llvm::StringMap<std::string> OptionNames;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_RULESET_H
