// `n <= 0` implies `n == 0` only if `n` cannot be negative.
// RUN: %verify %s %t
#include "prelude.h"

struct RowIterator {
  void Stop();
};
RowIterator Query();
int Receive();

void NegativeErrorCodeLeaks() {
  auto rows = Query();  // fix: unstopped-iterator
  int count = Receive();
  if (count <= 0) {
    if (count != 0) return;
  }
  rows.Stop();
}
void SignedCasesAreExhaustive(int count) {
  auto rows = Query();
  if (count > 0) rows.Stop();
  if (count == 0) rows.Stop();
  if (count < 0) rows.Stop();
}
void NonZeroIsPositiveOrNegative(int count) {
  if (count == 0) return;
  auto rows = Query();
  if (count > 0) rows.Stop();
  if (count < 0) rows.Stop();
}
void LoopBoundIsNotNegative(int limit) {
  auto rows = Query();
  int count = 0;
  while (count < limit) ++count;
  if (count == limit) rows.Stop();
}
void CountdownStopsAtZero(int attempts) {
  auto rows = Query();
  for (; attempts > 0; --attempts)
    if (Receive() == 0) return rows.Stop();
  if (attempts == 0) rows.Stop();
}
void NegativeErrorCodeEndsLoop() {
  auto rows = Query();  // fix: unstopped-iterator
  int count;
  while ((count = Receive()) > 0) {
  }
  if (count != 0) return;
  rows.Stop();
}
void UnsignedIsZeroOrPositive(unsigned count) {
  auto rows = Query();
  if (count <= 0) {
    if (count != 0) return;
  }
  rows.Stop();
}
void ContainerSizeIsUnsigned(std::vector<int> const& keys) {
  auto rows = Query();
  if (keys.size() > 0) rows.Stop();
  if (keys.size() == 0) rows.Stop();
}
void SizeInSignedVariableIsUnsigned(std::vector<int> const& keys) {
  auto rows = Query();
  int count = keys.size();
  if (count > 0) rows.Stop();
  if (count == 0) rows.Stop();
}
