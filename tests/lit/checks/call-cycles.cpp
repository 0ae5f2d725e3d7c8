// Whether a function in a call cycle may throw does not depend on which of its callers is analyzed first.
// RUN: %verify %s %t
#include "prelude.h"

struct RowIterator {
  void Stop();
};
RowIterator Query();
bool HasMoreInput();

void ParseList();
void ParseValue() {
  if (HasMoreInput()) ParseList();
  if (HasMoreInput()) throw 1;
}
void ParseList() {
  while (HasMoreInput()) ParseValue();
}

void CallsFunctionThatThrows() {
  auto rows = Query();  // fix: unstopped-iterator
  ParseValue();
  rows.Stop();
}
void CallsOtherFunctionInCycle() {
  auto rows = Query();  // fix: unstopped-iterator
  ParseList();
  rows.Stop();
}
