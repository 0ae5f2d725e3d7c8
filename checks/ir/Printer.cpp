//===--- Printer.cpp - The textual form of the IR -------------------------===//
//
// An instruction is printed as its opcode, followed by the members that do not
// have their default values, under their C++ names:
//
//   %5 = call Object=%this Arguments=[%3.*] Callee=@Cache::Get IsUserCode
//
// `%5` is a variable, `@` introduces a function or a class, and `#` introduces
// the low digits of a hash whose name is unknown. Paths are spelled as in
// rules.
//
//===----------------------------------------------------------------------===//

#include "checks/ir/Printer.h"
#include "checks/ir/InstructionFields.h"
#include "checks/support/SearchKey.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Format.h"

using llvm::enumerate;
using llvm::raw_ostream;
using llvm::StringRef;

namespace spanner_tidy::ir {

static StringRef getSpelling(InvalidationKind Kind) {
  switch (Kind) {
  case InvalidationKind::Deep:
    return "deep";
  case InvalidationKind::Shallow:
    return "shallow";
  case InvalidationKind::NonZero:
    return "non-zero";
  }
  std::unreachable();
}

static StringRef getSpelling(AcquireCondition Kind) {
  switch (Kind) {
  case AcquireCondition::Always:
    return "always";
  case AcquireCondition::IfSet:
    return "if-set";
  case AcquireCondition::UnlessSet:
    return "unless-set";
  }
  std::unreachable();
}

static StringRef getSpelling(ConditionKind Kind) {
  switch (Kind) {
  case ConditionKind::Other:
    return "other";
  case ConditionKind::Success:
    return "success";
  case ConditionKind::Failure:
    return "failure";
  case ConditionKind::Count:
    return "count";
  case ConditionKind::ShutdownFlag:
    return "shutdown-flag";
  case ConditionKind::Initialized:
    return "initialized";
  }
  std::unreachable();
}

static StringRef getSpelling(JumpKind Kind) {
  switch (Kind) {
  case JumpKind::None:
    return "none";
  case JumpKind::Return:
    return "return";
  case JumpKind::Break:
    return "break";
  case JumpKind::Continue:
    return "continue";
  }
  std::unreachable();
}

static StringRef getSpelling(FunctionKind Kind) {
  switch (Kind) {
  case FunctionKind::Plain:
    return "plain";
  case FunctionKind::Main:
    return "main";
  case FunctionKind::Handler:
    return "handler";
  case FunctionKind::Test:
    return "test";
  case FunctionKind::Initializer:
    return "initializer";
  case FunctionKind::Lambda:
    return "lambda";
  case FunctionKind::Constructor:
    return "constructor";
  case FunctionKind::Destructor:
    return "destructor";
  }
  std::unreachable();
}

/// Returns the name of a path element of kind \p Kind that has no operand.
static StringRef getSpelling(PathElement::Kind Kind) {
  switch (Kind) {
    using enum PathElement::Kind;
  case None:
    return "$none";
  case Deref:
    return "*";
  case Payload:
    return "$value";
  case ErrorCode:
    return "$code";
  case Element:
    return "$element";
  case ThreadLocals:
    return "$thread-locals";
  case Selected:
    return "$selected";
  case Deferred:
    return "$deferred";
  case Ownership:
    return "$ownership";
  case AssignmentPoint:
    return "$assignment-point";
  case ProcessInputs:
    return "$process-inputs";
  case ProcessIdentity:
    return "$process-identity";
  case Embedded:
    return "$embedded";
  case Field:
  case Member:
    return "";
  }
  std::unreachable();
}

namespace {

class Printer {
public:
  explicit Printer(raw_ostream &OS) : OS(OS) {}

  void printModule(const Module &M);
  void printFunction(const Function &Func);
  void printInstruction(const Instruction &Inst);

  void print(VariableId Variable);
  void print(PathElement Element);
  void print(const AccessPath &Path);

private:
  void collectNames(const Module &M);
  void printSignature(const Function &Func);
  void printVariables(const Function &Func, VariableKind Kind, StringRef Title);
  void printTerminator(const BasicBlock &Block);
  void printBlockName(uint32_t Index);
  void printHash(uint64_t Hash);

  void print(FunctionId Id) {
    OS << '@';
    printHash(Id.getValue());
  }
  void print(ClassId Id) {
    OS << '@';
    printHash(Id.getValue());
  }
  void print(int64_t Integer) { OS << Integer; }
  void print(const std::string &Text) {
    OS << '"';
    OS.write_escaped(Text);
    OS << '"';
  }
  void print(const DebugLoc &Loc);
  void print(ArgumentSet Set);
  template <typename T>
    requires std::is_enum_v<T>
  void print(T Value) {
    OS << getSpelling(Value);
  }
  template <typename T> void print(const std::vector<T> &Values) {
    OS << '[';
    llvm::interleaveComma(Values, OS, [&](const T &Value) { print(Value); });
    OS << ']';
  }

