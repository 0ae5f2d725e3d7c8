//===--- ParseWorker.h - The worker side of a parse -------------*- C++ -*-===//
//
// Parses units in a worker process, and defines the messages that it sends for
// each: first the unit's IR, if that was requested, and last the result of the
// parse.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PARSEWORKER_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PARSEWORKER_H

#include "driver/parse/UnitParser.h"
#include "driver/pipeline/ParseTask.h"
#include "driver/pipeline/ScanCache.h"
#include "driver/support/WorkerPool.h"
#include <variant>

namespace spanner_tidy::driver {

using ParseMessage = std::variant<IndexEntry, ParseResult>;

/// Parses the unit of \p Task in \p Mode. After sending the IR, the worker
/// exits unless \p ShouldRetainAST is set. In that case it suspends, and
/// expects the unit's serialized findings when it is resumed.
void runParseWorker(const ParseTask &Task, ParseMode Mode, bool ShouldRetainAST,
                    ScanCache &Scans, WorkerChannel &Parent);

/// Loads the PCH of \p Mode once, and then forks to build the IR of each task
/// that it receives in response to a request. It sends one message for each.
/// The tasks must have equal module settings, and their commands may differ
/// only as replaceMainFile allows.
void runParseServer(ParseMode Mode, ScanCache &Scans, WorkerChannel &Parent);

/// Returns the response to a server's request. \p Task must have been complete
/// when the server started. If it is null, the server exits.
std::string encodeServerTask(const ParseTask *Task);

/// Returns a failed result, with an error that \p Unit was not analyzed because
/// of \p Reason.
ParseResult makeParseFailure(const TranslationUnit &Unit,
                             const llvm::Twine &Reason);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PARSEWORKER_H
