//===--- Verifier.h - Well-formedness of the IR -----------------*- C++ -*-===//
//
// The analyses index into a module without bounds checks. The verifier makes
// that safe for a module that was read from a cache or an index file.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_VERIFIER_H
#define SPANNER_TIDY_CHECKS_IR_VERIFIER_H

#include "checks/ir/Module.h"
#include "llvm/Support/Error.h"

namespace spanner_tidy::ir {

/// Returns an error if an index or an ID in \p M is out of range. The message
/// names the function, and the instruction or block.
llvm::Error verifyModule(const Module &M);

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_VERIFIER_H
