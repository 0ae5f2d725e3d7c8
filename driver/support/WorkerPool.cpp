//===--- WorkerPool.cpp - Jobs in forked processes ------------------------===//

#include "driver/support/WorkerPool.h"
#include "checks/support/Format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include <cstdlib>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace spanner_tidy::driver {
namespace {

using llvm::sys::RetryAfterSignal;

/// A frame is a 64-bit size followed by that many bytes. These sizes, with no
/// bytes after them, announce that the worker waits for a message.
constexpr uint64_t SuspendMarker = UINT64_MAX;
constexpr uint64_t RequestMarker = UINT64_MAX - 1;

enum class FrameKind : uint8_t { Message, Suspend, Request, EndOfStream };

bool sendBytes(int Socket, const void *Data, size_t Size) {
  for (const char *Cursor = static_cast<const char *>(Data); Size;) {
    const ssize_t SentSize =
        RetryAfterSignal(-1, ::send, Socket, Cursor, Size, MSG_NOSIGNAL);
    if (SentSize <= 0)
      return false;
    Cursor += SentSize;
    Size -= SentSize;
  }
  return true;
}

bool receiveBytes(int Socket, void *Data, size_t Size) {
  for (char *Cursor = static_cast<char *>(Data); Size;) {
    const ssize_t ReceivedSize =
        RetryAfterSignal(-1, ::read, Socket, Cursor, Size);
    if (ReceivedSize <= 0)
      return false;
    Cursor += ReceivedSize;
    Size -= ReceivedSize;
  }
  return true;
}

bool sendFrame(int Socket, llvm::StringRef Message) {
  const uint64_t Size = Message.size();
  return sendBytes(Socket, &Size, sizeof Size) &&
         sendBytes(Socket, Message.data(), Size);
}

FrameKind receiveFrame(int Socket, std::string &Message) {
  uint64_t Size = 0;
  if (!receiveBytes(Socket, &Size, sizeof Size))
    return FrameKind::EndOfStream;
  if (Size == SuspendMarker)
    return FrameKind::Suspend;
  if (Size == RequestMarker)
    return FrameKind::Request;
  Message.resize(Size);
  return receiveBytes(Socket, Message.data(), Size) ? FrameKind::Message
                                                    : FrameKind::EndOfStream;
}

/// Returns the result of fork, and in both processes their end of a new socket.
/// If the former is negative, errno has the cause.
std::pair<pid_t, int> forkWithSocket() {
  int Sockets[2] = {-1, -1};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, Sockets) != 0)
    return {-1, -1};
  const pid_t Pid = ::fork();
  ::close(Sockets[Pid != 0]);
  if (Pid < 0)
    ::close(Sockets[0]);
  return {Pid, Sockets[Pid == 0]};
}

/// Waits for the process \p Pid. Returns the cause of its failure, or an empty
/// string if it exited with status 0.
std::string waitForExit(pid_t Pid) {
  int Status = 0;
  if (RetryAfterSignal(-1, ::waitpid, Pid, &Status, 0) < 0)
    return llvm::sys::StrError();
  if (WIFSIGNALED(Status))
    return ::strsignal(WTERMSIG(Status));
  if (WEXITSTATUS(Status))
    return std::format("exit status {}", WEXITSTATUS(Status));
  return "";
}

} // namespace

void WorkerChannel::exitWorker() { ::_exit(0); }

void WorkerChannel::sendMessage(llvm::StringRef Message) {
  // If the parent has closed its socket, it no longer needs this worker.
  if (!sendFrame(Socket, Message))
    exitWorker();
}

/// Sends \p Marker, and returns the parent's response.
std::string WorkerChannel::exchangeFrames(uint64_t Marker) {
  std::string Message;
  if (!sendBytes(Socket, &Marker, sizeof Marker) ||
      receiveFrame(Socket, Message) != FrameKind::Message)
    exitWorker();
  return Message;
}

std::string WorkerChannel::waitForResume() {
  return exchangeFrames(SuspendMarker);
}

std::string WorkerChannel::sendRequest() {
  return exchangeFrames(RequestMarker);
}

