//===--- RuleSet.cpp - The rules that describe libraries ------------------===//

#include "checks/rules/RuleSet.h"
#include "checks/rules/RuleParser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spanner_tidy {

const Effect *FunctionRule::findEffect(ir::Opcode Op) const {
  for (const Effect &Candidate : Effects)
    if (Candidate.emits(Op))
      return &Candidate;
  return nullptr;
}

const RuleSet &RuleSet::getBuiltin() {
  static const RuleSet Builtin = [] {
    const std::pair<StringRef, StringRef> Files[] = {
#include "Rules.inc"
    };
    RuleSet Rules;
    for (const auto &[Name, Text] : Files)
      cantFail(parseRules(Text, Name, RuleSource::Builtin, Rules));
    Rules.propagateRowLimitFields();
    return Rules;
  }();
  return Builtin;
}

Expected<RuleSet> RuleSet::extendWith(StringRef Yaml, StringRef File) const {
  RuleSet Extended = *this;
  if (Error Err = parseRules(Yaml, File, RuleSource::Project, Extended))
    return Err;
  Extended.propagateRowLimitFields();
  Extended.Path = File.str();
  Extended.Source = Yaml.str();
  return Extended;
}

void RuleSet::propagateRowLimitFields() {
  std::vector<ir::PathElement> Fields = {
      ir::PathElement::getField(getSpelling(ir::OptionKind::RowLimit))};
  for (const Pattern &Name : getNameList(NameList::RowLimitFields))
    Fields.push_back(ir::PathElement::getField(Name.getText()));
  for (FunctionRule &Rule : Functions)
    for (Effect &RuleEffect : Rule.Effects)
      if (auto *Acquire = RuleEffect.Prototype.getIf<ir::AcquireInst>();
          Acquire && Acquire->Kind == ir::ResourceKind::RowStream)
        Acquire->RowLimitFields = Fields;
}

bool RuleSet::hasWordInNameList(NameList List, StringRef Identifier) const {
  const SmallVector<std::string, 4> Words = splitIntoWords(Identifier);
  return any_of(seq(Words.size()), [&](size_t Index) {
    return isInNameList(List, Words[Index]) ||
           (Index != 0 && isInNameList(List, Words[Index - 1] + Words[Index]));
  });
}

bool RuleSet::isSuccessPredicate(StringRef Identifier) const {
  if (hasWordInNameList(NameList::SuccessWords, Identifier))
    return true;
  const SmallVector<std::string, 4> Words = splitIntoWords(Identifier);
  return !Words.empty() &&
         isInNameList(NameList::SuccessPrefixes, Words.front());
}

/// Returns the kind of the option that OptionInfo::Name calls \p Name.
static ir::OptionKind getOptionKind(StringRef Name) {
  using enum ir::OptionKind;
  for (const ir::OptionKind Kind :
       {Channels, MinSessions, SessionsPerChannel, MaxIdle, KeepAlive,
        OnExhaustion, Multiplexed, RowLimit})
    if (Name == getSpelling(Kind))
      return Kind;
  return Name.contains("::") ? Unnamed : Other;
}

OptionInfo RuleSet::classifyOption(StringRef QualifiedName) const {
  const auto Entry = OptionNames.find(QualifiedName);
  const StringRef Name =
      Entry == OptionNames.end() ? QualifiedName : StringRef(Entry->second);
  return {.Kind = getOptionKind(Name),
          .Name = Name.str(),
          .Field = ir::PathElement::getField(Name)};
}

static StringRef getLastComponent(const Pattern &QualifiedName) {
  const StringRef Text = QualifiedName.getText();
  return Text.contains("::") ? Text.rsplit("::").second : Text;
}

/// Returns true if the last component of \p QualifiedName has no wildcards.
static bool endsInIdentifier(const Pattern &QualifiedName) {
  return all_of(getLastComponent(QualifiedName), [](char Character) {
    return isAlnum(Character) || Character == '_';
  });
}

/// Returns the functions that change the inputs of the process.
static auto getInputWriters(const RuleSet &Rules) {
  return concat<const Pattern>(Rules.getNameList(NameList::ChangesInputs),
                               Rules.getNameList(NameList::FlagParsers));
}

std::vector<std::string> RuleSet::getInputWriterIdentifiers() const {
  std::vector<std::string> Identifiers;
  for (const Pattern &Writer : getInputWriters(*this))
    if (endsInIdentifier(Writer))
      Identifiers.emplace_back(getLastComponent(Writer));
  return Identifiers;
}

std::vector<std::string> RuleSet::getForkIdentifiers() const {
  std::vector<std::string> Identifiers;
  for (const FunctionRule &Rule : Functions)
    if (Rule.hasEffect(ir::Opcode::Fork))
      for (const Pattern &Name : Rule.NamePatterns)
        if (endsInIdentifier(Name))
          Identifiers.emplace_back(getLastComponent(Name));
  return Identifiers;
}

PatternList RuleSet::getSeedIdentifiers() const {
  PatternList Seeds = getNameList(NameList::Seeds);
  append_range(Seeds, getNameList(NameList::IteratorTypes));
  const auto AddLastComponent = [&](const Pattern &QualifiedName) {
    // If the last `::` is inside braces, the component is not a valid pattern.
    const std::optional<Pattern> Seed =
        expectedToOptional(Pattern::create(getLastComponent(QualifiedName)));
    Seeds.push_back(Seed ? *Seed : cantFail(Pattern::create("*")));
  };
  for (const Pattern &Writer : getInputWriters(*this))
    if (!endsInIdentifier(Writer))
      AddLastComponent(Writer);
  for (const ResourceRule &Rule : Resources) {
    for_each(Rule.Acquire, AddLastComponent);
    for_each(Rule.Release, AddLastComponent);
  }
  for (const FunctionRule &Rule :
       ArrayRef(Functions).take_front(ProjectFunctionCount)) {
    for_each(Rule.ScopePatterns, AddLastComponent);
    for_each(Rule.NamePatterns, AddLastComponent);
  }
  return Seeds;
}

} // namespace spanner_tidy
