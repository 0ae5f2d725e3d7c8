// The functions with which a test program records the lines that it executes.
// The analysis does not receive oracle.cc, so they are opaque to it.
#pragma once

// Prints `line`, which is executing.
void RecordLine(int line = __builtin_LINE());
// Returns `value`, which the analysis does not know.
int Hide(int value);

// The analysis starts at each function that uses this class, and reports a path
// on which an object is not stopped.
struct RowIterator {
  void Stop(int line = __builtin_LINE());
};
// The program fails if a result of this function is never stopped.
RowIterator Query();

// The condition is true, so the analysis must consider that possible.
#define POSSIBLE(...)                                                          \
  RecordLine();                                                                \
  if (!(__VA_ARGS__))                                                          \
  __builtin_abort()
// The condition is true, and the analysis must prove it. Otherwise it reports a
// leak at this `return`.
#define PROVED(...)                                                            \
  RecordLine();                                                                \
  if (!(__VA_ARGS__))                                                          \
  return
