# The runtime library in integration/runtime. Its leases, iterators and
# transactions release themselves, so they can be misused but never leaked.

names:
  headers: ["*spanner_runtime/*"]
  # In a static variable, the limits of a pool would apply to all requests, and
  # an error would persist.
  unshareable: ["spanner_runtime::{MakeSessionPool,PoolOptions}"]
  # SharedConnection compares these by value, as well as those in spanner.yaml.
  # The other options that it knows are pointers.
  comparable_options:
    - "google::cloud::{OpenTelemetryTracing,LoggingComponents,TracingComponents,GrpcTracingOptions,RestTracingOptions}Option"
    - "google::cloud::{CustomHeaders,EnableServerRetries,FieldMask,Proxy,QuotaUser,ServerTimeout,UserIp}Option"
    - "google::cloud::{AccessTokenLifetime,Delegates,Scopes,Subject,experimental::ClientSslCertificate}Option"
    - "google::cloud::Grpc{ChannelArgumentsNative,CompressionAlgorithm}Option"
    - "google::cloud::internal::{UniverseDomain,UseInsecureChannel}Option"
    - "google::cloud::spanner::{DirectedRead,EnableMultiplexedSession,LockHint,OrderBy,RouteToLeader}Option"
    - "google::cloud::spanner::{ExcludeTransactionFromChangeStreams,MaxCommitDelay,TransactionIsolationLevel}Option"
    - "google::cloud::spanner::{PartitionDataBoost,PartitionSize,PartitionsMaximum,ReadIndexName,ReadRowLimit}Option"
    - "google::cloud::spanner::SessionPool{ActionOnExhaustion,MaxIdleSessions,MaxSessionsPerChannel,MinSessions}Option"
  # The SDK's own credentials are not listed, because it compares their members.
  object_factories:
    - "{std,absl}::make_{shared,unique}"
    - "google::cloud::*Policy*::clone"
    - "grpc::{GoogleDefault,InsecureChannel,Ssl,CompositeChannel}Credentials"

functions:
  # A pool is modeled as a connection.
  - in: spanner_runtime
    name: MakeSessionPool
    do: acquire:connection result.$value result.$code args0
  - in: spanner_runtime
    name: SharedConnection
    arity: 2
    do: [derive result args0, acquire:connection result _ args0 +uncached]
  # These calls have no options, or have a key.
  - in: spanner_runtime
    name: SharedConnection
    do: derive result args0
  - in: spanner_runtime
    name: PoolOptionsFor
    do: derive result arg0

  # Queries.
  - in: spanner_runtime
    name: Query
    do: [query arg0, acquire:iterator result, abandon:iterator result]
  - in: &rows spanner_runtime::RowIterator
    name: [(constructor), operator=]
    taking: *rows
    do: [assign this arg0, is this]
  - in: *rows
    name: (constructor)
    do: [acquire:iterator this, abandon:iterator this]
  - in: *rows
    name: Next
    do: [advance:iterator _ this, forget result]
  - in: *rows
    name: Stop
    do: release:iterator this

  # Transactions.
  - in: spanner_runtime
    name: RunTransaction
    do: [query arg0 +commit, transact arg0 arg1]
  - in: &transaction spanner_runtime::Transaction
    name: Begin
    do: [acquire:transaction result.$value result.$code, abandon:transaction result.$value]
  - in: *transaction
    name: Query
    do: [query this this, use:transaction this, acquire:iterator result, abandon:iterator result]
  - in: *transaction
    name: ExecuteDml
    do: [query this this, use:transaction this]
  - in: *transaction
    name: Commit
    do: [query this this +commit, release:transaction this result.$code +commit]
  - in: *transaction
    name: Rollback
    do: release:transaction this result

  - in: spanner_runtime::Lease
    name: Observe
    do: copy result arg0
  - in: spanner_runtime
    name: ToStatus
    do: copy result arg0
  - in: [spanner_runtime, "spanner_runtime::{SessionPool,Lease}"]
    name: [StubOf, AddRoutingHeaders, IsSessionLost, IsCommitOutcomeUnknown, Borrow, Stats, Outstanding, Maintain,
           session, is_multiplexed]
    do: reads
