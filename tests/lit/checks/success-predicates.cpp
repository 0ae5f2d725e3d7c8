// The name of a predicate on a status marks it as a test for success only by a whole word.
// "Broken" and "Token" contain "ok", but a reconnection after them happens only on failure.
// RUN: %verify %s %t
#include "prelude.h"

gc::Status Send(int index);
void Use(spanner::Client client) { (void)client.ExecuteQuery(SQL); }
bool IsBroken(gc::Status const& status);
bool IsTokenExpired(gc::Status const& status);
bool IsOk(gc::Status const& status);
bool has_succeeded(gc::Status const& status);

void ReconnectsIfBroken(spanner::Database const& db) {
  for (int i = 0; i != 10; ++i) {
    if (IsBroken(Send(i))) Use(spanner::Client(spanner::MakeConnection(db)));
  }
}

void ReconnectsIfTokenExpired(spanner::Database const& db) {
  for (int i = 0; i != 10; ++i) {
    if (IsTokenExpired(Send(i))) Use(spanner::Client(spanner::MakeConnection(db)));
  }
}

void ReconnectsUnlessOk(spanner::Database const& db) {
  for (int i = 0; i != 10; ++i) {
    if (!IsOk(Send(i))) Use(spanner::Client(spanner::MakeConnection(db)));
  }
}

void ReconnectsUnlessSucceeded(spanner::Database const& db) {
  for (int i = 0; i != 10; ++i) {
    if (!has_succeeded(Send(i))) Use(spanner::Client(spanner::MakeConnection(db)));
  }
}

void ConnectsAfterEverySuccess(spanner::Database const& db) {
  for (int i = 0; i != 10; ++i) {
    if (IsOk(Send(i))) Use(spanner::Client(spanner::MakeConnection(db)));  // expect: per-request-client
  }
}
