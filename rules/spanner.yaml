# The Cloud Spanner client of google-cloud-cpp, versions 2 and 3.
# docs/rules.md explains the notation.

names:
  # A file that includes one of these uses Spanner.
  headers: ["*google/cloud/spanner/*", "*google/spanner/*"]
  # Types whose value is an error code, 0 for success.
  status_types: ["google::cloud::Status", "google::cloud::StatusCode"]
  # Types that hold a value or an error code.
  wrappers: ["google::cloud::StatusOr"]
  # After a statement fails with one of these, its transaction has ended.
  aborted_codes: ["google::cloud::StatusCode::kAborted"]
  # A function that has one of these words in its name deletes on a best-effort
  # basis, and need not read the status of a deletion.
  cleanup_words: ["{cleanup,teardown}{,s}"]
  # A class with one of these names, and one of these methods, is an iterator
  # that must be stopped, unless its destructor may stop it.
  iterator_types: [RowIterator]
  iterator_stops: [Stop, Close]
  # The methods that advance such an iterator, or one that a project declares.
  iterator_steps: ["{Next,next,Fetch,Advance,Step,Read,MoveNext}*", "operator++"]
  # A function that returns one of these from constant arguments is analyzed,
  # even if it is defined in another file.
  descriptions:
    - "google::cloud::spanner::{Database,Instance,SqlStatement,KeySet}"
    - "std::basic_string{,_view}"
  # Of a declared resource's release methods, those that a scope guard may call.
  undoes: ["{Rollback,rollback,Abort,Cancel,Discard,Close,close,Stop,Release,Dispose}"]
  # A call to one of these gives the same result for the whole life of the
  # process, provided that its arguments do.
  stable_inputs:
    - "google::cloud::spanner::{Database,Instance,ConnectionOptions,SessionPoolOptions}::*"
    - "google::cloud::{Project,Options,ConnectionOptions,StatusOr}::*"
    - "google::cloud::spanner::MakeDatabase"
    - "google::cloud::Make{GoogleDefault,Insecure}Credentials"
    - "google::cloud::internal::GetEnv"
  environment_readers: ["google::cloud::internal::GetEnv"]
  changes_inputs: ["google::cloud::internal::SetEnv", "google::cloud::internal::UnsetEnv"]
  value_types:
    - "google::cloud::{Project,Options,Status,StatusOr}"
    - "google::cloud::spanner::{Database,Instance,SqlStatement,KeySet,KeyBound,Mutation,Row,Value}"
    - "google::cloud::spanner::{Bytes,Json,Decimal,Timestamp,BatchDmlResult}"
  handle_types: ["google::cloud::spanner::{Client,RowStream,Transaction}"]
  stream_types: ["google::cloud::spanner::{RowStream,ProfileQueryResult,TupleStream,*StreamIterator}"]
  # The fields of a read's options that limit its rows.
  row_limit_fields: [limit]
  # SQL, in lower case, that a read-write transaction cannot run.
  read_only_queries: ["*{information_schema,spanner_sys}.*"]
  copyable_clients: ["google::cloud::spanner::Client"]
  # A connection that receives one of these must not be shared by a fix: limits
  # would apply to all requests together, queues shut down and tokens expire.
  unshareable:
    - "google::cloud::spanner::SessionPool{MaxSessionsPerChannel,ActionOnExhaustion,MinSessions,MaxIdleSessions}Option"
    - "google::cloud::spanner::SessionPoolOptions"
    - "google::cloud::{GrpcCompletionQueueOption,CompletionQueue,GrpcBackgroundThreadsFactoryOption}"
    - "google::cloud::MakeAccessTokenCredentials"
  # The project's `shared_connection` function can replace these.
  shareable: ["google::cloud::spanner::MakeConnection"]
  # The options that this function compares by value. Credentials and policies
  # are equal only if they are the same object, so new ones never match.
  comparable_options:
    - "google::cloud::{Endpoint,Authority,UserProject,UserAgentProducts,CARootsFilePath}Option"
    - "google::cloud::Grpc{NumChannels,ChannelArguments,BackgroundThreadPoolSize}Option"
    - "google::cloud::spanner::{SessionCreatorRole,SessionPoolKeepAliveInterval,SessionPoolLabels}Option"
    - "google::cloud::spanner::QueryOptimizer{Version,StatisticsPackage}Option"
    - "google::cloud::spanner::{RequestPriority,RequestTag,TransactionTag,CommitReturnStats}Option"
    - "google::cloud::spanner::StreamingResumabilityBufferSizeOption"

