// Commit callbacks that hide or invent an abort, and transactions that are not run again after one.
// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

#define DML spanner::SqlStatement("UPDATE T SET A = 1 WHERE B")
#define CALLBACK [&](spanner::Transaction const& txn) -> Attempt
using gc::StatusCode;
using spanner::Mutations;
bool IsRetryable(gc::Status const& status);

// CHECK: return gc::Status(update.status().code(), update.status().message());
// CHECK: return gc::Status(row.status().code(), "cannot read");
void ReplacesCode(spanner::Client client) {
  (void)client.Commit(CALLBACK {
    auto update = client.ExecuteDml(txn, DML);
    if (!update) return gc::Status(StatusCode::kInternal, update.status().message());  // fix: lost-abort
    auto rows = client.ExecuteQuery(txn, SQL);
    for (auto const& row : rows) {
      if (!row.ok()) {
        std::cerr << row.status();
        return gc::Status(StatusCode::kUnknown, "cannot read");  // fix: lost-abort
      }
    }
    return Mutations{};
  });
}
gc::Status MakeInternalError(std::string message) { return gc::Status(StatusCode::kInternal, message); }
gc::Status ReadInHelper(spanner::Client& client, spanner::Transaction const& txn) {
  auto rows = client.ExecuteQuery(txn, SQL);
  auto row = spanner::GetSingularRow(std::move(rows));
  return row ? gc::Status() : MakeInternalError("cannot read");  // expect: lost-abort
}
absl::Status UpdateInHelper(spanner::Client& client, spanner::Transaction const& txn) {
  auto update = client.ExecuteDml(txn, DML);
  if (!update) return absl::InternalError(update.status().message());  // expect: lost-abort
  return absl::OkStatus();
}
absl::Status ToAbsl(gc::Status const& status) {
  return absl::Status(static_cast<absl::StatusCode>(status.code()), status.message());
}
gc::Status FromAbsl(absl::Status const& status) {
  return gc::Status(static_cast<StatusCode>(status.code()), std::string(status.message()));
}
void ReplacesCodeInHelpers(spanner::Client client) {
  (void)client.Commit(CALLBACK {
    RETURN_IF_ERROR(ReadInHelper(client, txn));
    RETURN_IF_ERROR(FromAbsl(UpdateInHelper(client, txn)));
    return Mutations{};
  });
}
void Throws(spanner::Client client) {
  (void)client.Commit(CALLBACK {
    auto first = client.ExecuteDml(txn, DML);
    if (!first) throw std::runtime_error(first.status().message());  // expect: lost-abort
    auto second = client.ExecuteDml(txn, DML);
    if (!second) throw std::move(second).status();  // expect: lost-abort
    auto third = client.ExecuteDml(txn, DML);
    if (!third) throw gc::RuntimeStatusError(third.status());
    if (client.ExecuteDml(txn, DML).value().RowsModified() == 0) throw std::runtime_error("no row");
    return Mutations{};
  });
}
gc::Status MapCode(gc::Status const& status) {
  switch (status.code()) {
    case StatusCode::kOk: return gc::Status();
    case StatusCode::kAborted: return gc::Status(StatusCode::kAborted, "aborted");
    default: return gc::Status(StatusCode::kInternal, "failed");
  }
}
gc::Status KeepsCode(spanner::Client client) {
  auto commit = client.Commit(CALLBACK {
    RETURN_IF_ERROR(FromAbsl(ToAbsl(client.ExecuteDml(txn, DML).status())));
    RETURN_IF_ERROR(MapCode(client.ExecuteDml(txn, DML).status()));
    auto first = client.ExecuteDml(txn, DML);
    if (first.status().code() == StatusCode::kAborted) return first.status();
    if (!first) return MakeInternalError("cannot update");
    if (first->RowsModified() == 0) return gc::Status(StatusCode::kNotFound, "no row");
    auto second = client.ExecuteDml(txn, DML);
    if (second.status().code() == StatusCode::kAlreadyExists) return MakeInternalError("duplicate");
    if (!second) return IsRetryable(second.status()) ? second.status() : MakeInternalError("cannot update");
    try {
      client.ExecuteDml(txn, DML).value();
    } catch (gc::RuntimeStatusError const& error) {
      if (error.status().code() == StatusCode::kAborted) throw;
      return MakeInternalError("cannot update");
    }
    auto rows = client.ExecuteQuery(spanner::MakeReadOnlyTransaction(), SQL);
    if (!spanner::GetSingularRow(std::move(rows))) return MakeInternalError("cannot read");
    return Mutations{};
  });
  return commit ? gc::Status() : MakeInternalError("cannot commit");
}
// The outcomes of the first switch are too many to stay separate.
#define CASE(code) \
  case StatusCode::code: return absl::StatusCode::code;
