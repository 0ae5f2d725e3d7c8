// The SDK's version 2 comes with Pub/Sub, whose generated service stands for any of gRPC's.
// RUN: rm -rf %t && mkdir %t
// RUN: %sdk2/bin/protoc -I %S/Inputs --cpp_out=%t shop.proto
// RUN: thrift --gen cpp -out %t %S/Inputs/shop.thrift
// RUN: %handlers %s -isystem %sdk2/include -isystem %t
#include "connect.h"
#include "google/cloud/pubsub/subscriber.h"
#include <Shop.h>
#include <google/pubsub/v1/pubsub.grpc.pb.h>
#include <shop.pb.h>

namespace with_grpc {
using namespace google::pubsub::v1;

struct Blocking : Publisher::Service {
  Blocking() { CONNECT(); }
  grpc::Status Publish(grpc::ServerContext*, PublishRequest const*, PublishResponse*) override {
    CONNECT();  // repeated
    return grpc::Status::OK;
  }
  void Start() { CONNECT(); }
};

struct Stream : grpc::ServerBidiReactor<StreamingPullRequest, StreamingPullResponse> {
  Stream() { CONNECT(); }  // repeated
  void OnReadDone(bool) override { CONNECT(); }  // repeated
  void OnDone() override { CONNECT(); }  // repeated
};

struct Callback : Subscriber::CallbackService {
  Stream* StreamingPull(grpc::CallbackServerContext*) override { return new Stream; }
};
}  // namespace with_grpc

// brpc serves protobuf's generic services.
struct GenericShop : generic::Shop {
  GenericShop() { CONNECT(); }
  void Place(google::protobuf::RpcController*, generic::Order const*, generic::Order*,
             google::protobuf::Closure*) override {
    CONNECT();  // repeated
  }
};

namespace with_thrift {
struct Shop : virtual framed::ShopIf {
  void place(std::int64_t) override { CONNECT(); }  // repeated
  void Start() { CONNECT(); }
};

struct Shops : framed::ShopIfFactory {
  framed::ShopIf* getHandler(apache::thrift::TConnectionInfo const&) override {
    CONNECT();  // repeated
    return new Shop;
  }
  void releaseHandler(framed::ShopIf* shop) override { delete shop; }
};
}  // namespace with_thrift

namespace with_pubsub {
namespace pubsub = google::cloud::pubsub;

void Register(pubsub::Subscriber& subscriber) {
  subscriber.Subscribe([](pubsub::Message const&, pubsub::AckHandler) { CONNECT(); })  // repeated
      .then([](auto) { CONNECT(); });
  subscriber.Subscribe([](pubsub::Message const&, pubsub::ExactlyOnceAckHandler) { CONNECT(); });  // repeated
}
}  // namespace with_pubsub
