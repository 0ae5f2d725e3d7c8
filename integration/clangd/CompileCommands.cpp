//===--- CompileCommands.cpp - The build's toolchain in the editor --------===//
//
// With --wrap, the linker redirects clangd's calls of
// CommandMangler::operator() to mangleCommand. CMakeLists.txt defines the
// mangled name.
//
//===----------------------------------------------------------------------===//

#include "driver/compilation/CommandAdjuster.h"
#include "driver/compilation/ToolchainResolver.h"
#include "integration/clangd/BackgroundIndexer.h"
#include "integration/clangd/Clangd.h"
#include "llvm/Support/Path.h"
#include <mutex>

using clang::tooling::CompileCommand;
using llvm::StringRef;
using llvm::sys::path::filename;

namespace spanner_tidy {

using CommandMangler = void(const void *This, CompileCommand &, StringRef);
CommandMangler mangleCommandAsClangd asm("__real_" COMMAND_MANGLER);
CommandMangler mangleCommand asm("__wrap_" COMMAND_MANGLER);

void mangleCommand(const void *This, CompileCommand &Entry, StringRef File) {
  // clangd would treat the arguments after a launcher as inputs and drop them.
  driver::removeUnsupportedArguments(Entry);
  const std::string Compiler =
      Entry.CommandLine.empty() ? "" : Entry.CommandLine.front();
  // This applies CompileFlags from .clangd, which may name another compiler.
  mangleCommandAsClangd(This, Entry, File);
  // If only Output differs, clangd rebuilds the AST but keeps the preamble. So
  // a new index repeats the checks without another parse of the headers.
  Entry.Output +=
      "#" + std::to_string(BackgroundIndexer::getInstance().getGeneration());
  // A file without a database has no compiler to query.
  if (Entry.CommandLine.empty() || Entry.Heuristic == "clangd fallback")
    return;

  // clangd joins the name of a link to the directory of its target, and that
  // path may not exist.
  if (filename(Entry.CommandLine.front()) == filename(Compiler))
    Entry.CommandLine.front() = Compiler;

  // Never destroyed, since clangd's threads may outlive main.
  static auto &Toolchains =
      *new driver::ToolchainResolver(getQueryDriverGlobs());
  static std::string &LastFailure = *new std::string;
  static std::mutex Mutex;
  const std::lock_guard Lock(Mutex);
  Toolchains.revalidate();
  const std::string Failure = driver::addToolchainFlags(Entry, Toolchains);
  if (!Failure.empty() && std::exchange(LastFailure, Failure) != Failure)
    logMessage(Failure);
}

} // namespace spanner_tidy