  /// Prints ` Name=Value`, unless \p Value equals \p Default.
  template <typename T>
  void printField(StringRef Name, const T &Value, const T &Default = T()) {
    // No operator is more of a default than another.
    if (Value == Default && !std::same_as<T, BinaryOperator>)
      return;
    if constexpr (std::same_as<T, bool>) {
      OS << (Value ? " " : " !") << Name;
    } else {
      OS << ' ' << Name << '=';
      print(Value);
    }
  }
  template <InstructionStruct T> void printFields(const T &Inst);
  void printFields(const SetInst &Set);

  raw_ostream &OS;
  /// The known names of hashed IDs and members.
  llvm::DenseMap<uint64_t, StringRef> Names;
};

} // namespace

void Printer::collectNames(const Module &M) {
  const auto AddName = [&](uint64_t Hash, StringRef Name) {
    if (Hash != 0 && !Name.empty())
      Names.try_emplace(Hash, Name);
  };
  for (const Function &Func : M.Functions)
    AddName(Func.Id.getValue(), Func.Name);
  for (const Function &Func : M.Functions)
    for (const Instruction &Inst : Func.Instructions)
      AddName(Inst.getReferencedFunction().getValue(), Inst.DisplayName);
  for (const auto &[Id, Name] : M.FunctionIdentifiers)
    AddName(Id.getValue(), SearchKey::parse(Name).Identifier);
  for (const auto &[Member, Name] : M.MemberIdentifiers)
    AddName(Member.getOpaqueValue(), SearchKey::parse(Name).Identifier);
}

void Printer::printHash(uint64_t Hash) {
  // An unverified hash may be a key that DenseMap reserves.
  if (const StringRef Name = Hash >> 63 ? StringRef() : Names.lookup(Hash);
      !Name.empty())
    OS << Name;
  else
    OS << '#' << llvm::format_hex_no_prefix(static_cast<uint32_t>(Hash), 8);
}

void Printer::print(VariableId Variable) {
  if (!Variable)
    OS << '_';
  else if (Variable == GlobalsVariable)
    OS << "%globals";
  else if (Variable == ResultVariable)
    OS << "%result";
  else if (Variable == ThisVariable)
    OS << "%this";
  else
    OS << '%' << Variable.getValue();
}

void Printer::print(PathElement Element) {
  if (const StringRef Spelling = getSpelling(Element.getKind());
      !Spelling.empty())
    OS << Spelling;
  else
    printHash(Element.getOpaqueValue());
}

void Printer::print(const AccessPath &Path) {
  print(Path.Root);
  for (const PathElement Element : Path.Elements) {
    OS << '.';
    print(Element);
  }
}

void Printer::print(const DebugLoc &Loc) {
  if (Loc.File != 0)
    OS << "file" << Loc.File << ':';
  OS << Loc.Line << ':' << Loc.Column;
}

void Printer::print(ArgumentSet Set) {
  OS << '{';
  llvm::interleaveComma(llvm::make_filter_range(
                            llvm::seq(ArgumentSet::Capacity),
                            [&](size_t Index) { return Set.contains(Index); }),
                        OS);
  OS << '}';
}

template <InstructionStruct T> void Printer::printFields(const T &Inst) {
  const T DefaultInst{};
  visitFields(Inst, [&](StringRef FieldNames, const auto &...Values) {
    visitFields(DefaultInst, [&](StringRef, const auto &...Defaults) {
      [[maybe_unused]] const auto PrintNext = [&](const auto &Value,
                                                  const auto &Default) {
        const auto [Name, Remaining] = FieldNames.split(", ");
        FieldNames = Remaining;
        if (Name != "Dest")
          this->printField(Name, Value, Default);
      };
      (PrintNext(Values, Defaults), ...);
    });
  });
}

/// The constant is printed even if it is 0.
void Printer::printFields(const SetInst &Set) {
  OS << ' ';
  if (Set.String.empty())
    print(Set.Integer);
  else
    print(Set.String);
  printField("IsUnbounded", Set.IsUnbounded);
  printField("IsErrorCode", Set.IsErrorCode);
}

void Printer::printInstruction(const Instruction &Inst) {
  Inst.visit([&](const auto &Fields) {
    if constexpr (requires { Fields.Dest; }) {
      if (Fields.Dest) {
        print(Fields.Dest);
        OS << " = ";
      }
    }
    OS << getSpelling(Inst.getOpcode());
    printFields(Fields);
  });
  if (Inst.TryIndex != NoIndex)
    OS << " in try" << Inst.TryIndex;
}

void Printer::printBlockName(uint32_t Index) {
  if (Index == NoIndex)
    OS << "unreachable";
  else
    OS << "bb" << Index;
}

void Printer::printTerminator(const BasicBlock &Block) {
  if (Block.Successors.empty()) {
    OS << "exit";
  } else if (Block.Condition) {
    OS << "branch ";
    print(Block.Condition);
    OS << " to ";
  } else {
    OS << "goto ";
  }
  llvm::interleaveComma(Block.Successors, OS,
                        [&](uint32_t Index) { printBlockName(Index); });
  printField("Classification", Block.Classification);
  printField("Jump", Block.Jump);
  printField("DestroysCoroutine", Block.DestroysCoroutine);
}

void Printer::printSignature(const Function &Func) {
  OS << "function @";
  if (Func.Name.empty())
    printHash(Func.Id.getValue());
  OS << Func.Name << '(';
  llvm::interleaveComma(
      llvm::seq(Func.ParameterCount), OS,
      [&](uint32_t Index) { print(getParameterVariable(Index)); });
  OS << ')';
  printField("Kind", Func.Kind);
  printField("IsNoexcept", Func.IsNoexcept);
  printField("HasCleanupName", Func.HasCleanupName);
  printField("Overrides", Func.Overrides);
  printField("ParentClass", Func.ParentClass);
  printField("SpelledIdentifiers", Func.SpelledIdentifiers);
}

void Printer::printVariables(const Function &Func, VariableKind Kind,
                             StringRef Title) {
  std::vector<VariableId> Variables;
  for (const auto [Index, CurrentKind] : enumerate(Func.Variables))
    if (CurrentKind == Kind)
      Variables.emplace_back(static_cast<uint32_t>(Index));
  if (Variables.empty())
    return;
  OS << "  " << Title << ' ';
  print(Variables);
  OS << '\n';
}

void Printer::printFunction(const Function &Func) {
  printSignature(Func);
  OS << " {  ; ";
  print(Func.Loc);
  OS << '\n';
  printVariables(Func, VariableKind::Local, "locals");
  printVariables(Func, VariableKind::Reference, "references");
  for (const auto [Index, Try] : enumerate(Func.TryBlocks)) {
    OS << "  try" << Index;
    if (Try.Parent != NoIndex)
      OS << " in try" << Try.Parent;
    OS << " unwinds to bb" << Try.DispatchBlock;
    printField("FirstVariable", Try.FirstVariable);
    printField("CatchTypes", Try.CatchTypes);
    OS << '\n';
  }
  for (const auto [Index, Block] : enumerate(Func.Blocks)) {
    OS << "bb" << Index << ":\n";
    for (const Instruction &Inst : Func.getInstructions(Block)) {
      OS << "  ";
      printInstruction(Inst);
      OS << "  ; ";
      print(Inst.Loc);
      if (!Inst.DisplayName.empty())
        OS << ' ' << Inst.DisplayName;
      OS << '\n';
    }
    OS << "  ";
    printTerminator(Block);
    OS << '\n';
  }
  OS << "}\n";
}

void Printer::printModule(const Module &M) {
  collectNames(M);
  OS << "module";
  printField<int64_t>("SdkMajorVersion", M.SdkMajorVersion);
  printField("ChangesInputs", M.ChangesInputs);
  printField("ParsesFlagsLate", M.ParsesFlagsLate);
  OS << '\n';
  for (const auto [Index, Path] : enumerate(M.Paths)) {
    OS << "file" << Index << ' ';
    print(Path);
    OS << '\n';
  }
  for (const Class &DynamicClass : M.Classes) {
    OS << "\nclass ";
    print(DynamicClass.Id);
    printField("Bases", DynamicClass.Bases);
    printField("IsMock", DynamicClass.IsMock);
    printField("Destructors", DynamicClass.Destructors);
    OS << '\n';
    for (const auto &[Method, Overrider] : DynamicClass.Overriders) {
      OS << "  ";
      print(Method);
      OS << " -> ";
      print(Overrider);
      OS << '\n';
    }
  }
  for (const Function &Func : M.Functions) {
    OS << '\n';
    printFunction(Func);
  }
  for (const std::string &Rule : M.MatchedRules)
    OS << "matched " << Rule << '\n';
  for (const SyntacticFinding &Finding : M.SyntacticFindings) {
    OS << "\nfinding " << Finding.CheckName << ' ';
    print(Finding.Message);
    OS << "  ; ";
    print(Finding.Loc);
    OS << '\n';
  }
}

void printModule(raw_ostream &OS, const Module &M) {
  Printer(OS).printModule(M);
}

void printFunction(raw_ostream &OS, const Function &Func) {
  Printer(OS).printFunction(Func);
}

raw_ostream &operator<<(raw_ostream &OS, const Instruction &Inst) {
  Printer(OS).printInstruction(Inst);
  return OS;
}

raw_ostream &operator<<(raw_ostream &OS, const AccessPath &Path) {
  Printer(OS).print(Path);
  return OS;
}

raw_ostream &operator<<(raw_ostream &OS, PathElement Element) {
  Printer(OS).print(Element);
  return OS;
}

raw_ostream &operator<<(raw_ostream &OS, VariableId Variable) {
  Printer(OS).print(Variable);
  return OS;
}

LLVM_DUMP_METHOD void Instruction::dump() const {
  llvm::errs() << *this << '\n';
}

LLVM_DUMP_METHOD void Function::dump() const {
  printFunction(llvm::errs(), *this);
}

LLVM_DUMP_METHOD void Module::dump() const { printModule(llvm::errs(), *this); }

} // namespace spanner_tidy::ir
