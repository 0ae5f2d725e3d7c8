//===--- CompilationDatabase.cpp - Loading compile commands ---------------===//

#include "driver/compilation/CompilationDatabase.h"
#include "checks/support/Encoding.h"
#include "checks/support/Paths.h"
#include "driver/compilation/JSONDatabase.h"
#include "driver/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

using clang::tooling::FixedCompilationDatabase;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static constexpr llvm::StringLiteral MissingDatabaseHint =
    "; have the build write one (CMake: -DCMAKE_EXPORT_COMPILE_COMMANDS=ON) "
    "and name its directory with -p, or give the flags after '--'";

llvm::Expected<LoadedDatabase> parseDatabase(StringRef File, StringRef Text) {
  Text.consume_front(ByteOrderMark);
  if (path::extension(File) != ".txt")
    return parseJSONDatabase(File, Text);
  std::string UnusedError;
  return LoadedDatabase{.Path = File.str(),
                        .Commands = FixedCompilationDatabase::loadFromBuffer(
                            path::parent_path(File), Text, UnusedError)};
}

static llvm::Expected<LoadedDatabase> readDatabase(StringRef File) {
  auto Buffer = readFile(File);
  if (!Buffer)
    return Buffer.takeError();
  return parseDatabase(File, (*Buffer)->getBuffer());
}

static std::optional<std::string> findDatabaseFile(StringRef Directory) {
  for (const StringRef Name : {"compile_commands.json", "compile_flags.txt"})
    if (std::string File = getAbsolutePath(Name, Directory); fs::exists(File))
      return File;
  return std::nullopt;
}

llvm::Expected<LoadedDatabase> loadDatabase(StringRef Path) {
  if (fs::is_regular_file(Path))
    return readDatabase(getAbsolutePath(Path));
  if (const std::optional<std::string> File = findDatabaseFile(Path))
    return readDatabase(*File);
  return makeFileError(Path, "there is no compile_commands.json here" +
                                 MissingDatabaseHint);
}

llvm::Expected<LoadedDatabase> findDatabase(StringRef StartPath) {
  const std::string AbsolutePath = getAbsolutePath(StartPath);
  for (StringRef Ancestor = AbsolutePath; !Ancestor.empty();
       Ancestor = path::parent_path(Ancestor))
    for (const std::string &Directory :
         {Ancestor.str(), getAbsolutePath("build", Ancestor)})
      if (const std::optional<std::string> File = findDatabaseFile(Directory))
        return readDatabase(*File);
  return makeFileError(AbsolutePath,
                       "there is no compile_commands.json here or above" +
                           MissingDatabaseHint);
}

LoadedDatabase createFixedDatabase(llvm::ArrayRef<std::string> Flags) {
  return {.Commands = std::make_unique<FixedCompilationDatabase>(
              getAbsolutePath("."), Flags)};
}

} // namespace spanner_tidy::driver
