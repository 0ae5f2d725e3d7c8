//===--- PCHGrouping.h - Units that can share a PCH -------------*- C++ -*-===//
//
// Partitions units into groups whose third-party includes can be combined into
// one precompiled header, and estimates whether building it saves time.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PCHGROUPING_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PCHGROUPING_H

#include "driver/parse/SharedPCH.h"
#include "driver/pipeline/PCHCompatibility.h"
#include "driver/pipeline/ParseTask.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace spanner_tidy::driver {

struct PCHGroup {
  std::vector<ParseTask *> Tasks;
  PCHSource Source;
  /// The third-party files of Source, and their total size.
  ThirdPartyFileSet Files;
  uint64_t SourceBytes = 0;
  /// The operands of the #include lines that have been considered for Source.
  llvm::StringSet<> IncludeOperands;

  /// Returns true if building the PCH is worthwhile, given that it reduces the
  /// code that the units parse by \p SavedBytes in total. \p IsRerunLikely is
  /// true if later runs will probably reuse it.
  bool isProfitable(uint64_t SavedBytes, bool IsRerunLikely) const;
};

class PCHGrouping {
public:
  /// No PCH includes one of \p RejectedHeaders directly. Every argument must
  /// outlive this object.
  PCHGrouping(const llvm::DenseSet<IdentifierHash> &TestedMacros,
              const llvm::DenseSet<uint64_t> &RejectedHeaders,
              const DependencyTable &Dependencies)
      : TestedMacros(TestedMacros), RejectedHeaders(RejectedHeaders),
        Dependencies(Dependencies) {}

  /// Puts tasks in one group if they agree on the language flags, on the flags
  /// for the tested macros, and on the file that each include name resolves to.
  std::vector<PCHGroup> groupTasks(llvm::ArrayRef<ParseTask *> Tasks) const;

  /// Adds to the source of \p Group the headers that several of \p Units
  /// include, as far as that adds little to its cost. The analysis may request
  /// those units later, and a second PCH for them would repeat most of this
  /// one.
  void addCommonIncludes(PCHGroup &Group,
                         llvm::ArrayRef<const ScannedUnit *> Units) const;

private:
  std::vector<std::string> selectMacroFlags(const ScannedUnit &Member) const;
  bool canAddUnit(const PCHGroup &Group, const ScannedUnit &Member) const;
  void addIncludes(PCHGroup &Group, const ScannedUnit &Member) const;

  const llvm::DenseSet<IdentifierHash> &TestedMacros;
  const llvm::DenseSet<uint64_t> &RejectedHeaders;
  const DependencyTable &Dependencies;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PCHGROUPING_H
