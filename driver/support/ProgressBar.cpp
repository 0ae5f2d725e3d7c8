//===--- ProgressBar.cpp - A progress bar on standard error ---------------===//

#include "driver/support/ProgressBar.h"
#include "checks/support/Format.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

namespace spanner_tidy::driver {

static constexpr llvm::StringLiteral EraseLine = "\r\033[K";

ProgressBar::ProgressBar(ProgressStyle Style) : Style(Style) {
  if (Style == ProgressStyle::Bar &&
      !llvm::sys::Process::StandardErrHasColors())
    this->Style = ProgressStyle::None;
}

ProgressBar::~ProgressBar() {
  if (Style == ProgressStyle::Bar)
    llvm::errs() << EraseLine;
}

void ProgressBar::beginStage(llvm::StringLiteral Name) {
  StageName = Name;
  CompletedSteps = TotalSteps = 0;
}

void ProgressBar::addSteps(size_t Count) {
  TotalSteps += Count;
  redraw();
}

void ProgressBar::completeStep() {
  ++CompletedSteps;
  redraw();
}

void ProgressBar::redraw() const {
  if (Style == ProgressStyle::None || TotalSteps == 0)
    return;
  if (Style == ProgressStyle::Lines) {
    llvm::errs() << std::format("progress: {} {}/{}\n", StageName,
                                CompletedSteps, TotalSteps);
    return;
  }
  constexpr size_t Width = 30;
  const std::string Bar(Width * CompletedSteps / TotalSteps, '=');
  llvm::errs() << std::format("{}{:<8} [{:<{}}] {}/{}", EraseLine, StageName,
                              Bar, Width, CompletedSteps, TotalSteps);
}

} // namespace spanner_tidy::driver
