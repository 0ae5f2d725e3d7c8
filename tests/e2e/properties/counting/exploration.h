// Enumerates the values that UnknownBool() and HasMore() return to a program.
// Each such value is a decision.
#pragma once

#include <functional>
#include <string>

// Calls `run` once for each sequence of decisions, depth first.
void ForEachDecisionSequence(const std::function<void()> &run);

// Returns the decisions of the current run, as in "010".
std::string GetDecisions();

// Calls `search` in a child process, so that a crash ends only one program.
void RunInChildProcess(const std::function<void()> &search);
