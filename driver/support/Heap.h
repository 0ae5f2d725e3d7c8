//===--- Heap.h - Tuning the memory allocator -------------------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_SUPPORT_HEAP_H
#define SPANNER_TIDY_DRIVER_SUPPORT_HEAP_H

namespace spanner_tidy::driver {

/// Grows the heap in one step and requests huge pages for it, in this process
/// and its forks. A parse touches hundreds of megabytes once, and page faults
/// would take a fifth of its time.
void reserveHeap();

/// Does the same for the separate heap of a thread other than the main thread.
/// Call reserveHeap first.
void reserveThreadHeap();

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SUPPORT_HEAP_H
