//===--- EffectParser.cpp - The notation of effects -----------------------===//
//
// The notation calls the operands of an effect A, B, C and so on. They
// correspond to the operands of the instruction struct in the order of their
// declaration.
//
//===----------------------------------------------------------------------===//

#include "checks/rules/EffectParser.h"
#include "checks/rules/Keyword.h"
#include "checks/support/Format.h"
#include "checks/support/Overloaded.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>
#include <climits>

using namespace llvm;

namespace spanner_tidy {

using ir::Opcode;
using ir::PathElement;
using ir::ResourceKind;
using OperandBase = RuleOperand::Base;

namespace {

template <typename T> struct VerbInfo {
  T Kind;
  /// The letters of the operands that must not be omitted.
  StringRef RequiredOperands;
};

/// The traits that an effect spells. Their meaning depends on its verb.
struct TraitSet {
  bool Lazy = false;
  bool Declared = false;
  bool IfSet = false;
  bool UnlessSet = false;
  bool Uncached = false;
  bool Unbounded = false;
  bool Commit = false;
  bool Rollback = false;
  bool Deliberate = false;
  bool Negated = false;
  bool Consumes = false;
  bool Stable = false;
  bool Drains = false;
  bool Peek = false;
  bool Atomic = false;
  bool Size = false;
  bool Shallow = false;
  bool NonZero = false;
  bool Text = false;
  bool Once = false;
  bool Async = false;
  bool Error = false;
  bool Modifies = false;
  bool Folds = false;
};

// The other opcodes require a function, a class or a variable, which a rule
// cannot name.
constexpr Keyword<VerbInfo<Opcode>> InstructionVerbs[] = {
    {"set", {Opcode::Set, "AB"}},
    {"forget", {Opcode::Invalidate, "A"}},
    {"copy", {Opcode::Copy, "AB"}},
    {"move", {Opcode::Move, "AB"}},
    {"swap", {Opcode::Swap, "AB"}},
    {"point", {Opcode::AddressOf, "AB"}},
    {"equal", {Opcode::Equal, "AB"}},
    {"derive", {Opcode::Apply, "A"}},
    {"allocate", {Opcode::Allocate, "A"}},
    {"own", {Opcode::Own, "A"}},
    {"disown", {Opcode::Disown, "A"}},
    {"defer", {Opcode::Defer, "AB"}},
    {"disarm", {Opcode::CancelDeferred, "A"}},
    {"destroy", {Opcode::Destroy, "A"}},
    {"escape", {Opcode::Escape, "A"}},
    {"grow", {Opcode::Append, "A"}},
    {"invoke", {Opcode::Invoke, "B"}},
    {"capture", {Opcode::Capture, "AB"}},
    {"throw", {Opcode::Throw, ""}},
    {"throw-if", {Opcode::ThrowIf, "A"}},
    {"abort", {Opcode::Abort, ""}},
    {"unwinding", {Opcode::Unwinding, "A"}},
    {"fork", {Opcode::Fork, "A"}},
    {"exec", {Opcode::Exec, ""}},
    {"recommit", {Opcode::Recommit, ""}},
    {"serve", {Opcode::RegisterHandler, ""}},
    {"repeat", {Opcode::Repeat, "A"}},
    {"spawn", {Opcode::Spawn, "A"}},
    {"run-once", {Opcode::RunOnce, "B"}},
    {"acquire", {Opcode::Acquire, "A"}},
    {"use", {Opcode::Use, "A"}},
    {"release", {Opcode::Release, "A"}},
    {"abandon", {Opcode::Abandon, "A"}},
    {"begin", {Opcode::Begin, "B"}},
    {"suspend", {Opcode::Suspend, "AB"}},
    {"resume", {Opcode::Resume, "A"}},
    {"advance", {Opcode::Advance, "B"}},
    {"start-call", {Opcode::StartCall, "A"}},
    {"cancel", {Opcode::Cancel, "A"}},
    {"enqueue", {Opcode::Enqueue, "AB"}},
    {"dequeue", {Opcode::Dequeue, "B"}},
    {"query", {Opcode::Query, ""}},
    {"require", {Opcode::Require, ""}},
    {"replay", {Opcode::Replay, "A"}},
    {"transact", {Opcode::RunTransaction, "B"}},
    {"request", {Opcode::Request, "A"}},
    {"unwrap", {Opcode::Unwrap, "A"}},
    {"wait", {Opcode::Wait, ""}},
    {"listen", {Opcode::Listen, ""}},
    {"configure", {Opcode::Configure, "AB"}},
    {"ignore", {Opcode::DiscardOptions, "A"}},
};

constexpr Keyword<VerbInfo<EffectKind>> MacroVerbs[] = {
    {"is", {EffectKind::Alias, "A"}},
    {"assign", {EffectKind::Assign, "AB"}},
    {"emplace", {EffectKind::Emplace, "A"}},
    {"wrap", {EffectKind::Wrap, "A"}},
    {"fail", {EffectKind::Fail, "A"}},
    {"pack", {EffectKind::Pack, "A"}},
    {"unpack", {EffectKind::Unpack, "AB"}},
    {"hold", {EffectKind::Hold, "AB"}},
    {"reads", {EffectKind::NoEscapeCall, ""}},
    {"access", {EffectKind::FieldAccess, ""}},
    {"visit", {EffectKind::Visit, "A"}},
};

constexpr Keyword<bool TraitSet::*> TraitKeywords[] = {
    {"+lazy", &TraitSet::Lazy},
    {"+declared", &TraitSet::Declared},
    {"+if-set", &TraitSet::IfSet},
    {"+unless-set", &TraitSet::UnlessSet},
    {"+uncached", &TraitSet::Uncached},
    {"+unbounded", &TraitSet::Unbounded},
    {"+commit", &TraitSet::Commit},
    {"+rollback", &TraitSet::Rollback},
    {"+deliberate", &TraitSet::Deliberate},
    {"+negated", &TraitSet::Negated},
    {"+consumes", &TraitSet::Consumes},
    {"+stable", &TraitSet::Stable},
    {"+drains", &TraitSet::Drains},
    {"+peek", &TraitSet::Peek},
    {"+atomic", &TraitSet::Atomic},
    {"+size", &TraitSet::Size},
    {"+shallow", &TraitSet::Shallow},
    {"+nonzero", &TraitSet::NonZero},
    {"+once", &TraitSet::Once},
    {"+async", &TraitSet::Async},
    {"+error", &TraitSet::Error},
    {"+folds", &TraitSet::Folds},
    {"+modifies", &TraitSet::Modifies},
    {"+text", &TraitSet::Text}};

constexpr Keyword<OperandBase> BaseKeywords[] = {
    {"_", OperandBase::Absent},
    {"result", OperandBase::Result},
    {"this", OperandBase::This},
    {"callables", OperandBase::FirstCallable},
    {"tmp", OperandBase::Temporary}};

/// Parses one effect.
class EffectParser {
public:
  Expected<Effect> parse(StringRef Text);

private:
  Error parseVerb(StringRef Word);
  Error parseTrait(StringRef Word);
  Error verifyRequiredOperands(StringRef Verb) const;
  bool hasOperand(char Letter) const;
  void initializePrototype();
  void extractConstant();

