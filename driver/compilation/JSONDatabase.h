//===--- JSONDatabase.h - Parsing compile_commands.json ---------*- C++ -*-===//
//
// Clang's own reader parses JSON as YAML, which is slow, and its errors name
// neither the line nor the entry. This one uses llvm::json, and keeps the valid
// entries of a file that also has malformed ones.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_JSONDATABASE_H
#define SPANNER_TIDY_DRIVER_COMPILATION_JSONDATABASE_H

#include "driver/compilation/CompilationDatabase.h"

namespace spanner_tidy::driver {

/// Parses \p Text, the content of \p File.
llvm::Expected<LoadedDatabase> parseJSONDatabase(llvm::StringRef File,
                                                 llvm::StringRef Text);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_JSONDATABASE_H
