# Calls that block a thread for longer than a transaction should stay open.
# grpc.yaml adds calls to other services.

names:
  # A call that receives one of these blocks on user input.
  consoles: ["std::{cin,wcin}", stdin]
  # A `co_await` of one of these types or calls resumes without waiting for an event.
  immediate_awaits:
    - "std::suspend_{never,always}"
    - "*::this_coro::*"
    - "{,boost::}asio::{post,dispatch,defer}"
    - "{,*::}{schedule,Schedule,resume_on,ResumeOn,yield,Yield}{,::*}"

functions:
  - in: std::this_thread
    name: [sleep_for, sleep_until]
    do: wait
  - in: absl
    name: SleepFor
    do: wait
  - name: [sleep, usleep, nanosleep, pause, getchar, scanf, curl_easy_perform]
    do: [wait, reads]
  - in:
      - "std::{future,shared_future,condition_variable,condition_variable_any,latch,barrier}"
      - "absl::{Notification,CondVar,BlockingCounter}"
    name: [get, "wait*", arrive_and_wait, "Wait*"]
    do: [wait, reads]
  - in: absl::Mutex
    name: "Await*"
    do: wait
  - in: "std::{thread,jthread}"
    name: join
    do: wait
  - in: std::jthread
    name: (destructor)
    do: wait
  - in: "httplib::{Client,ClientImpl,SSLClient}"
    name: [Get, Post, Put, Patch, Delete, Head, Options, send]
    do: [wait, reads]
