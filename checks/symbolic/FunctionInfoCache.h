//===--- FunctionInfoCache.h - Static facts about functions -----*- C++ -*-===//
//
// The engine asks these questions at every call, and their answers do not
// depend on any state. Each is computed on demand, once for each function.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_FUNCTIONINFOCACHE_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_FUNCTIONINFOCACHE_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/Liveness.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/DenseSet.h"
#include <bitset>
#include <optional>
#include <unordered_map>

namespace spanner_tidy {

class Model;

/// A set of global variables that may have false positives.
class GlobalFilter {
public:
  void insert(ir::PathElement Global) { Bits.set(getBitIndex(Global)); }
  void insertAll() { Bits.set(); }
  bool mayContain(ir::PathElement Global) const {
    return Bits[getBitIndex(Global)];
  }
  GlobalFilter &operator|=(const GlobalFilter &Other) {
    Bits |= Other.Bits;
    return *this;
  }

private:
  static constexpr size_t BitCount = 256;

  /// The low bits of a name's hash are not uniformly distributed.
  static size_t getBitIndex(ir::PathElement Global) {
    return (Global.getOpaqueValue() >> 8) % BitCount;
  }

  std::bitset<BitCount> Bits;
};

/// Returns the last call of a user function in \p Body, or null.
const ir::Instruction *findLastUserCall(const ir::Function &Body);

/// Returns true if \p Callee is defined in a header or in the file of \p
/// Caller. Following such a callee makes no result depend on which files were
/// parsed.
bool isParsedWithCaller(const LinkedFunction &Callee,
                        const LinkedFunction &Caller);

class FunctionInfoCache {
public:
  /// The maximum number of instructions in a small function and its callees.
  static constexpr size_t MaxSmallFunctionCost = 120;

  /// \p CallDepth is the executor's recursion depth. The queries recurse on the
  /// same native stack, so they count toward it.
  FunctionInfoCache(const Program &Prog, const CallGraph &Calls,
                    DependencyRecorder &Dependencies, const Model &LibraryModel,
                    unsigned &CallDepth)
      : Prog(Prog), Calls(Calls), Dependencies(Dependencies),
        LibraryModel(LibraryModel), CallDepth(CallDepth) {}

  const Liveness &getLiveness(const LinkedFunction &Function);

  /// Returns true if \p Function has no loop and few instructions.
  bool isSmall(const LinkedFunction &Function);
  /// Returns true if a call from \p Caller to \p Callee is cheap enough to be
  /// followed whether or not a model needs it.
  bool isTrivialCallee(const LinkedFunction &Callee,
                       const LinkedFunction &Caller);

  /// Returns true if \p Function aborts or throws, itself or in its last call.
  /// A helper that reports a fatal error does.
  bool mayEndPath(const LinkedFunction &Function);

  /// Returns true if \p Function writes the field or global \p Member, itself
  /// or in callees that are parsed with it.
  bool mayWriteMember(const LinkedFunction &Function, ir::PathElement Member);

  /// Returns the globals that \p Function may access, directly or in a callee
  /// that is relevant or is parsed with it.
  const GlobalFilter &getAccessedGlobals(const LinkedFunction &Function);

private:
  struct FunctionInfo {
    std::optional<Liveness> Live;
    std::optional<GlobalFilter> AccessedGlobals;
    std::optional<size_t> Cost;
    std::optional<bool> MayEndPath;
    std::optional<llvm::DenseSet<ir::PathElement>> WrittenMembers;
  };

  size_t getCost(const LinkedFunction &Function);

  const Program &Prog;
  const CallGraph &Calls;
  DependencyRecorder &Dependencies;
  const Model &LibraryModel;
  unsigned &CallDepth;
  /// The keys are LinkedFunction::Index. References to the values stay valid.
  std::unordered_map<uint32_t, FunctionInfo> Infos;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_FUNCTIONINFOCACHE_H
