// TCP sockets on the loopback interface, and lookup of the process that owns a
// peer socket. Linux only.

#ifndef SPANNER_RUNTIME_NET_LOOPBACK_H
#define SPANNER_RUNTIME_NET_LOOPBACK_H

#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

namespace spanner_runtime::net {

/// Owns a file descriptor, and closes it on destruction.
class FileDescriptor {
public:
  explicit FileDescriptor(int fd = -1) : fd_(fd) {}
  FileDescriptor(FileDescriptor &&other) noexcept
      : fd_(std::exchange(other.fd_, -1)) {}
  FileDescriptor &operator=(FileDescriptor &&other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor() {
    if (fd_ >= 0)
      close(fd_);
  }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

private:
  int fd_;
};

/// Listens on a free port, or throws std::system_error.
FileDescriptor ListenOnLoopback();
/// Returns an invalid descriptor if no server listens on `port`.
FileDescriptor ConnectToLoopback(int port);
int GetLocalPort(FileDescriptor const &socket);

inline std::string FormatLoopbackAddress(int port) {
  return "127.0.0.1:" + std::to_string(port);
}

/// Returns the IDs of all processes, in descending order.
std::vector<int> ListProcessIds();

/// Returns the ID of the process that owns the peer of `accepted_socket`, or
/// zero if the kernel does not report it. `likely_process_id` is tried first.
int FindPeerProcess(FileDescriptor const &accepted_socket,
                    int likely_process_id);

} // namespace spanner_runtime::net

#endif // SPANNER_RUNTIME_NET_LOOPBACK_H
