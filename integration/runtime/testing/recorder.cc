// The proxy's transport. One thread drives both sides of every call from one
// completion queue, so the handlers of a call need no locking.

#include "spanner_runtime/testing/recorder.h"

#include "call_log.h"
#include "relay.h"
#include "spanner_runtime/net/grpc_utils.h"
#include "spanner_runtime/stub_channel.h"
#include <functional>
#include <future>
#include <grpcpp/alarm.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

namespace spanner_runtime::testing {
namespace {

using Metadata = std::multimap<grpc::string_ref, grpc::string_ref>;
/// A completion queue tag. Its argument is true if the operation succeeded.
using Continuation = std::move_only_function<void(bool)>;

std::string ToString(grpc::string_ref const &text) {
  return {text.begin(), text.end()};
}

std::string GetHeader(Metadata const &metadata, char const *key) {
  auto const entry = metadata.find(key);
  return entry == metadata.end() ? "" : ToString(entry->second);
}

/// Calls `add_entry` for each entry of `metadata`, except those that gRPC sets
/// itself.
template <typename AddEntry>
void CopyMetadata(Metadata const &metadata, AddEntry add_entry) {
  for (auto const &[key, value] : metadata)
    if (!key.starts_with(":") && !key.starts_with("grpc-") &&
        key != "user-agent" && key != "content-type" && key != "te")
      add_entry(ToString(key), ToString(value));
}

/// The state that all calls share. It is destroyed with the last call.
struct ProxyContext {
  grpc::AsyncGenericService &service;
  grpc::ServerCompletionQueue &queue;
  grpc::GenericStub &backend;
  Relay &relay;
  CallLog &call_log;
};

/// One proxied RPC. Every Spanner method takes one request, and returns one
/// response or a stream.
class Call : public std::enable_shared_from_this<Call> {
public:
  explicit Call(std::shared_ptr<ProxyContext> proxy)
      : proxy_(std::move(proxy)) {}

  void AwaitArrival() {
    done_continuation_ = MakeContinuation(&Call::OnDone);
    client_context_.AsyncNotifyWhenDone(done_continuation_);
    proxy_->service.RequestCall(&client_context_, &client_, &proxy_->queue,
                                &proxy_->queue,
                                MakeContinuation(&Call::OnArrival));
  }

private:
  Continuation *MakeContinuation(void (Call::*handler)(bool)) {
    return new Continuation([self = shared_from_this(), handler](bool ok) {
      ((*self).*handler)(ok);
    });
  }

  void OnArrival(bool ok) {
    if (!ok) {
      delete done_continuation_; // gRPC never delivers it for a call that never
                                 // began.
      return;
    }
    std::make_shared<Call>(proxy_)->AwaitArrival();
    client_.Read(&proxied_.request, MakeContinuation(&Call::OnRequest));
  }

  void OnRequest(bool ok) {
    if (!ok) {
      client_.Finish({grpc::StatusCode::INTERNAL, "the call had no request"},
                     MakeContinuation(&Call::OnFinished));
      return;
    }
    Metadata const &metadata = client_context_.client_metadata();
    CopyMetadata(metadata, [this](auto const &key, auto const &value) {
      backend_context_.AddMetadata(key, value);
    });

    std::string const pool = GetHeader(metadata, internal::kPoolHeader);
    CallRecord record;
    if (!pool.empty())
      record.origin = CallRecord::Origin::kReferencePool;
    else if (!GetHeader(metadata, "x-goog-api-client").empty())
      record.origin = CallRecord::Origin::kSdk;
    record.socket_index = proxy_->relay.FindSocketIndex(client_context_.peer());
    record.start = proxy_->relay.GetElapsedSeconds();
    proxied_.method = client_context_.method();
    proxy_->call_log.BeginCall(proxied_, std::move(record), pool);

    if (proxied_.delay.count() > 0)
      alarm_.Set(&proxy_->queue,
                 std::chrono::system_clock::now() + proxied_.delay,
                 MakeContinuation(&Call::ForwardRequest));
    else
      ForwardRequest(true);
  }

  void ForwardRequest(bool /*ok*/) {
    if (proxied_.method.empty()) {
      OnBackendStatus(true);
    } else if (proxied_.record->streaming &&
               (!proxied_.injected_status ||
                proxied_.messages_before_break > 0)) {
      stream_ = proxy_->backend.PrepareCall(&backend_context_, proxied_.method,
                                            &proxy_->queue);
      stream_->StartCall(MakeContinuation(&Call::OnStreamStarted));
    } else {
      unary_ = proxy_->backend.PrepareUnaryCall(
          &backend_context_, proxied_.method, proxied_.request, &proxy_->queue);
      unary_->StartCall();
      unary_->Finish(&response_, &status_,
                     MakeContinuation(&Call::OnBackendStatus));
    }
  }

  void OnStreamStarted(bool ok) {
    if (ok)
      stream_->WriteLast(proxied_.request, {},
                         MakeContinuation(&Call::ReadNextResponse));
    else
      ReadNextResponse(false);
  }

  void ReadNextResponse(bool ok) {
    bool const should_break = proxied_.injected_status &&
                              response_count_ == proxied_.messages_before_break;
    if (ok && !should_break) {
      stream_->Read(&response_, MakeContinuation(&Call::OnStreamResponse));
      return;
    }
    backend_context_.TryCancel();
    stream_->Finish(&status_, MakeContinuation(&Call::OnBackendStatus));
  }

