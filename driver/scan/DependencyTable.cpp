//===--- DependencyTable.cpp - File system dependencies -------------------===//

#include "driver/scan/DependencyTable.h"
#include <array>
#include <bit>
#include <utility>

namespace spanner_tidy::driver {

uint64_t Dependency::computeKey() const {
  const std::array<uint64_t, 4> Words{std::to_underlying(Kind),
                                      llvm::xxh3_64bits(Path), StateDigest,
                                      llvm::xxh3_64bits(IncludeName)};
  return llvm::xxh3_64bits(
             std::bit_cast<std::array<uint8_t, sizeof Words>>(Words)) >>
         1;
}

DependencyId
DependencyTable::intern(Dependency Entry,
                        llvm::function_ref<void(Dependency &)> Initialize) {
  IdsByKey.reserve(size());
  for (; IndexedCount != size(); ++IndexedCount)
    IdsByKey.try_emplace(Entries[IndexedCount].computeKey(), IndexedCount);
  const auto [It, IsNew] = IdsByKey.try_emplace(Entry.computeKey(), size());
  if (IsNew) {
    if (Initialize)
      Initialize(Entry);
    Entries.push_back(std::move(Entry));
    ++IndexedCount;
  }
  return It->second;
}

DependencyUpdate DependencyExporter::takeUpdate() {
  const DependencyId FirstId = std::exchange(ExportedCount, Table.size());
  return {.FirstId = FirstId,
          .Entries = Table.getEntries().drop_front(FirstId).vec()};
}

void DependencyImporter::applyUpdate(DependencyUpdate Update,
                                     std::vector<DependencyId> &Ids) {
  InheritedCount = std::min(InheritedCount, Update.FirstId);
  assert(Update.FirstId == InheritedCount + ParentIds.size() &&
         "the updates of a worker must be applied in order");
  for (Dependency &Entry : Update.Entries)
    ParentIds.push_back(Table.intern(std::move(Entry)));
  for (DependencyId &Id : Ids)
    if (Id >= InheritedCount)
      Id = ParentIds[Id - InheritedCount];
}

} // namespace spanner_tidy::driver
