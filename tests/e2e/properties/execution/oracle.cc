#include "oracle.h"

#include <cstdio>
#include <cstdlib>

namespace {
int last_line = 0;
bool is_query_open = false;
} // namespace

void RecordLine(int line) {
  last_line = line;
  std::printf("%d\n", line);
}

int Hide(int value) { return value; }

void RowIterator::Stop(int line) {
  RecordLine(line);
  is_query_open = false;
}

static void VerifyStopped() {
  if (!is_query_open)
    return;
  std::fprintf(stderr, "a function returned early after line %d\n", last_line);
  std::_Exit(1);
}

RowIterator Query() {
  [[maybe_unused]] static const int registration = std::atexit(VerifyStopped);
  VerifyStopped();
  is_query_open = true;
  return {};
}
