//===--- TestCode.h - Tests and their mocks ---------------------*- C++ -*-===//
//
// A test usually reaches its mocks through the members of a fixture, whose
// values the analysis of the test does not know. It assumes that an object of
// unknown dynamic type is a mock if the test's file has a mock of that type.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_TESTCODE_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_TESTCODE_H

#include "checks/analysis/GlobalWrites.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace spanner_tidy {

class TestCode {
public:
  TestCode(const Program &Prog, const GlobalWrites &Writes);

  /// Returns true if \p Function is a test, a method of a fixture, or a lambda
  /// in either.
  bool isTestCode(const LinkedFunction &Function) const {
    return IsTestCode[Function.Index];
  }

  /// Returns the mocks of the file of \p Function and their bases, sorted, if
  /// it is test code. Returns no class otherwise.
  llvm::ArrayRef<ir::ClassId>
  getMockedClasses(const LinkedFunction &Function) const;

  /// Returns true if \p Function is test code that has mocks and no real
  /// connection, so that its sessions and transactions exist on no server.
  bool runsOnMocks(const LinkedFunction &Function) const;

private:
  struct TestFile {
    std::vector<ir::ClassId> MockedClasses;
    /// Some test code in the file opens a real connection.
    bool MayConnect = false;
  };

  void addTestFile(const ir::Module &Module,
                   llvm::ArrayRef<const LinkedFunction *> Functions);

  const Program &Prog;
  const GlobalWrites &Writes;
  /// Indexed by LinkedFunction::Index.
  llvm::BitVector IsTestCode;
  llvm::DenseMap<const ir::Module *, TestFile> Files;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_TESTCODE_H
