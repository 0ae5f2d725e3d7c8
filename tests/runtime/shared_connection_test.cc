#include "spanner_runtime/shared_connection.h"

#include "spanner_runtime/testing/fixture.h"
#include <filesystem>
#include <fstream>
#include <regex>
#include <set>
#include <thread>

namespace spanner_runtime::testing {
namespace {

namespace cloud = google::cloud;
namespace spanner = google::cloud::spanner;
using cloud::Options;

Options MakeNewPolicyOptions() {
  return Options{}.set<spanner::SpannerRetryPolicyOption>(
      std::make_shared<spanner::LimitedErrorCountRetryPolicy>(1));
}

Options MakeCallbackOptions() {
  return Options{}.set<cloud::internal::GrpcSetupOption>(
      [](grpc::ClientContext & /*context*/) {});
}

/// Returns the options that the SDK's public headers declare.
std::set<std::string> ListDeclaredOptions() {
  // The name follows `struct`, or is on the line after a deprecation macro.
  std::regex const declaration(R"((?:struct| +) (\w+Option) \{)");
  std::filesystem::path const root = SDK_INCLUDE_DIRECTORY "/google/cloud";
  std::set<std::string> names;
  for (auto const &directory : {root, root / "spanner"})
    for (auto const &file : std::filesystem::directory_iterator(directory)) {
      std::ifstream header(file.path());
      for (std::string line; std::getline(header, line);)
        if (std::smatch match; line.ends_with("Option {") &&
                               std::regex_match(line, match, declaration))
          names.insert(match[1]);
    }
  return names;
}

TEST(OptionComparisonTest, EveryOptionOfTheSdkIsClassified) {
  // Callbacks, a queue without operator==, and views that the cache cannot own.
  std::set<std::string> classified = {
      "CAInMemoryOption",          "GrpcBackgroundThreadsFactoryOption",
      "GrpcCompletionQueueOption", "GrpcSetupOption",
      "GrpcSetupPollOption",       "SslCtxCallbackOption"};
  std::set<std::string> unclassified = ListDeclaredOptions();
  internal::ForEachKnownOption([&](auto *type) {
    std::string const name = ::testing::internal::GetTypeName<
        std::remove_pointer_t<decltype(type)>>();
    std::string const simple_name = name.substr(name.rfind(':') + 1);
    EXPECT_TRUE(unclassified.contains(simple_name)) << "not found: " << name;
    classified.insert(simple_name);
  });
  for (std::string const &name : classified)
    unclassified.erase(name);
  EXPECT_THAT(unclassified, ::testing::IsEmpty());
}

TEST(OptionComparisonTest, OptionsWithoutEqualityAreComparedByValue) {
  auto const with_credentials = [](std::shared_ptr<cloud::Credentials> value) {
    return Options{}.set<cloud::UnifiedCredentialsOption>(std::move(value));
  };
  auto const make_option_sets = [&] {
    std::chrono::system_clock::time_point const expiry;
    std::vector<Options> sets = {
        with_credentials(cloud::MakeInsecureCredentials()),
        with_credentials(cloud::MakeGoogleDefaultCredentials())};
    for (std::string const text : {"a", "b"}) {
      grpc::ChannelArguments arguments;
      arguments.SetString("key", text);
      sets.insert(
          sets.end(),
          {Options{}.set<cloud::GrpcChannelArgumentsNativeOption>(arguments),
           with_credentials(cloud::MakeAccessTokenCredentials(text, expiry)),
           with_credentials(cloud::MakeServiceAccountCredentials(text)),
           with_credentials(cloud::MakeImpersonateServiceAccountCredentials(
               cloud::MakeServiceAccountCredentials(text), "target")),
           with_credentials(cloud::MakeImpersonateServiceAccountCredentials(
               cloud::MakeInsecureCredentials(), "target",
               Options{}.set<cloud::ScopesOption>({text})))});
#if GOOGLE_CLOUD_CPP_VERSION_MAJOR >= 3
      spanner::ReplicaSelection const replica(text);
      sets.insert(
          sets.end(),
          {Options{}.set<cloud::OpenTelemetryTracingOption>(text == "a"),
           Options{}.set<cloud::ProxyOption>(
               cloud::ProxyConfig().set_password(text)),
           Options{}.set<spanner::DirectedReadOption>(
               spanner::IncludeReplicas({replica})),
           Options{}.set<spanner::DirectedReadOption>(
               spanner::ExcludeReplicas({replica})),
           Options{}.set<cloud::experimental::ClientSslCertificateOption>(
               {"certificate", text}),
           with_credentials(cloud::MakeApiKeyCredentials(text)),
           with_credentials(cloud::MakeExternalAccountCredentials(text)),
           with_credentials(cloud::MakeGoogleDefaultCredentials(
               Options{}.set<cloud::ScopesOption>({text})))});
#endif
    }
    return sets;
  };
  auto const first = make_option_sets();
  auto const second = make_option_sets();
  for (std::size_t i = 0; i < first.size(); ++i)
    for (std::size_t j = 0; j < second.size(); ++j)
      EXPECT_EQ(internal::CompareOptions(first[i], second[j]),
                i == j ? internal::Similarity::kEqual
                       : internal::Similarity::kDifferent)
          << i << ", " << j;
}

class SharedConnectionTest : public SpannerTest {
protected:
  spanner::Database const database{
      "test", "test",
      ::testing::UnitTest::GetInstance()->current_test_info()->name()};

