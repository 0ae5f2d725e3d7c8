#include "relay.h"

#include <array>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

namespace spanner_runtime::testing {
namespace {

constexpr double kDisconnectDelaySeconds = 0.5;

bool WouldBlock() { return errno == EAGAIN || errno == EINTR; }

/// Appends the available data of `socket` to `bytes`. Returns false at end of
/// stream or on an error.
bool ReceiveBytes(net::FileDescriptor const &socket, std::string &bytes) {
  std::array<char, 65536> buffer;
  auto const size =
      recv(socket.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (size > 0)
    bytes.append(buffer.data(), size);
  return size > 0 || (size < 0 && WouldBlock());
}

/// Sends as much of `bytes` as `socket` accepts, and erases that prefix. Erases
/// everything on an error.
void SendBytes(net::FileDescriptor const &socket, std::string &bytes) {
  if (bytes.empty())
    return;
  auto const size = send(socket.get(), bytes.data(), bytes.size(),
                         MSG_DONTWAIT | MSG_NOSIGNAL);
  if (size >= 0)
    bytes.erase(0, size);
  else if (!WouldBlock())
    bytes.clear();
}

} // namespace

Relay::Relay(int server_port)
    : server_port_(server_port), stop_event_(eventfd(0, EFD_CLOEXEC)),
      thread_([this] { RunEventLoop(); }) {}

Relay::~Relay() { eventfd_write(stop_event_.get(), 1); }

double Relay::GetElapsedSeconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                       start_time_)
      .count();
}

std::size_t Relay::FindSocketIndex(std::string const &peer) const {
  std::scoped_lock const lock(mutex_);
  auto const entry =
      socket_index_by_port_.find(peer.substr(peer.rfind(':') + 1));
  return entry == socket_index_by_port_.end() ? 0 : entry->second;
}

bool Relay::IsDisconnected(std::size_t socket_index) const {
  std::scoped_lock const lock(mutex_);
  return GetElapsedSeconds() >=
         sockets_[socket_index].close_time + kDisconnectDelaySeconds;
}

std::vector<SocketRecord> Relay::sockets() const {
  std::scoped_lock const lock(mutex_);
  return sockets_;
}

void Relay::RunEventLoop() {
  // An endpoint is not read while the other has pending bytes. This bounds
  // memory and preserves HTTP/2 flow control.
  auto const make_poll_entry = [](Endpoint const &endpoint,
                                  Endpoint const &other) {
    auto const events =
        static_cast<short>((other.pending_bytes.empty() ? POLLIN : 0) |
                           (endpoint.pending_bytes.empty() ? 0 : POLLOUT));
    return pollfd{events == 0 ? -1 : endpoint.socket.get(), events, 0};
  };
  std::vector<pollfd> poll_entries;
  while (true) {
    poll_entries = {{stop_event_.get(), POLLIN, 0},
                    {listener_.get(), POLLIN, 0}};
    bool has_pending_disconnect = false;
    for (Connection const &connection : connections_) {
      poll_entries.push_back(
          make_poll_entry(connection.client, connection.server));
      poll_entries.push_back(
          make_poll_entry(connection.server, connection.client));
      has_pending_disconnect |= connection.disconnect_time != kNever;
    }
    poll(poll_entries.data(), poll_entries.size(),
         has_pending_disconnect ? 50 : -1);
    if (poll_entries[0].revents != 0)
      return;
    auto ready = poll_entries.begin() + 2;
    for (auto connection = connections_.begin();
         connection != connections_.end(); ready += 2)
      connection = TransferData(*connection, ready[0].revents != 0,
                                ready[1].revents != 0)
                       ? std::next(connection)
                       : connections_.erase(connection);
    if (poll_entries[1].revents != 0)
      AcceptClient();
  }
}

void Relay::AcceptClient() {
  net::FileDescriptor client(
      accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  net::FileDescriptor server =
      client ? net::ConnectToLoopback(server_port_) : net::FileDescriptor();
  if (!server)
    return;
  for (int const socket : {client.get(), server.get()}) {
    int const enabled = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
  }
  last_process_id_ = net::FindPeerProcess(client, last_process_id_);

  std::scoped_lock const lock(mutex_);
  socket_index_by_port_[std::to_string(net::GetLocalPort(server))] =
      sockets_.size();
  connections_.push_back({.client = {.socket = std::move(client)},
                          .server = {.socket = std::move(server)},
                          .socket_index = sockets_.size()});
  sockets_.push_back({.process_id = last_process_id_});
}

bool Relay::TransferData(Connection &connection, bool client_ready,
                         bool server_ready) {
  if (client_ready && connection.server.pending_bytes.empty() &&
      !ReceiveBytes(connection.client.socket,
                    connection.server.pending_bytes)) {
    connection.client.socket = net::FileDescriptor();
    std::scoped_lock const lock(mutex_);
    sockets_[connection.socket_index].close_time = GetElapsedSeconds();
    connection.disconnect_time =
        sockets_[connection.socket_index].close_time + kDisconnectDelaySeconds;
  }
  if (server_ready && connection.client.pending_bytes.empty() &&
      !ReceiveBytes(connection.server.socket, connection.client.pending_bytes))
    return false;
  SendBytes(connection.server.socket, connection.server.pending_bytes);
  SendBytes(connection.client.socket, connection.client.pending_bytes);
  return connection.disconnect_time == kNever ||
         GetElapsedSeconds() < connection.disconnect_time;
}

} // namespace spanner_runtime::testing
