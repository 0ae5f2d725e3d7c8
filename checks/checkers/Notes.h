//===--- Notes.h - Notes that explain a finding -----------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_NOTES_H
#define SPANNER_TIDY_CHECKS_CHECKERS_NOTES_H

#include "checks/analysis/ExecutionFrequency.h"
#include "checks/analysis/Program.h"
#include "checks/checkers/CacheDefects.h"
#include "checks/diagnostics/Finding.h"
#include "checks/models/Events.h"
#include <string>

namespace spanner_tidy {

void addNote(Finding &Report, ProgramPoint Point, std::string Message);

/// Adds a note for each call of \p Trace after the first, and then the note
/// \p EndpointMessage, unless the endpoint is the position of \p Report.
void addCallTraceNotes(Finding &Report, const CallTrace *Trace,
                       std::string EndpointMessage);

/// Adds notes from the cause of \p Repeats to the function that it reaches.
void addRepetitionNotes(Finding &Report, const Repetition &Repeats);

/// Adds a note on why a cache never hits, if \p Defect is set.
void addCacheNote(Finding &Report, const std::optional<CacheDefect> &Defect);

/// Returns the note for the exit at which \p End leaks its resource.
Note describeExit(const Program &Prog, const Event &End);

/// Adds the note of describeExit, and for an exception the trace to its throw.
void addExitNotes(Finding &Report, const Program &Prog, const Event &End);

/// Returns a phrase such as "for every request".
llvm::StringRef describeRepetition(const Repetition &Repeats);

/// Returns the quoted name of the instruction at \p Point, as in
/// "'Client::Commit'", or "this call" if it has no name.
std::string getQuotedName(ProgramPoint Point);

/// Returns the suffix of \p Trace that starts in the last callback which it
/// enters. A defect in a callback is reported there, and not in the helper that
/// runs callbacks.
const CallTrace *getTraceInCallback(const CallTrace *Trace);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_NOTES_H
