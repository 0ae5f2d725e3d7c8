//===--- ExportDatabase.cpp - Compile commands for clang-tidy -------------===//

#include "driver/output/ExportDatabase.h"
#include "checks/support/Encoding.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace spanner_tidy::driver {

std::string exportDatabase(const TranslationUnitSet &UnitSet) {
  llvm::json::Array Entries;
  for (const TranslationUnit &Unit : UnitSet.Units) {
    const Command &Compilation = Unit.CompileCommand;
    llvm::json::Array Arguments;
    for (const std::string &Argument : Compilation.getArguments())
      Arguments.push_back(toValidUTF8(Argument));
    Entries.push_back(
        llvm::json::Object{{"directory", toValidUTF8(Compilation.Directory)},
                           {"file", toValidUTF8(Compilation.File)},
                           {"arguments", std::move(Arguments)}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(Entries)));
}

} // namespace spanner_tidy::driver
