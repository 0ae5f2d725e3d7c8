// The lock-free fast path of a pool. A thread that returns a slot stores it in
// its own cache entry, and takes it from there on its next borrow.

#ifndef SPANNER_RUNTIME_SLOT_CACHE_H
#define SPANNER_RUNTIME_SLOT_CACHE_H

#include "slot.h"
#include <array>

namespace spanner_runtime::internal {

class SlotCache {
public:
  /// Threads beyond this number share entries.
  static constexpr std::size_t kEntryCount = 64;

  /// Returns the index of the calling thread's entry.
  static std::size_t GetThreadIndex() {
    static std::atomic<std::size_t> thread_count{0};
    thread_local std::size_t index = thread_count++ % kEntryCount;
    return index;
  }

  /// Removes and returns the slot in the calling thread's entry, or null.
  Slot *TryTake() {
    auto &entry = entries_[GetThreadIndex()].slot;
    Slot *slot = entry.load();
    bool const has_slot = slot != nullptr && slot != &disabled_marker_;
    return has_slot && entry.compare_exchange_strong(slot, nullptr) ? slot
                                                                    : nullptr;
  }

  /// Stores `slot` in the calling thread's entry, unless that is occupied or
  /// disabled. After success, another thread may destroy the pool at any time.
  bool TryPut(Slot &slot) {
    Slot *expected = nullptr;
    return entries_[GetThreadIndex()].slot.compare_exchange_strong(expected,
                                                                   &slot);
  }

  /// Empties the entry at `index`, and enables or disables it. Returns the slot
  /// that it held, or null.
  Slot *ResetEntry(std::size_t index, bool is_enabled) {
    auto &entry = entries_[index].slot;
    Slot *const replacement = is_enabled ? nullptr : &disabled_marker_;
    if (entry.load() == replacement)
      return nullptr;
    Slot *const slot = entry.exchange(replacement);
    return slot == &disabled_marker_ ? nullptr : slot;
  }

private:
  struct alignas(kCacheLineBytes) Entry {
    std::atomic<Slot *> slot{nullptr};
  };

  std::array<Entry, kEntryCount> entries_;
  /// A disabled entry holds the address of this member.
  Slot disabled_marker_;
};

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_SLOT_CACHE_H