  Effect Result;
  ResourceKind Resource = ResourceKind::None;
  TraitSet Traits;
  StringRef RequiredOperands;
};

} // namespace

static Expected<ResourceKind> parseResourceKind(StringRef Word) {
  SmallVector<StringRef> Spellings;
  for (unsigned Value = std::to_underlying(ResourceKind::None) + 1;
       Value <= std::to_underlying(ResourceKind::Last); ++Value) {
    const auto Kind = static_cast<ResourceKind>(Value);
    if (Spellings.emplace_back(getSpelling(Kind)) == Word)
      return Kind;
  }
  return createStringError(formatUnknownWord("resource kind", Word, Spellings));
}

static Error parseOperandBase(StringRef Text, RuleOperand &Operand) {
  if (!Text.getAsInteger(10, Operand.Number)) {
    Operand.Kind = OperandBase::Constant;
    return Error::success();
  }
  if (StringRef TypeName = Text;
      TypeName.consume_front("arg<") && TypeName.consume_back(">")) {
    Operand.Kind = OperandBase::ArgumentOfType;
    return Pattern::create(TypeName).moveInto(Operand.Type);
  }
  StringRef Index = Text;
  const bool IsVariadic = Index.consume_front("args");
  if ((IsVariadic || Index.consume_front("arg")) &&
      !Index.getAsInteger(10, Operand.Number)) {
    Operand.Kind = IsVariadic ? OperandBase::Arguments : OperandBase::Argument;
    return Error::success();
  }
  return lookupKeyword(BaseKeywords, "operand", Text).moveInto(Operand.Kind);
}

static Error parseOperand(StringRef Text, RuleOperand &Operand) {
  static const Keyword<PathElement> PathKeywords[] = {
      {"*", PathElement::Deref},
      {"$value", PathElement::Payload},
      {"$code", PathElement::ErrorCode},
      {"$error", RuleOperand::getErrorStep()},
      {"$element", PathElement::Element},
      {"$selected", PathElement::Selected}};
  SmallVector<StringRef> Components;
  Text.split(Components, '.');
  for (const StringRef Component : drop_begin(Components)) {
    PathElement &Element = Operand.Path.emplace_back();
    if (!Component.empty() && isAlpha(Component.front()))
      Element = PathElement::getField(Component);
    else if (Error Err = lookupKeyword(PathKeywords, "step", Component)
                             .moveInto(Element))
      return Err;
  }
  return parseOperandBase(Components.front(), Operand);
}

Error EffectParser::parseVerb(StringRef Word) {
  const auto [Verb, KindName] = Word.split(':');
  for (const auto &[Spelling, Macro] : MacroVerbs) {
    if (Spelling != Verb)
      continue;
    Result.Kind = Macro.Kind;
    if (Macro.Kind == EffectKind::NoEscapeCall)
      Result.Prototype = ir::CallInst{.IsNoEscape = true};
    RequiredOperands = Macro.RequiredOperands;
    return Error::success();
  }
  Expected<VerbInfo<Opcode>> Info =
      lookupKeyword(InstructionVerbs, "verb", Verb);
  if (!Info)
    return Info.takeError();
  Result.Prototype = ir::Instruction(Info->Kind);
  RequiredOperands = Info->RequiredOperands;
  if (KindName.empty() && Info->Kind != Opcode::Acquire)
    return Error::success();
  return parseResourceKind(KindName).moveInto(Resource);
}

Error EffectParser::parseTrait(StringRef Word) {
  Expected<bool TraitSet::*> Trait =
      lookupKeyword(TraitKeywords, "trait", Word);
  if (!Trait)
    return Trait.takeError();
  Traits.**Trait = true;
  return Error::success();
}

static bool isVariadic(const RuleOperand &Operand) {
  return Operand.Kind == OperandBase::Arguments;
}

/// Returns true if the operand named \p Letter is written and is not `_`.
bool EffectParser::hasOperand(char Letter) const {
  const size_t Index = Letter - 'A';
  return Index < Result.Operands.size() &&
         Result.Operands[Index].Kind != OperandBase::Absent;
}

Error EffectParser::verifyRequiredOperands(StringRef Verb) const {
  const bool IsConditional =
      Result.emits(Opcode::Acquire) && (Traits.IfSet || Traits.UnlessSet);
  for (const char Letter : IsConditional ? "AC" : RequiredOperands) {
    const size_t Position = Letter - 'A' + 1;
    // An operand such as `args0` fills its own position and all later ones.
    if (!hasOperand(Letter) &&
        none_of(ArrayRef(Result.Operands).take_front(Position), isVariadic))
      return createStringError(std::format(
          "'{}' requires operand {}, in position {}", Verb, Letter, Position));
  }
  return Error::success();
}

/// Translates the resource kind and the traits to the fields of the prototype.
/// A trait that has no meaning for the verb is ignored.
void EffectParser::initializePrototype() {
  using namespace ir;
  Result.Prototype.visit(Overloaded{
      [&](SetInst &Set) {
        Set.IsUnbounded = Traits.Unbounded;
        Set.IsErrorCode = Traits.Error;
      },
      [&](InvalidateInst &Invalidate) {
        Invalidate.Kind = Traits.NonZero   ? InvalidationKind::NonZero
                          : Traits.Shallow ? InvalidationKind::Shallow
                                           : InvalidationKind::Deep;
      },
      [&](EqualInst &Equal) { Equal.IsNegated = Traits.Negated; },
      [&](ApplyInst &Apply) {
        Apply.IsDeterministic = !Traits.Peek && !Traits.Atomic;
        Apply.IsAtomicLoad = Traits.Atomic;
        Apply.IsSize = Traits.Size;
        Apply.ReadsProcessInputs = Traits.Stable;
        Apply.ReturnsDescriptor = Traits.Text;
      },
      [&](OwnInst &Own) { Own.SkipsNull = Traits.NonZero; },
      [&](EscapeInst &Escape) { Escape.MayCall = !Traits.Peek; },
      [&](AppendInst &Append) {
        Append.IsConsuming = Traits.Consumes;
        Append.IsIrreversible = Traits.Once;
      },
      [&](CallInst &Call) {
        Call.IsStable = Traits.Stable;
        Call.IsVolatile = Traits.Peek;
        Call.ReturnsDescriptor = Traits.Text;
      },
      [&](InvokeInst &Invoke) { Invoke.IsAlternative = Traits.Peek; },
      [&](RepeatInst &Repeat) { Repeat.IsFold = Traits.Folds; },
      [&](AcquireInst &Acquire) {
        Acquire.Kind = Resource;
        Acquire.Condition = Traits.UnlessSet ? AcquireCondition::UnlessSet
                            : Traits.IfSet   ? AcquireCondition::IfSet
                                             : AcquireCondition::Always;
        Acquire.IsLazy = Traits.Lazy;
        Acquire.IsDeclaredByRule = Traits.Declared;
      },
      [&](UseInst &Use) {
        Use.Kind = Resource;
        Use.IsAllowedAfterRelease = Traits.Declared;
        Use.AdvancesCursor = Traits.Consumes;
        Use.IsAsynchronous = Traits.Async;
      },
      [&](ReleaseInst &Release) {
        Release.Kind = Resource;
        Release.IsCommit = Traits.Commit;
        Release.IsRollback = Traits.Rollback;
        Release.IsOnlyIfTracked = Traits.Declared;
      },
      [&](AbandonInst &Abandon) { Abandon.Kind = Resource; },
      [&](BeginInst &Begin) {
        Begin.DrainsStream = Traits.Drains;
        Begin.IsOnlyIfTracked = Traits.Declared;
      },
      [&](AdvanceInst &Advance) {
        Advance.Kind = Resource;
        Advance.IsNegated = Traits.Negated;
        Advance.IsOnlyIfTracked = Traits.Declared;
      },
      [&](RequireInst &Require) {
        Require.IsReadOnly = Resource == ResourceKind::Snapshot;
        Require.IsOnlyForDml = Traits.Text;
      },
      [&](QueryInst &Query) {
        Query.IsCommit = Traits.Commit;
        Query.IsRollback = Traits.Rollback;
        Query.IsDeliberate = Traits.Deliberate;
      },
      [&](RequestInst &Request) {
        Request.Kind = Resource;
        Request.IsWrite = Traits.Modifies || Traits.Commit;
        Request.IsCommit = Traits.Commit;
      },
      [&](UnwrapInst &Unwrap) { Unwrap.Kind = Resource; },
      [](auto &) {}});
}

/// Moves operand B of `set`, which is a value and no location, to Constant.
void EffectParser::extractConstant() {
  RuleOperand &Target = Result.Operands.front();
  if (isVariadic(Target)) {
    // `set args0` means `set arg0 arg1`.
    Target.Kind = OperandBase::Argument;
    Target.Number = std::clamp(Target.Number, 0, INT_MAX - 1);
    Result.Constant = Target;
    ++Result.Constant->Number;
  } else {
    Result.Constant = Result.Operands[1];
  }
  Result.Operands.resize(1);
}

Expected<Effect> EffectParser::parse(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  if (Error Err = parseVerb(Words.empty() ? "" : Words.front()))
    return Err;
  for (const StringRef Word : drop_begin(Words))
    if (Error Err = Word.starts_with("+")
                        ? parseTrait(Word)
                        : parseOperand(Word, Result.Operands.emplace_back()))
      return Err;
  if (Error Err = verifyRequiredOperands(Words.front()))
    return Err;

  initializePrototype();
  if (Result.emits(Opcode::Set))
    extractConstant();
  Result.ConsumesTarget = Traits.Consumes;
  Result.RequiresCacheMiss = Traits.Uncached;
  Result.MayFail = Result.emits(Opcode::Acquire) && hasOperand('B');
  return std::move(Result);
}

Expected<RuleOperand> parseRuleOperand(StringRef Text) {
  RuleOperand Operand;
  if (Error Err = parseOperand(Text, Operand))
    return Err;
  return Operand;
}

Expected<Effect> parseEffect(StringRef Text) {
  return EffectParser().parse(Text);
}

} // namespace spanner_tidy
