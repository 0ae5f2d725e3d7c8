#include "spanner_runtime/net/loopback.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <ranges>
#include <sys/socket.h>
#include <system_error>
#include <vector>

namespace spanner_runtime::net {
namespace {

namespace fs = std::filesystem;

sockaddr_in MakeLoopbackAddress(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(port);
  return address;
}

sockaddr *AsSockaddr(sockaddr_in &address) {
  return reinterpret_cast<sockaddr *>(&address);
}

sockaddr_in GetSocketAddress(FileDescriptor const &socket,
                             decltype(getsockname) get_name) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  get_name(socket.get(), AsSockaddr(address), &size);
  return address;
}

/// Returns the inode of the peer of `accepted_socket`, or zero. See
/// sock_diag(7).
unsigned GetPeerInode(FileDescriptor const &accepted_socket) {
  sockaddr_in const client = GetSocketAddress(accepted_socket, getpeername);
  sockaddr_in const server = GetSocketAddress(accepted_socket, getsockname);
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{};
  request.header.nlmsg_len = sizeof request;
  request.header.nlmsg_type = SOCK_DIAG_BY_FAMILY;
  request.header.nlmsg_flags = NLM_F_REQUEST;
  request.body.sdiag_family = AF_INET;
  request.body.sdiag_protocol = IPPROTO_TCP;
  request.body.idiag_states = ~0U;
  inet_diag_sockid &id = request.body.id;
  id.idiag_sport = client.sin_port;
  id.idiag_src[0] = client.sin_addr.s_addr;
  id.idiag_dport = server.sin_port;
  id.idiag_dst[0] = server.sin_addr.s_addr;
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } reply{};
  FileDescriptor const netlink_socket(
      socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  bool const has_reply =
      netlink_socket &&
      send(netlink_socket.get(), &request, sizeof request, 0) > 0 &&
      recv(netlink_socket.get(), &reply, sizeof reply, MSG_DONTWAIT) ==
          sizeof reply &&
      reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  return has_reply ? reply.body.idiag_inode : 0;
}

/// Returns the entries of `directory`. An error only truncates the list,
/// because a process can exit while its /proc directory is read.
std::vector<fs::path> ListDirectory(fs::path const &directory) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end;
       !error && entry != end; entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

bool OwnsSocket(int process_id, fs::path const &socket) {
  auto const descriptors =
      ListDirectory(std::format("/proc/{}/fd", process_id));
  return std::ranges::any_of(
      std::views::reverse(descriptors), [&](fs::path const &descriptor) {
        std::error_code ignored;
        return fs::read_symlink(descriptor, ignored) == socket;
      });
}

} // namespace

FileDescriptor ListenOnLoopback() {
  FileDescriptor listener(
      socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  sockaddr_in address = MakeLoopbackAddress(0);
  if (!listener ||
      bind(listener.get(), AsSockaddr(address), sizeof address) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot listen on 127.0.0.1");
  return listener;
}

FileDescriptor ConnectToLoopback(int port) {
  FileDescriptor client(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address = MakeLoopbackAddress(port);
  if (!client ||
      connect(client.get(), AsSockaddr(address), sizeof address) != 0)
    return FileDescriptor();
  return client;
}

int GetLocalPort(FileDescriptor const &socket) {
  return ntohs(GetSocketAddress(socket, getsockname).sin_port);
}

std::vector<int> ListProcessIds() {
  std::vector<int> process_ids;
  for (fs::path const &entry : ListDirectory("/proc"))
    if (auto const id = std::strtol(entry.filename().c_str(), nullptr, 10))
      process_ids.push_back(static_cast<int>(id));
  std::ranges::sort(process_ids, std::greater());
  return process_ids;
}

int FindPeerProcess(FileDescriptor const &accepted_socket,
                    int likely_process_id) {
  unsigned const inode = GetPeerInode(accepted_socket);
  if (inode == 0)
    return 0;
  fs::path const socket = std::format("socket:[{}]", inode);
  if (OwnsSocket(likely_process_id, socket))
    return likely_process_id;
  for (int const process_id : ListProcessIds())
    if (OwnsSocket(process_id, socket))
      return process_id;
  return 0;
}

} // namespace spanner_runtime::net
