// A catch clause matches only the specialization of a class template that it names.
// RUN: %verify %s %t

struct RowIterator {
  void Stop();
};
RowIterator Query();
bool UnknownBool();

template <class T>
struct Err {
  struct Nested {};
};
struct Derived : Err<int> {};
using IntError = Err<int>;

void OtherSpecializationIsNotCaught() {
  auto rows = Query();  // fix: unstopped-iterator
  try {
    if (UnknownBool()) throw Err<int>();
  } catch (Err<char>&) {
  }
  rows.Stop();
}

void MemberOfOtherSpecializationIsNotCaught() {
  auto rows = Query();  // fix: unstopped-iterator
  try {
    if (UnknownBool()) throw Err<int>::Nested();
  } catch (Err<char>::Nested&) {
  }
  rows.Stop();
}

void ClauseOfOtherSpecializationIsSkipped() {
  auto rows = Query();
  try {
    if (UnknownBool()) throw Err<int>();
  } catch (Err<char>&) {
    return;
  } catch (Err<int>&) {
  }
  rows.Stop();
}

void DerivedClassIsCaughtThroughAlias() {
  auto rows = Query();
  try {
    if (UnknownBool()) throw Derived();
  } catch (IntError const&) {
  }
  rows.Stop();
}
