// Exports, which stream results from the generated gRPC stub.
#include "service.h"

namespace depot {
namespace {

v1::ExecuteSqlRequest MakeExportRequest(std::string const &session) {
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  request.set_sql("SELECT * FROM Orders");
  return request;
}

Result<> WritePart(v1::PartialResultSet const &part) {
  if (!(std::cout << part.values_size() << '\n'))
    return MakeError("cannot write the export");
  return {};
}

Result<> ToOutcome(grpc::Status const &status) {
  return status.ok() ? Result<>() : MakeError(status);
}

Result<> ExportAll(Stub &stub, std::string const &session) {
  grpc::ClientContext context;
#if FAULTY
  // FAULT: spanner-unstopped-iterator
  auto reader = stub.ExecuteStreamingSql(&context, MakeExportRequest(session));
  for (v1::PartialResultSet part; reader->Read(&part);)
    DEPOT_TRY(WritePart(part));
#else
  auto reader = stub.ExecuteStreamingSql(&context, MakeExportRequest(session));
  absl::Cleanup cancel = [&] {
    context.TryCancel();
    reader->Finish();
  };
  for (v1::PartialResultSet part; reader->Read(&part);)
    DEPOT_TRY(WritePart(part));
  std::move(cancel).Cancel();
#endif
  return ToOutcome(reader->Finish());
}

Result<> ExportSample(Stub &stub, std::string const &session) {
  grpc::ClientContext context;
  auto reader = stub.ExecuteStreamingSql(&context, MakeExportRequest(session));
  v1::PartialResultSet part;
  if (!reader->Read(&part))
    return ToOutcome(reader->Finish());
#if FAULTY
  // FAULT: spanner-unstopped-iterator
  reader->Finish();
#else
  context.TryCancel();
  reader->Finish();
#endif
  return WritePart(part);
}

bool WaitForEvent(grpc::CompletionQueue &queue) {
  void *tag = nullptr;
  bool ok = false;
  return queue.Next(&tag, &ok) && ok;
}

Result<> ExportThroughQueue(Stub &stub, std::string const &session) {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
#if FAULTY
  // FAULT: spanner-unstopped-iterator
  auto reader = stub.PrepareAsyncExecuteStreamingSql(
      &context, MakeExportRequest(session), &queue);
#else
  auto reader = stub.PrepareAsyncExecuteStreamingSql(
      &context, MakeExportRequest(session), &queue);
#endif
  reader->StartCall(&context);
  v1::PartialResultSet part;
  for (bool is_open = WaitForEvent(queue); is_open;) {
    reader->Read(&part, &part);
    is_open = WaitForEvent(queue);
    if (is_open)
      std::cout << part.values_size() << '\n';
  }
  grpc::Status status;
#if !FAULTY
  reader->Finish(&status, &status);
  WaitForEvent(queue);
#endif
  return ToOutcome(status);
}

// A cursor in the style of the Go client: the caller must call Stop().
class RowIterator {
public:
  RowIterator(Stub &stub, std::string const &session)
      : reader_(
            stub.ExecuteStreamingSql(&context_, MakeExportRequest(session))) {}

  std::optional<v1::PartialResultSet> Next() {
    v1::PartialResultSet part;
    if (!reader_->Read(&part))
      return std::nullopt;
    return part;
  }
  void Stop() {
    context_.TryCancel();
    reader_->Finish();
  }

private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderInterface<v1::PartialResultSet>> reader_;
};

#if !FAULTY
void StopIterator(RowIterator **iterator) { (*iterator)->Stop(); }
#endif

Result<> ExportByCursor(Stub &stub, std::string const &session) {
#if FAULTY
  // FAULT: spanner-unstopped-iterator
  RowIterator rows(stub, session);
  while (auto part = rows.Next())
    DEPOT_TRY(WritePart(*part));
  rows.Stop();
#else
  RowIterator rows(stub, session);
  [[gnu::cleanup(StopIterator)]] RowIterator *guard = &rows;
  while (auto part = guard->Next())
    DEPOT_TRY(WritePart(*part));
#endif
  return {};
}

Result<> ExportFirstPart(Stub &stub, std::string const &session) {
  RowIterator rows(stub, session);
#if FAULTY
  rows.Stop();
  // FAULT: spanner-use-after-finish
  auto part = rows.Next();
#else
  auto part = rows.Next();
  rows.Stop();
#endif
  return part.transform(WritePart).value_or(Result<>());
}

} // namespace

void AddExportRoutes(Router &router, std::shared_ptr<Stub> stub,
                     std::string session) {
  for (auto [name, run_export] : {std::pair{"all", &ExportAll},
                                  {"sample", &ExportSample},
                                  {"queue", &ExportThroughQueue},
                                  {"cursor", &ExportByCursor},
                                  {"first", &ExportFirstPart}})
    router.Add(std::format("/export/{}", name),
               [=](Request const &) { return run_export(*stub, session); });
}

} // namespace depot
