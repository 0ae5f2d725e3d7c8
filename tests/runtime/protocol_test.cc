// Tests of the requests that the pool sends, against a scripted server.

#include "protocol_fields.h"
#include "raw_client.h"
#include "retry.h"
#include "spanner_runtime/net/grpc_utils.h"
#include "spanner_runtime/net/loopback.h"
#include "spanner_runtime/transaction.h"
#include <deque>
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <poll.h>
#include <sys/socket.h>
#include <thread>

namespace spanner_runtime::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

template <typename Message> Message ParseTextProto(std::string const &text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

grpc::Status MakeError(grpc::StatusCode code,
                       google::protobuf::Message const &detail,
                       std::string const &message = "") {
  google::rpc::Status details;
  (void)details.add_details()->PackFrom(detail);
  return {code, message, details.SerializeAsString()};
}

/// Records the requests, and responds as its public members specify. A test
/// sends one request at a time.
class ScriptedService : public v1::Spanner::Service {
public:
  struct ScriptedStream {
    /// In protobuf's text format. The result has one column.
    std::vector<std::string> messages;
    grpc::StatusCode code = grpc::StatusCode::OK;
  };

  std::deque<ScriptedStream> streams;
  /// Once these are used up, a commit succeeds.
  std::deque<grpc::Status> commit_statuses;

  /// The routing headers of each request.
  std::vector<std::string> routes;
  std::vector<std::string> resume_tokens;
  std::vector<v1::BeginTransactionRequest> begin_requests;
  std::vector<std::string> committed_ids;

  grpc::Status CreateSession(grpc::ServerContext * /*context*/,
                             v1::CreateSessionRequest const *request,
                             v1::Session *session) override {
    *session = request->session();
    session->set_name("multiplexed");
    return grpc::Status::OK;
  }

  grpc::Status
  BatchCreateSessions(grpc::ServerContext *context,
                      v1::BatchCreateSessionsRequest const * /*request*/,
                      v1::BatchCreateSessionsResponse *response) override {
    RecordRoute(*context);
    response->add_session()->set_name("d/s" + std::to_string(routes.size()));
    return grpc::Status::OK;
  }

  grpc::Status ExecuteStreamingSql(
      grpc::ServerContext *context, v1::ExecuteSqlRequest const *request,
      grpc::ServerWriter<v1::PartialResultSet> *writer) override {
    RecordRoute(*context);
    resume_tokens.push_back(request->resume_token());
    ScriptedStream stream = std::move(streams.at(0));
    streams.pop_front();
    stream.messages.at(0) += " metadata { row_type { fields {} } }";
    for (std::string const &message : stream.messages)
      writer->Write(ParseTextProto<v1::PartialResultSet>(message));
    return {stream.code, ""};
  }

  grpc::Status BeginTransaction(grpc::ServerContext *context,
                                v1::BeginTransactionRequest const *request,
                                v1::Transaction *transaction) override {
    RecordRoute(*context);
    begin_requests.push_back(*request);
    transaction->set_id("t" + std::to_string(begin_requests.size()));
    return grpc::Status::OK;
  }

  grpc::Status Commit(grpc::ServerContext *context,
                      v1::CommitRequest const *request,
                      v1::CommitResponse * /*response*/) override {
    RecordRoute(*context);
    committed_ids.push_back(request->transaction_id());
    if (commit_statuses.empty())
      return grpc::Status::OK;
    grpc::Status status = commit_statuses.front();
    commit_statuses.pop_front();
    return status;
  }

private:
  void RecordRoute(grpc::ServerContext const &context) {
    std::string route;
    for (auto const &[key, value] : context.client_metadata())
      if (key == "x-goog-request-params")
        route.insert(0, value.data(), value.size());
      else if (key == "x-goog-spanner-route-to-leader" && value == "true")
        route += " to leader";
    routes.push_back(route);
  }
};

class ProtocolTest : public ::testing::Test {
protected:
  ProtocolTest() {
    options.min_sessions = 0;
    options.initial_backoff = 1ms;
    grpc::ServerBuilder builder;
    server_ =
        net::StartLoopbackServer(builder.RegisterService(&service), port_);
  }
  ~ProtocolTest() override {
    if (pool_)
      (void)pool_->Shutdown();
  }

  /// Creates the pool on first use.
  SessionPool &GetPool() {
    if (!pool_)
      pool_ = MakeSessionPool("p/d",
                              {v1::Spanner::NewStub(net::MakePlaintextChannel(
                                  net::FormatLoopbackAddress(port_)))},
                              options)
                  .value();
    return *pool_;
  }

  /// Runs a query, and returns its values, followed by the name of its status.
  std::vector<std::string> ReadStrings() {
    std::vector<std::string> values;
    auto rows = Query(GetPool(), MakeSqlRequest(""));
    while (auto const row = rows.Next())
      values.push_back(row->front().string_value());
    values.push_back(google::cloud::StatusCodeToString(rows.status().code()));
    return values;
  }

  Status CommitMutation(CallSetup const &setup = {}) {
    auto const body = [](Transaction &) {
      return Mutations{ParseTextProto<v1::Mutation>("insert { table: 'T' }")};
    };
    return RunTransaction(GetPool(), body, 1min, setup).status();
  }

  grpc::Status const unavailable{grpc::StatusCode::UNAVAILABLE, ""};
  grpc::Status const aborted{grpc::StatusCode::ABORTED, ""};
  grpc::Status const session_lost = net::MakeSessionNotFoundError("");
  ScriptedService service;
  PoolOptions options;

private:
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<SessionPool> pool_;
};

TEST_F(ProtocolTest, WritesAndSessionCreationAreRoutedToLeader) {
  service.streams = {{{""}}, {{""}}};
  ReadStrings();
  auto transaction = Transaction::Begin(GetPool().Borrow().value()).value();
  EXPECT_FALSE(transaction.Query({}).Next());
  EXPECT_TRUE(transaction.Commit());
  std::string const write_route = "session=d%2Fs1 to leader";
  EXPECT_THAT(service.routes,
              ElementsAre("database=p%2Fd to leader", "session=d%2Fs1",
                          write_route, write_route, write_route));
}

TEST_F(ProtocolTest, LeaderRoutingCanBeDisabled) {
  options.route_to_leader = false;
  EXPECT_EQ(CommitMutation(), Status());
  EXPECT_THAT(service.routes, ElementsAre("database=p%2Fd", "session=d%2Fs1",
                                          "session=d%2Fs1"));
}

TEST_F(ProtocolTest, CommitIsResentAfterTransientErrors) {
  service.commit_statuses = {
      unavailable,
      {grpc::StatusCode::RESOURCE_EXHAUSTED, ""},
      {grpc::StatusCode::INTERNAL, "Received RST_STREAM with error code 2"}};
  EXPECT_EQ(CommitMutation(), Status());
  EXPECT_THAT(service.committed_ids, ElementsAre("t1", "t1", "t1", "t1"));
}

TEST_F(ProtocolTest, OnlyAnAbortResolvesAnAmbiguousCommit) {
  service.commit_statuses = {unavailable, aborted, unavailable, session_lost};
  Status const status = CommitMutation();
  EXPECT_TRUE(IsCommitOutcomeUnknown(status));
  EXPECT_EQ(status.code(), StatusCode::kUnknown);
  EXPECT_THAT(service.committed_ids, ElementsAre("t1", "t1", "t2", "t2"));
  EXPECT_EQ(GetPool().Stats().lost, 1);

  for (auto const code :
       {grpc::StatusCode::UNKNOWN, grpc::StatusCode::INTERNAL,
        grpc::StatusCode::DEADLINE_EXCEEDED, grpc::StatusCode::CANCELLED}) {
    service.commit_statuses = {{code, ""}};
    EXPECT_TRUE(IsCommitOutcomeUnknown(CommitMutation())) << code;
  }
  service.commit_statuses = {{grpc::StatusCode::ALREADY_EXISTS, ""}};
  EXPECT_EQ(CommitMutation().code(), StatusCode::kAlreadyExists);
}

TEST_F(ProtocolTest, RequestedDelayBeyondDeadlineEndsRetries) {
  service.commit_statuses = {MakeError(
      grpc::StatusCode::UNAVAILABLE,
      ParseTextProto<google::rpc::RetryInfo>("retry_delay { seconds: 120 }"))};
  EXPECT_TRUE(
      IsCommitOutcomeUnknown(CommitMutation([](grpc::ClientContext &context) {
        context.set_deadline(std::chrono::system_clock::now() + 1min);
      })));
  EXPECT_THAT(service.committed_ids, ElementsAre("t1"));
}

TEST_F(ProtocolTest, AbortKeepsLeaseAndLostSessionReplacesIt) {
  service.commit_statuses = {aborted, aborted, session_lost};
  EXPECT_EQ(CommitMutation(), Status());
  std::vector<std::string> sessions;
  sessions.reserve(service.begin_requests.size());
  for (auto const &request : service.begin_requests)
    sessions.push_back(request.session());
  EXPECT_THAT(sessions,
              ElementsAre("d/s1", "d/s1", "d/s1", ::testing::Ne("d/s1")));
  EXPECT_EQ(GetPool().Stats().borrows, 2);
}

TEST_F(ProtocolTest, MultiplexedRetryNamesPreviousTransactionOfSameSession) {
  options.multiplexed = true;
  service.commit_statuses = {aborted, aborted, session_lost};
  EXPECT_EQ(CommitMutation(), Status());
  std::vector<std::string> previous_ids;
  for (auto const &request : service.begin_requests) {
    EXPECT_TRUE(internal::kMutationKeyField.IsSet(request));
    previous_ids.push_back(
        internal::kPreviousTransactionField.Get(request.options().read_write())
            .value_or("none"));
  }
  EXPECT_THAT(previous_ids, ElementsAre("none", "t1", "t2", "none"));
  EXPECT_EQ(GetPool().Stats().created, 2);
}

TEST_F(ProtocolTest, StreamResumesWithinChunkedValue) {
  service.streams = {
      {{"values { string_value: 'a' }",
        "values { string_value: 'b' } chunked_value: true resume_token: 'r'",
        "values { string_value: 'c' } values { string_value: 'd' }"},
       grpc::StatusCode::UNAVAILABLE},
      {{"values { string_value: 'c' }"}, grpc::StatusCode::UNAVAILABLE},
      {{"values { string_value: 'c' }", "values { string_value: 'd' }"}}};
  EXPECT_THAT(ReadStrings(), ElementsAre("a", "bc", "d", "OK"));
  EXPECT_THAT(service.resume_tokens, ElementsAre("", "r", "r"));
}

TEST_F(ProtocolTest, OverflowOfBufferPreventsResumptionUntilNextToken) {
  options.resume_buffer_bytes = 0;
  std::string const value = "values { string_value: 'a' }";
  service.streams = {
      {{value, value + " resume_token: 'r'"}, grpc::StatusCode::UNAVAILABLE},
      {{value}, grpc::StatusCode::UNAVAILABLE}};
  EXPECT_THAT(ReadStrings(), ElementsAre("a", "a", "a", "UNAVAILABLE"));
  EXPECT_THAT(service.resume_tokens, ElementsAre("", "r"));
}

TEST_F(ProtocolTest, ListChunksMergeStringsButNotNumbers) {
  service.streams = {{{
      "values { list_value { values { number_value: 1 } } } chunked_value: "
      "true",
      "resume_token: 'nothing else'",
      "values { list_value { values { string_value: 'a' } } } chunked_value: "
      "true",
      "values { list_value { values { string_value: 'b' } values { "
      "string_value: 'c' } } }",
  }}};
  EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(
      Query(GetPool(), {}).Next().value_or(Row(1)).front(),
      ParseTextProto<google::protobuf::Value>(
          "list_value { values { number_value: 1 } values { "
          "string_value: 'ab' } values { string_value: 'c' } }")));
}

