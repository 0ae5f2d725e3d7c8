//===--- Process.h - Running a program with a timeout -----------*- C++ -*-===//
//
// llvm::sys::ExecuteAndWait implements its timeout with alarm(), which is not
// thread-safe, and does not terminate the children of a wrapper script.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SUPPORT_PROCESS_H
#define SPANNER_TIDY_DRIVER_SUPPORT_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <string>
#include <sys/types.h>

namespace spanner_tidy::driver {

/// Starts the absolute path \p Arguments[0] in the root directory and in a new
/// process group, with no input. It writes all its output to \p OutputFd.
llvm::Expected<pid_t> spawnProcess(llvm::ArrayRef<std::string> Arguments,
                                   llvm::ArrayRef<std::string> Environment,
                                   int OutputFd);

/// Runs the absolute path \p Arguments[0] in the root directory, with no input,
/// and returns its standard output and standard error as one string. It is an
/// error if the exit status is not 0, or if \p Timeout expires, which kills the
/// program's process group.
llvm::Expected<std::string> runProgram(llvm::ArrayRef<std::string> Arguments,
                                       llvm::ArrayRef<std::string> Environment,
                                       std::chrono::seconds Timeout);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SUPPORT_PROCESS_H
