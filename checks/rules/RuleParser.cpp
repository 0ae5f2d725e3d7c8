//===--- RuleParser.cpp - The YAML format of rules ------------------------===//
//
// yaml-cpp reports errors by throwing exceptions, so this file does too.
// parseRules converts them to an llvm::Error.
//
//===----------------------------------------------------------------------===//

#include "checks/rules/RuleParser.h"
#include "checks/rules/EffectParser.h"
#include "checks/rules/Keyword.h"
#include "checks/support/Format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <cmath>
#include <sstream>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

using namespace llvm;
using YAML::Node;

namespace spanner_tidy {

constexpr size_t MaxFileSize = 1U << 20;
/// Values are counted after aliases have been expanded.
constexpr size_t MaxValueCount = 20000;
constexpr size_t MaxValueSize = 2048;
constexpr unsigned MaxEffectDepth = 4;

constexpr Keyword<NameList> NameListKeys[] = {
#define NAME_LIST(Name, Key) {Key, NameList::Name},
#include "checks/rules/NameLists.def"
};

constexpr Keyword<ir::ResourceKind> DeclarableResourceKinds[] = {
    {"iterator", ir::ResourceKind::Iterator},
    {"session", ir::ResourceKind::Session},
    {"transaction", ir::ResourceKind::Transaction},
    {"connection", ir::ResourceKind::Connection}};

constexpr Keyword<HandlerKind> HandlerKeys[] = {
    {"function", HandlerKind::Function},
    {"overrides", HandlerKind::Overrides},
    {"callback_of", HandlerKind::CallbackOf}};

[[noreturn]] static void throwError(const Node &Location,
                                    const Twine &Message) {
  throw YAML::Exception(Location.Mark(), Message.str());
}

template <typename T>
static T getValueOrThrow(const Node &Location, Expected<T> Result) {
  if (!Result)
    throwError(Location, toString(Result.takeError()));
  return std::move(*Result);
}

namespace {

/// Lets the parser count documents without building them.
struct NullEventHandler : YAML::EventHandler {
  using MarkRef = const YAML::Mark &;
  using Text = const std::string &;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(MarkRef) override {}
  void OnDocumentEnd() override {}
  void OnNull(MarkRef, YAML::anchor_t) override {}
  void OnAlias(MarkRef, YAML::anchor_t) override {}
  void OnScalar(MarkRef, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(MarkRef, Text, YAML::anchor_t, Style) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(MarkRef, Text, YAML::anchor_t, Style) override {}
  void OnMapEnd() override {}
};

/// A YAML mapping whose keys have been validated. A key that has no value is
/// treated as absent.
struct Mapping {
  Node Location;
  SmallVector<std::pair<StringRef, Node>, 8> Entries;

  const Node *findValue(StringRef Key) const {
    for (const auto &[Name, Value] : Entries)
      if (Name == Key && !Value.IsNull())
        return &Value;
    return nullptr;
  }
  const Node &getRequiredValue(StringRef Key) const {
    if (const Node *Value = findValue(Key))
      return *Value;
    throwError(Location, "'" + Key + "' is missing");
  }
};

} // namespace

static Node loadSingleDocument(StringRef Yaml) {
  // After a stray comma, yaml-cpp yields an endless series of empty documents.
  constexpr int MaxDocumentCount = 8;
  std::istringstream Stream(Yaml.str());
  YAML::Parser Parser(Stream);
  NullEventHandler Handler;
  for (int Count = 0; Parser.HandleNextDocument(Handler); ++Count)
    if (Count > MaxDocumentCount)
      throwError(Node(),
                 "expected only one YAML document; is there a stray comma?");

  std::vector<Node> Documents = YAML::LoadAll(Yaml.str());
  for (size_t Index = 1; Index < Documents.size(); ++Index)
    if (!Documents[Index].IsNull())
      throwError(Documents[Index], "expected only one YAML document");
  return Documents.empty() ? Node() : Documents.front();
}

/// Calls \p Callback for each item of \p List, which may be null. A single item
/// stands for a list of one.
static void forEachItem(const Node *List,
                        function_ref<void(const Node &)> Callback) {
  if (List && List->IsSequence())
    for (const auto &Item : *List)
      Callback(Item);
  else if (List && !List->IsNull())
    Callback(*List);
}

/// Adds the rules of one file to a RuleSet.
class RuleParser {
public:
  RuleParser(RuleSet &Rules, StringRef File, RuleSource Source)
      : Rules(Rules), File(File), IsBuiltin(Source == RuleSource::Builtin) {}