  void OnStreamResponse(bool ok) {
    if (!ok) {
      stream_->Finish(&status_, MakeContinuation(&Call::OnBackendStatus));
      return;
    }
    if (++response_count_ == 1)
      proxy_->call_log.RecordResponse(proxied_, response_);
    unthrottled_bytes_ += response_.Length();
    client_.Write(response_, MakeContinuation(&Call::ThrottleStream));
  }

  /// Limits the throughput of a stream. Otherwise the client's gRPC may enlarge
  /// its flow-control window until it buffers a whole scan, and whether an
  /// unread stream finishes would be nondeterministic.
  void ThrottleStream(bool ok) {
    constexpr std::size_t kBurstBytes = 1 << 19;
    if (!ok || unthrottled_bytes_ < kBurstBytes) {
      ReadNextResponse(ok);
      return;
    }
    auto const delay = std::chrono::milliseconds(
        4 * std::exchange(unthrottled_bytes_, 0) / kBurstBytes);
    alarm_.Set(&proxy_->queue, std::chrono::system_clock::now() + delay,
               MakeContinuation(&Call::ReadNextResponse));
  }

  void OnBackendStatus(bool /*ok*/) {
    if (unary_ && status_.ok() && !proxied_.injected_status)
      proxy_->call_log.RecordResponse(proxied_, response_);
    if (proxied_.injected_status)
      status_ = *proxied_.injected_status;
    else
      CopyMetadata(backend_context_.GetServerTrailingMetadata(),
                   [this](auto const &key, auto const &value) {
                     client_context_.AddTrailingMetadata(key, value);
                   });
    // Record the end before the client receives the status and starts its next
    // call.
    bool const cancelled = status_.error_code() == grpc::StatusCode::CANCELLED;
    proxy_->call_log.EndCall(proxied_, status_,
                             cancelled ? LatchCancellationTime()
                                       : proxy_->relay.GetElapsedSeconds());
    if (unary_ && status_.ok())
      client_.WriteAndFinish(response_, {}, status_,
                             MakeContinuation(&Call::OnFinished));
    else
      client_.Finish(status_, MakeContinuation(&Call::OnFinished));
  }

  /// Handles cancellation, including expiry of the client's deadline.
  void OnDone(bool /*ok*/) {
    if (!client_context_.IsCancelled())
      return;
    if (proxied_.record)
      LatchCancellationTime();
    backend_context_.TryCancel();
    if (proxied_.delay.count() > 0)
      alarm_.Cancel();
  }

  /// Returns the time at which the cancellation was first observed, regardless
  /// of when the backend finishes. Returns `kNever` if the client disconnected
  /// without cancelling.
  double LatchCancellationTime() {
    if (!cancellation_time_)
      cancellation_time_ =
          proxy_->relay.IsDisconnected(proxied_.record->socket_index)
              ? kNever
              : proxy_->relay.GetElapsedSeconds();
    return *cancellation_time_;
  }

  void OnFinished(bool /*ok*/) {}

  std::shared_ptr<ProxyContext> proxy_;
  grpc::GenericServerContext client_context_;
  grpc::GenericServerAsyncReaderWriter client_{&client_context_};
  grpc::ClientContext backend_context_;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> unary_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::Alarm alarm_;
  Continuation *done_continuation_ = nullptr;
  ProxiedCall proxied_;
  grpc::ByteBuffer response_;
  grpc::Status status_;
  std::optional<double> cancellation_time_;
  std::size_t unthrottled_bytes_ = 0;
  std::int64_t response_count_ = 0;
};

} // namespace

class Recorder::Impl {
public:
  explicit Impl(std::string const &backend)
      : backend_(net::MakePlaintextChannel(backend)) {
    grpc::ServerBuilder builder;
    int port = 0;
    builder.RegisterAsyncGenericService(&service_);
    queue_ = builder.AddCompletionQueue();
    server_ = net::StartLoopbackServer(builder, port);
    relay = std::make_unique<Relay>(port);

    // A queue accepts no operations after shutdown, so the destructor first
    // waits for this deleter, which runs after the last call.
    std::shared_ptr<ProxyContext> proxy(
        new ProxyContext{service_, *queue_, backend_, *relay, call_log},
        [this](ProxyContext *context) {
          delete context;
          calls_ended_.set_value();
        });
    std::make_shared<Call>(std::move(proxy))->AwaitArrival();
    thread_ = std::thread([this] {
      void *tag = nullptr;
      for (bool ok = false; queue_->Next(&tag, &ok);)
        (*std::unique_ptr<Continuation>(static_cast<Continuation *>(tag)))(ok);
    });
  }
  Impl(Impl const &) = delete;
  Impl &operator=(Impl const &) = delete;

  ~Impl() {
    server_->Shutdown(std::chrono::system_clock::now());
    calls_ended_.get_future().wait();
    queue_->Shutdown();
    thread_.join();
  }

  CallLog call_log;
  std::unique_ptr<Relay> relay;

private:
  grpc::GenericStub backend_;
  grpc::AsyncGenericService service_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::promise<void> calls_ended_;
  std::thread thread_;
};

Recorder::Recorder(std::string const &backend)
    : impl_(std::make_unique<Impl>(backend)) {}

Recorder::~Recorder() = default;

std::string Recorder::address() const {
  return net::FormatLoopbackAddress(impl_->relay->port());
}

void Recorder::Inject(Faults const &faults) { impl_->call_log.Inject(faults); }

Activity Recorder::Take(std::int64_t max_connections) {
  Recording recording;
  recording.calls = impl_->call_log.Take(std::chrono::seconds(1));
  recording.sockets = impl_->relay->sockets();
  return AnalyzeRecording(recording, max_connections);
}

} // namespace spanner_runtime::testing
