//===--- Printer.h - The textual form of the IR -----------------*- C++ -*-===//
//
// The text is meant for debugging and for tests, and is never parsed.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_PRINTER_H
#define SPANNER_TIDY_CHECKS_IR_PRINTER_H

#include "checks/ir/Module.h"
#include "llvm/Support/raw_ostream.h"

namespace spanner_tidy::ir {

/// Prints \p M. A hashed ID is printed as a name if \p M contains that name.
void printModule(llvm::raw_ostream &OS, const Module &M);

void printFunction(llvm::raw_ostream &OS, const Function &Func);

/// Prints \p Inst on one line, without its location and without a newline.
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Instruction &Inst);
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const AccessPath &Path);
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, PathElement Element);
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, VariableId Variable);

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_PRINTER_H
