//===--- Main.cpp - The spanner-tidy command ------------------------------===//

#include "driver/commands/CommandLine.h"
#include "driver/output/EmitResults.h"
#include "driver/support/Heap.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <utility>

using namespace spanner_tidy::driver;

static ExitStatus runCommandLine(llvm::ArrayRef<const char *> Arguments) {
  const std::optional<CommandInvocation> Invocation =
      parseCommandLine(Arguments);
  if (!Invocation)
    return ExitStatus::Incomplete;
  CommandResult Status = Invocation->Run(Invocation->Options);
  return Status ? *Status : reportFatalError(Status.takeError());
}

int main(int Argc, const char **Argv) {
  // Exceeding the file size limit is then a write error, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);

  reserveHeap();

  ExitStatus Status = runCommandLine({Argv, Argv + Argc});
  llvm::raw_fd_ostream &OS = llvm::outs();
  OS.flush();
  if (const std::error_code EC = OS.error()) {
    OS.clear_error();
    Status = reportFatalError(
        llvm::createStringError("cannot write the output: " + EC.message()));
  }
  return std::to_underlying(Status);
}
