//===--- BuildFiles.cpp - The sources that build files name ---------------===//

#include "driver/review/BuildFiles.h"
#include "checks/rules/UnityFile.h"
#include "checks/support/Paths.h"
#include "driver/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

using llvm::StringRef;
namespace path = llvm::sys::path;

static bool isBuildFile(StringRef Path) {
  return llvm::is_contained({"CMakeLists.txt", "BUILD", "meson.build",
                             "Makefile", "makefile", "GNUmakefile"},
                            path::filename(Path)) ||
         llvm::is_contained(
             {".cmake", ".bazel", ".bzl", ".mk", ".am", ".gn", ".gni"},
             path::extension(Path));
}

/// Resolves \p Token against the directory of \p BuildFile, and returns a path
/// from the root with a leading separator.
static std::string resolvePath(StringRef BuildFile, StringRef Token) {
  llvm::SmallString<128> Path("/");
  path::append(Path, path::parent_path(BuildFile), Token);
  path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

/// Splits \p Text into words and quoted strings, without comments.
static std::vector<StringRef> tokenizeBuildFile(StringRef Text) {
  constexpr llvm::StringLiteral Separators = " \t\r\n()[],;:=<>\\";
  std::vector<StringRef> Tokens;
  while (!(Text = Text.ltrim(Separators)).empty()) {
    size_t Size = 0;
    if (Text.starts_with("#")) {
      Size = Text.find('\n');
    } else if (Text.starts_with("\"") || Text.starts_with("'")) {
      Size = Text.find_first_of("\"'\n", 1);
      llvm::append_range(Tokens, llvm::split(Text.slice(1, Size), ';'));
      Size += Size != StringRef::npos;
    } else {
      Size = Text.find_first_of(Separators);
      Tokens.push_back(Text.take_front(Size));
    }
    Text = Text.substr(Size);
  }
  return Tokens;
}

BuildFiles::BuildFiles(StringRef Root, llvm::ArrayRef<std::string> Paths) {
  for (const StringRef Path : Paths)
    if (isBuildFile(Path))
      readBuildFile(Root, Path);
}

void BuildFiles::readBuildFile(StringRef Root, StringRef Path) {
  const auto Buffer =
      llvm::expectedToOptional(readFile(getAbsolutePath(Path, Root)));
  StringRef PreviousToken;
  for (StringRef Token :
       tokenizeBuildFile(Buffer ? (*Buffer)->getBuffer() : "")) {
    const bool IsSubdirectory =
        PreviousToken.equals_insensitive("add_subdirectory") ||
        PreviousToken == "subdir";
    PreviousToken = Token;
    // What precedes the last variable, or the colon of a label, is unknown.
    Token = Token.substr(Token.find_last_of("}:") + 1).ltrim('/');
    if (IsSubdirectory)
      SubdirectoryFiles.insert(
          resolvePath(Path, (Token + "/" + path::filename(Path)).str())
              .substr(1));
    else if (hasSourceExtension(Token) || Token.ends_with(".o"))
      addSource(Root, Path, Token);
  }
}

void BuildFiles::addSource(StringRef Root, StringRef BuildFile,
                           StringRef Token) {
  const std::string Path = resolvePath(BuildFile, Token);
  if (!Token.contains('*')) {
    const bool Exists = llvm::sys::fs::exists(Root + Path);
    ListingsBySuffix[Exists ? StringRef(Path) : Token].push_back(
        BuildFile.str());
    return;
  }
  // In a GlobPattern `*` also matches separators, and `**/` may match nothing.
  std::string Pattern = Path;
  if (const size_t Index = Pattern.find("**/"); Index != std::string::npos)
    Pattern.erase(Index + 1, 2);
  const auto It = Globs.try_emplace(std::move(Pattern)).first;
  if (auto Glob =
          llvm::expectedToOptional(llvm::GlobPattern::create(It->first)))
    It->second = {std::move(*Glob), BuildFile.str()};
  else
    Globs.erase(It);
}

std::vector<std::string> BuildFiles::findListings(StringRef Source) const {
  const std::string Path = ("/" + Source).str();
  llvm::SmallString<128> ObjectPath(Path);
  path::replace_extension(ObjectPath, ".o");
  std::vector<std::string> Listings;
  for (const StringRef Name : {StringRef(Path), ObjectPath.str()})
    for (StringRef Suffix = Name; !Suffix.empty();
         Suffix = Suffix.split('/').second)
      llvm::append_range(Listings, ListingsBySuffix.lookup(Suffix));
  for (const auto &[Glob, BuildFile] : llvm::make_second_range(Globs))
    if (Glob.match(Path))
      Listings.push_back(BuildFile);
  return Listings;
}

} // namespace spanner_tidy::driver