TEST_F(ProtocolTest, TruncatedOrMismatchedChunksReturnInternalError) {
  std::string const chunk = "values { string_value: 'a' } chunked_value: true";
  service.streams = {{{chunk}}, {{chunk, "values { bool_value: true }"}}};
  EXPECT_THAT(ReadStrings(), ElementsAre("INTERNAL"));
  EXPECT_THAT(ReadStrings(), ElementsAre("INTERNAL"));
}

TEST(BackoffTest, DelayDoublesUpToMaximumUnlessServerRequestsOne) {
  PoolOptions options;
  options.max_backoff = 40ms;
  internal::Backoff backoff(options);
  for (auto const limit : {10ms, 20ms, 40ms, 40ms}) {
    auto const delay = backoff.ComputeDelay(Status());
    EXPECT_TRUE(delay >= limit / 2 && delay <= limit) << delay.count();
  }
  EXPECT_EQ(backoff.ComputeDelay(ToStatus(
                MakeError(grpc::StatusCode::ABORTED,
                          ParseTextProto<google::rpc::RetryInfo>(
                              "retry_delay { seconds: 1 nanos: 25000000 }")))),
            1025ms);
}

TEST(IsSessionLostTest, ResourceTypeTakesPrecedenceOverMessage) {
  auto const is_lost = [](std::string const &type, std::string const &message) {
    google::rpc::ResourceInfo resource;
    resource.set_resource_type("type.googleapis.com/google.spanner." + type);
    return IsSessionLost(
        ToStatus(MakeError(grpc::StatusCode::NOT_FOUND, resource, message)));
  };
  EXPECT_TRUE(is_lost("v1.Session", "No such session"));
  EXPECT_FALSE(is_lost("admin.database.v1.Database", "Session not found"));
}

