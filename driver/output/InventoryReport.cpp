//===--- InventoryReport.cpp - The output of `inventory` ------------------===//

#include "driver/output/InventoryReport.h"
#include "checks/diagnostics/CheckRegistry.h"
#include "checks/support/Encoding.h"
#include "checks/support/Format.h"
#include "checks/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <algorithm>
#include <array>
#include <map>

namespace spanner_tidy::driver {

static constexpr size_t ColumnCount = 6;
using TableRow = std::array<std::string, ColumnCount>;

/// Aligns the columns of \p Rows. The last column is not padded.
static void printRows(llvm::ArrayRef<TableRow> Rows, llvm::raw_ostream &OS) {
  std::array<size_t, ColumnCount> Widths = {};
  for (const TableRow &Row : Rows)
    for (auto [Width, Cell] : llvm::zip(llvm::drop_end(Widths), Row))
      Width = std::max(Width, Cell.size());
  for (const TableRow &Row : Rows) {
    for (const auto [Width, Cell] : llvm::zip(Widths, Row))
      OS << "  " << llvm::left_justify(Cell, Width);
    OS << '\n';
  }
}

static TableRow createRow(const InventoryEntry &Entry) {
  // A database name is a string literal of the user's, and may hold a newline.
  std::string Database =
      Entry.Database.empty() ? "(not constant)" : Entry.Database;
  std::ranges::replace_if(
      Database, [](unsigned char Byte) { return Byte < ' '; }, ' ');
  return {std::format("{}:{}", getRelativePath(Entry.Position.File),
                      Entry.Position.Line),
          Entry.FunctionName,
          getDisplayName(Entry.Resource).str(),
          std::move(Database),
          getDisplayName(Entry.Frequency).str(),
          Entry.Check
              ? std::format("{} [{}]", Entry.Reason, getCheckName(*Entry.Check))
              : Entry.Reason};
}

void printInventoryTable(llvm::ArrayRef<InventoryEntry> Entries,
                         llvm::raw_ostream &OS) {
  if (Entries.empty())
    OS << "No connection or session is created.\n";
  // The tables are sorted by title, which puts the programs first.
  std::map<std::string, std::vector<TableRow>> RowsByTitle;
  for (const InventoryEntry &Entry : Entries) {
    for (const std::string &MainFile : Entry.Programs)
      RowsByTitle["Program " + getRelativePath(MainFile)].push_back(
          createRow(Entry));
    if (Entry.Programs.empty())
      RowsByTitle["Reachable from no known main"].push_back(createRow(Entry));
  }
  llvm::ListSeparator Separator("\n");
  for (auto &[Title, Rows] : RowsByTitle) {
    OS << Separator << Title << ": " << Rows.size()
       << (Rows.size() == 1 ? " site\n" : " sites\n");
    Rows.insert(Rows.begin(), {"LOCATION", "FUNCTION", "RESOURCE", "DATABASE",
                               "FREQUENCY", "REASON"});
    printRows(Rows, OS);
  }
}

static llvm::json::Value toStringOrNull(llvm::StringRef Text) {
  if (Text.empty())
    return nullptr;
  return toValidUTF8(Text);
}

void printInventoryJSON(llvm::ArrayRef<InventoryEntry> Entries,
                        llvm::raw_ostream &OS) {
  llvm::json::Array Sites;
  for (const InventoryEntry &Entry : Entries) {
    llvm::json::Array Programs;
    for (const std::string &MainFile : Entry.Programs)
      Programs.push_back(toStringOrNull(getRelativePath(MainFile)));
    Sites.push_back(llvm::json::Object{
        {"file", toStringOrNull(getRelativePath(Entry.Position.File))},
        {"line", Entry.Position.Line},
        {"column", Entry.Position.Column},
        {"function", toStringOrNull(Entry.FunctionName)},
        {"resource", getDisplayName(Entry.Resource)},
        {"database", toStringOrNull(Entry.Database)},
        {"frequency", getDisplayName(Entry.Frequency)},
        {"reason", toStringOrNull(Entry.Reason)},
        {"check",
         toStringOrNull(Entry.Check ? getCheckName(*Entry.Check) : "")},
        {"programs", std::move(Programs)}});
  }
  OS << llvm::formatv("{0:2}\n",
                      llvm::json::Value(llvm::json::Object{
                          {"version", 1}, {"sites", std::move(Sites)}}));
}

} // namespace spanner_tidy::driver
