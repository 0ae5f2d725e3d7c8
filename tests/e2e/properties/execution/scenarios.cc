// Scenarios for the rules of the standard library, Abseil and the status types.
// test_execution.py runs each function whose name starts with Test, and
// compares the execution with the analysis.
#include "oracle.h"

#include <absl/cleanup/cleanup.h>
#include <absl/flags/flag.h>
#include <absl/memory/memory.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <algorithm>
#include <array>
#include <atomic>
#include <expected>
#include <format>
#include <functional>
#include <future>
#include <generator>
#include <gmock/gmock.h>
#include <google/cloud/status_or.h>
#include <grpcpp/support/status.h>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <ranges>
#include <set>
#include <sys/wait.h>
#include <thread>
#include <variant>
#include <vector>

namespace gc = google::cloud;
using std::string;
using std::vector;

ABSL_FLAG(int, shard_count, 3, "");

// These stand for the functions of other libraries that the rules name.
namespace project::testing::internal_status {
inline void AddFatalFailure() {}
} // namespace project::testing::internal_status
namespace google::cloud {
inline Status MakeStatusFromRpcError(grpc::Status const &status) {
  return Status(StatusCode(status.error_code()), "");
}
} // namespace google::cloud

void TestIntegers() {
  RowIterator rows = Query();
  unsigned zero = 0;
  POSSIBLE(zero - 1 > 5);
  int negative = -1;
  POSSIBLE(static_cast<unsigned>(negative) > 5 &&
           static_cast<std::size_t>(negative) > 5);
  unsigned char byte = 255;
  PROVED(static_cast<signed char>(127) == 127 && byte == 255);
  POSSIBLE(++byte == 0);
  int error_code = Hide(-1);
  POSSIBLE(error_code != 0 && ++error_code == 0);
  int limit = Hide(-2), count = 0;
  while (count < limit)
    ++count;
  POSSIBLE(count != limit);
  int attempts = Hide(-3);
  for (; attempts > 0; --attempts) {
  }
  POSSIBLE(attempts != 0);
  int even = 0;
  while (even < 5)
    even += 2;
  POSSIBLE(even != 5);
  rows.Stop();
}

void TestArrays() {
  RowIterator rows = Query();
  int numbers[3] = {}, count = 0;
  for (int number : numbers)
    count += number + 1;
  POSSIBLE(count == 3);
  int *first = numbers;
  POSSIBLE(first + 1 != first);
  numbers[1] = 1;
  POSSIBLE(numbers[0] == 0 && numbers[1] == 1);
  std::array<int, 2> pair;
  POSSIBLE(!pair.empty());
  std::get<0>(pair) = 1;
  pair[0] = 2;
  POSSIBLE(std::get<0>(pair) == 2);
  rows.Stop();
}

struct Base {
  virtual ~Base() = default;
};
struct Derived : Base {};

void TestValues() {
  RowIterator rows = Query();
  int left = 1, right = 2;
  std::swap(left, right);
  PROVED(left == 2 && std::exchange(right, 3) == 1 &&
         std::as_const(right) == 3);
  PROVED(*std::addressof(left) == 2);
  auto reference = std::ref(left);
  std::reference_wrapper<int> other = right;
  std::ref(reference).get() = 4;
  other.get() = 5;
  PROVED(left == 4 && right == 5);
  std::string_view view = "text", moved_view = std::move(view);
  PROVED(!view.empty() && !moved_view.empty());
  std::variant<int, string> variant = 6;
  PROVED(std::get<int>(variant) == 6);
  std::visit([&](auto &) { left = 7; }, variant);
  POSSIBLE(left == 7);
  std::chrono::milliseconds timeout = std::chrono::seconds(Hide(2));
  POSSIBLE(timeout.count() == 2000 && std::pair(1, 2) < std::pair(1, 3));
  POSSIBLE(std::getenv("PATH") && absl::GetFlag(FLAGS_shard_count) == 3);
  rows.Stop();
}

void TestTuples() {
  RowIterator rows = Query();
  std::pair<int, string> pair(1, "a");
  int number = 0;
  string text;
  std::tie(number, text) = pair;
  PROVED(number == 1 && text == "a");
  std::tie(std::ignore, std::ignore, number) = std::make_tuple(0, 0, 2);
  PROVED(number == 2);
  std::tuple<int &, bool> tuple(number, true);
  std::get<0>(tuple) = 3;
  std::get<bool>(tuple) = false;
  PROVED(number == 3 && !std::get<1>(tuple));
  pair = std::make_pair(4, "b");
  auto [first, second] = pair;
  PROVED(first == 4 && second == "b");
  rows.Stop();
}

