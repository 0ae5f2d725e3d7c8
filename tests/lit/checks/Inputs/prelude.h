// Every test includes this header, so that the tests share one precompiled header.
#pragma once
#include "absl/cleanup/cleanup.h"
#include "google/cloud/credentials.h"
#include "google/cloud/spanner/admin/database_admin_client.h"
#include "google/cloud/spanner/client.h"
#include "google/spanner/v1/spanner.grpc.pb.h"
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <grpcpp/grpcpp.h>
#include <httplib.h>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

namespace gc = google::cloud;
namespace spanner = google::cloud::spanner;
namespace v1 = google::spanner::v1;
using Stub = v1::Spanner::StubInterface;
using Attempt = gc::StatusOr<spanner::Mutations>;
using Row = std::tuple<std::int64_t>;

#define RETURN_IF_ERROR(expression)                                            \
  do {                                                                         \
    auto status_ = (expression);                                               \
    if (!status_.ok())                                                         \
      return status_;                                                          \
  } while (false)

#define DB spanner::Database("p", "i", "d")
#define SQL spanner::SqlStatement("SELECT 1 FROM T WHERE A")

bool Unknown();
