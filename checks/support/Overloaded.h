//===--- Overloaded.h - An overload set of lambdas --------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_OVERLOADED_H
#define SPANNER_TIDY_CHECKS_SUPPORT_OVERLOADED_H

namespace spanner_tidy {

/// Combines \p Callables into one visitor for std::visit.
template <typename... Callables> struct Overloaded : Callables... {
  using Callables::operator()...;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_OVERLOADED_H
