//===--- Heap.cpp - Tuning the memory allocator ---------------------------===//

#include "driver/support/Heap.h"
#include "llvm/Support/Alignment.h"
#include <cstdlib>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace spanner_tidy::driver {

#ifdef __GLIBC__
static void requestHugePages(size_t Size) {
  char *volatile Block = static_cast<char *>(std::malloc(Size));
  if (!Block)
    return;
  const llvm::Align HugePageAlignment(2 << 20);
  const size_t Padding = llvm::offsetToAlignedAddr(Block, HugePageAlignment);
  ::madvise(Block + Padding, Size - Padding, MADV_HUGEPAGE);
  std::free(Block);
}

void reserveHeap() {
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, -1);
  requestHugePages(size_t(1) << 30);
}

/// The heap of a thread grows in mappings of 64 MB.
void reserveThreadHeap() { requestHugePages(size_t(60) << 20); }
#else
void reserveHeap() {}
void reserveThreadHeap() {}
#endif

} // namespace spanner_tidy::driver
