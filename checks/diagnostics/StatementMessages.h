//===--- StatementMessages.h - Messages about SQL ---------------*- C++ -*-===//
//
// The syntactic part and the checker of spanner-transaction-mode report the
// same two defects, in these words.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_DIAGNOSTICS_STATEMENTMESSAGES_H
#define SPANNER_TIDY_CHECKS_DIAGNOSTICS_STATEMENTMESSAGES_H

namespace spanner_tidy {

struct StatementMessages {
  const char *Defect;
  /// The note on the text of the statement.
  const char *Statement;
  const char *Advice;
};

inline constexpr StatementMessages ReadOnlyDmlMessages{
    "Spanner rejects DML outside a read-write transaction",
    "this statement is DML",
    "run it in a Commit callback, and pass the callback's transaction"};

inline constexpr StatementMessages NonIdempotentDmlMessages{
    "this partitioned DML is not idempotent, and Spanner may apply it to a row "
    "more than once",
    "this statement computes a column from its own value",
    "run it in a read-write transaction, or add a condition that excludes the "
    "rows that it has updated"};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_DIAGNOSTICS_STATEMENTMESSAGES_H
