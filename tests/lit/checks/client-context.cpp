// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

using Reader = std::unique_ptr<grpc::ClientReaderInterface<v1::PartialResultSet>>;
using Clock = std::chrono::system_clock;
v1::ExecuteSqlRequest const& Request();
v1::ResultSet* Result();
void Configure(grpc::ClientContext* context);

grpc::Status Send(Stub& stub, grpc::ClientContext& context) { return stub.ExecuteSql(&context, Request(), Result()); }
grpc::Status Drain(Reader const& reader) {
  for (v1::PartialResultSet message; reader->Read(&message);) {}
  return reader->Finish();
}

// A second call.
grpc::Status Twice(Stub& stub, v1::GetSessionRequest const& request, v1::Session* session) {
  grpc::ClientContext context;
  RETURN_IF_ERROR(stub.GetSession(&context, request, session));
  Configure(&context);
  return Send(stub, context);  // expect: client-context
}
grpc::Status ContextOfCaller(Stub& stub, grpc::ClientContext* context) {
  if (Send(stub, *context).ok()) return {};
  return Send(stub, *context);  // expect: client-context
}
struct Store {
  grpc::Status Load(Stub& stub) { return Send(stub, context); }
  grpc::ClientContext context;
};
grpc::Status MemberContext(Stub& stub) {
  Store store;
  RETURN_IF_ERROR(store.Load(stub));
  return store.Load(stub);  // expect: client-context
}
void StaticContext(httplib::Server& server, Stub& stub) {
  server.Get("/", [&](httplib::Request const&, httplib::Response& response) {
    static grpc::ClientContext context;
    response.status = stub.ExecuteSql(&context, Request(), Result()).ok();  // expect: client-context
  });
}

// CHECK-LABEL: bool Retry(
// CHECK-NEXT: for (int attempt
// CHECK-NEXT: grpc::ClientContext context;
// CHECK-NEXT: context.set_deadline(deadline);
// CHECK-NEXT: context.AddMetadata(
bool Retry(Stub& stub, Clock::time_point const deadline) {
  grpc::ClientContext context;
  context.set_deadline(deadline);
  for (int attempt = 0; attempt != 3; ++attempt) {
    context.AddMetadata("key", "value");
    if (stub.ExecuteSql(&context, Request(), Result()).ok()) return true;  // fix: client-context
  }
  return false;
}
bool Resume(Stub& stub) {
  grpc::ClientContext context;
  context.set_deadline(Clock::now() + std::chrono::seconds(1));
  while (Unknown()) {
    auto reader = stub.ExecuteStreamingSql(&context, Request());  // fix: client-context
    for (v1::PartialResultSet message; reader->Read(&message);) {}
    if (reader->Finish().ok()) return true;
  }
  return false;
}
grpc::Status InMacro(Stub& stub) {
  grpc::ClientContext context;
  while (Unknown()) {
    RETURN_IF_ERROR(stub.ExecuteSql(&context, Request(), Result()));  // fix: client-context
  }
  return {};
}
void RunWithRetry(std::function<grpc::Status()> const& attempt) {
  while (!attempt().ok()) {}
}
void InRetriedCallable(Stub& stub) {
  grpc::ClientContext context;
  RunWithRetry([&] { return Send(stub, context); });  // expect: client-context
}
std::string UsedAfterLoop(Stub& stub) {
  grpc::ClientContext context;
  while (Unknown()) {
    if (stub.ExecuteSql(&context, Request(), Result()).ok()) break;  // expect: client-context
  }
  return context.peer();
}
void SetterConsumesItsArgument(Stub& stub, std::shared_ptr<grpc::CallCredentials> credentials) {
  grpc::ClientContext context;
  context.set_credentials(std::move(credentials));
  while (Unknown()) {
    if (stub.ExecuteSql(&context, Request(), Result()).ok()) break;  // expect: client-context
  }
}

grpc::Status AdminStub(google::spanner::admin::database::v1::DatabaseAdmin::StubInterface& stub) {
  grpc::ClientContext context;
  google::protobuf::Empty empty;
  RETURN_IF_ERROR(stub.DropDatabase(&context, {}, &empty));
  return stub.DeleteBackup(&context, {}, &empty);  // expect: client-context
}
using Contexts = std::vector<std::unique_ptr<grpc::ClientContext>>;
void RetriesElement(Stub& stub, Contexts const& contexts) {
  for (std::size_t index = 0; index != contexts.size(); ++index)
    while (!Send(stub, *contexts[index]).ok()) {}  // expect: client-context
}
grpc::Status SameElement(Stub& stub, std::deque<grpc::ClientContext>& contexts) {
  for (auto& context : contexts) {
    RETURN_IF_ERROR(Send(stub, context));
    RETURN_IF_ERROR(Send(stub, context));  // expect: client-context
  }
  contexts.emplace_back();
  RETURN_IF_ERROR(Send(stub, contexts.back()));
  return stub.ExecuteSql(&contexts.back(), Request(), Result());  // expect: client-context
}

struct ShardCall {
  grpc::ClientContext context;
  v1::ResultSet result;
};
void MemberOfElement(Stub& stub, std::deque<ShardCall>& calls) {
  for (auto& call : calls)
    if (!stub.ExecuteSql(&call.context, Request(), &call.result).ok())
      stub.ExecuteSql(&call.context, Request(), &call.result);  // expect: client-context
}