  void parseDocument(const Node &Root);

private:
  void forEachEntry(const Node &Map,
                    function_ref<void(const Node &, const Node &)> Callback);
  Mapping parseMapping(const Node &Map, ArrayRef<StringRef> ValidKeys);
  const std::string &parseString(const Node &Scalar);
  const std::string &parseStringMatching(const Node &Scalar, StringRef Syntax,
                                         StringRef Description);
  double parsePositiveNumber(const Node &Scalar);
  Pattern parsePattern(const Node &Scalar);
  PatternList parsePatterns(const Node *List);
  RuleOrigin getOrigin(const Node &Rule) const;

  void parseWorkload(const Node &Map);
  ProjectFunction parseProjectFunction(const Node &Map);
  void parseHandler(const Node &Map);
  void parseResource(const Node &Map);
  void parseExclusion(const Node &Scalar);
  std::vector<Effect> parseEffects(const Node *List, const Mapping &Rule,
                                   unsigned Depth);
  Effect parseControlEffect(const Node &Map, const Mapping &Rule,
                            unsigned Depth);
  void parseFunction(const Node &Map);
  ReleaseTemplate parseReleaseTemplate(const Node &Map);
  void parseNames(const Node &Map);
  void parseSettings(const Node &Map);

  RuleSet &Rules;
  StringRef File;
  bool IsBuiltin;
  size_t ValueCount = 0;
};

void RuleParser::forEachEntry(
    const Node &Map, function_ref<void(const Node &, const Node &)> Callback) {
  if (!Map.IsMap() && !Map.IsNull())
    throwError(Map, "expected 'key: value' pairs");
  StringSet<> SeenKeys;
  for (const auto &Entry : Map) {
    if (!SeenKeys.insert(parseString(Entry.first)).second)
      throwError(Entry.first,
                 "'" + parseString(Entry.first) + "' is given twice");
    Callback(Entry.first, Entry.second);
  }
}

Mapping RuleParser::parseMapping(const Node &Map,
                                 ArrayRef<StringRef> ValidKeys) {
  Mapping Result{.Location = Map, .Entries = {}};
  forEachEntry(Map, [&](const Node &Key, const Node &Value) {
    const auto *ValidKey = find(ValidKeys, Key.Scalar());
    if (ValidKey == ValidKeys.end())
      throwError(Key, formatUnknownWord("key", Key.Scalar(), ValidKeys));
    Result.Entries.emplace_back(*ValidKey, Value);
  });
  return Result;
}

const std::string &RuleParser::parseString(const Node &Scalar) {
  if (!Scalar.IsScalar() || Scalar.Scalar().empty())
    throwError(Scalar, "expected a name or a value");
  if (++ValueCount > MaxValueCount)
    throwError(Scalar,
               std::format("the file has more than {} values", MaxValueCount));
  if (Scalar.Scalar().size() > MaxValueSize)
    throwError(Scalar,
               std::format("a value is longer than {} bytes", MaxValueSize));
  return Scalar.Scalar();
}

/// Returns the text of \p Scalar, which must match the regular expression
/// \p Syntax. The error says that \p Description was expected.
const std::string &RuleParser::parseStringMatching(const Node &Scalar,
                                                   StringRef Syntax,
                                                   StringRef Description) {
  if (!Regex(Syntax).match(parseString(Scalar)))
    throwError(Scalar,
               "expected " + Description + ", not '" + Scalar.Scalar() + "'");
  return Scalar.Scalar();
}

double RuleParser::parsePositiveNumber(const Node &Scalar) {
  double Number = 0;
  if (StringRef(parseString(Scalar)).getAsDouble(Number) ||
      !std::isfinite(Number) || Number <= 0)
    throwError(Scalar,
               "expected a number above 0, not '" + Scalar.Scalar() + "'");
  return Number;
}

Pattern RuleParser::parsePattern(const Node &Scalar) {
  StringRef Name = StringRef(parseString(Scalar)).trim();
  Name.consume_front("::");
  return getValueOrThrow(Scalar, Pattern::create(Name));
}

PatternList RuleParser::parsePatterns(const Node *List) {
  PatternList Result;
  // An item may be an alias of another list.
  forEachItem(List, [&](const Node &Item) {
    forEachItem(
        &Item, [&](const Node &Name) { Result.push_back(parsePattern(Name)); });
  });
  return Result;
}

RuleOrigin RuleParser::getOrigin(const Node &Rule) const {
  return {.File = IsBuiltin ? "" : File.str(),
          .Line = static_cast<unsigned>(Rule.Mark().line + 1)};
}

void RuleParser::parseWorkload(const Node &Map) {
  const Mapping Keys = parseMapping(
      Map, {"peak_qps", "mean_transaction_seconds", "safety_factor"});
  spanner_runtime::Workload &Workload = Rules.Workload.emplace();
  Workload.peak_qps = parsePositiveNumber(Keys.getRequiredValue("peak_qps"));
  Workload.mean_transaction_seconds =
      parsePositiveNumber(Keys.getRequiredValue("mean_transaction_seconds"));
  if (const Node *Factor = Keys.findValue("safety_factor"))
    Workload.safety_factor = parsePositiveNumber(*Factor);
}

ProjectFunction RuleParser::parseProjectFunction(const Node &Map) {
  const Mapping Keys = parseMapping(Map, {"function", "header"});
  return {.Function = parseString(Keys.getRequiredValue("function")),
          .Header =
              parseStringMatching(Keys.getRequiredValue("header"),
                                  R"(^(<[^<>"[:cntrl:]]+>|[^<>"[:cntrl:]]+)$)",
                                  "a header as <name> or as name")};
}

void RuleParser::parseHandler(const Node &Map) {
  const Mapping Keys = parseMapping(
      Map, {"function", "overrides", "callback_of", "taking", "requires"});
  const PatternList Taking = parsePatterns(Keys.findValue("taking"));
  const Node *Requires = Keys.findValue("requires");
  const size_t PreviousCount = Rules.Handlers.size();
  for (const auto &[Key, Kind] : HandlerKeys)
    for (Pattern &Name : parsePatterns(Keys.findValue(Key)))
      Rules.Handlers.push_back(
          {.Kind = Kind,
           .Name = std::move(Name),
           .Origin = getOrigin(Map),
           .Taking = Taking,
           .RequiredDeclaration = Requires ? parseString(*Requires) : ""});
  if (Rules.Handlers.size() == PreviousCount)
    throwError(Map, "a handler needs 'function', 'overrides' or 'callback_of'");
}

void RuleParser::parseResource(const Node &Map) {
  const Mapping Keys = parseMapping(Map, {"kind", "acquire", "release"});
  const Node &Kind = Keys.getRequiredValue("kind");
  ResourceRule Rule{
      .Kind = getValueOrThrow(Kind, lookupKeyword(DeclarableResourceKinds,
                                                  "kind", parseString(Kind))),
      .Acquire = parsePatterns(&Keys.getRequiredValue("acquire")),
      .Release = parsePatterns(Keys.findValue("release")),
      .Origin = getOrigin(Map)};
  const bool IsConnection = Rule.Kind == ir::ResourceKind::Connection;
  if (IsConnection && !Rule.Release.empty())
    throwError(Keys.getRequiredValue("release"),
               "a connection has no 'release'");
  if (!IsConnection && Rule.Release.empty())
    throwError(Map, "'release' is missing");
  Rules.Resources.push_back(std::move(Rule));
}

/// A relative path of a project starts at the directory of its configuration.
void RuleParser::parseExclusion(const Node &Scalar) {
  StringRef Path = parseString(Scalar);
  Path.consume_front("./");
  Path.consume_back("/");
  std::string Glob;
  if (!IsBuiltin && !sys::path::is_absolute(Path)) {
    for (const char Character : sys::path::parent_path(File).rtrim('/')) {
      if (StringRef("*?{}\\").contains(Character))
        Glob += '\\';
      Glob += Character;
    }
    Glob += Path.consume_front("**/") ? "/{,*/}" : "/";
  }
  // Excluding a directory excludes its contents.
  Glob += Path.str() + "{,/*}";
  Rules.ExcludedPaths.push_back(getValueOrThrow(Scalar, Pattern::create(Glob)));
}

ReleaseTemplate RuleParser::parseReleaseTemplate(const Node &Map) {
  const Mapping Keys =
      parseMapping(Map, {"guard", "code", "includes", "cancel"});
  ReleaseTemplate Result;
  Result.GuardName =
      parseStringMatching(Keys.getRequiredValue("guard"),
                          "^[A-Za-z_][A-Za-z0-9_]*$", "an identifier");
  Result.Statements = parseString(Keys.getRequiredValue("code"));
  const Node *Cancel = Keys.findValue("cancel");
  Result.CancelStatement = Cancel
                               ? StringRef(parseString(*Cancel)).rtrim()
                               : StringRef(Result.Statements).split('\n').first;
  forEachItem(Keys.findValue("includes"), [&](const Node &Header) {
    Result.Includes.push_back(parseStringMatching(
        Header, R"(^(<[^<>"[:cntrl:]]+>|"[^<>"[:cntrl:]]+")$)",
        "a header as <name> or as \"name\""));
  });
  return Result;
}

