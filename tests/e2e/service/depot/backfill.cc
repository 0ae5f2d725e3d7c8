// A second program, which copies the rows of each day into an archive.
#include "platform.h"

namespace {

using namespace depot;

Result<> ArchiveDay(spanner::Client client, std::int64_t day) {
  return GetOutcome(client.ExecutePartitionedDml(
      BindId("UPDATE Orders SET Archived = true WHERE Day = @id", day)));
}

} // namespace

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  std::string const region = argv[1];
  std::int64_t const day_count = std::stoll(argv[2]);
#if FAULTY
  for (auto day : std::views::iota(std::int64_t{0}, day_count)) {
    // FAULT: spanner-per-request-client
    spanner::Client client(spanner::MakeConnection(
        spanner::Database("depot", "eu", std::format("orders-{}", region))));
    if (!ArchiveDay(client, day))
      return 1;
  }
#else
  spanner::Client client(spanner::MakeConnection(
      spanner::Database("depot", "eu", std::format("orders-{}", region))));
  for (auto day : std::views::iota(std::int64_t{0}, day_count))
    if (!ArchiveDay(client, day))
      return 1;
#endif
  for (int shard = 0; shard < 4; ++shard) {
    spanner::Client shard_client(spanner::MakeConnection(
        spanner::Database("depot", "eu", std::format("shard-{}", shard))));
    if (!ArchiveDay(shard_client, 0))
      return 1;
  }
}
