//===--- JSONDatabase.cpp - Parsing compile_commands.json -----------------===//

#include "driver/compilation/JSONDatabase.h"
#include "checks/support/Paths.h"
#include "driver/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace spanner_tidy::driver {

using clang::tooling::CompileCommand;
using llvm::StringRef;

static constexpr int MaxNestingDepth = 100;

namespace {

class JSONDatabase : public clang::tooling::CompilationDatabase {
public:
  void addEntry(CompileCommand Entry) {
    IndicesByFile[Entry.Filename].push_back(Entries.size());
    Entries.push_back(std::move(Entry));
  }

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    std::vector<CompileCommand> Result;
    for (const size_t Index : IndicesByFile.lookup(File))
      Result.push_back(Entries[Index]);
    return Result;
  }

  std::vector<std::string> getAllFiles() const override {
    std::vector<std::string> Files;
    for (const StringRef File : IndicesByFile.keys())
      Files.push_back(File.str());
    return Files;
  }

  std::vector<CompileCommand> getAllCompileCommands() const override {
    return Entries;
  }

private:
  std::vector<CompileCommand> Entries;
  llvm::StringMap<std::vector<size_t>> IndicesByFile;
};

/// Supplements llvm::json::parse, which records no positions and has no
/// recursion limit.
struct JSONLayout {
  int MaxDepth = 0;
  /// The first line of each element of the top-level array.
  std::vector<uint32_t> EntryLines;
};

} // namespace

static JSONLayout scanLayout(StringRef Text) {
  JSONLayout Layout;
  int Depth = 0;
  uint32_t Line = 1;
  bool IsInString = false, IsEntryExpected = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    const char C = Text[I];
    Line += C == '\n';
    if (!llvm::isSpace(C) && std::exchange(IsEntryExpected, false))
      Layout.EntryLines.push_back(Line);
    if (C == '\\') {
      ++I;
    } else if (C == '"') {
      IsInString = !IsInString;
    } else if (!IsInString) {
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
      Layout.MaxDepth = std::max(Layout.MaxDepth, Depth);
      IsEntryExpected |= Depth == 1 && (C == '[' || C == ',');
    }
  }
  return Layout;
}

/// The message of an error continues a sentence that starts with "this entry".
static llvm::Expected<CompileCommand> parseEntry(const llvm::json::Value &Value,
                                                 StringRef DatabaseDirectory) {
  const llvm::json::Object *Entry = Value.getAsObject();
  if (!Entry)
    return llvm::createStringError("is not an object");
  const std::optional<StringRef> Directory = Entry->getString("directory");
  const std::optional<StringRef> File = Entry->getString("file");
  if (!Directory || !File)
    return llvm::createStringError(File ? "has no \"directory\" string"
                                        : "has no \"file\" string");

  CompileCommand Result;
  Result.Directory = getAbsolutePath(*Directory, DatabaseDirectory);
  Result.Filename = getAbsolutePath(*File, Result.Directory);
  if (const llvm::json::Value *Arguments = Entry->get("arguments")) {
    llvm::json::Path::Root Root;
    if (!fromJSON(*Arguments, Result.CommandLine, Root))
      return llvm::createStringError(
          "has \"arguments\" that are not a list of strings");
  } else if (const std::optional<StringRef> Line =
                 Entry->getString("command")) {
    llvm::BumpPtrAllocator Allocator;
    llvm::StringSaver Saver(Allocator);
    llvm::SmallVector<const char *, 64> Tokens;
    llvm::cl::TokenizeGNUCommandLine(*Line, Saver, Tokens);
    Result.CommandLine.assign(Tokens.begin(), Tokens.end());
  }
  if (Result.CommandLine.empty())
    return llvm::createStringError(
        "has neither \"arguments\" nor a \"command\"");
  return Result;
}

/// Rewrites \p Message from "[3:14, byte=52]: Cause" to start with
/// "File:3:14:", which editors recognize as a location.
static llvm::Error makeSyntaxError(StringRef File, StringRef Message) {
  const StringRef LineAndColumn = Message.drop_front().split(',').first;
  return makeFileError(File + ":" + LineAndColumn,
                       "invalid JSON: " + Message.split("]: ").second);
}

llvm::Expected<LoadedDatabase> parseJSONDatabase(StringRef File,
                                                 StringRef Text) {
  const JSONLayout Layout = scanLayout(Text);
  if (Layout.MaxDepth > MaxNestingDepth)
    return makeFileError(File, "its JSON nests more than " +
                                   llvm::Twine(MaxNestingDepth) + " deep");
  llvm::Expected<llvm::json::Value> Root = llvm::json::parse(Text);
  if (!Root)
    return makeSyntaxError(File, toString(Root.takeError()));
  const llvm::json::Array *Entries = Root->getAsArray();
  if (!Entries)
    return makeFileError(File + ":1", "expected a list of compile commands");

  auto Commands = std::make_unique<JSONDatabase>();
  std::vector<std::string> EntryErrors;
  for (const auto [Value, Line] : llvm::zip(*Entries, Layout.EntryLines)) {
    llvm::Expected<CompileCommand> Entry =
        parseEntry(Value, llvm::sys::path::parent_path(File));
    if (Entry)
      Commands->addEntry(std::move(*Entry));
    else
      EntryErrors.push_back(
          toString(makeFileError(File + ":" + llvm::Twine(Line),
                                 "this entry " + toString(Entry.takeError()))));
  }
  return LoadedDatabase{.Path = File.str(),
                        .Commands = std::move(Commands),
                        .EntryErrors = std::move(EntryErrors)};
}

} // namespace spanner_tidy::driver
