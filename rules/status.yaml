# Statuses, and the wrappers that hold a value or an error. A status is modeled
# as its error code. An empty optional has an error code other than 0.

names:
  status_types: ["absl::Status", "absl::StatusCode"]
  aborted_codes: ["absl::StatusCode::kAborted"]
  wrappers: ["std::optional", "absl::optional", "absl::StatusOr", "boost::optional", "std::expected"]
  # If its definition is not visible, a method of a resource with one of these
  # names is assumed to return whether the acquisition succeeded.
  validity_tests: ["{ok,Ok,valid,Valid,is_valid,IsValid,isValid,is_open,IsOpen,has_value}", "operator bool"]
  # A function with one of these names returns true unless a connection has failed.
  health_checks:
    - "*{Healthy,HealthCheck,CheckHealth,Alive,Reachable}"
    - "{,is,keep,*_}{healthy,alive}"
    - "{Ping,ping,Probe,probe}*"
  # A predicate on a status tests for success if any word of its name is one of
  # `success_words`, or if its first word is one of `success_prefixes`. Any other
  # predicate, such as IsRetryable, tests for a kind of failure.
  success_words: [ok, okay, isok, "success{,ful,fully}", "succeed{,s,ed}"]
  success_prefixes: ["check{,s,ed}"]
  # A wrapper that has one of these members holds a status. An empty wrapper
  # without one, such as an optional, does not indicate a failure.
  status_accessors: [status, error]
  # Macros whose condition a release build does not evaluate.
  debug_assertions: ["{,*_}{assert,ASSERT}", "{,*_}DCHECK{,_*}"]
  # A wrapper that is constructed from one of these types holds no value.
  empty_tags: ["{nullopt,none,unexpected}{,_*}"]
  # After one of these types come the constructor arguments of the value.
  in_place_tags: ["in_place{,_*}"]

