// An in-process Spanner server that responds to queries with scripted results.
// It implements the lifecycle of sessions, transactions and streams, but has no
// SQL engine, stores no data and takes no locks.

#ifndef SPANNER_RUNTIME_TESTING_EMBEDDED_BACKEND_H
#define SPANNER_RUNTIME_TESTING_EMBEDDED_BACKEND_H

#include "google/cloud/status.h"
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace spanner_runtime::testing {

struct ScriptedResult {
  /// The result applies to statements and table names that contain this text.
  std::string match;
  /// A name and a scalar type each, such as "Id INT64".
  std::vector<std::string> columns;
  /// Each value in Spanner's text encoding ("42", "true"), or std::nullopt for
  /// NULL.
  std::vector<std::vector<std::optional<std::string>>> rows;
  /// The number of times that `rows` is sent.
  std::int64_t repeat = 1;
};

class EmbeddedBackend {
public:
  /// Listens on a free loopback port, or throws std::runtime_error.
  EmbeddedBackend();
  EmbeddedBackend(EmbeddedBackend const &) = delete;
  EmbeddedBackend &operator=(EmbeddedBackend const &) = delete;
  ~EmbeddedBackend();

  std::string address() const;

  /// Adds `result`. The most recently added match takes precedence. Without a
  /// match, "SELECT 1" returns 1, other queries return no rows, and DML
  /// modifies one row.
  google::cloud::Status Script(ScriptedResult const &result);

  /// Returns how many times a write was applied. `text` is the whole text of a
  /// DML statement, or the table of a mutation.
  std::int64_t CountWrites(std::string const &text) const;

private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_EMBEDDED_BACKEND_H