TEST(KeepAliveTest, CallOnHalfOpenConnectionFails) {
  // The server completes the HTTP/2 handshake, and then never responds.
  net::FileDescriptor const listener = net::ListenOnLoopback();
  net::FileDescriptor connection;
  std::jthread const server([&] {
    pollfd request{.fd = listener.get(), .events = POLLIN};
    poll(&request, 1, 60000);
    connection = net::FileDescriptor(accept(listener.get(), nullptr, nullptr));
    constexpr char kSettingsAndAck[] = {0, 0, 0, 4, 0, 0, 0, 0, 0,
                                        0, 0, 0, 4, 1, 0, 0, 0, 0};
    EXPECT_GT(write(connection.get(), kSettingsAndAck, sizeof kSettingsAndAck),
              0);
  });
  PoolOptions options;
  options.channels = 1;
  options.retry_timeout = {};
  options.channel_ping_interval = 100ms;
  // CTest sets this variable, and it overrides the endpoint.
  setenv("SPANNER_EMULATOR_HOST",
         net::FormatLoopbackAddress(net::GetLocalPort(listener)).c_str(), 1);
  Status const status = MakeSessionPool("d", "", nullptr, options).status();
  setenv("SPANNER_EMULATOR_HOST", "127.0.0.1:1", 1);
  EXPECT_EQ(status.code(), StatusCode::kUnavailable);
  EXPECT_THAT(status.message(), ::testing::ContainsRegex("keepalive|ping"));
}

} // namespace
} // namespace spanner_runtime::testing
