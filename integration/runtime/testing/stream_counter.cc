#include "spanner_runtime/testing/stream_counter.h"

#include <grpcpp/grpcpp.h>
#include <grpcpp/support/client_interceptor.h>

namespace spanner_runtime::testing {

namespace hooks = grpc::experimental;

/// Has the same lifetime as the ClientContext of its call.
class StreamCounter::Interceptor final : public hooks::Interceptor {
public:
  explicit Interceptor(std::shared_ptr<Counts> counts)
      : counts_(std::move(counts)) {
    ++counts_->started;
  }
  Interceptor(Interceptor const &) = delete;
  Interceptor &operator=(Interceptor const &) = delete;

  ~Interceptor() override {
    if (!finished_)
      ++counts_->dropped;
  }

  void Intercept(hooks::InterceptorBatchMethods *batch) override {
    if (batch->QueryInterceptionHookPoint(
            hooks::InterceptionHookPoints::POST_RECV_STATUS)) {
      finished_ = true;
      ++counts_->finished;
    }
    batch->Proceed();
  }

private:
  std::shared_ptr<Counts> counts_;
  bool finished_ = false;
};

class StreamCounter::InterceptorFactory final
    : public hooks::ClientInterceptorFactoryInterface {
public:
  explicit InterceptorFactory(std::shared_ptr<Counts> counts)
      : counts_(std::move(counts)) {}

  hooks::Interceptor *
  CreateClientInterceptor(hooks::ClientRpcInfo *call) override {
    if (call->type() != hooks::ClientRpcInfo::Type::SERVER_STREAMING)
      return nullptr;
    return new Interceptor(counts_);
  }

private:
  std::shared_ptr<Counts> counts_;
};

std::shared_ptr<grpc::Channel>
StreamCounter::Connect(std::string const &address) const {
  std::vector<std::unique_ptr<hooks::ClientInterceptorFactoryInterface>>
      factories;
  factories.push_back(std::make_unique<InterceptorFactory>(counts_));
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return hooks::CreateCustomChannelWithInterceptors(
      address, grpc::InsecureChannelCredentials(), arguments,
      std::move(factories));
}

} // namespace spanner_runtime::testing
