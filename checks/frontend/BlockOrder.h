//===--- BlockOrder.h - The order of basic blocks ---------------*- C++ -*-===//
//
// The IR requires that only the back edges of loops lead to a lower block
// index. Within that constraint, the blocks are in source order.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_BLOCKORDER_H
#define SPANNER_TIDY_CHECKS_FRONTEND_BLOCKORDER_H

#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace spanner_tidy {

/// Maps each statement in the body of a try block to the innermost such block.
using EnclosingTryMap =
    llvm::DenseMap<const clang::Stmt *, const clang::CXXTryStmt *>;

/// Returns the reachable blocks of \p Graph in the order of the IR. Every
/// statement in \p EnclosingTries is assumed to reach its catch clauses.
std::vector<const clang::CFGBlock *>
computeBlockOrder(const clang::CFG &Graph,
                  const EnclosingTryMap &EnclosingTries);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_BLOCKORDER_H
