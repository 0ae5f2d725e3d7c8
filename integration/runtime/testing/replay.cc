#include "call_record.h"

#include "spanner_runtime/session_pool.h"
#include <algorithm>
#include <map>

namespace spanner_runtime::testing {
namespace {

/// A channel whose calls succeed immediately, without a server.
class NullChannel final : public SessionChannel {
public:
  StatusOr<std::vector<std::string>> Create(int count) override {
    return std::vector<std::string>(count, "session");
  }
  Status Ping(std::string const & /*session*/) override { return {}; }
  Status Delete(std::string const & /*session*/) override { return {}; }
};

} // namespace

std::int64_t ReplayThroughPool(std::vector<Interval> const &work) {
  PoolOptions options;
  options.min_sessions = 0;
  options.max_sessions = std::clamp<std::int64_t>(
      static_cast<std::int64_t>(work.size()), 1, kMostSessions);
  options.max_wait = options.maintenance_interval = {};
  auto const pool =
      SessionPool::Create({std::make_shared<NullChannel>()}, options).value();

  std::multimap<double, Lease> leases_by_end_time;
  for (Interval const &unit : work) {
    leases_by_end_time.erase(leases_by_end_time.begin(),
                             leases_by_end_time.upper_bound(unit.start));
    if (auto lease = pool->Borrow())
      leases_by_end_time.emplace(unit.end, *std::move(lease));
  }
  return pool->Stats().created;
}

} // namespace spanner_runtime::testing
