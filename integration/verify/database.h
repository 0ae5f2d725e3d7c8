// Creates a database on an emulator from a file of SQL. The functions throw
// std::runtime_error on failure.

#ifndef SPANNER_VERIFY_DATABASE_H
#define SPANNER_VERIFY_DATABASE_H

#include <string>
#include <vector>

namespace spanner_verify {

struct Statement {
  std::string sql;
  /// "FILE:LINE".
  std::string location;
};

/// Splits the GoogleSQL in `text` at its semicolons, and removes the comments.
/// `path` is used in each statement's location.
std::vector<Statement> SplitStatements(std::string const &text,
                                       std::string const &path);

/// Throws unless a gRPC server accepts a connection at `address` within five
/// seconds.
void CheckServerReachable(std::string const &address);

/// Creates the database `name`, and its instance if that is missing, then
/// executes the DDL and DML in `statements`. Fails without modifying the
/// database if it already exists.
void CreateDatabase(std::string const &address, std::string const &name,
                    std::vector<Statement> const &statements);

} // namespace spanner_verify

#endif // SPANNER_VERIFY_DATABASE_H