/// Parses an `if` or an `each` of \p Rule, which \p Depth others enclose.
Effect RuleParser::parseControlEffect(const Node &Map, const Mapping &Rule,
                                      unsigned Depth) {
  if (Depth == MaxEffectDepth)
    throwError(Map, std::format("effects are nested more than {} levels deep",
                                MaxEffectDepth));
  const Mapping Keys = parseMapping(Map, {"if", "each", "do", "else"});
  const Node *Cursor = Keys.findValue("each");
  if (Cursor && (Keys.findValue("if") || Keys.findValue("else")))
    throwError(Map, "'each' cannot be combined with 'if' or 'else'");
  const Node &Operand = Cursor ? *Cursor : Keys.getRequiredValue("if");
  return {.Kind = Cursor ? EffectKind::Each : EffectKind::If,
          .Operands = {getValueOrThrow(Operand,
                                       parseRuleOperand(parseString(Operand)))},
          .Body = parseEffects(Keys.findValue("do"), Rule, Depth + 1),
          .ElseBody = parseEffects(Keys.findValue("else"), Rule, Depth + 1)};
}

std::vector<Effect> RuleParser::parseEffects(const Node *List,
                                             const Mapping &Rule,
                                             unsigned Depth) {
  std::vector<Effect> Effects;
  forEachItem(List, [&](const Node &Item) {
    Effect &Parsed = Effects.emplace_back(
        Item.IsMap() ? parseControlEffect(Item, Rule, Depth)
                     : getValueOrThrow(Item, parseEffect(parseString(Item))));
    const auto ParseExceptions = [&](std::vector<std::string> &Types) {
      forEachItem(Rule.findValue("throws"), [&](const Node &Type) {
        Types.push_back(parseString(Type));
      });
    };
    if (auto *Throw = Parsed.Prototype.getIf<ir::ThrowIfInst>())
      ParseExceptions(Throw->Types);
    else if (auto *Run = Parsed.Prototype.getIf<ir::RunTransactionInst>())
      ParseExceptions(Run->StatusExceptions);
  });
  return Effects;
}