void TestPointers() {
  RowIterator rows = Query();
  auto unique = std::make_unique<int>(1);
  PROVED(unique && *unique == 1 && *unique.get() == 1);
  int *raw = unique.release();
  PROVED(!unique);
  unique = absl::WrapUnique(raw);
  PROVED(*unique == 1);
  unique.reset();
  PROVED(unique == nullptr);
  int deletion_count = 0;
  {
    std::shared_ptr<int> guard(&deletion_count, [](int *count) { *count = 1; });
  }
  POSSIBLE(deletion_count == 1);
  auto deleter = [&](int *) { deletion_count = 2; };
  {
    std::unique_ptr<int, decltype(deleter)> guard(nullptr, deleter);
  }
  PROVED(deletion_count == 1);
  auto base = std::make_shared<Base>();
  POSSIBLE(!std::dynamic_pointer_cast<Derived>(base) &&
           !dynamic_cast<Derived *>(base.get()));
  PROVED(std::static_pointer_cast<Base>(base) != nullptr);
  std::shared_ptr<int> alias(base, &deletion_count);
  POSSIBLE(*alias == 1);
  std::weak_ptr<int> weak = std::make_shared<int>(2);
  POSSIBLE(weak.expired());
  weak = alias;
  POSSIBLE(weak.lock());
  rows.Stop();
}

void TestStrings() {
  RowIterator rows = Query();
  string text = "a";
  PROVED(text == "a" && text != "b" && !text.empty() &&
         string(text.c_str()) == "a");
  PROVED(std::string_view(text) == "a");
  POSSIBLE(string{'a'} == text);
  text.clear();
  PROVED(text.empty());
  text += "";
  POSSIBLE(text.empty());
  text.append(2, 'b');
  POSSIBLE(text == "bb" && text.size() == 2 && text + "c" == "bbc");
  absl::StrAppend(&text, 1);
  POSSIBLE(text == "bb1" && absl::StrCat("bb", 1) == text &&
           std::format("bb{}", 1) == text);
  POSSIBLE(std::to_string(1) == "1" && std::max(1, 2) == 2 &&
           strlen("ab") == 2);
  text.resize(0);
  POSSIBLE(text.empty());
  std::cerr << "" << std::flush;
  rows.Stop();
}

void TestSequences() {
  RowIterator rows = Query();
  vector<int> numbers, other = {1, 2};
  PROVED(numbers.empty() && !other.empty());
  POSSIBLE(numbers.data() == nullptr);
  numbers.reserve(4);
  numbers.insert(numbers.end(), {});
  numbers.insert(numbers.end(), other.end(), other.end());
  numbers.append_range(vector<int>());
  POSSIBLE(numbers.empty());
  numbers.push_back(1);
  PROVED(!numbers.empty());
  numbers.pop_back();
  POSSIBLE(numbers.empty());
  numbers.insert(numbers.begin(), 3);
  PROVED(!numbers.empty());
  POSSIBLE(numbers[0] == 3 && numbers.front() == 3 && numbers.size() == 1);
  PROVED(numbers.size() > 0 && numbers.size() != 0);
  numbers.erase(numbers.begin());
  POSSIBLE(numbers.empty());
  numbers.swap(other);
  POSSIBLE(numbers.size() == 2);
  numbers.clear();
  PROVED(numbers.empty());
  numbers.resize(1);
  POSSIBLE(!numbers.empty());
  numbers.push_back(0);
  std::erase_if(numbers, [](int number) { return number == 0; });
  POSSIBLE(numbers.empty());
  std::fill_n(std::back_inserter(numbers), 2, 5);
  POSSIBLE(numbers.size() == 2);
  rows.Stop();
}

void TestMaps() {
  RowIterator rows = Query();
  std::map<int, int> counts;
  POSSIBLE(counts[1] == 0 && !counts.empty());
  POSSIBLE(!counts.emplace(1, 5).second && counts.at(1) == 0);
  POSSIBLE(counts.try_emplace(2).second && counts.contains(2) &&
           !counts.contains(3));
  POSSIBLE(counts.find(1)->second == 0 && counts.find(3) == counts.end());
  std::set<int> keys;
  keys.insert(std::initializer_list<int>());
  POSSIBLE(keys.empty());
  POSSIBLE(keys.insert(1).second && !keys.insert(1).second);
  rows.Stop();
}

