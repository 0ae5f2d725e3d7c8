//===--- DependencyRecorder.h - Code that a result depends on ---*- C++ -*-===//
//
// The driver parses only the files that can affect the result. Each analysis
// records here which definitions and references it has looked for, and the
// driver then parses the files that contain those identifiers. Every request
// can cost a parse, so request only what the result depends on.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_DEPENDENCYRECORDER_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_DEPENDENCYRECORDER_H

#include "checks/analysis/Program.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>

namespace spanner_tidy {

/// The requests that the analysis of some functions has made. They are stored
/// with its cached result, and are made again when that is reused.
struct RequestLog {
  llvm::SetVector<ir::FunctionId> Definitions;
  llvm::SetVector<ir::PathElement> Members;
};

class DependencyRecorder {
public:
  explicit DependencyRecorder(const Program &Prog);

  /// Records that the result depends on the body of the function \p Id, and on
  /// those of its overrides.
  void requestDefinition(ir::FunctionId Id);
  /// Records that the result depends on the body of \p Id, which is called
  /// without virtual dispatch.
  void requestOwnDefinition(ir::FunctionId Id);
  /// Records that the result depends on all code that calls or overrides
  /// \p Function.
  void requestReferences(const LinkedFunction &Function);
  /// Records that the result depends on all code that accesses the field or
  /// global variable \p Member.
  void requestReferences(ir::PathElement Member);
  /// Records that the result depends on all code that forks, or sets an
  /// environment variable or a flag.
  void requestInputWriters();
  /// Records that the result depends on all code that forks.
  void requestForks();

  /// Also adds later requests for definitions and members to \p NewLog, unless
  /// that is null.
  void setLog(RequestLog *NewLog) { Log = NewLog; }

  /// Each request is the text of a SearchKey. It is valid as long as this
  /// object and the modules of the program.
  const std::set<llvm::StringRef> &getRequestedDefinitions() const {
    return RequestedDefinitions;
  }
  const std::set<llvm::StringRef> &getRequestedReferences() const {
    return RequestedReferences;
  }

private:
  const Program &Prog;
  RequestLog *Log = nullptr;
  llvm::DenseMap<ir::FunctionId, llvm::StringRef> FunctionIdentifiers;
  llvm::DenseMap<ir::PathElement, llvm::StringRef> MemberIdentifiers;
  std::set<llvm::StringRef> RequestedDefinitions;
  std::set<llvm::StringRef> RequestedReferences;
  /// The storage of the requests that no module contains.
  std::set<std::string> ImplicitKeys;
  bool HasRequestedInputWriters = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_DEPENDENCYRECORDER_H
