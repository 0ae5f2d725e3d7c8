//===--- ProtobufAccessors.cpp - The `access` effect ----------------------===//

#include "checks/frontend/ProtobufAccessors.h"
#include "checks/frontend/DeclNames.h"
#include "llvm/ADT/StringExtras.h"

namespace spanner_tidy {

std::optional<ExprValue> lowerProtobufAccessor(const LoweredCall &Call,
                                               IRBuilder &Builder) {
  const std::string MethodName = Call.Callee ? getSimpleName(*Call.Callee) : "";
  // Methods such as CopyFrom and SerializeToString start with a capital letter.
  if (!Call.Object || Call.IsConstruction || !llvm::isLower(MethodName.front()))
    return std::nullopt;

  llvm::StringRef FieldName = MethodName;
  const auto GetField = [&] {
    return Call.Object / ir::PathElement::getField(FieldName);
  };
  const size_t ArgumentCount = Call.Arguments.size();
  if (FieldName.consume_front("set_allocated_") && ArgumentCount == 1) {
    Builder.emit(ir::CopyInst{
        .Dest = GetField(),
        .Source = Builder.dereference(Call.Arguments.front().Value)});
    return ExprValue();
  }
  const bool IsAdder = FieldName.consume_front("add_");
  const bool IsSetter =
      FieldName.consume_front("set_") || (IsAdder && ArgumentCount != 0);
  const bool ReturnsPointer = FieldName.consume_front("mutable_") || IsAdder;
  if (FieldName.consume_front("clear_")) {
    Builder.emit(ir::SetInst{.Dest = GetField()});
    return ExprValue();
  }
  if (!IsSetter && !ReturnsPointer &&
      (FieldName.starts_with("has_") || FieldName.ends_with("_size")))
    return std::nullopt;

  ir::AccessPath Field = GetField();
  if (IsAdder)
    Builder.emit(ir::AppendInst{.Dest = Field}, FieldName.str());
  // An additional argument is an index into a repeated field.
  if (IsAdder || ArgumentCount > (IsSetter ? 1U : 0U))
    Field = Field / ir::PathElement::Element;
  if (!IsSetter || ArgumentCount == 0)
    return ReturnsPointer ? ExprValue::makeAddress(Field)
                          : ExprValue::makeStored(Field);
  Builder.emitAssignment(Field, Call.Arguments.back());
  return ExprValue();
}

} // namespace spanner_tidy
