// SharedConnection() is spanner::MakeConnection() with a process-wide cache,
// keyed by database and options. Header-only.

#ifndef SPANNER_RUNTIME_SHARED_CONNECTION_H
#define SPANNER_RUNTIME_SHARED_CONNECTION_H

#include "google/cloud/spanner/client.h"
#include "spanner_runtime/internal/option_comparison.h"
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace spanner_runtime {
namespace internal {

class ConnectionCache {
public:
  /// The number of option sets that are cached for one database, role and key.
  /// It bounds the cache when a caller passes other options to each call.
  static constexpr std::size_t kMaxEntriesPerKey = 8;

  static ConnectionCache &GetInstance() {
    // Never destroyed: other threads may still be serving requests at exit.
    static auto *const kCache = new ConnectionCache;
    return *kCache;
  }

  std::shared_ptr<spanner::Connection>
  GetConnection(spanner::Database const &database, cloud::Options options,
                std::optional<std::string> key) {
    if (!key && HasUnknownOption(options)) {
      WarnOnce(database, "an option, such as a callback, cannot be compared. "
                         "Pass a key as the third argument");
      return spanner::MakeConnection(database, std::move(options));
    }
    char const *miss_reason = nullptr;
    auto const entry = FindOrInsertEntry(database, std::move(options),
                                         std::move(key), miss_reason);
    if (miss_reason != nullptr)
      WarnOnce(database, miss_reason);
    // Connecting blocks, so only callers of this same entry wait for it.
    std::scoped_lock const lock(entry->mutex);
    if (!entry->connection)
      entry->connection = spanner::MakeConnection(database, entry->options);
    return entry->connection;
  }

private:
  struct Entry {
    cloud::Options options;
    std::string environment;
    std::mutex mutex;
    std::shared_ptr<spanner::Connection> connection;
  };
  using EntryList = std::list<std::shared_ptr<Entry>>;

  /// Returns the values of the variables that override the endpoint and select
  /// the default credentials. They change between tests.
  static std::string ReadEnvironment() {
    std::string values;
    for (char const *name :
         {"SPANNER_EMULATOR_HOST", "GOOGLE_APPLICATION_CREDENTIALS"}) {
      char const *value = std::getenv(name);
      values.append(value == nullptr ? "" : value).push_back('\0');
    }
    return values;
  }

  /// Sets `miss_reason` if the new entry suggests that calls do not share.
  std::shared_ptr<Entry> FindOrInsertEntry(spanner::Database const &database,
                                           cloud::Options options,
                                           std::optional<std::string> key,
                                           char const *&miss_reason) {
    std::string environment = ReadEnvironment();
    // The caller's key stands for whatever cannot be compared.
    Similarity const max_difference =
        key ? Similarity::kUndecidable : Similarity::kEqual;
    std::shared_ptr<Entry> evicted; // Destroyed after the lock is released.
    std::scoped_lock const lock(mutex_);
    EntryList &entries = entries_by_key_[{
        database.FullName(), options.get<spanner::SessionCreatorRoleOption>(),
        std::move(key)}];
    bool has_similar_entry = false;
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
      if ((*entry)->environment != environment)
        continue;
      Similarity const similarity = CompareOptions((*entry)->options, options);
      if (similarity <= max_difference) {
        entries.splice(entries.begin(), entries, entry);
        return entries.front();
      }
      has_similar_entry |= similarity == Similarity::kUndecidable;
    }

    if (entries.size() == kMaxEntriesPerKey) {
      evicted = std::move(entries.back());
      entries.pop_back();
      if (evicted->environment == environment)
        miss_reason = "the calls pass more sets of options than it caches. "
                      "Give the options of a request to its Client";
    }
    if (has_similar_entry)
      miss_reason = "a policy or gRPC's credentials are a different object "
                    "than in an earlier call. Create them once, or pass a key "
                    "as the third argument";
    auto const &entry = entries.emplace_front(std::make_shared<Entry>());
    entry->options = std::move(options);
    entry->environment = std::move(environment);
    return entry;
  }

  void WarnOnce(spanner::Database const &database, char const *reason) {
    if (!has_warned_.exchange(true))
      (void)std::fprintf(stderr,
                         "spanner_runtime: SharedConnection() opened a new "
                         "connection to %s, because %s.\n",
                         database.FullName().c_str(), reason);
  }

  std::atomic<bool> has_warned_{false};
  std::mutex mutex_;
  /// By database, role and the caller's key. Each list is in most recently used
  /// order.
  std::map<std::tuple<std::string, std::string, std::optional<std::string>>,
           EntryList>
      entries_by_key_;
};

} // namespace internal

/// Returns the cached connection for `database` and `options`, and creates it
/// on first use. It never returns a connection that was created with other
/// options. Policies and gRPC's credentials are equal only if they are the same
/// object. With an option that cannot be compared, such as a callback, each
/// call creates a connection. The first call that cannot share writes the
/// reason to stderr.
inline std::shared_ptr<google::cloud::spanner::Connection>
SharedConnection(google::cloud::spanner::Database const &database,
                 google::cloud::Options options = {}) {
  return internal::ConnectionCache::GetInstance().GetConnection(
      database, std::move(options), std::nullopt);
}

/// Like the overload above, but `key` stands for the options that cannot be
/// compared by value: calls with equal keys must pass equivalent ones, and the
/// connection keeps those of the first call. The others are still compared.
inline std::shared_ptr<google::cloud::spanner::Connection>
SharedConnection(google::cloud::spanner::Database const &database,
                 google::cloud::Options options, std::string key) {
  return internal::ConnectionCache::GetInstance().GetConnection(
      database, std::move(options), std::move(key));
}

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_SHARED_CONNECTION_H