# The options that the analysis knows, by option type or builder method.
settings:
  channels:
    - google::cloud::GrpcNumChannelsOption
    - google::cloud::ConnectionOptions::set_num_channels
  min_sessions:
    - google::cloud::spanner::SessionPoolMinSessionsOption
    - google::cloud::spanner::SessionPoolOptions::set_min_sessions
  sessions_per_channel:
    - google::cloud::spanner::SessionPoolMaxSessionsPerChannelOption
    - google::cloud::spanner::SessionPoolOptions::set_max_sessions_per_channel
  max_idle:
    - google::cloud::spanner::SessionPoolMaxIdleSessionsOption
    - google::cloud::spanner::SessionPoolOptions::set_max_idle_sessions
  keep_alive:
    - google::cloud::spanner::SessionPoolKeepAliveIntervalOption
    - google::cloud::spanner::SessionPoolOptions::set_keep_alive_interval
  on_exhaustion:
    - google::cloud::spanner::SessionPoolActionOnExhaustionOption
    - google::cloud::spanner::SessionPoolOptions::set_action_on_exhaustion
  multiplexed: google::cloud::spanner::EnableMultiplexedSessionOption
  role: google::cloud::spanner::SessionCreatorRoleOption
  endpoint:
    - google::cloud::EndpointOption
    - google::cloud::ConnectionOptions::set_endpoint
  domain:
    - google::cloud::GrpcChannelArgumentsOption
    - google::cloud::GrpcChannelArgumentsNativeOption
    - google::cloud::ConnectionOptions::set_channel_pool_domain
  isolation_level: google::cloud::spanner::TransactionIsolationLevelOption
  row_limit: google::cloud::spanner::ReadRowLimitOption

