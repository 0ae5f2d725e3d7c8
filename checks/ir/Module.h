//===--- Module.h - The IR of one translation unit --------------*- C++ -*-===//
//
// A module contains no Clang types and is self-contained: analyzing it requires
// neither the source nor the rules. The driver caches modules in serialized
// form.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_MODULE_H
#define SPANNER_TIDY_CHECKS_IR_MODULE_H

#include "checks/ir/Function.h"
#include "spanner_runtime/sizing.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <utility>
#include <vector>

namespace spanner_tidy::ir {

/// A class whose dynamic type affects the analysis: a user class that is
/// polymorphic or has a destructor, a mock, or the receiver of a virtual call.
struct Class {
  ClassId Id;
  /// Its direct and indirect bases, which need not be in Module::Classes.
  std::vector<ClassId> Bases;
  /// It is a test double that a mocking framework generates.
  bool IsMock = false;
  /// The user-provided destructors of the class and its bases, in the order in
  /// which they run.
  std::vector<FunctionId> Destructors;
  /// Each virtual method that it inherits or declares, with its final
  /// overrider.
  std::vector<std::pair<FunctionId, FunctionId>> Overriders;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Id, Self.Bases, Self.IsMock, Self.Destructors,
            Self.Overriders);
  }
};

/// A non-const global variable of user code.
struct MutableGlobal {
  /// The member of GlobalsVariable that represents it.
  PathElement Member;
  /// The translation unit contains its definition.
  bool HasDefinition = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Member, Self.HasDefinition);
  }
};

/// A finding of an AST-matcher check. Those checks run while the module is
/// built, so their findings are cached with it.
struct SyntacticFinding {
  std::string CheckName;
  DebugLoc Loc;
  std::string Message;
  /// The enclosing function, as messages name it.
  std::string FunctionName;
  std::vector<std::pair<DebugLoc, std::string>> Notes;
  /// A serialized FixRequest, or empty.
  std::string Fix;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.CheckName, Self.Loc, Self.Message, Self.FunctionName,
            Self.Notes, Self.Fix);
  }
};

struct Module {
  /// The canonical paths of the source files. The first is the main file.
  std::vector<std::string> Paths;
  std::vector<Function> Functions;
  std::vector<Class> Classes;
  /// The SearchKey of each user function that the module refers to.
  std::vector<std::pair<FunctionId, std::string>> FunctionIdentifiers;
  /// The SearchKey of each user field and global that the module refers to,
  /// except for file-local ones.
  std::vector<std::pair<PathElement, std::string>> MemberIdentifiers;
  /// The major version of the SDK that the source uses, or 0.
  uint32_t SdkMajorVersion = 0;
  /// The configured workload. Its `peak_qps` is 0 if there is none.
  spanner_runtime::Workload Workload;
  /// The module forks, or sets an environment variable or a flag.
  bool ChangesInputs = false;
  /// The module parses flags anywhere but before the other calls of `main`.
  bool ParsesFlagsLate = false;
  /// The identifiers that a file must contain in order to do either.
  std::vector<std::string> InputWriters;
  /// The identifiers that a file must contain in order to fork.
  std::vector<std::string> ForkIdentifiers;
  /// The non-const globals of user code that the module refers to.
  std::vector<MutableGlobal> MutableGlobals;
  /// The text of each handler or resource pattern that had a match, and the
  /// file and line of each such function rule.
  std::vector<std::string> MatchedRules;
  std::vector<SyntacticFinding> SyntacticFindings;

  const std::string &getMainFile() const {
    assert(!Paths.empty() && "module has no main file");
    return Paths.front();
  }

  /// Prints the module to the standard error stream.
  void dump() const;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Paths, Self.Functions, Self.Classes, Self.FunctionIdentifiers,
            Self.MemberIdentifiers, Self.SdkMajorVersion,
            Self.Workload.peak_qps, Self.Workload.mean_transaction_seconds,
            Self.Workload.safety_factor, Self.ChangesInputs,
            Self.ParsesFlagsLate, Self.InputWriters, Self.ForkIdentifiers,
            Self.MutableGlobals, Self.MatchedRules, Self.SyntacticFindings);
  }
};

/// Serializes \p M. Equal modules give equal bytes.
std::string serializeModule(const Module &M);

/// Deserializes and verifies a module. \p Bytes may be arbitrary.
llvm::Expected<Module> deserializeModule(llvm::StringRef Bytes);
/// Like deserializeModule, for \p Bytes that it has accepted before.
Module deserializeVerifiedModule(llvm::StringRef Bytes);

/// Hashes the ID and the instructions of \p Func, without their locations.
uint64_t hashInstructions(const Function &Func);

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_MODULE_H
