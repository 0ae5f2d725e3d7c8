// Counts allocations by replacing the global operator new. Include it in only
// one source file of a program.

#ifndef SPANNER_RUNTIME_TESTS_ALLOCATION_COUNTER_H
#define SPANNER_RUNTIME_TESTS_ALLOCATION_COUNTER_H

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

/// The number of allocations that the current thread has made.
inline thread_local std::int64_t allocation_count = 0;

// NOLINTBEGIN(misc-definitions-in-headers): a replacement cannot be inline.
void *operator new(std::size_t size) {
  ++allocation_count;
  if (void *memory = std::malloc(std::max<std::size_t>(size, 1)))
    return memory;
  throw std::bad_alloc();
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
// NOLINTEND(misc-definitions-in-headers)

#endif // SPANNER_RUNTIME_TESTS_ALLOCATION_COUNTER_H
