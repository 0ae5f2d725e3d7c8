// Enumerates the values that UnknownBool() and HasMore() return to a program.
// Each such value is a decision.

#include "exploration.h"
#include "counting.h"
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

namespace {

/// How often HasMore() may return true in one run.
constexpr int MaxIterationCount = 4;
constexpr unsigned TimeoutSeconds = 60;

/// The decisions of the current run. Those past the end are '0'.
std::string Decisions;
size_t DecisionIndex;
int IterationCount;

} // namespace

bool UnknownBool(int /*Id*/) {
  if (DecisionIndex == Decisions.size())
    Decisions.push_back('0');
  return Decisions[DecisionIndex++] == '1';
}

bool HasMore() {
  return IterationCount < MaxIterationCount && UnknownBool() &&
         ++IterationCount;
}

std::string GetDecisions() { return Decisions; }

void ForEachDecisionSequence(const std::function<void()> &Run) {
  do {
    DecisionIndex = IterationCount = 0;
    Run();
    Decisions.erase(Decisions.find_last_of('0') + 1);
    if (!Decisions.empty())
      Decisions.back() = '1';
  } while (!Decisions.empty());
}

void RunInChildProcess(const std::function<void()> &Search) {
  if (fork() == 0) {
    alarm(TimeoutSeconds);
    Search();
    std::fflush(stdout);
    _exit(0);
  }
  wait(nullptr);
}