absl::StatusCode ToAbslCode(StatusCode code) {
  switch (code) {
    CASE(kCancelled) CASE(kUnknown) CASE(kInvalidArgument) CASE(kDeadlineExceeded) CASE(kNotFound)
    CASE(kAlreadyExists) CASE(kPermissionDenied) CASE(kResourceExhausted) CASE(kFailedPrecondition)
    CASE(kAborted) CASE(kOutOfRange) CASE(kUnimplemented) CASE(kUnavailable) CASE(kDataLoss)
    default: return absl::StatusCode::kInternal;
  }
}
void KeepsCodeThroughSwitch(spanner::Client client) {
  (void)client.Commit(CALLBACK {
    auto update = client.ExecuteDml(txn, DML);
    if (update) return Mutations{};
    bool const is_aborted = ToAbslCode(update.status().code()) == absl::StatusCode::kAborted;
    return gc::Status(is_aborted ? StatusCode::kAborted : StatusCode::kInternal, "cannot update");
  });
}
gc::Status MakeConflict() { return gc::Status(StatusCode::kAborted, "conflict"); }
void InventsAbort(spanner::Client client) {
  (void)client.Commit(CALLBACK {
    auto update = client.ExecuteDml(txn, DML);
    if (!update) return update.status();
    if (update->RowsModified() == 0) return gc::Status(StatusCode::kAborted, "stale");  // expect: lost-abort
    if (update->RowsModified() == 2) return MakeConflict();                             // expect: lost-abort
    if (Unknown()) return FromAbsl(absl::AbortedError("busy"));                         // expect: lost-abort
    return Mutations{};
  });
}

gc::Status RetriesStatement(spanner::Client& client, spanner::Transaction const& txn) {
  gc::Status status;
  for (int attempt = 0; attempt != 3; ++attempt) {
    status = client.ExecuteDml(txn, DML).status();  // expect: unretried-transaction
    if (status.ok()) break;
  }
  return status;
}
gc::Status RetriesStatementOnce(spanner::Client& client, spanner::Transaction const& txn) {
  auto const statement = DML;
  auto update = client.ExecuteDml(txn, statement);
  if (!update) update = client.ExecuteDml(txn, statement);  // expect: unretried-transaction
  return update.status();
}
gc::Status RetriesOnlyCommit(spanner::Client& client, spanner::Transaction const& txn) {
  while (true) {
    auto commit = client.Commit(txn, {});  // expect: unretried-transaction
    if (commit.status().code() != StatusCode::kAborted) return commit.status();
  }
}
gc::Status RetriesOtherFailures(spanner::Client& client, spanner::Transaction const& txn) {
  while (true) {
    auto update = client.ExecuteDml(txn, DML);
    if (update.status().code() != StatusCode::kUnavailable) return update.status();
  }
}
int GoesOnAfterFailure(spanner::Client& client, spanner::Transaction const& txn,
                       std::vector<spanner::SqlStatement> const& statements) {
  int failure_count = 0;
  for (auto const& statement : statements)
    if (!client.ExecuteDml(txn, statement)) ++failure_count;
  return failure_count;
}
gc::Status GivesUpOnStatement(spanner::Client client) {
  while (true) {
    auto txn = spanner::MakeReadWriteTransaction();
    auto update = client.ExecuteDml(txn, DML);
    if (!update) {  // expect: unretried-transaction
      client.Rollback(txn);
      return update.status();
    }
    auto commit = client.Commit(txn, {});
    if (commit.status().code() != StatusCode::kAborted) return commit.status();
  }
}
gc::Status RetriesAll(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  for (int attempt = 0;; ++attempt) {
    auto update = client.ExecuteDml(txn, DML);
    gc::Status status = update ? client.Commit(txn, {}).status() : update.status();
    if (status.code() == StatusCode::kAborted && attempt < 5) {
      txn = spanner::MakeReadWriteTransaction(txn);
      continue;
    }
    if (!update) client.Rollback(txn);
    return status;
  }
}
gc::Status RetriesEach(spanner::Client client) {
  while (true) {
    auto txn = spanner::MakeReadWriteTransaction();
    auto update = client.ExecuteDml(txn, DML);
    if (!update) {
      client.Rollback(txn);
      if (update.status().code() == StatusCode::kAborted) continue;
      return update.status();
    }
    auto commit = client.Commit(txn, {});
    if (commit.status().code() != StatusCode::kAborted) return commit.status();
  }
}

