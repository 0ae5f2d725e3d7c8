//===--- ProgressBar.h - A progress bar on standard error -------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_SUPPORT_PROGRESSBAR_H
#define SPANNER_TIDY_DRIVER_SUPPORT_PROGRESSBAR_H

#include "llvm/ADT/StringRef.h"
#include <cstddef>
#include <cstdint>

namespace spanner_tidy::driver {

enum class ProgressStyle : uint8_t {
  None,
  /// A bar, if standard error is a terminal.
  Bar,
  /// For another program, a line `progress: STAGE COMPLETED/TOTAL` at each
  /// step.
  Lines,
};

/// Shows the progress of one stage at a time.
class ProgressBar {
public:
  explicit ProgressBar(ProgressStyle Style);
  ProgressBar(const ProgressBar &) = delete;
  ProgressBar &operator=(const ProgressBar &) = delete;
  /// Erases the line.
  ~ProgressBar();

  /// Starts the stage \p Name, which has no steps yet.
  void beginStage(llvm::StringLiteral Name);
  /// Adds \p Count steps to the total of the current stage.
  void addSteps(size_t Count);
  void completeStep();

private:
  void redraw() const;

  ProgressStyle Style;
  llvm::StringRef StageName;
  size_t CompletedSteps = 0;
  size_t TotalSteps = 0;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SUPPORT_PROGRESSBAR_H
