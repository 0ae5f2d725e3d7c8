//===--- QueryPolicy.cpp - Which compilers may be executed ----------------===//

#include "driver/compilation/QueryPolicy.h"
#include "checks/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <filesystem>

namespace spanner_tidy::driver {

using llvm::StringRef;
namespace path = llvm::sys::path;

static llvm::Regex compileGlob(StringRef Glob) {
  std::string Expression = "^";
  while (!Glob.empty()) {
    if (Glob.consume_front("**")) {
      Expression += ".*";
    } else if (Glob.consume_front("*")) {
      Expression += "[^/]*";
    } else {
      Expression += llvm::Regex::escape(Glob.take_front());
      Glob = Glob.drop_front();
    }
  }
  return llvm::Regex(Expression + "$");
}

QueryPolicy::QueryPolicy(llvm::ArrayRef<std::string> DriverGlobs) {
  for (const StringRef Glob : DriverGlobs)
    AllowedDrivers.push_back(compileGlob(Glob));
}

std::vector<std::string>
QueryPolicy::findUntrustedRoots(const Command &CompileCommand,
                                StringRef SourceFile, StringRef DatabaseFile) {
  const StringRef SourceDirectory = path::parent_path(SourceFile);
  std::vector<std::string> Roots;
  for (const StringRef SpelledDirectory :
       {SourceDirectory, StringRef(CompileCommand.Directory),
        path::parent_path(DatabaseFile)}) {
    if (SpelledDirectory.empty())
      continue;
    const std::string Directory = getCanonicalPath(SpelledDirectory);
    StringRef Root = Tree.findSuperproject(Directory);
    // Without git, the checkout is the directory that contains both the source
    // and the build, unless that is a top-level directory such as /home.
    if (Root.empty() && Tree.findRepository(SourceDirectory).empty()) {
      Root = Directory;
      while (!Root.empty() && !isWithinDirectory(SourceDirectory, Root))
        Root = path::parent_path(Root);
      if (Root.count('/') < 2)
        Root = Directory;
    }
    if (Root.size() > 1 && !llvm::is_contained(Roots, Root))
      Roots.push_back(Root.str());
  }
  return Roots;
}

/// Resolves the symbolic links in the directory of \p Path, but not its last
/// component: a compiler may depend on the name by which it is called.
static std::string resolveDirectory(StringRef Path) {
  return getAbsolutePath(path::filename(Path),
                         getCanonicalPath(path::parent_path(Path)));
}

llvm::Expected<CompilerQuery>
QueryPolicy::makeQuery(StringRef Compiler,
                       llvm::ArrayRef<std::string> UntrustedRoots) const {
  if (path::is_relative(Compiler) || !llvm::sys::fs::can_execute(Compiler))
    return llvm::createStringError("it was not found");
  const auto IsUntrusted = [&](StringRef Path) {
    return llvm::any_of(UntrustedRoots, [&](StringRef Root) {
      return isWithinDirectory(Path, Root);
    });
  };
  std::string Program = resolveDirectory(Compiler);
  const std::string RealPath = getCanonicalPath(Program);
  const bool IsAllowed =
      llvm::any_of(AllowedDrivers, [&](const llvm::Regex &Glob) {
        return Glob.match(Program) || Glob.match(RealPath) ||
               (!Compiler.contains("/../") && Glob.match(Compiler));
      });
  if (!IsAllowed) {
    if (IsUntrusted(RealPath))
      return llvm::createStringError(
          "it is inside the analyzed repository; to allow running it, pass "
          "--query-driver=" +
          RealPath);
    // A compiler loads files from the directory in which it is invoked, so
    // follow symbolic links until that directory is outside the checkout.
    for (std::error_code EC; !EC && IsUntrusted(Program);)
      Program = resolveDirectory(
          getAbsolutePath(std::filesystem::read_symlink(Program, EC).string(),
                          path::parent_path(Program)));
    if (getCanonicalPath(Program) != RealPath)
      return llvm::createStringError("its link cannot be read");
  }

  CompilerQuery Query{.Arguments = {std::move(Program)}};
  const std::string SearchPath =
      llvm::sys::Process::GetEnv("PATH").value_or("");
  for (const StringRef Directory : llvm::split(SearchPath, ':'))
    if (path::is_absolute(Directory) &&
        (IsAllowed || !IsUntrusted(getCanonicalPath(Directory))))
      Query.ProgramDirectories.push_back(Directory.str());
  return Query;
}

} // namespace spanner_tidy::driver
