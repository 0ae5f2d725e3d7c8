#include "result_script.h"

#include "google/cloud/status_or.h"
#include <absl/strings/numbers.h>
#include <format>
#include <ranges>

namespace spanner_runtime::testing {
namespace {

namespace v1 = google::spanner::v1;
using google::cloud::Status;
using google::cloud::StatusOr;

bool EncodeValue(v1::TypeCode type, std::optional<std::string> const &text,
                 google::protobuf::Value &value) {
  if (!text) {
    value.set_null_value(google::protobuf::NULL_VALUE);
    return true;
  }
  if (type == v1::BOOL) {
    value.set_bool_value(*text == "true");
    return *text == "true" || *text == "false";
  }
  if (v1::TypeCode_Name(type).starts_with("FLOAT")) {
    double number = 0;
    bool const parsed = absl::SimpleAtod(*text, &number);
    value.set_number_value(number);
    return parsed;
  }
  value.set_string_value(*text);
  std::int64_t integer = 0;
  return type != v1::INT64 || absl::SimpleAtoi(*text, &integer);
}

StatusOr<CompiledResult> CompileResult(ScriptedResult const &scripted) {
  auto const make_error = [&](std::string const &cause) {
    return Status(
        google::cloud::StatusCode::kInvalidArgument,
        std::format("the result for '{}': {}", scripted.match, cause));
  };
  if (scripted.repeat < 0)
    return make_error("repeat must not be negative");
  CompiledResult compiled{.repeat =
                              scripted.rows.empty() ? 0 : scripted.repeat};
  v1::StructType &type =
      *compiled.result.mutable_metadata()->mutable_row_type();
  for (std::string const &column : scripted.columns) {
    auto const space_index = column.rfind(' ');
    v1::TypeCode code = v1::TYPE_CODE_UNSPECIFIED;
    if (space_index == std::string::npos ||
        !v1::TypeCode_Parse(column.substr(space_index + 1), &code) ||
        code == v1::ARRAY || code == v1::STRUCT)
      return make_error(std::format(
          "'{}' is not a name and a scalar type, like 'Id INT64'", column));
    auto &field = *type.add_fields();
    field.set_name(column.substr(0, space_index));
    field.mutable_type()->set_code(code);
  }
  for (auto const &row : scripted.rows) {
    if (row.empty() || row.size() != scripted.columns.size())
      return make_error("a row does not have one value for each column");
    auto &values = *compiled.result.add_rows();
    for (int i = 0; i < type.fields_size(); ++i)
      if (!EncodeValue(type.fields(i).type().code(), row[i],
                       *values.add_values()))
        return make_error(
            std::format("'{}' is not a valid value for column '{}'",
                        row[i].value_or(""), scripted.columns[i]));
  }
  return compiled;
}

std::shared_ptr<CompiledResult const>
MakeShared(StatusOr<CompiledResult> compiled) {
  return std::make_shared<CompiledResult const>(std::move(compiled).value());
}

} // namespace

Status ResultScript::AddResult(ScriptedResult const &scripted) {
  auto compiled = CompileResult(scripted);
  if (!compiled)
    return compiled.status();
  std::scoped_lock const lock(mutex_);
  results_.emplace_back(scripted.match, MakeShared(std::move(compiled)));
  return {};
}

std::shared_ptr<CompiledResult const>
ResultScript::FindResult(std::string const &text) const {
  std::scoped_lock const lock(mutex_);
  for (auto const &[match, compiled] : std::views::reverse(results_))
    if (text.contains(match))
      return compiled;
  return MakeShared(CompileResult(text == "SELECT 1"
                                      ? ScriptedResult{.match = text,
                                                       .columns = {" INT64"},
                                                       .rows = {{"1"}}}
                                      : ScriptedResult{}));
}

} // namespace spanner_runtime::testing
