// Language features whose ASTs have special forms after an error. It includes nothing, so that it parses quickly.
namespace std {
using size_t = decltype(sizeof 0);
template <class T> struct initializer_list { const T* data; size_t size; const T* begin() const; const T* end() const; };
template <class T> struct tuple_size;
template <size_t I, class T> struct tuple_element;
template <class R, class...> struct coroutine_traits { using promise_type = typename R::promise_type; };
template <class P = void> struct coroutine_handle {
  static coroutine_handle from_address(void*) noexcept;
  template <class Q> operator coroutine_handle<Q>() const noexcept;
};
}  // namespace std

struct RowIterator { bool Next(); void Stop(); int id; };
RowIterator Query(int limit = 10);
bool Unknown();

struct Options { int seconds = 5; const char* name = "default"; };
struct Timer { explicit Timer(int seconds); Timer(std::initializer_list<int> steps, Options options = {}); };
struct Base { virtual ~Base(); virtual bool Read(RowIterator& rows) = 0; explicit Base(int size = sizeof(Options)); };
struct Server : Base {
  explicit Server(Options settings) : Base(settings.seconds), timer(settings.seconds), rows(Query()) {}
  Server() try : Server(Options{.seconds = 1, .name = "one"}) { rows.Next(); } catch (...) { throw; }
  ~Server() override { rows.Stop(); }
  bool Read(RowIterator& other) override { return other.Next() && IsFull(); }
  bool IsFull() const { return count > Options().seconds; }
  void Flush(this Server& self) { if (self.IsFull()) self.count = 0; }
  Timer timer{{1, 2, 3}};
  RowIterator rows = Query(2);
  union { int count = 0; char tag; };
  static constexpr int kLimit = 4 * 8;
  static inline Options shared{kLimit, "shared"};
};
struct Derived : Server { using Server::Server; Options extra = {kLimit}; };
Derived global_server(Options{3});
auto global_callback = [](int limit = Server::kLimit) { return Query(limit); };

struct Guard {
  RowIterator* rows;
  ~Guard() { rows->Stop(); }
};
void UseGuard() {
  auto rows = Query();
  Guard guard{&rows};
  if (rows.Next()) return;
}

struct Pair { template <std::size_t I> int get() const { return I; } };
template <> struct std::tuple_size<Pair> { static constexpr size_t value = 2; };
template <std::size_t I> struct std::tuple_element<I, Pair> { using type = int; };
int UseBindings(Options options, int (&values)[2]) {
  auto rows = Query();
  auto [seconds, name] = options;
  auto&& [first, second] = Pair();
  auto [low, high] = values;
  for (int offset = 1; auto value : {first, second, low}) seconds += value + offset + name[0];
  for (auto& value : values) value = [high, &seconds] { return high + seconds; }();
  rows.Stop();
  return seconds;
}

template <class T, class... Rest>
  requires(sizeof(T) > 0)
int Sum(T first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first + (rest + ...);
  }
}
int UseLambdas(Server* server, bool (Server::*predicate)() const) {
  auto rows = Query(Sum(1, 2) + Sum(3));
  auto stop = [&, copy = Options(1, "a")](auto... unused) mutable noexcept { rows.Stop(); return copy.seconds; };
  auto add = []<class T>(T left, T right) static -> T { return left + right; };
  struct Local { int Get() { return 1; } } local;
  static const int cached = add(local.Get(), (server->*predicate)() ? 1 : 2);
  delete[] new Options[cached]{{1}, {2}};
  return stop(cached) ?: ({ int inner = 2; inner; });
}

int UseControlFlow(int mode) {
  auto rows = Query();
  enum class Color { kRed, kBlue = Server::kLimit };
  switch (auto color = static_cast<Color>(mode); color) {
    case Color::kRed: mode++; [[fallthrough]];
    case Color::kBlue: break;
    default: goto done;
  }
  try {
    do { if (bool more = rows.Next(); !more) throw Options(); else continue; } while (--mode > 0);
#if __clang_major__ > 19  // Clang 19 builds no control-flow graph for `if consteval`.
    while (int left = mode--) { if consteval { break; } else { mode -= left; } }
#endif
  } catch (const Options& options) {
    mode = options.seconds;
  }
done:
  rows.Stop();
  return mode;
}

struct Awaiter {
  bool await_ready() noexcept;
  template <class H> void await_suspend(H) noexcept;
  int await_resume() noexcept;
};
struct Task {
  struct promise_type {
    Task get_return_object();
    Awaiter initial_suspend();
    Awaiter final_suspend() noexcept;
    Awaiter yield_value(int value);
    void return_value(int value);
    void unhandled_exception();
  };
};
Task UseCoroutine(Options options) {
  co_yield options.seconds;
  auto rows = Query(co_await Awaiter());
  rows.Stop();
  co_return rows.id;
}

int Leak() {
  auto rows = Query();
  if (rows.Next()) return 1;
  rows.Stop();
  return 0;
}
