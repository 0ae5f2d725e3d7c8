//===--- Command.cpp - A normalized compile command -----------------------===//

#include "driver/compilation/Command.h"
#include "driver/compilation/ClangDriver.h"
#include "llvm/ADT/STLExtras.h"

namespace spanner_tidy::driver {

std::vector<std::string> Command::getArguments() const {
  std::vector<std::string> Arguments = LanguageFlags;
  llvm::append_range(Arguments, llvm::concat<const std::string>(
                                    CodeGenFlags, Macros, ForcedIncludes));
  for (const auto &[Flag, Path] : SearchPath)
    llvm::append_values(Arguments, Flag, Path);
  llvm::append_values(Arguments, "-w", "-fsyntax-only", "-resource-dir",
                      getResourceDirectory(), "-x", "c++", File);
  return Arguments;
}

llvm::StringRef getMacroName(llvm::StringRef Flag) {
  return Flag.drop_front(2).take_until(
      [](char C) { return C == '=' || C == '('; });
}

} // namespace spanner_tidy::driver
