// Reads and writes text files, run reports and --rows files. On failure, the
// functions throw an exception whose message names the file and the cause.

#ifndef SPANNER_VERIFY_FILES_H
#define SPANNER_VERIFY_FILES_H

#include "report.h"
#include "spanner_runtime/testing/embedded_backend.h"

namespace spanner_verify {

/// Returns the contents of a UTF-8 file, without any byte-order mark.
std::string ReadTextFile(std::string const &path);

/// Replaces a regular file atomically.
void WriteTextFile(std::string const &path, std::string const &text);
/// Throws if WriteTextFile() could not write `path`, so that a long run can
/// fail early.
void CheckWritable(std::string const &path);

Report ReadReport(std::string const &path);
void WriteReport(std::string const &path, Report const &report);

void LoadScriptedResults(std::string const &path,
                         spanner_runtime::testing::EmbeddedBackend &backend);

} // namespace spanner_verify

#endif // SPANNER_VERIFY_FILES_H
