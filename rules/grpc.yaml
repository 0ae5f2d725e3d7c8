# The generated Spanner stub, and the parts of gRPC and protobuf that it uses.

names:
  # A channel may be created in a file that includes no Spanner header.
  seeds: [CreateChannel, CreateCustomChannel, CreateCustomChannelWithInterceptors]
  status_types: ["grpc::Status", "grpc::StatusCode"]
  aborted_codes: ["grpc::StatusCode::ABORTED"]
  stable_inputs:
    - "grpc::{GoogleDefault,InsecureChannel,Ssl}Credentials"
    - "grpc::{ChannelArguments,SslCredentialsOptions}::*"
  unshareable: ["grpc::AccessTokenCredentials"]
  value_types: ["grpc::Status", "google::protobuf::MessageLite"]
  handle_types: ["grpc::{ClientContext,ClientReader*}", "google::spanner::v1::Spanner::Stub*"]
  call_contexts: ["grpc::ClientContext"]
  call_readers: ["grpc::Client{,Async}Reader{,Interface}"]
  call_responses: ["google::spanner::v1::*"]
  release_requests: ["google::spanner::v1::{Commit,Rollback,DeleteSession}Request"]

exclude: ["*.pb.{h,cc}"]

functions:
  - in: [grpc, grpc::experimental]
    name: [CreateChannel, CreateCustomChannel, CreateCustomChannelWithInterceptors]
    do: acquire:channel result _ args0
  - in: grpc
    name: "{GoogleDefault,InsecureChannel}Credentials"
    do: reads +stable
  - in: google::spanner::v1::Spanner
    name: NewStub
    do: [use:channel arg0, allocate result, copy result.*.channel arg0, own result]
  - in: google::spanner::v1::Spanner::Stub
    name: (constructor)
    do: [use:channel arg0, copy this.channel arg0]
  - in: "google::spanner::admin::*Admin"
    name: NewStub
    do: [use:channel arg0 +declared, allocate result, copy result.*.channel arg0, own result]
  - in: "google::spanner::admin::*Admin::Stub"
    name: (constructor)
    do: [use:channel arg0 +declared, copy this.channel arg0]

  # Sessions. A session is modeled as its name, and follows copies of that string.
  - in: &stub ["google::spanner::v1::Spanner::{Stub,StubInterface}"]
    name: CreateSession
    do:
      - &start start-call arg0.*
      - acquire:session arg2.*.name result arg1.session.multiplexed +unless-set
    fix:
      guard: delete_session
      includes: [<chrono>]
      code: |
        $[grpc]ClientContext $(context);
        $(context).set_deadline($[std]chrono::system_clock::now() + $[std]chrono::seconds(10));
        $[google::spanner::v1]DeleteSessionRequest $(request);
        $(request).set_name($resource.name());
        $[google::protobuf]Empty $(response);
        $this.DeleteSession(&$(context), $(request), &$(response));
  - in: *stub
    name: BatchCreateSessions
    do: [*start, acquire:session arg2.*.session.$element.name result]
    fix:
      guard: delete_sessions
      includes: [<chrono>]
      code: |
        for (auto const& $(session) : $resource.session()) {
          $[grpc]ClientContext $(context);
          $(context).set_deadline($[std]chrono::system_clock::now() + $[std]chrono::seconds(10));
          $[google::spanner::v1]DeleteSessionRequest $(request);
          $(request).set_name($(session).name());
          $[google::protobuf]Empty $(response);
          $this.DeleteSession(&$(context), $(request), &$(response));
        }
  - in: *stub
    name: DeleteSession
    do: [*start, release:session arg1.name result]
  - in: *stub
    name: "{,Async,PrepareAsync}{GetSession,ListSessions}"
    do: [*start, reads]
  - in: *stub
    name: "{,experimental_}async"
    do: reads

  # Transactions. A transaction is modeled as its ID.
  - in: *stub
    name: BeginTransaction
    do:
      - *start
      - use:session arg1.session
      - >-
        acquire:transaction arg2.*.id result arg1.options.read_write
        arg1.options.read_write_options.read_lock_mode arg1.options.isolation_level +if-set
      - acquire:snapshot arg2.*.id _ arg1.options.is_read_only +if-set
    fix:
      guard: rollback
      includes: [<chrono>]
      code: |
        $[grpc]ClientContext $(context);
        $(context).set_deadline($[std]chrono::system_clock::now() + $[std]chrono::seconds(10));
        $[google::spanner::v1]RollbackRequest $(request);
        $(request).set_session($arg1.session());
        $(request).set_transaction_id($resource.id());
        $[google::protobuf]Empty $(response);
        $this.Rollback(&$(context), $(request), &$(response));
  - in: *stub
    name: Commit
    do:
      - *start
      - &require_id require:transaction arg1.transaction_id
      - query _ +commit
      - use:session arg1.session
      - release:transaction arg1.transaction_id result +commit
      - request result arg1.transaction_id +commit
  - in: *stub
    name: Rollback
    do:
      - *start
      - *require_id
      - use:session arg1.session
      - release:transaction arg1.transaction_id result +rollback

  # Statements. One whose selector has `begin` also begins a transaction, and
  # its response holds the ID.
  - in: *stub
    name: [ExecuteSql, Read]
    do:
      - *start
      - &if_dml require:transaction arg1.transaction.id arg1.sql arg1.transaction arg1.transaction.is_single_use +text
      - &statement query _
      - &use_session use:session arg1.session
      - &use_transaction use:transaction arg1.transaction.id
      - forget arg2.*
      # The response holds one element for each row.
      - begin tmp 0
      - copy arg2.*.rows.$element tmp.*
      - >-
        acquire:transaction arg2.*.metadata.transaction.id result arg1.transaction.begin.read_write
        arg1.transaction.begin.read_write_options.read_lock_mode arg1.transaction.begin.isolation_level +if-set
      - use:transaction arg2.*.metadata.transaction.id +declared
      - &request request result arg1.transaction.id
  - in: *stub
    name: ExecuteBatchDml
    do:
      - *start
      - require:transaction arg1.transaction.id
      - *statement
      - *use_session
      - *use_transaction
      - forget arg2.*
      - >-
        acquire:transaction arg2.*.result_sets.$element.metadata.transaction.id result
        arg1.transaction.begin.read_write +if-set
      - use:transaction arg2.*.result_sets.$element.metadata.transaction.id +declared
      - *request
  - in: *stub
    name: [PartitionQuery, PartitionRead]
    do: [*start, require:snapshot arg1.transaction.id, *statement, *use_session, *use_transaction, forget arg2.*]

  # Readers. The acquisition of a reader names the context of its RPC. A
  # transaction that its request begins is open once a message has arrived.
  - in: *stub
    name: [ExecuteStreamingSql, StreamingRead, BatchWrite]
    do:
      - *start
      - *if_dml
      - *statement
      - *use_session
      - *use_transaction
      - &reader acquire:reader result _ arg0.*
      - acquire:transaction result.*.transaction _ arg1.transaction.begin.read_write +if-set +lazy
    fix:
      guard: finish
      cancel: $arg0.TryCancel();
      code: |
        $arg0.TryCancel();
        $resource.Finish();
  - in: &readers ["grpc::ClientReader", "grpc::ClientReaderInterface"]
    name: Read
    taking: google::spanner::v1::PartialResultSet
    do:
      - forget arg0.*
      - copy arg0.*.metadata.transaction.id this.transaction
      - advance:reader result this
  - in: *readers
    name: Read
    taking: "google::spanner::*"
    do: [forget arg0.*, advance:reader result this]
  - in: *readers
    name: Finish
    do: release:reader this result

  # Readers on a completion queue.
  - in: *stub
    name: "Async{ExecuteStreamingSql,StreamingRead,BatchWrite}"
    do:
      - *start
      - *statement
      - *use_session
      - *use_transaction
      - *reader
      - &queue copy result.*.queue arg2
      - enqueue arg2.* result arg3
  - in: *stub
    name: "PrepareAsync{ExecuteStreamingSql,StreamingRead,BatchWrite}"
    do: [*start, *statement, *use_session, *use_transaction, *reader, *queue]
  - in: &async_readers ["grpc::ClientAsyncReader", "grpc::ClientAsyncReaderInterface"]
    name: [StartCall, ReadInitialMetadata]
    do: enqueue this.queue.* this arg0
  - in: *async_readers
    name: Read
    do: [forget arg0.*, enqueue this.queue.* this arg1]
  - in: *async_readers
    name: Finish
    do: [release:reader this +declared, forget arg0.*, enqueue this.queue.* this arg1]
  - in: grpc::ServerCompletionQueue
    name: [Next, AsyncNext]
    do: [listen, dequeue result this arg0.* arg1.*]
  - in: grpc::CompletionQueue
    name: Next
    do: dequeue result this arg0.* arg1.*

  # Unary calls on a completion queue. The call object holds the response and
  # the status until Finish. The outcome may be tested out of sight, so what a
  # call acquires requires a release only once it has been used.
  - in: *stub
    name: "{,Prepare}AsyncCreateSession"
    do:
      - *start
      - &call allocate result
      - acquire:session result.*.response.name result.*.status arg1.session.multiplexed +unless-set +lazy
      - &own_call own result
  - in: *stub
    name: "{,Prepare}AsyncBatchCreateSessions"
    do:
      - *start
      - *call
      - acquire:session result.*.response.session.$element.name result.*.status +lazy
      - *own_call
  - in: *stub
    name: "{,Prepare}AsyncDeleteSession"
    do: [*start, release:session arg1.name]
  - in: *stub
    name: "{,Prepare}AsyncBeginTransaction"
    do:
      - *start
      - *use_session
      - *call
      - acquire:transaction result.*.response.id result.*.status arg1.options.read_write +if-set +lazy
      - *own_call
  - in: *stub
    name: "{,Prepare}AsyncCommit"
    do:
      - *start
      - query _ +commit
      - *use_session
      - *call
      - release:transaction arg1.transaction_id result.*.status +commit
      - *own_call
  - in: *stub
    name: "{,Prepare}AsyncRollback"
    do: [*start, *use_session, release:transaction arg1.transaction_id +rollback]
  - in: *stub
    name: "{,Prepare}Async{ExecuteSql,Read}"
    do:
      - *start
      - *statement
      - *use_session
      - &use_later use:transaction arg1.transaction.id +async
      - *call
      - >-
        acquire:transaction result.*.response.metadata.transaction.id result.*.status
        arg1.transaction.begin.read_write +if-set +lazy
      - *own_call
  - in: *stub
    name: "{,Prepare}Async{ExecuteBatchDml,PartitionQuery,PartitionRead}"
    do: [*start, *statement, *use_session, *use_later]
  - in: &calls ["grpc::ClientAsyncResponseReader", "grpc::ClientAsyncResponseReaderInterface"]
    name: Finish
    taking: "google::spanner::v1::*"
    do: [move arg0.* this.response, copy arg1.* this.status]
  - in: *calls
    name: [StartCall, ReadInitialMetadata]
    do: []

  # Calls with a callback or a reactor, which take their request by pointer. The
  # callback is assumed to run at once. gRPC itself finishes a reactor's stream.
  - in: &callbacks "google::spanner::v1::Spanner::Stub*::async*"
    name: CreateSession
    do:
      - *start
      - acquire:session arg2.*.name tmp arg1.*.session.multiplexed +unless-set +lazy
      - &callback invoke _ arg3 tmp
  - in: *callbacks
    name: BatchCreateSessions
    do: [*start, acquire:session arg2.*.session.$element.name tmp +lazy, *callback]
  - in: *callbacks
    name: DeleteSession
    do: [*start, release:session arg1.*.name, *callback]
  - in: *callbacks
    name: [GetSession, ListSessions]
    do: [*start, forget arg2.*, *callback]
  - in: *callbacks
    name: BeginTransaction
    do:
      - *start
      - &use_pointed_session use:session arg1.*.session
      - acquire:transaction arg2.*.id tmp arg1.*.options.read_write +if-set +lazy
      - *callback
  # The status of this Commit may not be traceable, and it may be sent again.
  - in: *callbacks
    name: Commit
    do: [*start, query _ +commit, *use_pointed_session, escape arg1.*.transaction_id, forget arg2.*, *callback]
  - in: *callbacks
    name: Rollback
    do: [*start, *use_pointed_session, release:transaction arg1.*.transaction_id +rollback, *callback]
  - in: *callbacks
    name: [ExecuteSql, ExecuteBatchDml, Read, PartitionQuery, PartitionRead]
    do:
      - *start
      - *statement
      - *use_pointed_session
      - &use_pointed_transaction use:transaction arg1.*.transaction.id +async
      - forget arg2.*
      - *callback
  - in: *callbacks
    name: [ExecuteStreamingSql, StreamingRead, BatchWrite]
    do: [*start, *statement, *use_pointed_session, *use_pointed_transaction, escape arg2]

  # A context that is constructed again may be used for another call.
  - in: grpc::ClientContext
    name: (constructor)
    do: set this 0
  - in: grpc::ClientContext
    name: (destructor)
    do: destroy this
  - in: grpc::ClientContext
    name: TryCancel
    do: cancel this
  - in: grpc::ClientContext
    name: "*"
    do: []
  - in: *stub
    name: "*"
    do: reads

  # The admin services, whose calls matter for their context and for their wait.
  - in: &admin_stubs "google::spanner::admin::*Admin::{Stub,StubInterface}"
    name: ["Async*", "PrepareAsync*"]
    taking: grpc::ClientContext
    do: [*start, reads]
  - in: *admin_stubs
    name: "*"
    taking: grpc::ClientContext
    do: [*start, wait, reads]
  - in: "google::spanner::admin::*Admin::Stub*::async*"
    name: "*"
    taking: grpc::ClientContext
    do: [*start, escape args1, forget arg2.*]

  # A blocking call to any other service.
  - in: ["*::Stub", "*::StubInterface"]
    name: ["Async*", "PrepareAsync*"]
    taking: grpc::ClientContext
    do: reads
  - in: ["*::Stub", "*::StubInterface"]
    name: "*"
    taking: grpc::ClientContext
    do: [wait, reads]
  - in: grpc::Server
    name: Wait
    do: listen

  # Messages. The two fields that decide whether a release is required count as
  # uses, so that a function that only builds a request is analyzed too.
  - in: google::spanner::v1::Session
    name: set_multiplexed
    do: [copy this.multiplexed arg0, use this]
  - in: google::spanner::v1::TransactionOptions
    name: [mutable_read_write, set_allocated_read_write]
    do: [set this.read_write 1, set this.is_read_only 0, use this, point result this.read_write_options]
  # The fields of a selector exclude each other.
  - in: google::spanner::v1::TransactionSelector
    name: "{set,mutable,set_allocated}_id"
    do: [set this.begin 0, set this.is_single_use 0, access]
  - in: google::spanner::v1::TransactionSelector
    name: "{mutable,set_allocated}_single_use"
    do: [set this.begin 0, set this.is_single_use 1, access]
  - in: google::spanner::v1::TransactionSelector
    name: ["{mutable,set_allocated}_begin", "{clear,release}_single_use"]
    do: [set this.is_single_use 0, access]
  # A response has a transaction if its request has begun one.
  - in: google::spanner::v1::ResultSetMetadata
    name: has_transaction
    do: equal result this.transaction.id +negated
  - in: "google::spanner::v1::{,Partial}ResultSet"
    name: has_metadata
    do: equal result this.metadata.transaction.id +negated
  - in: google::spanner::v1::ResultSet
    name: rows_size
    do: derive result this.rows
  # A batch whose first statement fails has no result, and begins no transaction.
  - in: google::spanner::v1::ExecuteBatchDmlResponse
    name: [result_sets, result_sets_size]
    arity: 0
    do: [abandon this.result_sets.$element.metadata.transaction.id, access]
  - in: google::spanner::v1::TransactionOptions
    name: "{mutable,set_allocated}_read_only"
    do: [set this.read_write 0, set this.is_read_only 1]
  - in: google::spanner::v1::TransactionOptions
    name: "{mutable,set_allocated}_partitioned_dml"
    do: [set this.read_write 0, set this.is_read_only 0]
  # A successful Commit that returns a precommit token must be sent again.
  - in: ["google::spanner::v1::Commit{Request,Response}"]
    name: ["{,has_,mutable_,release_,set_allocated_}precommit_token", MultiplexedSessionRetry_case]
    do: [recommit, access]
  - derived_from: &message google::protobuf::MessageLite
    name: [CopyFrom, MergeFrom]
    do: copy this arg0
  - derived_from: *message
    name: Swap
    do: swap this arg0.*
  - derived_from: *message
    name: Clear
    do: [destroy this, set this 0]
  - derived_from: *message
    name: "*"
    do: access
