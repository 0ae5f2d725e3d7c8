//===--- Finding.cpp - A defect that a check reports ----------------------===//

#include "checks/diagnostics/Finding.h"
#include "checks/support/Serialization.h"
#include <concepts>
#include <type_traits>
#include <variant>

using namespace llvm;

namespace spanner_tidy {

namespace {

/// An archive that finds source positions through mapFields, so that it visits
/// every serialized field without a second list. A field of an unsupported type
/// is a compile error.
class PositionVisitor {
public:
  explicit PositionVisitor(function_ref<void(SourcePosition &)> Callback)
      : Callback(Callback) {}

  void operator()(auto &...Fields) { (visitField(Fields), ...); }

private:
  void visitField(SourcePosition &Position) { Callback(Position); }

  template <typename T> void visitField(std::vector<T> &Elements) {
    for (T &Element : Elements)
      visitField(Element);
  }

  template <typename T> void visitField(std::optional<T> &Optional) {
    if (Optional)
      visitField(*Optional);
  }

  template <typename... Ts> void visitField(std::variant<Ts...> &Variant) {
    std::visit(*this, Variant);
  }

  template <typename T> void visitField(T &Field) {
    if constexpr (!std::is_scalar_v<T> && !std::is_empty_v<T> &&
                  !std::same_as<T, std::string>)
      Field.mapFields(*this);
  }

  function_ref<void(SourcePosition &)> Callback;
};

} // namespace

void forEachPosition(Finding &Report,
                     function_ref<void(SourcePosition &)> Callback) {
  PositionVisitor Visitor(Callback);
  Visitor(Report);
}

bool hasFixRequest(ArrayRef<Finding> Findings) {
  return std::ranges::any_of(
      Findings, [](const Finding &Report) { return Report.Fix.has_value(); });
}

std::string serializeFindings(ArrayRef<Finding> Findings) {
  return toBytes(Findings);
}

Expected<std::vector<Finding>> deserializeFindings(StringRef Bytes) {
  std::vector<Finding> Findings;
  if (!fromBytes(Bytes, Findings))
    return createStringError("the serialized findings are malformed");
  return Findings;
}

} // namespace spanner_tidy