functions:
  # Connections. A Client is modeled as its connection, which its copies share.
  - in: google::cloud::spanner
    name: MakeConnection
    do: acquire:connection result _ args0
  - in: [google::cloud::spanner_admin, google::cloud::spanner]
    name: "Make*AdminConnection{,Rest}"
    do: acquire:admin-connection result _ _ args0
  - in: google::cloud::spanner::Client
    name: (constructor)
    do: [copy this arg0, ignore arg1]
  - in: "google::cloud::{spanner_admin,spanner}::*AdminClient"
    name: (constructor)
    do: copy this arg0
  # A long-running admin call returns a future, and the others block.
  - in: &admin "google::cloud::{spanner_admin,spanner}::*Admin{Client,Connection}"
    name: "*"
    returning: google::cloud::future
    do: [reads, request result.$value.$code +modifies]
  - in: *admin
    name: "{Get,Test}*"
    returning: google::cloud::StatusOr
    do: [wait, reads, request result.$code]
  - in: *admin
    name: "*"
    returning: google::cloud::StatusOr
    do: [wait, reads, request result.$code +modifies]
  - in: *admin
    name: "*"
    returning: google::cloud::Status
    do: [wait, reads, request result +modifies]
  - in: *admin
    name: "List*"
    do: [wait, reads]
  - in: google::cloud::spanner::Database
    name: (constructor)
    arity: 3
    do: [set this 0, copy this.project arg0, copy this.instance arg1, copy this.database arg2]
  - in: google::cloud::spanner::Database
    name: (constructor)
    arity: 2
    do: [copy this arg0, copy this.database arg1]
  - in: google::cloud::spanner::Instance
    name: (constructor)
    arity: 2
    do: [set this 0, copy this.project arg0, copy this.instance arg1]
  - in: google::cloud::Project
    name: (constructor)
    do: copy this arg0
  - in: google::cloud::spanner
    name: MakeDatabase
    do: [derive result.$value arg0, derive result.$code result.$value]
  - in: google::cloud
    name: "Make{GoogleDefault,Insecure}Credentials"
    do: reads +stable

  # Options.
  - in: google::cloud::Options
    name: set
    do: [configure this arg0, is this]
  - in: [google::cloud::spanner::SessionPoolOptions, google::cloud::ConnectionOptions]
    name: "set_*"
    do: [configure this arg0, is this]

  # Transactions.
  - in: &read_write google::cloud::spanner::Transaction::ReadWriteOptions
    name: (constructor)
    taking: google::cloud::spanner::Transaction::ReadLockMode
    do: copy this.lock_mode arg0
  - in: *read_write
    name: WithIsolationLevel
    do: [copy this.isolation_level arg0, is this]
  - in: *read_write
    name: WithTag
    do: is this
  - in: google::cloud::spanner
    name: MakeReadWriteTransaction
    do:
      - abandon arg<google::cloud::spanner::Transaction>
      - acquire:transaction result _ _ arg-1.lock_mode arg-1.isolation_level +lazy
    fix: &rollback
      guard: rollback
      code: "$client.Rollback($resource);"
  - in: google::cloud::spanner::Transaction
    name: (constructor)
    taking: *read_write
    do:
      - abandon arg<google::cloud::spanner::Transaction>
      - acquire:transaction this _ _ arg-1.lock_mode arg-1.isolation_level +lazy
    fix: *rollback
  - in: google::cloud::spanner
    name: MakeReadOnlyTransaction
    do: acquire:snapshot result
  - in: google::cloud::spanner::Transaction
    name: (constructor)
    taking: google::cloud::spanner::Transaction::ReadOnlyOptions
    do: acquire:snapshot this
  - in: google::cloud::spanner::Client
    name: Commit
    taking: std::function
    throws: google::cloud::RuntimeStatusError
    do: [query this +commit, transact this arg0 arg-1.isolation_level, request result.$code +modifies]
  - in: google::cloud::spanner::Client
    name: CommitAtLeastOnce
    taking: *read_write
    do: [query this +commit, request result.$code +modifies]
  # Only the stream that a batch write returns tells which groups have failed.
  - in: google::cloud::spanner::Client
    name: CommitAtLeastOnce
    do: [query this +commit, acquire:row-stream result]
  - in: google::cloud::spanner::Client
    name: Commit
    taking: google::cloud::spanner::Transaction
    do:
      - require:transaction arg<google::cloud::spanner::Transaction>
      - query this arg<google::cloud::spanner::Transaction> +commit
      - release:transaction arg<google::cloud::spanner::Transaction> result.$code +commit
      - request result.$code arg0 arg1 +commit
  - in: google::cloud::spanner::Client
    name: Commit
    do: [query this +commit, request result.$code +modifies]
  - in: google::cloud::spanner::Client
    name: Rollback
    do: [require:transaction arg0, query this arg0 +rollback, release:transaction arg0 result +rollback]

  # Statements. The acquisition of a row stream names its transaction, its
  # statement or key set, and its options.
  - in: google::cloud::spanner::Client
    name: [ExecuteQuery, ProfileQuery, Read]
    taking:
      - google::cloud::spanner::Transaction::SingleUseOptions
      - "google::cloud::spanner::{Query,Read}Partition"
    do:
      - require:transaction _ arg<google::cloud::spanner::SqlStatement> +text
      - query this +deliberate
      - acquire:row-stream result
      - request:row-stream result _ arg<google::cloud::spanner::SqlStatement>
  - in: google::cloud::spanner::Client
    name: [ExecuteQuery, ProfileQuery, Read]
    do:
      - require:transaction arg<google::cloud::spanner::Transaction> arg<google::cloud::spanner::SqlStatement> +text
      - query this arg<google::cloud::spanner::Transaction> arg<google::cloud::spanner::{SqlStatement,KeySet}>
      - use:transaction arg<google::cloud::spanner::Transaction>
      - >-
        acquire:row-stream result _ arg<google::cloud::spanner::Transaction>
        arg<google::cloud::spanner::{SqlStatement,KeySet}> arg-1
      - request:row-stream result arg<google::cloud::spanner::Transaction> arg<google::cloud::spanner::SqlStatement>
  - in: google::cloud::spanner::Client
    name: [ExecuteDml, ProfileDml]
    do:
      - require:transaction arg0
      - query this arg0 arg1
      - use:transaction arg0
      - derive result arg0 +peek
      - &modification request result.$code arg0 arg1 +modifies
  # A batch succeeds even if one of its statements fails.
  - in: google::cloud::spanner::Client
    name: ExecuteBatchDml
    do:
      - require:transaction arg0
      - query this arg0 arg1
      - use:transaction arg0
      - derive result arg0 +peek
      - *modification
      - request result.$value.status arg0 _ result.$value.stats +modifies
  - in: google::cloud::spanner::Client
    name: [PartitionQuery, PartitionRead]
    do: [require:snapshot arg0, query this arg0 arg1, use:transaction arg0, derive result arg0 +peek, request result.$code]
  - in: google::cloud::spanner::Client
    name: AnalyzeSql
    do: [query this arg0 arg1, use:transaction arg0, derive result arg0 +peek, request result.$code arg0]
  - in: google::cloud::spanner::Client
    name: ExecutePartitionedDml
    do: [replay arg0, query this +commit, request result.$code +modifies]
  - in: google::cloud::spanner::SqlStatement
    name: (constructor)
    arity: 2
    do: [copy this arg0, derive this.parameters arg1 +peek]
  - in: google::cloud::spanner::SqlStatement
    name: (constructor)
    do: copy this arg0
  - in: google::cloud::spanner::KeySet
    name: All
    do: set result 1 +unbounded

  # The methods of a Connection take the same operands as fields of one struct.
  # Threads may share a connection, so each call acts like a client of its own.
  - in: &connection google::cloud::spanner::Connection
    name: [ExecuteQuery, ProfileQuery]
    do:
      - &as_client point tmp this
      - require:transaction arg0.transaction arg0.statement +text
      - query tmp arg0.transaction arg0.statement
      - &use_transaction use:transaction arg0.transaction
      - acquire:row-stream result _ arg0.transaction arg0.statement arg0.statement
      - request:row-stream result arg0.transaction arg0.statement
  - in: *connection
    name: Read
    do:
      - *as_client
      - query tmp arg0.transaction arg0.keys
      - *use_transaction
      - acquire:row-stream result _ arg0.transaction arg0.keys arg0.read_options
      - request:row-stream result arg0.transaction
  - in: *connection
    name: [ExecuteDml, ExecuteBatchDml, ProfileDml]
    do:
      - *as_client
      - &require_read_write require:transaction arg0.transaction
      - query tmp arg0.transaction arg0.statement arg0.statements
      - *use_transaction
      - derive result arg0.transaction +peek
      - request result.$code arg0.transaction +modifies
  - in: *connection
    name: [AnalyzeSql, PartitionQuery]
    do:
      - *as_client
      - query tmp arg0.transaction arg0.statement
      - *use_transaction
      - derive result arg0.transaction +peek
  - in: *connection
    name: PartitionRead
    do:
      - *as_client
      - query tmp arg0.read_params.transaction
      - use:transaction arg0.read_params.transaction
  - in: *connection
    name: ExecutePartitionedDml
    do: [*as_client, replay arg0.statement, query tmp +commit, request result.$code +modifies]
  - in: *connection
    name: BatchWrite
    do: [*as_client, query tmp +commit, acquire:row-stream result]
  - in: *connection
    name: Commit
    do:
      - *as_client
      - *require_read_write
      - query tmp arg0.transaction +commit
      - release:transaction arg0.transaction result.$code +commit
      - request result.$code arg0.transaction +commit
  - in: *connection
    name: Rollback
    do:
      - *as_client
      - *require_read_write
      - query tmp arg0.transaction +rollback
      - release:transaction arg0.transaction result +rollback
  - in: *connection
    name: options
    do: reads

  # Builders, to which a retried callback would append again.
  - in: ["google::cloud::spanner{,_internal}::WriteMutationBuilder", google::cloud::spanner::KeySet]
    name: [AddRow, EmplaceRow, AddKey, AddRange]
    do: [grow this, derive this this args0 +peek, is this]

  # Row streams. StreamOf calls begin() at once, and its view copies the cursor.
  - in: &streams ["google::cloud::spanner::{RowStream,ProfileQueryResult}"]
    name: begin
    do: begin result this
  # These are valid only after the last row, and do not report an error.
  - in: *streams
    name: [RowsModified, ExecutionStats, ExecutionPlan]
    do: forget result
  - in: [google::cloud::spanner, std]
    name: [StreamOf, begin]
    taking: *streams
    do: begin result arg0
  - in: google::cloud::spanner
    name: GetSingularRow
    taking: *streams
    do: [begin tmp arg0 +drains, derive result tmp +peek, request result.$code tmp]
  - in: google::cloud::spanner
    name: GetSingularRow
    do: [use:cursor arg0, abandon arg0, derive result arg0 +peek, request result.$code arg0]
  - in: google::cloud::spanner::TupleStream
    name: begin
    do: begin result this
  - in: &cursors ["google::cloud::spanner::{RowStream,TupleStream}Iterator"]
    name: operator*
    do: [use:cursor this, unwrap:cursor this, is this.*]
  - in: *cursors
    name: operator->
    do: [unwrap:cursor this, is this]
  - in: *cursors
    name: operator++
    do: [use:cursor this +consumes, forget this.*, is this]
  - in: google::cloud::spanner
    name: operator!=
    taking: *cursors
    do: advance:cursor result arg0 arg1
  - in: google::cloud::spanner
    name: operator==
    taking: *cursors
    do: advance:cursor result arg0 arg1 +negated

  # Copying the rows between two cursors into a container.
  - in: &containers ["std::{vector,deque,list}", "std::{,unordered_}{,multi}set"]
    name: [(constructor), assign]
    taking: *cursors
    do:
      - set this 0
      - {each: arg0, do: [copy this.$element arg0.*, forget this +nonzero]}
  - in: *containers
    name: insert
    taking: *cursors
    do:
      - grow this
      - {each: arg-2, do: [copy this.$element arg-2.*, forget this +nonzero]}

  - in: google::cloud::future
    name: get
    do: [wait, is this.$value]
  - in: google::cloud::future
    name: [wait, wait_for, wait_until]
    do: wait

  # The rest of the client neither stores nor releases its arguments.
  - in: ["google::cloud::spanner", "google::cloud::spanner::*"]
    name: "*"
    fallback: true
    do: reads
