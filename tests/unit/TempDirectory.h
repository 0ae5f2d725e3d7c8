//===--- TempDirectory.h - A directory for one test -------------*- C++ -*-===//

#ifndef SPANNER_TIDY_TESTS_UNIT_TEMPDIRECTORY_H
#define SPANNER_TIDY_TESTS_UNIT_TEMPDIRECTORY_H

#include "checks/support/Paths.h"
#include "driver/support/Files.h"
#include "gmock/gmock.h"

namespace spanner_tidy {

/// A unique directory that is removed, with its contents, on destruction.
class TempDirectory {
public:
  TempDirectory() {
    llvm::SmallString<128> Path;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("spanner-tidy", Path));
    Root = getCanonicalPath(Path);
  }
  TempDirectory(const TempDirectory &) = delete;
  ~TempDirectory() { EXPECT_FALSE(llvm::sys::fs::remove_directories(Root)); }

  const std::string &getRoot() const { return Root; }

  /// Returns the absolute path of the relative path \p Name.
  std::string getPath(llvm::StringRef Name) const {
    return getAbsolutePath(Name, Root);
  }

  /// Writes \p Text to the file \p Name, creating its parent directories.
  /// \returns the file's absolute path.
  std::string writeFile(llvm::StringRef Name, llvm::StringRef Text) const {
    std::string Path = getPath(Name);
    EXPECT_FALSE(
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)));
    EXPECT_EQ(toString(driver::writeFile(Path, Text)), "");
    return Path;
  }

  std::string readFile(llvm::StringRef Name) const {
    return llvm::cantFail(driver::readFile(getPath(Name)))->getBuffer().str();
  }

  /// Returns the absolute paths of the directory's direct children.
  std::vector<std::string> listFiles() const {
    std::vector<std::string> Paths;
    std::error_code EC;
    for (llvm::sys::fs::directory_iterator It(Root, EC), End; It != End;
         It.increment(EC))
      Paths.push_back(It->path());
    return Paths;
  }

private:
  std::string Root;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_TESTS_UNIT_TEMPDIRECTORY_H
