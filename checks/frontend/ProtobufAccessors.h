//===--- ProtobufAccessors.h - The `access` effect --------------*- C++ -*-===//
//
// The accessors that protoc generates encode a field name and an operation in
// their names, as in `session()`, `set_session()` and `mutable_options()`. One
// rule therefore describes all accessors of all messages.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_PROTOBUFACCESSORS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_PROTOBUFACCESSORS_H

#include "checks/frontend/CallEmitter.h"
#include "checks/frontend/IRBuilder.h"
#include <optional>

namespace spanner_tidy {

/// Lowers \p Call as an access to the field that its callee names.
/// \returns the value of the call, or std::nullopt if the callee does not read
/// or write the value of a field. No instruction is emitted in that case.
std::optional<ExprValue> lowerProtobufAccessor(const LoweredCall &Call,
                                               IRBuilder &Builder);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_PROTOBUFACCESSORS_H