functions:
  - in: &statuses ["google::cloud::Status", "grpc::Status", "absl::Status"]
    name: (constructor)
    do: copy this arg0
  - in: *statuses
    name: ok
    do: equal result this
  - in: *statuses
    name: [code, error_code, raw_code]
    do: is this
  - in: grpc::Status
    name: CANCELLED
    do: set result 1
  - in: [absl, grpc::Status]
    name: [OkStatus, OK]
    do: set result 0
  - {in: absl, name: CancelledError, do: set result 1 +error}
  - {in: absl, name: UnknownError, do: set result 2 +error}
  - {in: absl, name: InvalidArgumentError, do: set result 3 +error}
  - {in: absl, name: DeadlineExceededError, do: set result 4 +error}
  - {in: absl, name: NotFoundError, do: set result 5 +error}
  - {in: absl, name: AlreadyExistsError, do: set result 6 +error}
  - {in: absl, name: PermissionDeniedError, do: set result 7 +error}
  - {in: absl, name: ResourceExhaustedError, do: set result 8 +error}
  - {in: absl, name: FailedPreconditionError, do: set result 9 +error}
  - {in: absl, name: AbortedError, do: set result 10 +error}
  - {in: absl, name: OutOfRangeError, do: set result 11 +error}
  - {in: absl, name: UnimplementedError, do: set result 12 +error}
  - {in: absl, name: InternalError, do: set result 13 +error}
  - {in: absl, name: UnavailableError, do: set result 14 +error}
  - {in: absl, name: DataLossError, do: set result 15 +error}
  - {in: absl, name: UnauthenticatedError, do: set result 16 +error}
  - in: google::cloud
    name: MakeStatusFromRpcError
    taking: grpc::Status
    do: copy result arg0
  - in: absl::Status
    name: Update
    do: {if: this, else: copy this arg0}
  # Two failures with the same code may have different messages.
  - in: [google::cloud, absl]
    name: operator==
    taking: *statuses
    do:
      - equal result arg0 arg1
      - &compare_messages {if: arg0, do: {if: result, do: derive result arg0 arg1 +peek}}
  - in: [google::cloud, absl]
    name: operator!=
    taking: *statuses
    do: [equal result arg0 arg1, *compare_messages, equal result result]
  - in: *statuses
    name: "*"
    do: reads

  # An exception that holds a status is modeled as that status.
  - in: &status_exceptions ["google::cloud::RuntimeStatusError", "absl::BadStatusOrAccess"]
    name: (constructor)
    do: copy this arg0
  - in: *status_exceptions
    name: status
    do: is this

  - in: std::unexpected
    name: (constructor)
    arity: 1
    do: emplace this.error arg0
  - in: std::unexpected
    name: error
    do: is this.error
  - in: std::expected
    name: [(constructor), operator=]
    taking: std::unexpected
    do: [fail this arg0.error, is this]
  - in: std::expected
    name: (constructor)
    taking: std::unexpect_t
    do: fail this args1
  - in: std::expected
    name: (constructor)
    arity: 0
    do: [emplace this.$value, set this.$code 0]
  - in: std::expected
    name: error
    do: is this.$error
  - in: std::expected
    name: error_or
    do: {if: this.$code, do: copy result this.$error, else: emplace result arg0}

  # Monadic operations.
  - in: &monads "std::{expected,optional}"
    name: and_then
    do:
      if: this.$code
      do: &propagate_error [copy result.$error this.$error, copy result.$code this.$code]
      else: invoke result arg0 this.$value
  - in: *monads
    name: transform
    do:
      if: this.$code
      do: *propagate_error
      else: [invoke result.$value arg0 this.$value, set result.$code 0]
  - in: *monads
    name: or_else
    do:
      if: this.$code
      do: invoke result arg0 this.$error
      else: &propagate_value [assign result.$value this.$value, set result.$code 0]
  - in: std::expected
    name: transform_error
    do:
      if: this.$code
      do: [invoke tmp arg0 this.$error, fail result tmp]
      else: *propagate_value

  - in: &wrappers
      - "{std,absl,boost}::optional"
      - "{google::cloud,absl}::StatusOr"
      - "std::expected"
    name: [(constructor), operator=]
    do: [wrap this args0, is this]
  - in: *wrappers
    name: [ok, has_value, operator bool]
    do: equal result this.$code
  - in: *wrappers
    name: status
    do: is this.$code
  - in: google::cloud::StatusOr
    name: value
    throws: [google::cloud::RuntimeStatusError, std::runtime_error, std::exception]
    do: &checked_access [throw-if this.$code, is this.$value]
  - in: absl::StatusOr
    name: value
    throws: [absl::BadStatusOrAccess, std::exception]
    do: *checked_access
  - in: std::expected
    name: value
    throws: [std::bad_expected_access, std::exception]
    do: *checked_access
  - in: "{std,absl}::optional"
    name: value
    throws: [std::bad_optional_access, absl::bad_optional_access, std::exception]
    do: *checked_access
  - in: &status_wrappers ["{google::cloud,absl}::StatusOr", std::expected]
    name: operator*
    do: [unwrap this.$code, is this.$value]
  - in: *status_wrappers
    name: operator->
    do: [unwrap this.$code, point result this.$value]
  - in: *wrappers
    name: [operator*, value]
    do: is this.$value
  - in: *wrappers
    name: value_or
    do: {if: this.$code, do: emplace result arg0, else: assign result this.$value}
  - in: *wrappers
    name: swap
    do: swap this arg0
  - in: *wrappers
    name: operator->
    do: point result this.$value
  - in: *wrappers
    name: emplace
    do: [emplace this.$value args0, set this.$code 0, is this.$value]
  - in: *wrappers
    name: reset
    do: [destroy this, set this.$code 1]
  - in: "{std,absl}"
    name: make_optional
    do: [emplace result.$value args0, set result.$code 0]
  - in: "{std,absl}"
    name: operator==
    taking: "{std,absl}::nullopt_t"
    do: equal result arg<*::optional>.$code +negated
  - in: "{std,absl}"
    name: operator!=
    taking: "{std,absl}::nullopt_t"
    do: equal result arg<*::optional>.$code
