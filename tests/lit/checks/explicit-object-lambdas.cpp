// A lambda with an explicit object parameter reads its captures from that parameter.
// The file includes no header, so that every supported version of Clang can parse it as C++23.
// RUN: %verify %s %t --std c++23

struct RowIterator {
  void Stop();
};
RowIterator Query();
RowIterator* NewQuery(int shard);

void StopsCaptureThroughReference() {
  auto rows = Query();
  auto stop = [&rows](this auto const&) { rows.Stop(); };
  stop();
}

void StopsCaptureThroughCopy() {
  auto rows = Query();
  auto stop = [&rows](this auto) { rows.Stop(); };
  stop();
}

void StopsCaptureAndArgument() {
  auto first = Query();
  auto second = Query();
  auto stop = [&first](this auto const&, RowIterator& other) {
    first.Stop();
    other.Stop();
  };
  stop.operator()(second);
}

struct Reader {
  void Read() {
    rows = Query();
    [this](this auto const&) { rows.Stop(); }();
  }
  RowIterator rows;
};

void LeaksCaptureThatIsNotStopped() {
  auto* rows = NewQuery(0);  // expect: unstopped-iterator
  auto stopped = Query();
  auto stop = [&rows, &stopped](this auto const&) { stopped.Stop(); };
  stop();
}
