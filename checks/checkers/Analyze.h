//===--- Analyze.h - The entry point of the analysis ------------*- C++ -*-===//
//
// The analyzer has these stages, of which this header runs the last three:
//
//   rules/RuleSet.h            describes the effects of library functions
//   frontend/ModuleBuilder.h   lowers one AST to an IR module
//   analysis/Program.h         links modules, and analyzes calls and loops
//   symbolic/ and models/      record the events of each resource
//   checkers/Checkers.h        turn events into findings
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_ANALYZE_H
#define SPANNER_TIDY_CHECKS_CHECKERS_ANALYZE_H

#include "checks/analysis/ResultCache.h"
#include "checks/diagnostics/AnalysisResult.h"
#include "llvm/ADT/ArrayRef.h"

namespace spanner_tidy {
namespace ir {
struct Module;
} // namespace ir

/// States how much of the program the modules cover.
enum class AnalysisScope : uint8_t { Partial, WholeProgram };

/// Runs every check on \p Modules. The result does not depend on their order.
AnalysisResult analyzeProgram(llvm::ArrayRef<const ir::Module *> Modules,
                              AnalysisScope Scope,
                              const AnalysisResources &Resources = {});

/// Returns the sorted lines that have an instruction on some feasible path, as
/// positions whose column is 0.
std::vector<SourcePosition>
findReachedLines(llvm::ArrayRef<const ir::Module *> Modules);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_ANALYZE_H
