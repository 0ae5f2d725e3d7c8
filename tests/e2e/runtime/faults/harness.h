// Utilities for the faulty functions. spanner-tidy does not analyze harness.cc.

#ifndef FAULTS_HARNESS_H
#define FAULTS_HARNESS_H

#include "google/cloud/spanner/client.h"
#include <google/spanner/v1/spanner.grpc.pb.h>
#include <grpcpp/grpcpp.h>
#include <iostream>

namespace spanner = google::cloud::spanner;
namespace v1 = google::spanner::v1;
using Stub = v1::Spanner::Stub;

constexpr char kDatabase[] = "projects/example/instances/shop/databases/orders";
constexpr char kCountQuery[] = "SELECT COUNT(*) FROM Orders";
/// Too large for the transport to buffer.
constexpr char kScanQuery[] = "SELECT Id, State, Invoice FROM Orders";
constexpr int kRequestCount = 20;

/// The path by which a function exits.
enum class ExitPath { kEnd, kReturn, kThrow };

/// Returns a statement that is invalid for each odd `request`.
inline spanner::SqlStatement MakeStatement(int request) {
  return spanner::SqlStatement(request % 2 == 0 ? kCountQuery : "nonsense");
}

/// Returns the single value of `rows`, or its error code.
inline std::string FormatResult(spanner::RowStream rows) {
  auto row = spanner::GetSingularRow(std::move(rows));
  return row ? std::to_string(row->get<std::int64_t>(0).value())
             : StatusCodeToString(row.status().code());
}

/// Returns options with which a stream delivers each row as it arrives.
inline google::cloud::Options MakeUnbufferedOptions() {
  return google::cloud::Options{}
      .set<spanner::StreamingResumabilityBufferSizeOption>(0);
}

/// Adds `object` to the set of distinct objects, whose size main() prints.
void RecordObject(std::weak_ptr<void const> object);
/// Exits the process without running destructors.
void ExitWithoutDestructors();

void CalledInLoop();
void CreatedInBranch(bool enabled);
void CreatedPerTenant();
void AdminConnectionPerRequest();
void ChannelPerRequest();
void CalledFromOtherFile();

void Transaction(spanner::Client client, ExitPath exit_path);
void TransactionInLoop(spanner::Client client);
void RawSession(Stub &stub, ExitPath exit_path);
void UncheckedRawSession(Stub &stub, ExitPath exit_path);
void RawSessions(Stub &stub, ExitPath exit_path);
void RawTransaction(Stub &stub, std::string const &session, ExitPath exit_path);

void DroppedReader(Stub &stub, std::string const &session, ExitPath exit_path);
void UnstoppedIterator(spanner::Client client, ExitPath exit_path);
void StreamHeldAcrossSleep(spanner::Client client);

#endif // FAULTS_HARNESS_H