void TestAlgorithms() {
  RowIterator rows = Query();
  vector<int> numbers = {3, 1, 2};
  vector<int>::const_iterator position = numbers.begin();
  auto previous = position++;
  POSSIBLE(*position == 1 && previous != position);
  POSSIBLE(numbers[0] == 3 && numbers[1] == 1 && numbers.front() == 3 &&
           numbers.back() == 2);
  POSSIBLE(*std::find(numbers.begin(), numbers.end(), 1) == 1);
  POSSIBLE(*std::find_if(numbers.begin(), numbers.end(),
                         [](int number) { return number > 2; }) == 3);
  int call_count = 0;
  std::for_each(numbers.begin(), numbers.end(), [&](int) { ++call_count; });
  POSSIBLE(call_count == 3);
  vector<string> names = {"a"}, moved(1);
  std::move(names.begin(), names.end(), moved.begin());
  POSSIBLE(*std::make_move_iterator(moved.begin()) == "a" &&
           names.front().empty());
  std::ranges::move(moved, names.begin());
  POSSIBLE(names.front() == "a");
  string text = "ba";
  std::ranges::sort(text);
  POSSIBLE(text == "ab" && std::ranges::count(numbers, 1) == 1);
  std::ranges::advance(position, 1);
  POSSIBLE(*position == 2);
  rows.Stop();
}

std::generator<int> CountTo(int limit) {
  for (int number = 1; number <= limit; ++number)
    co_yield number;
}

void TestViews() {
  RowIterator rows = Query();
  vector<int> numbers = {1, 2, 3};
  auto is_odd = [](int number) { return number % 2 != 0; };
  auto negate = [](int number) { return -number; };
  int sum = 0;
  for (int number : numbers | std::views::filter(is_odd) |
                        std::views::transform(negate) | std::views::take(2))
    sum += number;
  POSSIBLE(sum == -4);
  for (int number : numbers | std::views::reverse | std::views::as_rvalue)
    sum += number;
  for (int number : numbers | std::views::as_rvalue)
    sum += number;
  POSSIBLE(sum == 8 && !numbers.empty());
  for (int number :
       CountTo(3) | std::views::filter(is_odd) | std::views::take(1))
    sum += number;
  POSSIBLE(sum == 9 && std::ranges::distance(CountTo(2)) == 2);
  POSSIBLE(std::ranges::distance(numbers | std::views::chunk(2)) == 2);
  numbers = CountTo(0) | std::ranges::to<vector>();
  POSSIBLE(numbers.empty());
  numbers.append_range(CountTo(1));
  POSSIBLE(numbers.size() == 1 && !vector(std::from_range, CountTo(1)).empty());
  numbers.clear();
  std::ranges::copy(CountTo(2), std::back_inserter(numbers));
  POSSIBLE(!numbers.empty());
  rows.Stop();
}

int Add(int left, int right) { return left + right; }
void Assign(int &destination, int value) { destination = value; }

void TestCallables() {
  RowIterator rows = Query();
  int value = 0;
  auto increment = [&] { return ++value; };
  std::function<int()> function;
  PROVED(!function);
  function = std::ref(increment);
  POSSIBLE(function() == 1);
  std::move_only_function<int()> move_only = increment;
  POSSIBLE(move_only() == 2 && std::invoke(increment) == 3 &&
           std::apply(Add, std::pair(1, 2)) == 3);
  auto bound = std::bind_front(Add, value);
  value = 10;
  POSSIBLE(bound(1) == 4);
  std::bind(Assign, std::ref(value), 11)();
  POSSIBLE(value == 11);
  std::once_flag flag;
  for (int index = 0; index != 2; ++index)
    std::call_once(flag, increment);
  POSSIBLE(value == 12);
  rows.Stop();
}

int thread_result = 0;

