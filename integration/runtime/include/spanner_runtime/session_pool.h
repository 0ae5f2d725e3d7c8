// The reference session pool. Borrow() returns a Lease, whose destructor
// returns the session to the pool.
//
//   auto pool = MakeSessionPool(database, endpoint, credentials);
//   auto lease = (*pool)->Borrow();
//   request.set_session(lease->session());
//   lease->Observe(ToStatus(StubOf(*lease).ExecuteSql(&context, request, &r)));
//
// MakeSessionPool() is in stub_channel.h. Query() in row_iterator.h and
// RunTransaction() in transaction.h borrow a session themselves.

#ifndef SPANNER_RUNTIME_SESSION_POOL_H
#define SPANNER_RUNTIME_SESSION_POOL_H

#include "spanner_runtime/pool_options.h"
#include "spanner_runtime/session_channel.h"
#include <utility>

namespace spanner_runtime {

namespace internal {
class PoolState;
struct Slot;

/// The key, in the metadata of a status, of the type of a missing resource.
inline constexpr char kResourceTypeKey[] = "resource_type";
} // namespace internal

/// A source location. As a default argument, Here() is that of the caller.
struct CallSite {
  static constexpr CallSite Here(char const *file = __builtin_FILE(),
                                 int line = __builtin_LINE()) {
    return {file, line};
  }

  char const *file = "";
  int line = 0;
};

/// What a session is borrowed for. See `PoolOptions::write_fraction`.
enum class Access : std::uint8_t { kRead, kReadWrite };

/// Returns true if `status` reports a missing session, as opposed to a missing
/// table or row. It tests the error's `ResourceInfo`, which ToStatus()
/// preserves, and the message only if there is none.
bool IsSessionLost(Status const &status);

/// Exclusive use of one regular session, or shared use of the multiplexed one.
/// A lease may outlive its pool.
class Lease {
public:
  Lease() = default;
  Lease(Lease &&other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
  Lease &operator=(Lease &&other) noexcept {
    Lease previous(std::move(other));
    std::swap(slot_, previous.slot_);
    return *this;
  }
  ~Lease() { Return(); }

  /// False once moved from or returned; then only Return() may be called.
  explicit operator bool() const { return slot_ != nullptr; }

  /// The session's name, for a request's `session` field.
  std::string const &session() const;
  SessionChannel &channel() const;
  bool is_multiplexed() const;

  /// Returns `status`. Pass the status of each RPC through this method: if the
  /// server has lost the session, the pool replaces it instead of reusing it.
  Status Observe(Status status) const;

  /// Returns the session to the pool before destruction. Idempotent.
  void Return() noexcept {
    if (slot_ != nullptr)
      ReturnSlot(*std::exchange(slot_, nullptr));
  }

private:
  friend class internal::PoolState;
  explicit Lease(internal::Slot &slot) : slot_(&slot) {}
  static void ReturnSlot(internal::Slot &slot) noexcept;

  internal::Slot *slot_ = nullptr;
};

struct OutstandingLease {
  CallSite site;
  std::chrono::milliseconds age;
};

struct PoolStats {
  /// Current values.
  std::int64_t idle = 0;
  std::int64_t in_use = 0;
  std::int64_t waiting = 0;
  /// Cumulative values, since the pool was created.
  std::int64_t peak_in_use = 0;
  std::int64_t borrows = 0;
  std::int64_t waits = 0;
  std::int64_t exhaustions = 0;
  std::int64_t pings = 0;
  /// Each session created is in the pool, or counted in one of the next four.
  std::int64_t created = 0;
  std::int64_t deleted = 0;
  std::int64_t lost = 0;
  std::int64_t failed_deletes = 0;
  /// Multiplexed sessions that were replaced because of their age.
  std::int64_t replaced = 0;
};

/// Every method may be called from any thread.
class SessionPool {
public:
  /// Blocks until `options.min_sessions` sessions exist, distributed evenly
  /// over `channels`, or until the multiplexed session exists.
  static StatusOr<std::unique_ptr<SessionPool>>
  Create(std::vector<std::shared_ptr<SessionChannel>> channels,
         PoolOptions options);

  SessionPool(SessionPool const &) = delete;
  SessionPool &operator=(SessionPool const &) = delete;
  /// Shuts down, if that has not been done, and writes any error to stderr.
  ~SessionPool();

  /// Borrows the session that this thread returned last, or else another that
  /// was returned recently, or else creates one. At
  /// `max_sessions`, callers wait in FIFO order. After `max_wait` the error is
  /// `kResourceExhausted`, and lists the outstanding leases.
  StatusOr<Lease> Borrow(Access access = Access::kRead,
                         CallSite site = CallSite::Here());
  /// Like the overload above, but `max_wait` overrides the pool's timeout.
  StatusOr<Lease> Borrow(Access access, std::chrono::milliseconds max_wait,
                         CallSite site = CallSite::Here());

  /// Evicts and pings the idle sessions that are due, and refills the pool to
  /// `min_sessions`, or replaces a multiplexed session that is a week old.
  /// Returns the first error; the next call retries.
  Status Maintain();

  /// Rejects new borrows, waits up to `grace` for outstanding leases, and
  /// deletes the sessions. The error lists the leases that remain; their
  /// sessions are deleted when they are returned.
  Status Shutdown(std::chrono::milliseconds grace = {});

  /// Returns the outstanding leases, oldest first.
  std::vector<OutstandingLease> Outstanding() const;
  PoolStats Stats() const;
  PoolOptions const &options() const;

private:
  class Maintainer;
  explicit SessionPool(std::shared_ptr<internal::PoolState> state);

  std::shared_ptr<internal::PoolState> state_;
  std::unique_ptr<Maintainer> maintainer_;
};

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_SESSION_POOL_H
