// Caches of connections to the databases of tenants.
#include "service.h"

namespace depot {
namespace {

class TenantRegistry {
public:
  Connection GetConnection(std::string const &tenant) {
    std::scoped_lock lock(mutex_);
#if FAULTY
    // FAULT: spanner-per-request-client
    auto [entry, inserted] = connections_.try_emplace(
        tenant, spanner::MakeConnection(GetDatabase(tenant)));
#else
    auto [entry, inserted] = connections_.try_emplace(tenant);
    if (inserted)
      entry->second = spanner::MakeConnection(GetDatabase(tenant));
#endif
    return entry->second;
  }

private:
  std::mutex mutex_;
  std::map<std::string, Connection> connections_;
};

class ArchiveRegistry {
public:
  Result<> PingArchive(std::string const &tenant) {
    std::scoped_lock lock(mutex_);
    if (auto found = connections_.find(tenant); found != connections_.end())
      return PingDatabase(found->second);
#if FAULTY
    // FAULT: spanner-per-request-client
    auto connection = spanner::MakeConnection(GetDatabase(tenant + "-archive"));
#else
    auto connection = spanner::MakeConnection(GetDatabase(tenant + "-archive"));
    connections_.emplace(tenant, connection);
#endif
    return PingDatabase(connection);
  }

private:
  std::mutex mutex_;
  std::map<std::string, Connection> connections_;
};

class AuditLog {
public:
  Result<> Append(std::int64_t id) {
    std::scoped_lock lock(mutex_);
#if FAULTY
    Connection connection = connection_.lock();
    if (!connection) {
      // FAULT: spanner-per-request-client
      connection = spanner::MakeConnection(GetDatabase("audit"));
      connection_ = connection;
    }
#else
    if (!connection_)
      connection_ = spanner::MakeConnection(GetDatabase("audit"));
    Connection connection = connection_;
#endif
    return GetOutcome(
        spanner::Client(connection)
            .Commit(spanner::Mutations{
                spanner::MakeInsertMutation("Audit", {"Id"}, id)}));
  }

private:
  std::mutex mutex_;
#if FAULTY
  std::weak_ptr<spanner::Connection> connection_;
#else
  Connection connection_;
#endif
};

class QuotaStore {
public:
  Result<> CheckQuota() {
    std::scoped_lock lock(mutex_);
#if FAULTY
    if (!connection_)
      // FAULT: spanner-per-request-client
      connection_ = spanner::MakeConnection(GetDatabase("quota"));
    auto result = PingDatabase(connection_);
    connection_.reset();
#else
    if (!connection_)
      connection_ = spanner::MakeConnection(GetDatabase("quota"));
    auto result = PingDatabase(connection_);
    if (!result)
      connection_.reset();
#endif
    return result;
  }

private:
  std::mutex mutex_;
  Connection connection_;
};

// A class that hides its client behind a pointer to its implementation.
class Directory {
public:
  Directory();
  ~Directory();
  Result<> FindTenant(std::int64_t id) const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

struct Directory::Impl {
  Connection connection = spanner::MakeConnection(GetDatabase("directory"));
};

Directory::Directory() : impl_(std::make_unique<Impl>()) {}
Directory::~Directory() = default;

Result<> Directory::FindTenant(std::int64_t id) const {
  auto rows =
      spanner::Client(impl_->connection)
          .ExecuteQuery(BindId("SELECT Name FROM Tenants WHERE Id = @id", id));
  return GetOutcome(spanner::GetSingularRow(std::move(rows)));
}

Result<> PingFeatureFlags() {
#if FAULTY
  // FAULT: spanner-per-request-client
  Connection const connection = spanner::MakeConnection(GetDatabase("flags"));
#else
  thread_local Connection const connection =
      spanner::MakeConnection(GetDatabase("flags"));
#endif
  return PingDatabase(connection);
}

} // namespace

void AddTenantRoutes(Router &router) {
  router.Add("/tenant/ping", [registry = std::make_shared<TenantRegistry>()](
                                 Request const &request) {
    return PingDatabase(registry->GetConnection(request.tenant));
  });
  router.Add(
      "/tenant/archive",
      [archives = std::make_shared<ArchiveRegistry>()](Request const &request) {
        return archives->PingArchive(request.tenant);
      });
  router.Add("/tenant/audit",
             [log = std::make_shared<AuditLog>()](Request const &request) {
               return log->Append(request.id);
             });
  router.Add("/tenant/quota",
             [quotas = std::make_shared<QuotaStore>()](Request const &) {
               return quotas->CheckQuota();
             });
  router.Add("/tenant/flags",
             [](Request const &) { return PingFeatureFlags(); });
#if FAULTY
  router.Add("/tenant/find", [](Request const &request) {
    // FAULT: spanner-per-request-client
    Directory const directory;
    return directory.FindTenant(request.id);
  });
#else
  router.Add("/tenant/find", [directory = std::make_shared<Directory>()](
                                 Request const &request) {
    return directory->FindTenant(request.id);
  });
#endif
}

} // namespace depot