// One call for each context.
grpc::Status OtherElements(Stub& stub, std::deque<grpc::ClientContext>& contexts, std::size_t index) {
  auto& first = contexts[0];
  auto& second = contexts[1];
  RETURN_IF_ERROR(Send(stub, first));
  RETURN_IF_ERROR(Send(stub, second));
  RETURN_IF_ERROR(Send(stub, contexts[index++]));
  RETURN_IF_ERROR(Send(stub, contexts[index]));
  while (Unknown()) RETURN_IF_ERROR(Send(stub, contexts[++index]));
  for (auto position = contexts.begin(); position != contexts.end(); ++position) RETURN_IF_ERROR(Send(stub, *position));
  while (Unknown()) {
    contexts.emplace_front();
    RETURN_IF_ERROR(Send(stub, contexts[0]));
  }
  return {};
}
struct Factory {
  std::unique_ptr<grpc::ClientContext> Create() const;
  void Renew();
  std::unique_ptr<grpc::ClientContext> current;
};
grpc::Status ExclusiveBranches(Stub& stub, bool flag) {
  grpc::ClientContext context;
  if (flag) RETURN_IF_ERROR(Send(stub, context));
  return flag ? grpc::Status() : Send(stub, context);
}
grpc::Status Recreated(Stub& stub, Factory& factory) {
  std::optional<grpc::ClientContext> optional;
  std::unique_ptr<grpc::ClientContext> pointer;
  grpc::ClientContext local;
  for (int attempt = 0; attempt != 3; ++attempt) {
    optional.emplace();
    RETURN_IF_ERROR(Send(stub, *optional));
    pointer = std::make_unique<grpc::ClientContext>();
    RETURN_IF_ERROR(Send(stub, *pointer));
    RETURN_IF_ERROR(Send(stub, local));
    local.~ClientContext();
    new (&local) grpc::ClientContext;
  }
  return {};
}
grpc::Status FromOpaqueCode(Stub& stub, Factory const& factory, Factory& holder) {
  RETURN_IF_ERROR(Send(stub, *factory.Create()));
  RETURN_IF_ERROR(Send(stub, *factory.Create()));
  RETURN_IF_ERROR(Send(stub, *holder.current));
  holder.Renew();
  return Send(stub, *holder.current);
}
grpc::Status Elements(Stub& stub, int count) {
  std::vector<std::unique_ptr<grpc::ClientContext>> contexts;
  for (int index = 0; index != count; ++index) contexts.push_back(std::make_unique<grpc::ClientContext>());
  for (auto& context : contexts) RETURN_IF_ERROR(Send(stub, *context));
  grpc::ClientContext array[2];
  for (int index = 0; index != 2; ++index) RETURN_IF_ERROR(Send(stub, array[index]));
  return {};
}

// The lifetime of a reader's context.
Reader ReturnedReader(Stub& stub) {
  auto context = std::make_unique<grpc::ClientContext>();
  return stub.ExecuteStreamingSql(context.get(), Request());  // expect: client-context
}
grpc::Status CallerOfFaultyFactory(Stub& stub) { return Drain(ReturnedReader(stub)); }
Reader Open(Stub& stub, grpc::ClientContext* context) { return stub.ExecuteStreamingSql(context, Request()); }
grpc::Status InnerScope(Stub& stub) {
  Reader reader;
  {
    grpc::ClientContext context;
    reader = Open(stub, &context);  // expect: client-context
  }
  return Drain(reader);
}
struct Cursor {
  void Start(Stub& stub) {
    grpc::ClientContext context;
    reader = stub.ExecuteStreamingSql(&context, Request());  // expect: client-context
  }
  Reader reader;
};
grpc::Status FinishedInScope(Stub& stub) {
  Reader reader;
  for (int attempt = 0; attempt != 3; ++attempt) {
    grpc::ClientContext context;
    reader = Open(stub, &context);
    if (Unknown()) std::cerr << attempt;
    if (Drain(reader).ok()) break;
  }
  return {};
}
void Keep(std::unique_ptr<grpc::ClientContext> context);
Reader ContextKeptOutOfSight(Stub& stub) {
  auto context = std::make_unique<grpc::ClientContext>();
  auto reader = Open(stub, context.get());
  Keep(std::move(context));
  return reader;
}
std::pair<std::shared_ptr<grpc::ClientContext>, Reader> ReturnedTogether(Stub& stub) {
  auto context = std::make_shared<grpc::ClientContext>();
  auto reader = Open(stub, context.get());
  return {context, std::move(reader)};
}

// The order of members.
// CHECK-LABEL: class Stream {
// CHECK: : context_(new grpc::ClientContext), reader_(nullptr), count_(0) {
// CHECK: std::unique_ptr<grpc::ClientContext> context_;
// CHECK: Reader reader_;
// CHECK-NEXT: int count_;
// CHECK-NEXT: };
class Stream {
 public:
  explicit Stream(Stub& stub) : reader_(nullptr), count_(0), context_(new grpc::ClientContext) {
    reader_ = Open(stub, context_.get());
  }

 private:
  // The rows.
  Reader reader_;
  int count_;
  std::unique_ptr<grpc::ClientContext> context_;  // fix: client-context
};
class ContextMovedAfterUse {
 public:
  ContextMovedAfterUse(Stub& stub, std::unique_ptr<grpc::ClientContext> context)
      : reader_(Open(stub, context.get())), context_(std::move(context)) {}

 private:
  Reader reader_;
  std::unique_ptr<grpc::ClientContext> context_;  // expect: client-context
};
struct InitializedByPosition {
  Reader reader;
  std::unique_ptr<grpc::ClientContext> context;  // expect: client-context
};
grpc::Status UseAggregate(Reader reader) {
  InitializedByPosition call{std::move(reader), nullptr};
  return Drain(call.reader);
}
struct ResetsReader {
  ~ResetsReader() { reader.reset(); }
  Reader reader;
  grpc::ClientContext context;
};
struct RightOrder {
  explicit RightOrder(Stub& stub) : reader(Open(stub, &context)) {}
  grpc::ClientContext context;
  Reader reader;
};
