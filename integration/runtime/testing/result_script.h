// The embedded backend's scripted results, looked up by statement text or table
// name. Thread-safe.

#ifndef SPANNER_RUNTIME_TESTING_RESULT_SCRIPT_H
#define SPANNER_RUNTIME_TESTING_RESULT_SCRIPT_H

#include "spanner_runtime/testing/embedded_backend.h"
#include <google/spanner/v1/result_set.pb.h>
#include <mutex>

namespace spanner_runtime::testing {

struct CompiledResult {
  google::spanner::v1::ResultSet result;
  std::int64_t repeat = 1;
};

class ResultScript {
public:
  google::cloud::Status AddResult(ScriptedResult const &scripted);
  std::shared_ptr<CompiledResult const>
  FindResult(std::string const &text) const;

private:
  mutable std::mutex mutex_;
  std::vector<std::pair<std::string, std::shared_ptr<CompiledResult const>>>
      results_;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_RESULT_SCRIPT_H
