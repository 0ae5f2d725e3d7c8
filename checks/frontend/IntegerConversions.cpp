//===--- IntegerConversions.cpp - Wrapping and truncation -----------------===//

#include "checks/frontend/IntegerConversions.h"
#include "checks/frontend/Quantities.h"
#include "checks/frontend/Syntax.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace clang;

namespace spanner_tidy {

/// Returns a conversion, without operands, to the integer type \p Type.
static ir::ConvertInst getConversionTo(QualType Type, const ASTContext &AST) {
  const unsigned Width = std::min(AST.getIntWidth(Type), 64U);
  if (Type->isSignedIntegerType())
    return {.Min = llvm::minIntN(Width), .Max = llvm::maxIntN(Width)};
  return {.Max = static_cast<int64_t>(llvm::maxUIntN(std::min(Width, 63U)))};
}

/// Returns true if \p Target can represent every value of \p Source.
static bool preservesValues(QualType Source, QualType Target,
                            const ASTContext &AST) {
  const unsigned SourceWidth = AST.getIntWidth(Source);
  const unsigned TargetWidth = AST.getIntWidth(Target);
  if (Source->isSignedIntegerType() == Target->isSignedIntegerType())
    return SourceWidth <= TargetWidth;
  return Target->isSignedIntegerType() && SourceWidth < TargetWidth;
}

ExprValue emitIntegralCast(IRBuilder &Builder, const CastExpr &Cast,
                           const ExprValue &Operand) {
  const RuleMatcher &Rules = Builder.getModuleBuilder().getRuleMatcher();
  const ASTContext &AST = Rules.getASTContext();
  const QualType Source = Cast.getSubExpr()->getType();
  const QualType Target = Cast.getType();
  if (!Source->isIntegerType() || !Target->isIntegerType() ||
      Source->isEnumeralType() || Target->isEnumeralType() ||
      Operand.isUnknown() || preservesValues(Source, Target, AST))
    return Operand;

  ir::ConvertInst Convert = getConversionTo(Target, AST);
  if (Operand.isInteger() && Convert.Min <= Operand.getInteger() &&
      Operand.getInteger() <= Convert.Max)
    return Operand;
  if (const std::optional<int64_t> Wrapped = evaluateIntegerConstant(Cast, AST))
    return ExprValue::makeInteger(*Wrapped);
  // The size of an object in memory is assumed to fit in an int.
  if (const auto *Call =
          dyn_cast<CallExpr>(&ignoreImplicitNodes(*Cast.getSubExpr()));
      Call && returnsSize(*Call, Rules.getRules()) &&
      Source->isUnsignedIntegerType() && Convert.Max >= INT32_MAX)
    return Operand;

  // An unsigned value without an upper bound may exceed every signed type.
  if (Source->isUnsignedIntegerType())
    Convert.Max = std::min(Convert.Max, INT64_MAX - 1);
  const ir::AccessPath Result = Convert.Dest = Builder.createTemporary();
  Convert.Source = Builder.materialize(Operand);
  Builder.emit(std::move(Convert));
  return ExprValue::makeStored(Result);
}

void emitWraparound(IRBuilder &Builder, const ir::AccessPath &Result,
                    QualType Type, ir::BinaryOperator Operator) {
  using enum ir::BinaryOperator;
  const ASTContext &AST = Builder.getModuleBuilder().getASTContext();
  if (!Type->isIntegerType() || Type->isEnumeralType() ||
      !llvm::is_contained({Add, Subtract, Multiply}, Operator))
    return;
  // The overflow of a signed operation is undefined, but a type that is
  // narrower than int receives a converted result.
  if (Type->isSignedIntegerType() && !AST.isPromotableIntegerType(Type))
    return;
  ir::ConvertInst Convert = getConversionTo(Type, AST);
  // A sum that exceeds this limit is unknown in the IR.
  if (Operator == Add && Convert.Max == INT64_MAX)
    return;
  Convert.Dest = Convert.Source = Result;
  Builder.emit(std::move(Convert));
}

} // namespace spanner_tidy