void TestThreads() {
  RowIterator rows = Query();
  int value = 0;
  std::thread(Assign, std::ref(value), 1).join();
  POSSIBLE(value == 1);
  value = 0;
  {
    std::jthread thread(
        [&](std::stop_token, int argument) { value = argument; }, 2);
  }
  POSSIBLE(value == 2);
  POSSIBLE(std::async(Add, 1, 2).get() == 3 &&
           std::async(std::launch::deferred, Add, 2, 2).get() == 4);
  pthread_t thread;
  thread_result = 0;
  pthread_create(
      &thread, nullptr, [](void *) -> void * { return &(thread_result = 3); },
      nullptr);
  pthread_join(thread, nullptr);
  POSSIBLE(thread_result == 3);
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { thread_result = 4; });
  POSSIBLE(thread_result == 4);
  pid_t child = fork();
  if (child == 0)
    _exit(0);
  POSSIBLE(waitpid(child, nullptr, 0) == child);
  POSSIBLE(execl("", "", nullptr) == -1);
  rows.Stop();
}

void TestSynchronization() {
  RowIterator rows = Query();
  std::mutex mutex;
  {
    std::lock_guard lock(mutex);
  }
  mutex.lock();
  mutex.unlock();
  std::atomic<int> counter;
  counter = 1;
  POSSIBLE(++counter == 2 && counter.exchange(5) == 2 && counter.load() == 5);
  int expected = 0;
  POSSIBLE(!counter.compare_exchange_strong(expected, 1) && expected == 5);
  std::atomic<bool> is_done{false};
  PROVED(!is_done && !is_done.exchange(true) && is_done.load());
  std::atomic_flag is_set;
  PROVED(!is_set.test_and_set() && is_set.test());
  is_set.clear();
  PROVED(!is_set.test());
  std::atomic<int> state = 1;
  expected = 2;
  PROVED(!state.compare_exchange_strong(expected, 3) && expected == 1);
  POSSIBLE(state.compare_exchange_weak(expected, 3) || expected == 1);
  state = 1;
  state |= 2;
  POSSIBLE(state == 3);
  is_done = false;
  std::thread([&] { is_done = true; }).join();
  POSSIBLE(is_done);
  rows.Stop();
}

void AssignOne(int *value) { thread_result = *value = 1; }

void TestGuards() {
  RowIterator rows = Query();
  int value = 0;
  {
    absl::Cleanup guard = [&] { value = 1; };
  }
  PROVED(value == 1);
  auto canceled = absl::MakeCleanup([&] { value = 2; });
  std::move(canceled).Cancel();
  PROVED(value == 1);
  absl::Cleanup invoked = [&] { value = 3; };
  std::move(invoked).Invoke();
  PROVED(value == 3 && std::uncaught_exceptions() == 0);
  thread_result = 0;
  {
    __attribute__((cleanup(AssignOne))) int guarded = 0;
  }
  PROVED(thread_result == 1);
  try {
    std::rethrow_exception(std::make_exception_ptr(1));
  } catch (int) {
    value = 4;
  }
  POSSIBLE(value == 4);
  rows.Stop();
}

void TestViewsAndFolds() {
  RowIterator rows = Query();
  vector<int> numbers{1, 2};
  auto doubled = numbers | std::views::transform([](int n) { return 2 * n; });
  POSSIBLE(doubled.size() == 2 && !std::views::take(numbers, 1).empty());
  POSSIBLE(std::ranges::to<vector<int>>(doubled).size() == 2);
  int call_count = 0;
  const int sum = std::accumulate(numbers.begin(), numbers.end(), 0,
                                  [&](int total, int number) {
                                    ++call_count;
                                    return total + number;
                                  });
  POSSIBLE(sum == 3 && call_count == 2);
  POSSIBLE(std::this_thread::get_id() == std::this_thread::get_id());
  rows.Stop();
}

void TestStatusException() {
  RowIterator rows = Query();
  const gc::RuntimeStatusError error(gc::Status(gc::StatusCode::kAborted, ""));
  PROVED(error.status().code() == gc::StatusCode::kAborted);
  rows.Stop();
}

MATCHER(IsOk, "") { return arg.ok(); }

void TestAssertions() {
  RowIterator rows = Query();
  int value = Hide(1);
  EXPECT_TRUE(value == 1);
  PROVED(value == 1);
  gc::StatusOr<int> result = 1;
  EXPECT_THAT(result, testing::_);
  const gc::Status status(gc::StatusCode(Hide(0)), "");
  EXPECT_THAT(status, IsOk());
  PROVED(status.ok());
  EXPECT_THAT(result, IsOk());
  if (Hide(0))
    project::testing::internal_status::AddFatalFailure();
  rows.Stop();
}