std::optional<WorkerChannel> WorkerChannel::forkAndWait(
    llvm::function_ref<void(llvm::StringRef)> OnMessage) {
  const auto [Pid, Socket] = forkWithSocket();
  if (Pid == 0)
    return WorkerChannel(Socket);
  if (Pid < 0)
    ::_exit(EXIT_FAILURE);
  for (std::string Message;
       receiveFrame(Socket, Message) == FrameKind::Message;)
    OnMessage(Message);
  ::close(Socket);
  if (!waitForExit(Pid).empty())
    ::_exit(EXIT_FAILURE);
  return std::nullopt;
}

WorkerPool::~WorkerPool() {
  for (const Worker &Child : Suspended)
    ::close(Child.Socket);
  for (const Worker &Child : Suspended)
    waitForExit(Child.Pid);
}

WorkerPool::JobId WorkerPool::addJob(WorkerJob Job) {
  WorkerList &Queue = Job.IsSpare ? Spare : Queued;
  Queue.push_back({.Id = NextId, .Job = std::move(Job)});
  return NextId++;
}

bool WorkerPool::resumeJob(JobId Id, std::string Message) {
  const auto Child = std::ranges::find(Suspended, Id, &Worker::Id);
  if (Child == Suspended.end())
    return false;
  Child->ResumeMessage = std::move(Message);
  Queued.splice(Queued.begin(), Suspended, Child);
  return true;
}

void WorkerPool::startNextJob() {
  Worker &Child = Queued.front();
  if (Child.Pid > 0) {
    // If the worker died while it was suspended, receiveFrom detects that.
    sendFrame(Child.Socket, Child.ResumeMessage);
    Running.splice(Running.end(), Queued, Queued.begin());
    return;
  }

  std::tie(Child.Pid, Child.Socket) = forkWithSocket();
  if (Child.Pid < 0) {
    const std::string Cause =
        "cannot start a process: " + llvm::sys::StrError();
    WorkerJob FailedJob = std::move(Child.Job);
    Queued.pop_front();
    FailedJob.OnCrash(Cause);
    return;
  }
  if (Child.Pid == 0) {
    // Another worker would not see end of file on its socket while this process
    // has a copy of the parent's descriptor.
    for (const Worker &Other : llvm::concat<Worker>(Running, Suspended))
      ::close(Other.Socket);
    WorkerChannel Channel(Child.Socket);
    Child.Job.Run(Channel);
    WorkerChannel::exitWorker();
  }
  Running.splice(Running.end(), Queued, Queued.begin());
}

void WorkerPool::receiveFrom(WorkerList::iterator Sender) {
  std::string Message;
  switch (receiveFrame(Sender->Socket, Message)) {
  case FrameKind::Message:
    Sender->Job.OnMessage(Message);
    return;
  case FrameKind::Suspend:
    Suspended.splice(Suspended.end(), Running, Sender);
    return;
  case FrameKind::Request:
    sendFrame(Sender->Socket, Sender->Job.OnRequest());
    return;
  case FrameKind::EndOfStream:
    ::close(Sender->Socket);
    if (const std::string Cause = waitForExit(Sender->Pid); !Cause.empty())
      Sender->Job.OnCrash(Cause);
    Running.erase(Sender);
    return;
  }
}

void WorkerPool::runUntilIdle() {
  while (!Spare.empty() || !Queued.empty() || !Running.empty()) {
    if (Queued.empty() && !Spare.empty() && Running.size() < MaxRunningJobs)
      Queued.splice(Queued.end(), Spare, Spare.begin());
    if (!Queued.empty() && Running.size() < MaxRunningJobs) {
      startNextJob();
      continue;
    }
    std::vector<pollfd> Descriptors;
    for (const Worker &Child : Running)
      Descriptors.push_back({.fd = Child.Socket, .events = POLLIN});
    RetryAfterSignal(-1, ::poll, Descriptors.data(), Descriptors.size(), -1);
    // receiveFrom may remove the sender from Running.
    auto NextChild = Running.begin();
    for (const pollfd &Descriptor : Descriptors)
      if (const auto Sender = NextChild++; Descriptor.revents)
        receiveFrom(Sender);
  }
}

} // namespace spanner_tidy::driver
