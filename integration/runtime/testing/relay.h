// A TCP relay between clients and the proxy's gRPC server. It records what gRPC
// does not report: the process that owns a socket, when the socket closed, and
// whether a stream was cancelled or its client disconnected. To distinguish the
// last two, it delays forwarding a disconnect until the server has processed
// any cancellation that the client sent.

#ifndef SPANNER_RUNTIME_TESTING_RELAY_H
#define SPANNER_RUNTIME_TESTING_RELAY_H

#include "call_record.h"
#include "spanner_runtime/net/loopback.h"
#include <chrono>
#include <list>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace spanner_runtime::testing {

class Relay {
public:
  explicit Relay(int server_port);
  Relay(Relay const &) = delete;
  Relay &operator=(Relay const &) = delete;
  ~Relay();

  int port() const { return net::GetLocalPort(listener_); }
  /// Returns the time since construction.
  double GetElapsedSeconds() const;

  /// Returns the index in sockets() of the gRPC peer address `peer`.
  std::size_t FindSocketIndex(std::string const &peer) const;
  /// Returns true if the client's disconnect has been forwarded to the server.
  bool IsDisconnected(std::size_t socket_index) const;
  std::vector<SocketRecord> sockets() const;

private:
  struct Endpoint {
    net::FileDescriptor socket;
    /// Bytes received from the other endpoint, and not yet sent to this one.
    std::string pending_bytes;
  };
  struct Connection {
    Endpoint client;
    Endpoint server;
    std::size_t socket_index;
    double disconnect_time = kNever;
  };

  void RunEventLoop();
  void AcceptClient();
  /// Forwards the available bytes in both directions. Returns false when
  /// `connection` should be closed.
  bool TransferData(Connection &connection, bool client_ready,
                    bool server_ready);

  std::chrono::steady_clock::time_point const start_time_ =
      std::chrono::steady_clock::now();
  int const server_port_;
  net::FileDescriptor const listener_ = net::ListenOnLoopback();
  net::FileDescriptor const stop_event_;
  std::list<Connection> connections_;
  int last_process_id_ = getpid();

  mutable std::mutex mutex_;
  /// Element 0 represents any client that bypasses the relay.
  std::vector<SocketRecord> sockets_{1};
  std::unordered_map<std::string, std::size_t> socket_index_by_port_;

  std::jthread thread_;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_RELAY_H