// CHECK: bool CommitsOnce(
// CHECK-NEXT: return client.Commit(spanner::Mutations{mutation}).ok();
bool CommitsOnce(spanner::Client client, spanner::Mutation mutation) {
  auto txn = spanner::MakeReadWriteTransaction();
  return client.Commit(std::move(txn), {mutation}).ok();  // fix: unretried-transaction
}
// CHECK: client.Commit(mutations).value();
void CommitsTemporary(spanner::Client client, Mutations mutations) {
  client.Commit(spanner::MakeReadWriteTransaction(), mutations).value();  // fix: unretried-transaction
}
void CommitsWithOptions(spanner::Client client, Mutations mutations) {
  auto txn = spanner::MakeReadWriteTransaction(spanner::Transaction::ReadWriteOptions().WithTag("tag"));
  client.Commit(txn, mutations).value();  // expect: unretried-transaction
}
gc::Status LeavesRetryToCaller(spanner::Client client, Mutations mutations) {
  return client.Commit(spanner::MakeReadWriteTransaction(), mutations).status();
}
bool CommitsAfterStatement(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  (void)client.ExecuteDml(txn, DML);
  return client.Commit(txn, {}).ok();
}

// A status that is thrown and caught.
void Update(spanner::Client& client, spanner::Transaction const& txn) { client.ExecuteDml(txn, DML).value(); }
gc::Status TranslateCurrentException();
struct DatabaseError {
  gc::Status status;
};
void CatchesStatus(spanner::Client client) {
  (void)client.Commit(CALLBACK {
    try {
      Update(client, txn);
    } catch (std::exception const& error) {
      return gc::Status(StatusCode::kInternal, error.what());  // expect: lost-abort
    }
    return Mutations{};
  });
  (void)client.Commit(CALLBACK {
    try {
      if (auto update = client.ExecuteDml(txn, DML); !update) throw update.status();
    } catch (gc::Status const& status) {
      return gc::Status(StatusCode::kUnknown, status.message());  // expect: lost-abort
    }
    return Mutations{};
  });
}
void KeepsCaughtAbort(spanner::Client client) {
  (void)client.Commit(CALLBACK {
    try {
      Update(client, txn);
    } catch (gc::RuntimeStatusError const& error) {
      if (error.status().code() == StatusCode::kAborted) throw;
      return gc::Status(StatusCode::kInternal, error.what());
    }
    return Mutations{};
  });
  (void)client.Commit(CALLBACK {
    try {
      if (auto update = client.ExecuteDml(txn, DML); !update) throw DatabaseError{update.status()};
    } catch (DatabaseError const& error) {
      if (error.status.code() == StatusCode::kAborted) return error.status;
      return gc::Status(StatusCode::kInternal, "update");
    }
    return Mutations{};
  });
  (void)client.Commit(CALLBACK {
    try {
      Update(client, txn);
    } catch (...) {
      if (auto status = TranslateCurrentException(); IsRetryable(status)) return status;
      return gc::Status(StatusCode::kInternal, "update");
    }
    return Mutations{};
  });
}
