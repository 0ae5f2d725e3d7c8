// faults FUNCTION [end|return|throw|lost]
//
// Prints the function's results, and on stderr the counters that a proxy cannot
// observe. With "lost", the function gets a session that does not exist.

#include "harness.h"

#include "spanner_runtime/testing/stream_counter.h"
#include <set>
#include <thread>

namespace {

std::set<std::weak_ptr<void const>, std::owner_less<>> recorded_objects;

spanner::Client MakeClient() {
  return spanner::Client(
      spanner::MakeConnection(spanner::MakeDatabase(kDatabase).value()));
}

class Session {
public:
  Session(Stub &stub, bool lost) : stub_(stub), lost_(lost) {
    grpc::ClientContext context;
    v1::CreateSessionRequest request;
    request.set_database(kDatabase);
    if (!stub.CreateSession(&context, request, &session_).ok())
      std::abort();
  }
  ~Session() {
    grpc::ClientContext context;
    v1::DeleteSessionRequest request;
    request.set_name(session_.name());
    google::protobuf::Empty response;
    (void)stub_.DeleteSession(&context, request, &response);
  }

  std::string name() const { return session_.name() + (lost_ ? "999" : ""); }

private:
  Stub &stub_;
  bool lost_;
  v1::Session session_;
};

void RunFunction(std::string const &name, std::string const &mode, Stub &stub) {
  ExitPath const exit_path = mode == "return"  ? ExitPath::kReturn
                             : mode == "throw" ? ExitPath::kThrow
                                               : ExitPath::kEnd;
  auto const make_session = [&] { return Session(stub, mode == "lost"); };
  std::map<std::string, std::function<void()>> const functions = {
      {"CalledInLoop", CalledInLoop},
      {"CreatedInBranch", [&] { CreatedInBranch(mode == "end"); }},
      {"CreatedPerTenant", CreatedPerTenant},
      {"AdminConnectionPerRequest", AdminConnectionPerRequest},
      {"ChannelPerRequest", ChannelPerRequest},
      {"CalledFromOtherFile",
       [] {
         CalledFromOtherFile();
         CalledFromOtherFile();
       }},
      {"Transaction", [&] { Transaction(MakeClient(), exit_path); }},
      {"TransactionInLoop", [] { TransactionInLoop(MakeClient()); }},
      {"RawSession", [&] { RawSession(stub, exit_path); }},
      {"UncheckedRawSession", [&] { UncheckedRawSession(stub, exit_path); }},
      {"UncheckedRawSessionOverQuota",
       [&] { make_session(), UncheckedRawSession(stub, exit_path); }},
      {"RawSessions", [&] { RawSessions(stub, exit_path); }},
      {"RawSessionOverQuota",
       [&] { make_session(), RawSession(stub, exit_path); }},
      {"RawSessionsOverQuota",
       [&] { make_session(), RawSessions(stub, exit_path); }},
      {"RawTransaction",
       [&] { RawTransaction(stub, make_session().name(), exit_path); }},
      {"DroppedReader",
       [&] { DroppedReader(stub, make_session().name(), exit_path); }},
      {"UnstoppedIterator",
       [&] { UnstoppedIterator(MakeClient(), exit_path); }},
      {"StreamHeldAcrossSleep", [] { StreamHeldAcrossSleep(MakeClient()); }},
  };
  functions.at(name)();
}

} // namespace

void RecordObject(std::weak_ptr<void const> object) {
  recorded_objects.insert(std::move(object));
}

void ExitWithoutDestructors() {
  std::cout.flush();
  std::_Exit(0);
}

int main(int argc, char **argv) {
  char const *host = std::getenv("SPANNER_EMULATOR_HOST");
  if (host == nullptr || argc < 2)
    return 2;
  spanner_runtime::testing::StreamCounter streams;
  try {
    RunFunction(argv[1], argc > 2 ? argv[2] : "end",
                *v1::Spanner::NewStub(streams.Connect(host)));
  } catch (std::runtime_error const &error) {
    std::cout << "caught: " << error.what() << '\n';
  }
  // gRPC may send a cancellation from another thread, which exiting would stop.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  std::cerr << "objects=" << recorded_objects.size()
            << " started=" << streams.started()
            << " finished=" << streams.finished()
            << " dropped=" << streams.dropped() << '\n';
}
