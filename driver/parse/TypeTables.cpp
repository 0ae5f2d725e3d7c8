//===--- TypeTables.cpp - Presizing Clang's type tables -------------------===//

#include "driver/parse/TypeTables.h"
#include "clang/AST/ASTContext.h"

namespace {
struct TypeTableAccessTag;
} // namespace

/// The tables are private members of ASTContext, but every specialization of
/// this template is a friend of that class.
template <> class clang::serialization::AbstractTypeReader<TypeTableAccessTag> {
public:
  static void reserveTables(ASTContext &AST, unsigned MaxCapacity) {
    AST.FunctionProtoTypes.reserve(MaxCapacity);
    AST.SubstTemplateTypeParmTypes.reserve(MaxCapacity);
    AST.TemplateTypeParmTypes.reserve(MaxCapacity / 4);
    AST.LValueReferenceTypes.reserve(MaxCapacity / 4);
    AST.DependentNameTypes.reserve(MaxCapacity / 4);
    AST.RValueReferenceTypes.reserve(MaxCapacity / 8);
    AST.PointerTypes.reserve(MaxCapacity / 8);
    AST.TemplateSpecializationTypes.reserve(MaxCapacity / 8);
  }
};

void spanner_tidy::driver::reserveTypeTables(clang::ASTContext &AST) {
  // From a PCH, Clang loads only the types that the unit uses.
  const unsigned MaxCapacity = AST.getExternalSource() ? 1 << 16 : 1 << 19;
  clang::serialization::AbstractTypeReader<TypeTableAccessTag>::reserveTables(
      AST, MaxCapacity);
}
