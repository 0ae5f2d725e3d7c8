//===--- CodeClassifier.h - Code that may use Spanner -----------*- C++ -*-===//
//
// Classifies a declaration by its file. A *generic header* is a user header
// that includes no Spanner header, and so cannot name a Spanner type.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_CODECLASSIFIER_H
#define SPANNER_TIDY_DRIVER_PARSE_CODECLASSIFIER_H

#include "checks/frontend/UserCode.h"
#include "driver/scan/ScanResult.h"
#include "clang/AST/DeclBase.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

namespace spanner_tidy::driver {

/// Returns the real paths of those of \p Headers that do not use Spanner. They
/// must be among \p Files.
llvm::StringSet<> collectGenericHeaders(llvm::ArrayRef<HeaderVariant> Headers,
                                        llvm::ArrayRef<DependencyId> Files,
                                        const DependencyTable &Dependencies);

class CodeClassifier {
public:
  /// \p GenericHeaders is the result of collectGenericHeaders. Every argument
  /// must outlive the classifier. \p Config is null if no code is user code.
  CodeClassifier(const clang::SourceManager &Sources,
                 const ProjectConfig *Config, UserCodeFilter::PCHPolicy Policy,
                 const llvm::StringSet<> &GenericHeaders)
      : Sources(Sources), Config(Config), UserCode(Sources, Config, Policy),
        GenericHeaders(GenericHeaders) {}

  /// Some code must be user code.
  const RuleSet &getRules() const { return Config->getRules(); }

  bool isUserCode(const clang::Decl &D) {
    return UserCode.contains(D.getLocation());
  }

  /// Returns true if \p D is in a Spanner header, or in user code other than a
  /// generic header.
  bool mayUseSpanner(const clang::Decl &D);

private:
  const clang::SourceManager &Sources;
  const ProjectConfig *Config;
  UserCodeFilter UserCode;
  const llvm::StringSet<> &GenericHeaders;
  llvm::DenseMap<clang::FileID, bool> MayUseSpannerByFile;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_CODECLASSIFIER_H
