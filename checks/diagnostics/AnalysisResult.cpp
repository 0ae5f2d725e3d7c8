//===--- AnalysisResult.cpp - The output of the analysis ------------------===//

#include "checks/diagnostics/AnalysisResult.h"
#include "checks/support/Serialization.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

StringRef getDisplayName(InventoryEntry::ResourceKind Kind) {
  switch (Kind) {
    using enum InventoryEntry::ResourceKind;
  case Connection:
    return "connection";
  case AdminConnection:
    return "admin connection";
  case Channel:
    return "channel";
  case Session:
    return "session";
  }
  std::unreachable();
}

StringRef getDisplayName(InventoryEntry::FrequencyKind Kind) {
  switch (Kind) {
    using enum InventoryEntry::FrequencyKind;
  case Once:
    return "once";
  case Repeated:
    return "repeated";
  case Unknown:
    return "unknown";
  }
  std::unreachable();
}

std::string serializeAnalysisResult(const AnalysisResult &Result) {
  return toBytes(Result);
}

Expected<AnalysisResult> deserializeAnalysisResult(StringRef Bytes) {
  AnalysisResult Result;
  if (!fromBytes(Bytes, Result))
    return createStringError("the serialized analysis result is malformed");
  return Result;
}

} // namespace spanner_tidy