void RuleParser::parseFunction(const Node &Map) {
  const Mapping Keys = parseMapping(
      Map, {"in", "derived_from", "name", "taking", "returning", "wrapping",
            "arity", "throws", "fallback", "do", "fix"});
  FunctionRule Rule;
  Rule.Location =
      std::format("{}:{}", sys::path::filename(File), getOrigin(Map).Line);
  Rule.ScopePatterns = parsePatterns(Keys.findValue("in"));
  Rule.BaseClassPatterns = parsePatterns(Keys.findValue("derived_from"));
  Rule.NamePatterns = parsePatterns(&Keys.getRequiredValue("name"));
  Rule.Taking = parsePatterns(Keys.findValue("taking"));
  Rule.Returning = parsePatterns(Keys.findValue("returning"));
  Rule.Wrapping = parsePatterns(Keys.findValue("wrapping"));
  if (const Node *Arity = Keys.findValue("arity"))
    if (StringRef(parseString(*Arity)).getAsInteger(10, Rule.Arity.emplace()))
      throwError(*Arity, "expected a whole number");
  if (const Node *Fallback = Keys.findValue("fallback"))
    if (!YAML::convert<bool>::decode(*Fallback, Rule.IsFallback))
      throwError(*Fallback, "expected true or false");
  Rule.Effects = parseEffects(&Keys.getRequiredValue("do"), Keys, /*Depth=*/0);
  if (const Node *Fix = Keys.findValue("fix"))
    Rule.Release = parseReleaseTemplate(*Fix);
  Rules.Functions.insert(IsBuiltin ? Rules.Functions.end()
                                   : Rules.Functions.begin() +
                                         Rules.ProjectFunctionCount++,
                         std::move(Rule));
}

