//===--- WorkerPoolTest.cpp - Tests of WorkerPool -------------------------===//

#include "driver/support/WorkerPool.h"
#include "gmock/gmock.h"
#include <csignal>

namespace spanner_tidy::driver {
namespace {

using namespace testing;

class WorkerPoolTest : public Test {
protected:
  /// Returns a job whose messages and crash cause are appended to Log.
  WorkerJob makeLoggingJob(std::move_only_function<void(WorkerChannel &)> Run) {
    const auto AppendToLog = [this](llvm::StringRef Text) {
      Log.push_back(Text.str());
    };
    return {.Run = std::move(Run),
            .OnMessage = AppendToLog,
            .OnCrash = AppendToLog};
  }

  std::vector<std::string> Log;
};

TEST_F(WorkerPoolTest, CrashDoesNotAffectOtherJobs) {
  const std::string LargeMessage(1 << 20, 'x');
  WorkerPool Workers(2);
  Workers.addJob(makeLoggingJob([](WorkerChannel &) { std::raise(SIGKILL); }));
  Workers.addJob(makeLoggingJob(
      [&](WorkerChannel &Parent) { Parent.sendMessage(LargeMessage); }));
  Workers.addJob(
      makeLoggingJob([](WorkerChannel &Parent) { Parent.sendMessage(""); }));
  Workers.runUntilIdle();
  EXPECT_THAT(Log, UnorderedElementsAre("Killed", LargeMessage, ""));
}

TEST_F(WorkerPoolTest, SuspendedJobLetsAnotherJobRun) {
  const auto EchoResumeMessage = [](WorkerChannel &Parent) {
    Parent.sendMessage(Parent.waitForResume());
  };
  WorkerPool Workers(1);
  Workers.addJob(makeLoggingJob(EchoResumeMessage));
  const WorkerPool::JobId SecondId =
      Workers.addJob(makeLoggingJob(EchoResumeMessage));
  Workers.runUntilIdle();
  EXPECT_TRUE(Workers.resumeJob(SecondId, "resumed"));
  Workers.runUntilIdle();
  EXPECT_THAT(Log, ElementsAre("resumed"));
  EXPECT_FALSE(Workers.resumeJob(SecondId, "already exited"));
}

TEST_F(WorkerPoolTest, SpareJobStartsAfterOtherJobs) {
  WorkerPool Workers(1);
  WorkerJob Spare = makeLoggingJob(
      [](WorkerChannel &Parent) { Parent.sendMessage("spare"); });
  Spare.IsSpare = true;
  Workers.addJob(std::move(Spare));
  Workers.addJob(makeLoggingJob(
      [](WorkerChannel &Parent) { Parent.sendMessage("regular"); }));
  Workers.runUntilIdle();
  EXPECT_THAT(Log, ElementsAre("regular", "spare"));
}

TEST_F(WorkerPoolTest, ForkOfWorkerReachesWorkerAndParent) {
  WorkerJob Job = makeLoggingJob([](WorkerChannel &Parent) {
    std::string Received;
    if (std::optional<WorkerChannel> Worker = WorkerChannel::forkAndWait(
            [&](llvm::StringRef Message) { Received = Message; })) {
      Worker->sendMessage(Parent.sendRequest());
      return Parent.sendMessage("from the fork");
    }
    Parent.sendMessage(Received);
  });
  Job.OnRequest = [] { return std::string("response"); };
  WorkerPool Workers(1);
  Workers.addJob(std::move(Job));
  Workers.runUntilIdle();
  EXPECT_THAT(Log, ElementsAre("from the fork", "response"));
}

TEST_F(WorkerPoolTest, CrashOfForkEndsWorker) {
  WorkerPool Workers(1);
  Workers.addJob(makeLoggingJob([](WorkerChannel &Parent) {
    if (WorkerChannel::forkAndWait([](llvm::StringRef) {}))
      std::raise(SIGKILL);
    Parent.sendMessage("survived");
  }));
  Workers.runUntilIdle();
  EXPECT_THAT(Log, ElementsAre("exit status 1"));
}

} // namespace

} // namespace spanner_tidy::driver
