# Library calls that a Commit callback must not repeat. standard.yaml has those
# that append to a string or a container.

functions:
  # A second call throws or aborts, or wakes a thread before the commit.
  - in: ["std::promise", "boost::promise", "folly::Promise"]
    name: ["set_{value,exception}{,_at_thread_exit}", setValue, setException]
    do: [grow this +once, escape args0]
  - in: google::cloud::promise
    name: [set_value, set_exception]
    do: [grow this +once, escape args0]
  - in: ["std::latch", "absl::{Notification,BlockingCounter}"]
    name: [count_down, Notify, DecrementCount]
    do: grow this +once

  # The receiver gets a message for each attempt. Copies of a publisher share
  # one connection.
  - in: &publishers "google::cloud::pubsub::{,Blocking}Publisher"
    name: (constructor)
    do: copy this arg0
  - in: *publishers
    name: Publish
    do: [grow this.* +once, reads]
  - in: "grpc::{Server,Client}{,Reader}Writer{,Interface}"
    name: [Write, WriteLast]
    do: [grow this +once, reads]

  # String streams.
  - in: &string_streams "std::basic_{,o}stringstream"
    name: str
    arity: 1
    do: copy this arg0
  - in: *string_streams
    name: str
    do: copy result this
  - in: *string_streams
    name: [operator<<, write, put]
    do: [grow this, derive this this arg0 +text, is this]
  - in: std
    name: operator<<
    taking: *string_streams
    do: [grow arg0, derive arg0 arg0 arg1 +text, is arg0]
