//===--- AnalysisResult.h - The output of the analysis ----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_DIAGNOSTICS_ANALYSISRESULT_H
#define SPANNER_TIDY_CHECKS_DIAGNOSTICS_ANALYSISRESULT_H

#include "checks/diagnostics/Finding.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace spanner_tidy {

/// A function that was not fully analyzed. It is reported so that the absence
/// of findings in it is not mistaken for correctness.
struct IncompleteFunction {
  SourcePosition Position;
  std::string Message;
  /// The main file of the translation unit that reports it.
  std::string MainFile;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Position, Self.Message, Self.MainFile);
  }
};

/// The calls of the Spanner API in one file.
struct CallSiteCount {
  std::string File;
  uint32_t TotalCount = 0;
  /// The calls that symbolic execution has reached.
  uint32_t AnalyzedCount = 0;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.File, Self.TotalCount, Self.AnalyzedCount);
  }
};

/// A call that creates a connection or a session.
struct InventoryEntry {
  enum class ResourceKind : uint8_t {
    Connection,
    AdminConnection,
    Channel,
    Session,
    Last = Session
  };
  enum class FrequencyKind : uint8_t {
    Once,
    Repeated,
    Unknown,
    Last = Unknown
  };

  SourcePosition Position;
  std::string FunctionName;
  ResourceKind Resource = ResourceKind::Connection;
  /// Empty if the name is not a compile-time constant.
  std::string Database;
  FrequencyKind Frequency = FrequencyKind::Unknown;
  /// Explains the frequency, or why the call is not a defect.
  std::string Reason;
  /// The check that reports the call, if any does.
  std::optional<CheckId> Check;
  /// The main file of each `main` function that reaches the call.
  std::vector<std::string> Programs;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Position, Self.FunctionName, Self.Resource, Self.Database,
            Self.Frequency, Self.Reason, Self.Check, Self.Programs);
  }
};

/// Returns the name that `spanner-tidy inventory` prints for \p Kind.
llvm::StringRef getDisplayName(InventoryEntry::ResourceKind Kind);
llvm::StringRef getDisplayName(InventoryEntry::FrequencyKind Kind);

/// The result of analyzing a set of translation units.
///
/// Another file can change the result only if it includes a Spanner header, or
/// if it or a project header that it includes contains a seed identifier of the
/// rules or a requested identifier. Adding such files and analyzing again,
/// until none remains, gives the result for the whole program.
struct AnalysisResult {
  /// The findings of every check, enabled or not, sorted by position.
  std::vector<Finding> Findings;
  std::vector<IncompleteFunction> IncompleteFunctions;
  std::vector<InventoryEntry> Inventory;
  std::vector<CallSiteCount> CallSites;
  /// Sorted identifiers. Code that references one may call or override a
  /// relevant function.
  std::vector<std::string> RequestedReferences;
  /// Sorted identifiers of functions whose bodies are missing. Only a file that
  /// defines one is needed, not a file that declares or calls it.
  std::vector<std::string> RequestedDefinitions;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Findings, Self.IncompleteFunctions, Self.Inventory,
            Self.CallSites, Self.RequestedReferences,
            Self.RequestedDefinitions);
  }
};

/// Serializes \p Result. Equal results give equal bytes.
std::string serializeAnalysisResult(const AnalysisResult &Result);
llvm::Expected<AnalysisResult> deserializeAnalysisResult(llvm::StringRef Bytes);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_DIAGNOSTICS_ANALYSISRESULT_H
