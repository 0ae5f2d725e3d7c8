//===--- ExportDatabase.h - Compile commands for clang-tidy -----*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_EXPORTDATABASE_H
#define SPANNER_TIDY_DRIVER_OUTPUT_EXPORTDATABASE_H

#include "driver/compilation/TranslationUnit.h"
#include <string>

namespace spanner_tidy::driver {

/// Returns the text of a compile_commands.json with which stock clang-tidy
/// parses each unit of \p UnitSet as the driver does.
std::string exportDatabase(const TranslationUnitSet &UnitSet);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_EXPORTDATABASE_H
