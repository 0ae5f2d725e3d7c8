// A mock owns no real resource, and hides none from the code under test.
// RUN: %verify %s %t
#include "prelude.h"
#include <gmock/gmock.h>

class Sessions {
 public:
  virtual ~Sessions() = default;
  virtual gc::StatusOr<v1::Session> Open() = 0;
};
class RealSessions : public Sessions {
 public:
  gc::StatusOr<v1::Session> Open() override {
    grpc::ClientContext context;
    v1::Session session;
    if (!stub_->CreateSession(&context, {}, &session).ok()) return gc::Status(gc::StatusCode::kInternal, "");
    return session;
  }
  Stub* stub_;
};
class TracedSessions : public Sessions {
 public:
  explicit TracedSessions(Sessions* inner) : inner_(inner) {}
  gc::StatusOr<v1::Session> Open() override { return inner_->Open(); }
  Sessions* inner_;
};
class MockSessions : public Sessions {
 public:
  MOCK_METHOD(gc::StatusOr<v1::Session>, Open, (), (override));
};
class MockConnection : public spanner::Connection {
 public:
  MOCK_METHOD(gc::StatusOr<spanner::DmlResult>, ExecuteDml, (SqlParams), (override));
};

class Output {
 public:
  virtual void Print(int value) {}
};
class FakeOutput : public Output {
 public:
  void Print(int value) override { values.push_back(value); }
  std::vector<int> values;
};
void PrintsInCallback(spanner::Client client, Output& output) {
  (void)client.Commit([&](spanner::Transaction const&) -> Attempt {
    output.Print(1);
    return spanner::Mutations{};
  });
}

bool IsReachable(Sessions& sessions) {
  auto session = sessions.Open(); // expect: missing-defer
  return session.ok();
}

TEST(TracedSessionsTest, LocalMock) {
  testing::NiceMock<MockSessions> mock;
  TracedSessions traced(&mock);
  EXPECT_TRUE(traced.Open().ok());
}

class FixtureTest : public testing::Test {
 protected:
  void SetUp() override { sessions_ = std::make_unique<MockSessions>(); }
  bool OpenThroughTwoLayers() {
    TracedSessions inner(sessions_.get()), outer(&inner);
    return outer.Open().ok();
  }
  std::unique_ptr<Sessions> sessions_;
  spanner::Client client_{std::make_shared<MockConnection>()};
};
TEST_F(FixtureTest, MockInMember) { EXPECT_TRUE(sessions_->Open().ok()); }
TEST_F(FixtureTest, MockInHelper) { EXPECT_TRUE(OpenThroughTwoLayers()); }
TEST_F(FixtureTest, MockInLambda) {
  auto open = [&] { return sessions_->Open().ok(); };
  EXPECT_TRUE(open());
}
TEST_F(FixtureTest, StreamOnMockConnection) { (void)client_.ExecuteQuery(SQL); }
TEST_F(FixtureTest, TransactionOnMockConnection) {
  auto txn = spanner::MakeReadWriteTransaction();
  EXPECT_TRUE(client_.ExecuteDml(txn, SQL).ok());
}
