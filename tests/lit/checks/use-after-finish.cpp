// RUN: %verify %s %t
#include "prelude.h"

void Write(spanner::Client client, spanner::Transaction txn) { client.ExecuteDml(txn, SQL); }

void AfterCommit(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto copy = txn;
  client.Commit(txn, {});
  Write(client, copy);  // expect: use-after-finish
}
void Given(spanner::Client client, spanner::Transaction const& txn) {
  client.Rollback(txn);
  client.Rollback(txn);
  client.Commit(txn, {});  // expect: use-after-finish
}
void InLoop(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  while (Unknown()) client.Commit(txn, {});  // expect: use-after-finish
}
void Moved(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  if (!client.Commit(std::move(txn), {})) client.Rollback(txn);  // expect: use-after-finish
}
void Escaped(spanner::Client client) {
  std::optional<spanner::Transaction> kept;
  client.Commit([&](spanner::Transaction txn) -> Attempt {
    kept = txn;
    return spanner::Mutations{};
  });
  client.ExecuteDml(*kept, SQL);  // expect: use-after-finish
}

void Renew(spanner::Transaction* txn);
void Fine(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  absl::Cleanup always = [&] { client.Rollback(txn); };
  if (!client.Commit(txn, {})) client.Rollback(txn);
  txn = spanner::MakeReadWriteTransaction(txn);
  Write(client, txn);
  client.Commit(txn, {});
  Renew(&txn);
  Write(client, txn);
}

void CommitsItsParameterTwice(spanner::Client client, spanner::Transaction txn) {
  client.Commit(txn, {});
  client.Commit(txn, {});  // expect: use-after-finish
}
void IsNotToBlame(spanner::Client client) { CommitsItsParameterTwice(client, spanner::MakeReadWriteTransaction()); }

// The protocol allows a Commit to be retried after a failure, and requires a retry if it returns a precommit token.
bool CommitResentAfterFailure(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto commit = client.Commit(txn, {});
  if (commit.status().code() == gc::StatusCode::kUnavailable) commit = client.Commit(txn, {});
  return commit.ok();
}
bool CommitResentWithToken(Stub& stub, v1::BeginTransactionRequest begin) {
  grpc::ClientContext begin_context, first_context, second_context;
  begin.mutable_options()->mutable_read_write();
  v1::Transaction txn;
  if (!stub.BeginTransaction(&begin_context, begin, &txn).ok()) return false;
  v1::CommitRequest request;
  request.set_transaction_id(txn.id());
  v1::CommitResponse response;
  if (!stub.Commit(&first_context, request, &response).ok()) return false;
  if (!response.has_precommit_token()) return true;
  *request.mutable_precommit_token() = response.precommit_token();
  return stub.Commit(&second_context, request, &response).ok();
}
