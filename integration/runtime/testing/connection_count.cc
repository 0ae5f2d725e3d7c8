// Counts the connections in a recording. Concurrent connections share sockets,
// so they are distinguished by the calls with which they create sessions.

#include "call_record.h"

#include "spanner_runtime/sizing.h"
#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

namespace spanner_runtime::testing {
namespace {

using Kind = CallRecord::Kind;
using Origin = CallRecord::Origin;

/// The calls of one kind of client in one process, to one database and role.
using Calls = std::vector<CallRecord const *>;

bool IsSocketClosedBefore(Recording const &recording, CallRecord const &call,
                          CallRecord const &later_call) {
  return recording.sockets[call.socket_index].close_time < later_call.start;
}

/// Returns the number of channels of a classic (non-multiplexed) SDK pool. The
/// pool starts with a burst of one batch on each channel, which ends at the
/// first other call or repeated socket.
std::int64_t CountFirstBurstChannels(Recording const &recording,
                                     Calls const &calls) {
  std::set<std::size_t> sockets;
  for (CallRecord const *call : calls) {
    if (call->multiplexed)
      continue;
    if (call->kind != Kind::kCreate ||
        IsSocketClosedBefore(recording, *calls.front(), *call) ||
        !sockets.insert(call->socket_index).second)
      break;
  }
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(sockets.size()));
}

/// A classic pool sends a burst when it is created, and another each time it
/// grows. It grows only when all its sessions are in use, so only its last
/// burst can leave a session unused. The number of last bursts is therefore the
/// number of pools.
std::int64_t CountClassicPools(Recording const &recording, Calls const &calls) {
  std::set<NameId> used_sessions;
  std::set<NameId> discarded_sessions;
  std::size_t replaced_count = 0;
  Calls batches;
  for (CallRecord const *call : calls) {
    if (call->StartsUnitOfWork())
      used_sessions.insert(call->session);
    // The pool discards these sessions, and then refills to its minimum.
    if (call->kind == Kind::kPartition ||
        call->outcome == CallRecord::Outcome::kSessionLost)
      discarded_sessions.insert(call->session);
    if (call->kind != Kind::kCreate || call->multiplexed)
      continue;
    if (replaced_count + call->created_sessions.size() <=
        discarded_sessions.size())
      replaced_count += call->created_sessions.size();
    else
      batches.push_back(call);
  }
  if (batches.empty())
    return 0;

  // A pool whose sockets closed before the latest batch has also sent its last
  // burst.
  CallRecord const &latest_batch = *batches.back();
  bool const has_closed_socket =
      IsSocketClosedBefore(recording, *batches.front(), latest_batch);
  std::set<std::size_t> counted_sockets;
  std::int64_t last_burst_batch_count = 0;
  for (CallRecord const *batch : batches) {
    bool const has_unused_session = std::any_of(
        batch->created_sessions.begin(), batch->created_sessions.end(),
        [&](NameId session) { return !used_sessions.contains(session); });
    bool const is_new_socket =
        counted_sockets.insert(batch->socket_index).second;
    last_burst_batch_count +=
        has_unused_session || (has_closed_socket && is_new_socket) ? 1 : 0;
  }
  return std::max<std::int64_t>(
      1, PartsNeeded(last_burst_batch_count,
                     CountFirstBurstChannels(recording, calls)));
}

std::int64_t CountSdkConnections(Recording const &recording,
                                 Calls const &calls) {
  std::int64_t const multiplexed_count =
      std::ranges::count_if(calls, &CallRecord::multiplexed);
  return multiplexed_count > 0 ? multiplexed_count
                               : CountClassicPools(recording, calls);
}

std::int64_t CountReferencePools(Calls const &calls) {
  std::set<NameId> pools;
  for (CallRecord const *call : calls)
    pools.insert(call->pool);
  return static_cast<std::int64_t>(pools.size());
}

/// Channels with overlapping lifetimes count as one client. A channel that is
/// opened after the previous one has closed counts as another.
std::int64_t CountRawClients(Recording const &recording, Calls const &calls) {
  std::set<std::size_t> sockets;
  CallRecord const *previous = nullptr;
  std::int64_t count = 0;
  for (CallRecord const *call : calls) {
    if (!sockets.insert(call->socket_index).second)
      continue;
    if (previous == nullptr ||
        IsSocketClosedBefore(recording, *previous, *call))
      ++count;
    previous = call;
  }
  return count;
}

} // namespace

std::vector<ConnectionCount> CountConnections(Recording const &recording) {
  std::map<std::tuple<int, Origin, std::string>, Calls> groups;
  std::unordered_map<NameId, std::string const *> target_by_session;
  for (CallRecord const &call : recording.calls) {
    for (NameId const session : call.created_sessions)
      target_by_session[session] = &call.target;
    auto const target = target_by_session.find(
        call.created_sessions.empty() ? call.session
                                      : call.created_sessions.front());
    if (target != target_by_session.end())
      groups[{recording.sockets[call.socket_index].process_id, call.origin,
              *target->second}]
          .push_back(&call);
  }

  std::vector<ConnectionCount> counts;
  for (auto const &[key, calls] : groups) {
    auto const &[process_id, origin, target] = key;
    if (origin == Origin::kSdk)
      counts.push_back({target, CountSdkConnections(recording, calls)});
    else if (origin == Origin::kReferencePool)
      counts.push_back({target, CountReferencePools(calls)});
    else
      counts.push_back({target, CountRawClients(recording, calls)});
  }
  return counts;
}

} // namespace spanner_runtime::testing
