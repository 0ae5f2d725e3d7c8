"""The C++ templates from which synthetic_project.py writes a project."""

from string import Template

COMMON_HEADER = """#pragma once
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#define SHOP_JOIN2(a, b) a##b
#define SHOP_JOIN(a, b) SHOP_JOIN2(a, b)

namespace shop {
struct Item {
  std::string name;
  long price = 0;
};
using Basket = std::vector<Item>;
using Totals = std::map<std::string, long>;

template <class T> class Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(std::nullopt_t) {}
  bool ok() const { return value_.has_value(); }
  T const& value() const { return *value_; }

 private:
  std::optional<T> value_;
};

// Every component implements this interface.
class Lifecycle {
 public:
  virtual ~Lifecycle() = default;
  virtual bool Init() = 0;
  virtual bool Run() = 0;
  virtual bool Stop() = 0;
};
}
"""

# Each platform header repeats this section.
PLATFORM_SECTION = Template("""
namespace shop {
// A record with its attributes. The registry below indexes records by key, and tells its listeners of each change.
struct ${name}Record {
  std::string key;
  std::vector<long> samples;
  std::map<std::string, std::string> labels;
};

class ${name}Registry {
 public:
  using Listener = std::function<void(${name}Record const&)>;

  // Adds or replaces the record, and then calls each listener in the order of its registration.
  void Put(${name}Record record) {
    auto stored = std::make_shared<${name}Record>(std::move(record));
    records_[stored->key] = stored;
    for (auto const& listener : listeners_) listener(*stored);
  }

  // Returns a copy of the record with the given key, or an error if there is none.
  Result<${name}Record> Find(std::string const& key) const {
    auto found = records_.find(key);
    if (found == records_.end()) return std::nullopt;
    return *found->second;
  }

  // Returns the keys of the records for which the predicate is true.
  template <class Predicate> std::vector<std::string> Select(Predicate predicate) const {
    std::vector<std::string> keys;
    for (auto const& [key, record] : records_)
      if (predicate(*record)) keys.push_back(key);
    return keys;
  }

  void Listen(Listener listener) { listeners_.push_back(std::move(listener)); }

 private:
  std::map<std::string, std::shared_ptr<${name}Record>> records_;
  std::vector<Listener> listeners_;
};
}
""")

HELPER = Template("""
shop::Totals ${name}(shop::Basket basket, long floor) {
  std::sort(basket.begin(), basket.end(),
            [](auto const& a, auto const& b) { return a.price < b.price; });
  shop::Totals totals;
  for (auto const& item : basket) {
    if (item.price < floor + ${number}) continue;
    totals[item.name] += item.price;
  }
  return totals;
}
""")

COMPONENT_HEADER = Template("""
class ${name} : public shop::Lifecycle {
 public:
  bool Init() override;
  bool Run() override;
  bool Stop() override;

 private:
  std::vector<std::unique_ptr<${name}>> children_;
};
""")

COMPONENT = Template("""
bool ${name}::Init() { return children_.empty() || children_.front()->Init(); }
bool ${name}::Run() { return children_.empty() || children_.front()->Run(); }
bool ${name}::Stop() { return children_.empty() || children_.back()->Stop(); }
""")

REPOSITORY_INTERFACE = Template("""
class ${name} : public shop::Lifecycle {
 public:
${methods}};
std::unique_ptr<${name}> Make${name}();
""")

REPOSITORY = Template("""
namespace spanner = google::cloud::spanner;
namespace {
std::shared_ptr<spanner::Connection> Shared() {
  static auto connection = ${connection_call};
  return connection;
}

class Spanner${name} : public ${name} {
 public:
  bool Init() override { return Shared() != nullptr; }
  bool Run() override { return true; }
  bool Stop() override { return true; }
${methods}};
}
std::unique_ptr<${name}> Make${name}() { return std::make_unique<Spanner${name}>(); }
""")

QUERY = Template("""
  long ${name}(std::string const& customer) override {
    spanner::Client client(${connection});
    auto rows = client.ExecuteQuery(spanner::SqlStatement(
        "SELECT Name, Price FROM Items${number} WHERE Customer = @customer",
        {{"customer", spanner::Value(customer)}}));
    long total = 0;
    for (auto& row : spanner::StreamOf<std::tuple<std::string, std::int64_t>>(rows)) {
      if (!row) return -1;
      total += std::get<1>(*row);
    }
    return total;
  }
""")

COMMIT = Template("""
  long ${name}(std::string const& customer) override {
    spanner::Client client(${connection});
    auto done = client.Commit(
        [&](auto txn) -> google::cloud::StatusOr<spanner::Mutations> {
          auto changed = client.ExecuteDml(
              txn, spanner::SqlStatement("UPDATE Totals SET N = N + 1 WHERE Id = ${number}"));
          if (!changed) return changed.status();
          return spanner::Mutations{
              spanner::MakeInsertMutation("Audit", {"Customer"}, customer)};
        });
    return done.ok() ? 0 : -1;
  }
""")

ROUTE = Template("""  server.Get("/${name}", [&](httplib::Request const& request, httplib::Response& response) {
    response.set_content(std::to_string(${repository}.${name}(request.path)), "text/plain");
  });
""")

MOCK = Template("""
class Mock${name} : public ${name} {
 public:
  MOCK_METHOD(bool, Init, (), (override));
  MOCK_METHOD(bool, Run, (), (override));
  MOCK_METHOD(bool, Stop, (), (override));
${methods}};
""")

TEST = Template("""
TEST(${name}Test, ${method}ReturnsTotal) {
  testing::StrictMock<Mock${name}> mock;
  EXPECT_CALL(mock, ${method}(testing::HasSubstr("a"))).WillOnce(testing::Return(7));
  ${name}& repository = mock;
  EXPECT_EQ(repository.${method}("alice"), 7);
}
""")
