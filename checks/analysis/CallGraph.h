//===--- CallGraph.h - The callers of relevant functions --------*- C++ -*-===//
//
// A function is relevant if it uses Spanner, directly or through its callees.
// In a program that opens a connection, so is one that forks a worker process.
// The graph has edges only into relevant functions, so the remainder of a
// program is scanned only once.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_CALLGRAPH_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_CALLGRAPH_H

#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include <vector>

namespace spanner_tidy {

/// Returns true if \p Inst is part of a call of the Spanner API.
bool usesSpanner(const ir::Instruction &Inst);
bool createsConnection(const ir::Instruction &Inst);

/// One way in which a function is run.
struct CallEdge {
  enum class Kind : uint8_t {
    Call,     ///< It runs once each time that Source is reached.
    Indirect, ///< As Call, through a stored callable.
    Queued,   ///< As Call, from a loop over a container that follows Source.
    Spawn,    ///< As Call, on another thread.
    Once,     ///< It runs at most once in a process.
    Repeat,   ///< It runs many times each time that Source is reached.
    Handler,  ///< It runs for each request.
    Escaped,  ///< An opaque function may run it.
  };

  Kind EdgeKind;
  /// The instruction whose frequency determines that of the callee.
  ProgramPoint Source;
  const LinkedFunction *Callee;
  /// The instruction that invokes the callee. It differs from Source if Source
  /// passes a callable to a helper that invokes it.
  ProgramPoint Invocation;
};

class CallGraph {
public:
  CallGraph(const Program &Prog, DependencyRecorder &Dependencies);

  bool isRelevant(const LinkedFunction &Function) const {
    return IsRelevant[Function.Index];
  }
  /// Returns true if the instruction at \p Point uses Spanner, or may call a
  /// relevant function.
  bool isRelevantCall(const Program &Prog, ProgramPoint Point) const;
  /// Returns the relevant functions, in the order of Program::getFunctions().
  llvm::ArrayRef<const LinkedFunction *> getRelevantFunctions() const {
    return RelevantFunctions;
  }
  llvm::ArrayRef<CallEdge>
  getIncomingEdges(const LinkedFunction &Callee) const {
    return IncomingEdges[Callee.Index];
  }
  llvm::ArrayRef<const CallEdge *>
  getOutgoingEdges(const LinkedFunction &Caller) const {
    return OutgoingEdges[Caller.Index];
  }

  /// Returns the `main` functions that reach \p Function.
  std::vector<const LinkedFunction *>
  findMainFunctions(const LinkedFunction &Function) const;

private:
  llvm::BitVector IsRelevant;
  std::vector<const LinkedFunction *> RelevantFunctions;
  std::vector<std::vector<CallEdge>> IncomingEdges;
  std::vector<std::vector<const CallEdge *>> OutgoingEdges;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_CALLGRAPH_H