void RuleParser::parseNames(const Node &Map) {
  forEachEntry(Map, [&](const Node &Key, const Node &Value) {
    const NameList List = getValueOrThrow(
        Key, lookupKeyword(NameListKeys, "key", parseString(Key)));
    append_range(Rules.NameLists[std::to_underlying(List)],
                 parsePatterns(&Value));
  });
}

void RuleParser::parseSettings(const Node &Map) {
  forEachEntry(Map, [&](const Node &Key, const Node &Value) {
    forEachItem(&Value, [&](const Node &Option) {
      Rules.OptionNames[parseString(Option)] = parseString(Key);
    });
  });
}

void RuleParser::parseDocument(const Node &Root) {
  const Mapping Keys =
      parseMapping(Root, {"version", "workload", "handlers", "resources",
                          "exclude", "shared_connection", "session_pool",
                          "functions", "names", "settings"});
  if (const Node *Version = Keys.findValue("version");
      Version && parseString(*Version) != "1")
    throwError(*Version, "this spanner-tidy reads version 1 only");
  if (const Node *Workload = Keys.findValue("workload"))
    parseWorkload(*Workload);
  if (const Node *Cache = Keys.findValue("shared_connection"))
    Rules.ConnectionCache = parseProjectFunction(*Cache);
  if (const Node *Accessor = Keys.findValue("session_pool"))
    Rules.SessionPoolAccessor = parseProjectFunction(*Accessor);
  forEachItem(Keys.findValue("handlers"),
              [&](const Node &Item) { parseHandler(Item); });
  forEachItem(Keys.findValue("resources"),
              [&](const Node &Item) { parseResource(Item); });
  forEachItem(Keys.findValue("exclude"),
              [&](const Node &Item) { parseExclusion(Item); });
  forEachItem(Keys.findValue("functions"),
              [&](const Node &Item) { parseFunction(Item); });
  if (const Node *Names = Keys.findValue("names"))
    parseNames(*Names);
  if (const Node *Settings = Keys.findValue("settings"))
    parseSettings(*Settings);
}

Error parseRules(StringRef Yaml, StringRef File, RuleSource Source,
                 RuleSet &Rules) {
  const auto MakeError = [&](const YAML::Mark &Mark, StringRef Message) {
    return createStringError(
        std::format("{}:{}:{}: {}", File, std::max(Mark.line, 0) + 1,
                    std::max(Mark.column, 0) + 1, Message));
  };
  if (Yaml.size() > MaxFileSize)
    return MakeError({}, "the file is larger than 1 MiB");
  Rules.Digest = ir::combineHashes(Rules.Digest, ir::hashName(Yaml));
  try {
    RuleParser(Rules, File, Source).parseDocument(loadSingleDocument(Yaml));
  } catch (const YAML::DeepRecursion &Exception) {
    return MakeError(Exception.mark, "the nesting is too deep");
  } catch (const YAML::ParserException &Exception) {
    return MakeError(Exception.mark, "invalid YAML: " + Exception.msg);
  } catch (const YAML::Exception &Exception) {
    return MakeError(Exception.mark, Exception.msg);
  }
  return Error::success();
}

} // namespace spanner_tidy
