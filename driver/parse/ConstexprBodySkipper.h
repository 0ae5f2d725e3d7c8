//===--- ConstexprBodySkipper.h - Eager instantiations ----------*- C++ -*-===//
//
// Clang instantiates a constexpr function at its first use, in case a constant
// expression needs it. Since C++20, that includes std::sort and the members of
// std::vector. This callback omits the body of one that has no result and is
// called from a function that no constant expression can evaluate.
//
// If a constant expression needs that instantiation later, the parse fails and
// is repeated with all bodies. The callback therefore leaves alone those that a
// constant expression is likely to use.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_CONSTEXPRBODYSKIPPER_H
#define SPANNER_TIDY_DRIVER_PARSE_CONSTEXPRBODYSKIPPER_H

#include "driver/parse/InstantiationFilter.h"
#include "clang/Sema/TemplateInstCallback.h"

namespace spanner_tidy::driver {

class ConstexprBodySkipper : public clang::TemplateInstantiationCallback {
public:
  /// \p Filter must outlive the parse.
  explicit ConstexprBodySkipper(InstantiationFilter &Filter) : Filter(Filter) {}

private:
  using SynthesisContext = clang::Sema::CodeSynthesisContext;

  void initialize(const clang::Sema &) override {}
  void finalize(const clang::Sema &) override {}
  void atTemplateBegin(const clang::Sema &S,
                       const SynthesisContext &Context) override;
  void atTemplateEnd(const clang::Sema &,
                     const SynthesisContext &Context) override;

  InstantiationFilter &Filter;
  /// The function whose body is being omitted, or null.
  const clang::Decl *Skipped = nullptr;
  /// Its template, which is marked as skipped for that time.
  clang::FunctionDecl *Pattern = nullptr;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_CONSTEXPRBODYSKIPPER_H
