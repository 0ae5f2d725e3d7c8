//===--- Program.h - The modules of a program, linked -----------*- C++ -*-===//
//
// A Program lists the functions of several IR modules and resolves the calls
// between them. The other analyses in this directory build on it. None of them
// has symbolic state or uses a Clang type.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_PROGRAM_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_PROGRAM_H

#include "checks/analysis/ControlFlowGraph.h"
#include "checks/analysis/DominatorTree.h"
#include "checks/analysis/LoopInfo.h"
#include "checks/analysis/ProgramPoint.h"
#include "checks/ir/Module.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace spanner_tidy {

/// The maximum depth to which a recursive analysis follows a chain of calls.
constexpr unsigned MaxCallDepth = 20000;

/// Returns the stack size of a thread that follows calls by recursion, in a
/// program of \p FunctionCount functions. Only touched pages use memory.
unsigned getAnalysisStackSize(size_t FunctionCount);

/// The const methods may be called from several threads at once.
class Program {
public:
  /// \p InputModules must outlive the program. Their order has no effect.
  explicit Program(llvm::ArrayRef<const ir::Module *> InputModules);

  /// Returns the modules, sorted by main file.
  llvm::ArrayRef<const ir::Module *> getModules() const { return Modules; }
  llvm::ArrayRef<LinkedFunction> getFunctions() const { return Functions; }

  /// Returns the definition of \p Id that \p Caller refers to. Returns null if
  /// there is none, or if several executables define one and none of them is
  /// nearest to \p Caller in the directory tree.
  const LinkedFunction *resolveFunction(ir::FunctionId Id,
                                        const LinkedFunction &Caller) const;
  /// Returns every definition of \p Id.
  llvm::SmallVector<const LinkedFunction *, 1>
  getDefinitions(ir::FunctionId Id) const;
  /// Returns the functions that the instruction at \p Call may run. For a
  /// virtual call, they include each override that mayDispatchTo accepts,
  /// unless the method is type-erased.
  llvm::SmallVector<const LinkedFunction *, 2>
  getCallTargets(ProgramPoint Call) const;
  /// Returns false if the virtual call at \p Call cannot run \p Overrider: the
  /// static type of the receiver excludes it, or it is another file's test
  /// double.
  bool mayDispatchTo(ProgramPoint Call, const LinkedFunction &Overrider) const;
  /// Returns true if many instantiations of one template override \p Method, as
  /// in a wrapper for callables. A call of it is like that of an unknown
  /// callable: the list of overrides says nothing about which one runs.
  bool isTypeErased(ir::FunctionId Method) const {
    return TypeErasedMethods.contains(Method);
  }
  /// Returns true if \p Module defines a test.
  bool hasTests(const ir::Module &Module) const {
    return TestModules.contains(&Module);
  }
  /// Returns true if \p Derived is \p Base or is known to derive from it.
  bool isSameOrDerived(ir::ClassId Derived, ir::ClassId Base) const;
  const ir::Class *findClass(ir::ClassId Id) const {
    return Classes.lookup(Id);
  }

  const ControlFlowGraph &getCFG(const LinkedFunction &Function) const {
    return getCFGAnalyses(Function).CFG;
  }
  const DominatorTree &getDominatorTree(const LinkedFunction &Function) const {
    return getCFGAnalyses(Function).Dominators;
  }
  const LoopInfo &getLoopInfo(const LinkedFunction &Function) const {
    return getCFGAnalyses(Function).Loops;
  }

  /// Returns the index of the basic block that contains \p Point.
  uint32_t getBlockIndex(ProgramPoint Point) const {
    return getCFG(*Point.Function).getBlockIndex(Point.Index);
  }
  /// Returns the innermost loop that repeats \p Point, or null.
  const Loop *getLoopFor(ProgramPoint Point) const;
  bool isInLoop(const Loop &EnclosingLoop, ProgramPoint Point) const;

  using ReferenceMap =
      llvm::DenseMap<ir::FunctionId, llvm::SmallVector<ProgramPoint, 1>>;
  /// The instructions that name each function.
  struct FunctionReferences {
    /// For a destructor, the constructions of the objects that it destroys.
    ReferenceMap Calls;
    ReferenceMap CreationPoints;
  };
  const FunctionReferences &getFunctionReferences() const;

  /// Returns the unique trace that starts at \p CallSite and continues with
  /// \p CalleeTrace.
  const CallTrace *getCallTrace(ProgramPoint CallSite,
                                const CallTrace *CalleeTrace = nullptr) const;

private:
  struct CFGAnalyses {
    explicit CFGAnalyses(const ir::Function &Body)
        : CFG(Body), Dominators(CFG), Loops(CFG) {}

    ControlFlowGraph CFG;
    DominatorTree Dominators;
    LoopInfo Loops;
  };

  uint32_t addDefinition(const ir::Function &Body, const ir::Module &Module);
  void findTypeErasedMethods();
  const CFGAnalyses &getCFGAnalyses(const LinkedFunction &Function) const;

  std::vector<const ir::Module *> Modules;
  std::vector<LinkedFunction> Functions;
  /// The values of the next three maps are indices into Functions.
  llvm::DenseMap<ir::FunctionId, llvm::SmallVector<uint32_t, 1>> Definitions;
  /// For a function with several definitions, the one that a module contains.
  llvm::DenseMap<std::pair<const ir::Module *, ir::FunctionId>, uint32_t>
      LocalDefinitions;
  llvm::DenseMap<ir::FunctionId, llvm::SmallVector<uint32_t, 1>> Overriders;
  llvm::DenseMap<ir::ClassId, const ir::Class *> Classes;
  llvm::DenseSet<const ir::Module *> TestModules;
  llvm::DenseSet<ir::FunctionId> TypeErasedMethods;

  // These caches are filled on demand, and do not affect any result.
  mutable std::vector<std::pair<std::once_flag, std::unique_ptr<CFGAnalyses>>>
      CFGAnalysisCache;
  mutable std::once_flag HasReferences;
  mutable FunctionReferences References;
  mutable std::mutex TraceMutex;
  mutable std::deque<CallTrace> Traces;
  mutable llvm::DenseMap<std::pair<ProgramPoint, const CallTrace *>,
                         const CallTrace *>
      TraceIndex;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_PROGRAM_H