  /// Calls a new cache with each of `option_sets`, and returns its stderr.
  std::string CaptureWarnings(std::vector<Options> const &option_sets,
                              std::optional<std::string> const &key = {}) {
    internal::ConnectionCache cache;
    ::testing::internal::CaptureStderr();
    for (Options const &options : option_sets)
      cache.GetConnection(database, options, key);
    return ::testing::internal::GetCapturedStderr();
  }
};

TEST_F(SharedConnectionTest, ConcurrentCallersShareOneConnection) {
  std::vector<std::shared_ptr<spanner::Connection>> connections(16);
  Activity const activity = Observe([&] {
    std::vector<std::jthread> threads;
    threads.reserve(connections.size());
    for (auto &connection : connections)
      threads.emplace_back(
          [this, slot = &connection] { *slot = SharedConnection(database); });
  });
  EXPECT_THAT(activity, OpensConnections(1));
  EXPECT_THAT(connections, ::testing::Each(connections.front()));
}

TEST_F(SharedConnectionTest, DifferentOptionsGetDifferentConnections) {
  std::vector<Options> const option_sets = {
      {},
      Options{}.set<spanner::SessionCreatorRoleOption>("reader"),
      Options{}.set<cloud::GrpcNumChannelsOption>(0),
      Options{}.set<cloud::GrpcNumChannelsOption>(2),
      MakeNewPolicyOptions(),
      MakeNewPolicyOptions()};
  std::set<std::shared_ptr<spanner::Connection>> connections;
  for (int pass = 0; pass < 2; ++pass) {
    for (Options const &options : option_sets)
      connections.insert(SharedConnection(database, options));
    EXPECT_EQ(connections.size(), option_sets.size());
  }
  EXPECT_FALSE(
      connections.contains(SharedConnection({"test", "test", "other"})));
}

TEST_F(SharedConnectionTest, UnknownOptionBypassesCache) {
  struct CustomOption {
    using Type = int;
  };
  auto const default_connection = SharedConnection(database);
  auto const first = SharedConnection(database, Options{}.set<CustomOption>(1));
  EXPECT_NE(first, default_connection);
  EXPECT_NE(first, SharedConnection(database, Options{}.set<CustomOption>(2)));
}

TEST_F(SharedConnectionTest, KeyStandsOnlyForOptionsThatCannotBeCompared) {
  for (auto const make_options : {MakeNewPolicyOptions, MakeCallbackOptions}) {
    auto const first = SharedConnection(database, make_options(), "a");
    EXPECT_EQ(first, SharedConnection(database, make_options(), "a"));
    EXPECT_NE(first, SharedConnection(database, make_options(), "b"));
    EXPECT_NE(first, SharedConnection(database, make_options()));
    EXPECT_NE(
        first,
        SharedConnection(
            database, make_options().set<spanner::RequestTagOption>("t"), "a"));
  }
}

TEST_F(SharedConnectionTest, FirstCallThatCannotShareWritesWarning) {
  std::vector<Options> const callbacks(3, MakeCallbackOptions());
  std::vector<Options> const policies = {
      MakeNewPolicyOptions(), MakeNewPolicyOptions(), MakeNewPolicyOptions()};
  std::vector<Options> tags(10);
  for (int tag = 0; Options &options : tags)
    options.set<spanner::RequestTagOption>(std::to_string(++tag));
  auto const is_one_line_with = [](std::string const &text) {
    return ::testing::MatchesRegex("spanner_runtime: [^\n]*" + text +
                                   "[^\n]*\n");
  };
  EXPECT_THAT(CaptureWarnings(callbacks), is_one_line_with("a callback"));
  EXPECT_THAT(CaptureWarnings(policies), is_one_line_with("different object"));
  EXPECT_THAT(CaptureWarnings(tags), is_one_line_with("more sets of options"));
  EXPECT_EQ(CaptureWarnings(callbacks, "key"), "");
  EXPECT_EQ(CaptureWarnings({policies[0], tags[0], tags[1], policies[0]}), "");
}

TEST_F(SharedConnectionTest, LeastRecentlyUsedEntryIsEvicted) {
  auto const connect_with_tag = [&](int tag) {
    return SharedConnection(database, Options{}.set<spanner::RequestTagOption>(
                                          std::to_string(tag)));
  };
  std::weak_ptr<spanner::Connection> const first = connect_with_tag(0);
  for (int tag = 1; tag <= 8; ++tag) {
    EXPECT_FALSE(first.expired());
    connect_with_tag(tag);
  }
  EXPECT_TRUE(first.expired());
}

TEST_F(SharedConnectionTest, DifferentEmulatorHostGetsNewConnection) {
  auto const first = SharedConnection(database);
  EmbeddedBackend const other_backend;
  setenv("SPANNER_EMULATOR_HOST", other_backend.address().c_str(), 1);
  EXPECT_NE(SharedConnection(database), first);
}

} // namespace
} // namespace spanner_runtime::testing
