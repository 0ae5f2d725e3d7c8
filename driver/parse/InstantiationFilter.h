//===--- InstantiationFilter.h - Templates to instantiate -------*- C++ -*-===//
//
// The analysis never reads the body of a third-party function template. It is
// instantiated only because that may instantiate a user template, such as a
// generic lambda or the constructor that make_unique calls. This file decides
// from the template arguments whether that could matter.
//
// Most arguments are values that a container or a matcher copies and compares.
// If the lowering refers to a member of such a class, the member is
// instantiated then, on demand.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_INSTANTIATIONFILTER_H
#define SPANNER_TIDY_DRIVER_PARSE_INSTANTIATIONFILTER_H

#include "driver/parse/AssociatedTemplates.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/TemplateBase.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/DenseMap.h"

namespace spanner_tidy::driver {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// The conditions under which a third-party template must be instantiated for
/// an argument. Any one of them suffices.
enum class InstantiationNeed : uint8_t {
  Never = 0,
  /// It forwards a parameter pack, presumably to a constructor.
  IfConstructing = 1 << 0,
  /// It is not one of NameList::Inspectors. The argument is a value type.
  UnlessInspecting = 1 << 1,
  /// It is a member, or a comparison of its arguments may run user code.
  IfComparingUserTypes = 1 << 2,
  Always = 1 << 3,
  LLVM_MARK_AS_BITMASK_ENUM(Always)
};

class InstantiationFilter {
public:
  /// \p Code must outlive the filter.
  explicit InstantiationFilter(CodeClassifier &Code) : Code(Code) {}

  /// Returns true if the body of \p Function must be instantiated.
  bool shouldInstantiate(const clang::FunctionDecl &Function);

private:
  using Need = InstantiationNeed;

  Need getNeed(const clang::Decl *D);
  Need getNeed(clang::QualType T);
  Need getNeed(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  Need computeNeed(const clang::Decl &D);
  Need computeUserClassNeed(const clang::CXXRecordDecl &Class);
  Need computeLambdaNeed(const clang::CXXRecordDecl &Closure);
  bool hasSpannerArgument(llvm::ArrayRef<clang::TemplateArgument> Arguments);

  CodeClassifier &Code;
  AssociatedTemplates FreeTemplates{Code};
  llvm::DenseMap<const clang::Decl *, Need> NeedsByDecl;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_INSTANTIATIONFILTER_H
