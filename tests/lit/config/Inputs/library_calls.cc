// Each form of call that a rule can match: with and without an object,
// arguments and a result.
namespace lib {
struct Incomplete;
template <class Count, class Period> struct Box {
  constexpr Box() = default;
  Box(Count value);
  Count &operator*();
  explicit operator bool() const;
  int count = 0;
};
template <class First, class Second> struct Pair {};
struct Handle {
  Handle();
  Handle(int id, const char *name = "default");
  Handle Open();
  bool Close();
  const Handle &Get(int key) const;
  template <class Callback> void Run(Callback callback) {}
  static void Notify();
  static const Handle kLimit;
};
Handle Open(const char *name);
Handle *Open(Handle *output, int flags);
void Close(Handle &handle);
Incomplete *Get(Incomplete *input);
template <class T> Box<T, Pair<int, int>> Make(T value);
template <int Index> int Get(const Handle &handle);
void Notify(...);
} // namespace lib

lib::Handle global_handle(1);
bool Unknown();

int Serve(lib::Handle &client, lib::Incomplete *incomplete) {
  auto handle = lib::Open("name");
  if (Unknown())
    return lib::Get<2>(handle.Get(1));
  lib::Close(handle);
  client.Run([&](lib::Handle inner) { inner.Close(); });
  lib::Get(incomplete);
  return 0;
}

struct Store {
  lib::Handle member{2, "member"};
  void Loop() {
    for (lib::Box<int, lib::Pair<int, int>> box; box; lib::Handle::Notify()) {
      lib::Handle output;
      if (!lib::Open(&output, *box))
        continue;
      auto child = member.Open();
      if (Unknown())
        break;
      child.Close();
    }
  }
};

void Wrap() {
  auto box = lib::Make(lib::Handle::kLimit);
  lib::Handle local(3);
  try {
    lib::Notify();
    (*box).Run(&Unknown);
  } catch (...) {
    return;
  }
  local.Close();
}