void TestStatuses() {
  RowIterator rows = Query();
  gc::Status success, failure(gc::StatusCode::kNotFound, "a");
  PROVED(success.ok() && failure.code() == gc::StatusCode::kNotFound &&
         success != failure && success == gc::Status());
  POSSIBLE(failure != gc::Status(gc::StatusCode::kNotFound, "b") &&
           failure.message() == "a");
  PROVED(grpc::Status::OK.ok() &&
         !gc::MakeStatusFromRpcError(grpc::Status::CANCELLED).ok());
  absl::Status converted(static_cast<absl::StatusCode>(failure.code()),
                         failure.message());
  PROVED(!converted.ok());
  converted = absl::OkStatus();
  converted.Update(absl::InternalError("c"));
  PROVED(!converted.ok());
  rows.Stop();
}

void TestErrorCodes() {
  RowIterator rows = Query();
  PROVED(absl::CancelledError("").raw_code() == 1);
  PROVED(absl::UnknownError("").raw_code() == 2);
  PROVED(absl::InvalidArgumentError("").raw_code() == 3);
  PROVED(absl::DeadlineExceededError("").raw_code() == 4);
  PROVED(absl::NotFoundError("").raw_code() == 5);
  PROVED(absl::AlreadyExistsError("").raw_code() == 6);
  PROVED(absl::PermissionDeniedError("").raw_code() == 7);
  PROVED(absl::ResourceExhaustedError("").raw_code() == 8);
  PROVED(absl::FailedPreconditionError("").raw_code() == 9);
  PROVED(absl::AbortedError("").raw_code() == 10);
  PROVED(absl::OutOfRangeError("").raw_code() == 11);
  PROVED(absl::UnimplementedError("").raw_code() == 12);
  PROVED(absl::InternalError("").raw_code() == 13);
  PROVED(absl::UnavailableError("").raw_code() == 14);
  PROVED(absl::DataLossError("").raw_code() == 15);
  PROVED(absl::UnauthenticatedError("").raw_code() == 16);
  POSSIBLE(absl::AbortedError("a") != absl::AbortedError("b"));
  rows.Stop();
}

void TestWrappers() {
  RowIterator rows = Query();
  std::optional<int> optional;
  PROVED(!optional && optional == std::nullopt && optional.value_or(1) == 1);
  optional = 2;
  PROVED(optional != std::nullopt && *optional == 2 && optional.value() == 2);
  PROVED(optional.emplace() == 0);
  auto other = std::make_optional<string>("a"), empty = std::optional<string>();
  PROVED(!other->empty());
  other.swap(empty);
  empty.reset();
  PROVED(!other && !empty);
  gc::StatusOr<int> failed, succeeded = 3;
  PROVED(!failed.status().ok() && succeeded.value() == 3);
  gc::StatusOr<string> text = string("a");
  PROVED(!text->empty());
  absl::StatusOr<std::optional<int>> absent = std::nullopt;
  PROVED(absent.ok() && !absent.value());
  std::optional<std::variant<int, gc::Status>> present =
      gc::Status(gc::StatusCode::kInternal, "");
  PROVED(present.has_value());
  rows.Stop();
}

using Result = std::expected<int, gc::Status>;

void TestExpected() {
  RowIterator rows = Query();
  std::expected<void, int> done = {}, failed(std::unexpect, 0);
  PROVED(done && !failed && failed.error() == 0 && done.error_or(1) == 1 &&
         std::unexpected(2).error() == 2);
  Result value = 1,
         error = std::unexpected(gc::Status(gc::StatusCode::kNotFound, ""));
  PROVED(value.value() == 1 &&
         error.error().code() == gc::StatusCode::kNotFound);
  PROVED(!Result(std::unexpected(gc::Status())));
  auto increment = [](int number) { return number + 1; };
  PROVED(*value.transform(increment) == 2 && !error.transform(increment));
  auto fail = [](int) {
    return Result(std::unexpect, gc::StatusCode::kInternal, "");
  };
  POSSIBLE(value.and_then(fail).error().code() == gc::StatusCode::kInternal);
  PROVED(error.and_then(fail).error().code() == gc::StatusCode::kNotFound);
  POSSIBLE(*error.or_else([](gc::Status) { return Result(3); }) == 3);
  PROVED(!error.transform_error([](gc::Status) { return 0; }));
  bool was_caught = false;
  try {
    failed.value();
  } catch (std::bad_expected_access<int> const &) {
    was_caught = true;
  }
  POSSIBLE(was_caught);
  rows.Stop();
}
