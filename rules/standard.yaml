# How the standard library and Abseil propagate values and callables. Their
# function bodies are never analyzed, so the arguments of a function that has no
# rule escape.

names:
  pointers: ["std::{unique_ptr,shared_ptr}"]
  # Methods of the standard library that return the raw pointer.
  pointer_getters: [get]
  placeholders: ["std::_Placeholder", "std::placeholders::__ph"]
  references: ["std::reference_wrapper"]
  # The type of a gMock matcher is an argument of this template.
  range_adaptors: ["testing::internal::PredicateFormatterFromMatcher"]
  stop_tokens: ["std::stop_token"]
  durations: ["std::chrono::duration"]
  flag_readers: [absl::GetFlag]
  flag_parsers: [absl::ParseCommandLine, absl::ParseAbseilFlagsOnly]
  environment_readers: ["{,std::}getenv"]
  stable_inputs:
    - "{,std::}{getenv,atoi,strlen,strcmp}"
    - "std::{basic_string,basic_string_view,allocator,optional,pair,map,set,chrono::duration}::*"
    - "std::{vector,array,initializer_list}::*"
    - "std::{to_string,stoi,stol,min,max,format}"
    - "std::basic_format_string::(constructor)"
    - "std::operator{+,==,!=,\"\"s,\"\"sv}"
    - "std::chrono::{duration_cast,operator*}"
    - "absl::{StrCat,AlphaNum::*,string_view::*}"
  # A program that calls one of these may have changing inputs, or inherit a
  # connection that no longer works.
  changes_inputs:
    - fork
    - vfork
    - forkpty
    - daemon
    - setenv
    - putenv
    - unsetenv
    - clearenv
    - absl::SetFlag
    - absl::CommandLineFlag::ParseFrom
  # These own their state, provided that their template arguments do.
  value_types:
    - "std::{basic_string,char_traits,allocator,less,hash,equal_to,ratio,monostate}"
    - "std::{vector,deque,list,array,pair,tuple,optional,variant,chrono::duration}"
    - "std::{,unordered_}{,multi}{map,set}"
    - "absl::{optional,Duration,Time,Status,StatusOr}"
  handle_types: ["std::{basic_*stream,basic_ios}", "absl::log_internal::LogMessage"]
  locks:
    - "*{Mutex,mutex,Lock,_lock,lock_guard,LockGuard,Locker,LockHolder}::*"
    - "*::{lock,unlock,try_lock,Lock,Unlock,TryLock}"
    - "pthread_{mutex,rwlock,spin}_*"
  ownership_observers: ["std::{,__}{shared,weak}_ptr::{use_count,unique,expired,lock}"]
  synchronizers:
    - "std::*atomic*"
    - "std::{*future,condition_variable*,*thread,*semaphore,latch,barrier,stop_token}::*"
    - "{std,absl}::{call_once,async}"
    - "absl::{Notification,CondVar,BlockingCounter}::*"
    - "google::cloud::future::*"
  # A function returns a size if its result is an integer and a whole word of
  # its name is one of these. The result of `resize` may be an error code.
  size_words: [size, sizes, ssize, "{batch,buf,buffer,byte,data,file,get,q}size"]
  # A loop that tests one of these drains a container, and does not wait for a
  # shutdown flag.
  emptiness_tests: [empty]
  # A class is a mock if it is one of these, or has one as a base or a field.
  # A test double that is written by hand is recognized by its name.
  mock_types: ["testing::internal::FunctionMocker", "testing::{Nice,Naggy,Strict}Mock", "trompeloeil::expectations",
               "{Mock,Fake}*", "*::{Mock,Fake}*"]
  inspectors: ["testing{,::*}"]
  # Metrics and logging may be repeated when a transaction is retried.
  harmless: ["*{Counter,Gauge,Histogram,Metric,Metrics,Logger,Tracer}::*", "*{Logger,Metrics,Tracer}Interface::*"]

functions:
  - in: std
    name: move
    arity: 1
    do: [grow arg0 +consumes, is arg0]
  - in: std
    name: [forward, forward_like, move_if_noexcept, as_const, launder, to_underlying]
    do: is arg0
  # A reference wrapper is modeled as a pointer.
  - in: std
    name: [ref, cref]
    taking: std::reference_wrapper
    do: copy result arg0
  - in: std
    name: [ref, cref]
    do: point result arg0
  - in: std::reference_wrapper
    name: (constructor)
    do: point this arg0
  - in: std::reference_wrapper
    name: [get, (conversion)]
    do: is this.*
  - in: std
    name: addressof
    do: point result arg0
  - in: std
    name: swap
    do: swap arg0 arg1
  - in: "{std,absl}"
    name: exchange
    do: [grow arg0 +consumes, move result arg0, assign arg0 arg1]
  - in: &tuples "std::{pair,tuple}"
    name: (constructor)
    do: pack this args0
  - in: *tuples
    name: operator=
    do: [unpack this arg0, is this]
  - in: std
    name: [make_pair, make_tuple, tie, forward_as_tuple]
    do: pack result args0
  - in: std::variant
    name: [(constructor), operator=]
    arity: 1
    do: [assign this.$value arg0, forget this +shallow, is this]
  - in: std
    name: get
    taking: std::variant
    do: is arg0.$value
  - in: std
    name: get
    taking: std::array
    do: is arg0.$element
  - in: std
    name: get
    do: is arg0.$selected
  - in: std::chrono::duration
    name: (constructor)
    taking: std::chrono::duration
    do: copy this arg0
  - name: getenv
    do: derive result arg0
  - in: absl
    name: GetFlag
    do: derive result arg0

  # Smart pointers. The pointee is destroyed with its last owner.
  - in: "{std,absl}"
    name: [make_unique, make_shared]
    do: [allocate result, emplace result.* args0, own result]
  - in: absl
    name: WrapUnique
    do: [copy result arg0, own result]
  - in: std
    name: "{static,const}_pointer_cast"
    do: copy result arg0
  - in: std
    name: dynamic_pointer_cast
    do: [derive tmp arg0 +peek, {if: tmp, do: copy result arg0, else: set result 0}]
  # This constructor shares the ownership of one object, and points to another.
  - in: std::shared_ptr
    name: (constructor)
    taking: std::shared_ptr
    arity: 2
    do: [escape arg0, copy this arg1]
  - in: std::unique_ptr
    name: (constructor)
    arity: 2
    do: [assign this arg0, assign this.deleter arg1, own this this.deleter +nonzero]
  - in: std::shared_ptr
    name: [(constructor), reset]
    arity: 2
    do: [assign this arg0, assign this.deleter arg1, own this this.deleter]
  - in: &pointers ["std::{unique_ptr,shared_ptr}"]
    name: [(constructor), reset, operator=]
    arity: 1
    do: [assign this arg0, own this, is this]
  - in: *pointers
    name: reset
    do: set this 0
  - in: *pointers
    name: [get, operator->]
    do: is this
  - in: *pointers
    name: operator bool
    do: equal result this +negated
  - in: *pointers
    name: operator*
    do: is this.*
  - in: *pointers
    name: release
    do: [disown this, move result this]

  # A weak pointer keeps nothing alive, and may expire at any time.
  - in: std::weak_ptr
    name: [(constructor), operator=]
    arity: 1
    do:
      # Code that has only the weak pointer may end the transaction.
      - abandon:transaction arg0.*
      - derive this arg0.* +peek
      - is this
  - in: std::weak_ptr
    name: [lock, expired]
    do: reads +peek

  # A string is modeled as one value, which is 0 if the string is empty.
  - in: &text ["std::basic_string", "std::basic_string_view", "absl::string_view"]
    name: [(constructor), operator=, assign]
    taking: std::initializer_list
    do: [forget this, is this]
  - in: *text
    name: [(constructor), operator=, assign]
    arity: 1
    do: [copy this arg0, is this]
  - in: *text
    name: [c_str, data]
    do: is this
  - in: *text
    name: (conversion)
    do: copy result this
  - in: *text
    name: clear
    do: set this 0
  - in: *text
    name: [append, append_range, operator+=, push_back]
    do: [grow this, derive this this args0 +text, is this]
  - in: std
    name: operator==
    taking: &comparable ["std::{basic_string,basic_string_view,unique_ptr,shared_ptr}"]
    do: equal result arg0 arg1
  - in: std
    name: operator!=
    taking: *comparable
    do: equal result arg0 arg1 +negated
  - in: [std, absl, fmt]
    name: [operator+, StrCat, StrFormat, StrJoin, Substitute, format]
    do: derive result args0 +text
  - in: std
    name: [to_string, stoi]
    do: derive result args0
  - in:
      - "absl::{AlphaNum,substitute_internal::Arg,str_format_internal::FormatSpecTemplate}"
      - "{std,fmt}::{basic_format_string,fstring}"
    name: (constructor)
    do: copy this arg0
  - in: absl
    name: "StrAppend{,Format}"
    do: [grow arg0.*, reads]

  # Containers. One location represents all elements, and the value of the
  # container itself is 0 if it is empty.
  - in: &maps
      - "std::{,unordered_}{,multi}map"
      - "absl::{flat_hash,node_hash,btree}_map"
    name: ["operator[]", at]
    do:
      # This effect tells the analysis which key selects the element.
      - &lookup derive tmp this arg0 +peek
      - forget this +shallow
      - is this.$element.second
  - in: *maps
    name: [emplace, try_emplace, insert_or_assign]
    arity: 2
    do:
      - emplace this.$element.second arg1
      - &is_new derive result.second this arg0 +peek
      - forget this +shallow
      - point result.first this.$element
  - in: *maps
    name: try_emplace
    arity: 1
    do: [*is_new, forget this +shallow, point result.first this.$element]
  - in: &sequences
      - "std::{vector,deque,list,forward_list,queue,stack,priority_queue,array,initializer_list,span}"
      - "absl::{InlinedVector,FixedArray,Span}"
      - "google::protobuf::Repeated{,Ptr}Field"
    name: [push_back, push_front, push, emplace_back, emplace_front, emplace]
    do: [grow this, emplace this.$element args0, forget this +nonzero, is this.$element]
  - in: *sequences
    name: insert
    taking: std::initializer_list
    do: &insert_range [grow this, resume arg-1, escape args0, forget this]
  - in: *sequences
    name: "{append,prepend,insert,push}_range"
    do: *insert_range
  - in: *sequences
    name: insert
    arity: 2
    do: [grow this, assign this.$element arg1, forget this +nonzero]
  - in: *sequences
    name: insert
    do: *insert_range
  - in: *sequences
    name: ["operator[]", at]
    do: [*lookup, is this.$element]
  - in: *sequences
    name: [front, back, top, Get]
    do: [derive tmp this +peek, is this.$element]
  - in: &containers
      - "std::{vector,deque,list,forward_list,queue,stack,priority_queue,array,initializer_list,span}"
      - "std::{,unordered_}{,multi}{map,set}"
      - "absl::{flat_hash,node_hash,btree}_{map,set}"
      - "absl::{InlinedVector,FixedArray,Span}"
      - "google::protobuf::Repeated{,Ptr}Field"
    name: [(constructor), operator=]
    taking: std::initializer_list
    do: [copy this arg0, is this]
  # Inserting the same keys again changes nothing, and the list may be empty.
  - in: *containers
    name: insert
    taking: std::initializer_list
    do: [escape args0, forget this]
  - in: *containers
    name: [insert, emplace]
    arity: 1
    do: [assign this.$element arg0, *is_new, forget this +nonzero, point result.first this.$element]
  - in: std
    name: "{back,front}_inserter"
    do: [grow arg0, escape arg0, forget arg0, point result arg0]
  - in: *containers
    name: find
    do: [*lookup, point result this.$element]
  - in: *containers
    name: ["{,c,r,cr}begin", lower_bound]
    do: [derive tmp this +peek, point result this.$element]
  - in: *containers
    name: data
    do: {if: this, do: point result this.$element}
  - in: *containers
    name: clear
    do: [destroy this, set this 0]
  - in: *containers
    name: "pop{,_back,_front}"
    do: [grow this +consumes, forget this.$element, forget this]
  - in: *containers
    name: erase
    do: [forget this.$element, forget this]
  - in: [*containers, *pointers, *text]
    name: swap
    do: swap this arg0
  # The elements of an array exist even if nothing has initialized them.
  - in: std::array
    name: [empty, size]
    do: derive result this
  - in: [*containers, *text]
    name: empty
    do: equal result this
  - in: [*containers, *text]
    name: [size, length]
    do: derive result this +size
  - in: *containers
    name: ["{,c,r,cr}end", reserve, capacity]
    do: []
  - in: *containers
    name: [count, contains]
    do: derive result this arg0 +peek
  - in: std
    name: make_move_iterator
    do: [grow arg0.* +consumes, copy result arg0]
  - in: std
    name: [move, move_backward]
    arity: 3
    do: [grow arg0.* +consumes, escape args0]
  - in: &iterators ["*{iterator,Iterator,_iter}"]
    name: operator*
    fallback: true
    do: is this.*
  - in: *iterators
    name: operator->
    fallback: true
    do: is this
  - in: *iterators
    name: (constructor)
    arity: 1
    fallback: true
    do: copy this arg0
  - in: *iterators
    name: [operator++, operator--]
    fallback: true
    do: [forget this.*, is this]
  - in: "*"
    name: [operator==, operator!=]
    taking: *iterators
    fallback: true
    do: derive result arg0 arg1 +peek

  # Callables.
  - in: &functions
      - "std::{function,move_only_function,copyable_function,function_ref,packaged_task}"
      - "absl::{AnyInvocable,FunctionRef}"
    name: [(constructor), operator=]
    taking: std::reference_wrapper
    do: [copy this arg0.*, is this]
  - in: *functions
    name: [(constructor), operator=]
    arity: 1
    do: [assign this arg0, is this]
  - in: *functions
    name: operator bool
    do: equal result this +negated
  - in: [*functions, "std::{_Bind,_Bind_front,_Binder,__bind,reference_wrapper}"]
    name: operator()
    do: invoke result this args0
  - in: std
    name: [invoke, invoke_r]
    do: invoke result args0
  - in: "{std,absl}"
    name: apply
    do: [escape arg1, invoke result arg0]
  - in: "{std,absl}"
    name: visit
    do: [visit arg0, escape args1]
  - in: "{std,absl}"
    name: [bind, bind_front]
    do: capture result args0
  - in: "{std,absl}"
    name: call_once
    do: run-once args0
  - name: pthread_once
    do: run-once arg0.* arg1
  - in: "std::{thread,jthread}"
    name: (constructor)
    do: spawn args0
  - in: std
    name: async
    taking: std::launch
    do: spawn args1
  - in: std
    name: async
    do: spawn args0
  # The ID differs between the threads that a loop starts.
  - in: std::this_thread
    name: get_id
    do: forget result
  - name: [fork, vfork, forkpty, daemon]
    do: fork result
  - name: ["exec{l,le,lp,v,ve,veat,vp,vpe}", fexecve]
    do: [exec, reads]
  - name: pthread_create
    do: spawn arg2 arg3
  - in: std
    name: [find_if, find_if_not]
    do: [repeat callables args0, forget arg0.*, copy result arg0]
  - in: std
    name: [find, lower_bound]
    arity: 3
    do: [forget arg0.*, copy result arg0]
  - in: [std, absl]
    name: erase_if
    do: [repeat callables args0, forget arg0]
  - in: [std, absl]
    name: "{,c_}{accumulate,reduce}"
    do: repeat callables args0 +folds
  - in: [std, absl]
    name:
      - "{,c_}{for_each,for_each_n,transform,generate,generate_n,transform_reduce}"
      - "{,c_}{all_of,any_of,none_of,find_if,find_if_not,count_if,copy_if,remove_if,replace_if}"
      - "{,c_}{sort,stable_sort,partition,stable_partition,min_element,max_element}"
    do: repeat callables args0
  - in: std
    name: [fill, fill_n, iota]
    do: forget arg0.*

  # Scope guards. Those of other libraries have no rule, so they are assumed to
  # release whatever they capture.
  - in: absl::Cleanup
    name: (constructor)
    do: defer this arg0
  - in: absl
    name: MakeCleanup
    do: defer result arg0
  - in: absl::Cleanup
    name: Cancel
    do: disarm this
  - in: absl::Cleanup
    name: Invoke
    do: destroy this
  - in: std
    name: [rethrow_exception, throw_with_nested]
    do: throw
  - in: std
    name: "uncaught_exception{,s}"
    do: unwinding result

  # Locks, and values that another thread may change.
  - in: ["std::{lock_guard,unique_lock,scoped_lock}", "absl::{,Writer,Releasable}MutexLock"]
    name: (constructor)
    do: acquire:lock this
  - in: ["std::{,recursive_,timed_,shared_}mutex", "std::unique_lock", "absl::Mutex"]
    name: [lock, Lock]
    do: acquire:lock this
  - in: ["std::{,recursive_,timed_,shared_}mutex", "std::unique_lock", "absl::Mutex"]
    name: [unlock, Unlock]
    do: set this 0
  - in: std::atomic
    name: [operator++, operator--, operator+=, operator-=, fetch_add, fetch_sub]
    do: [grow this, forget this, derive result this +peek]
  - in: &atomics "std::atomic{,_flag}"
    name: [(constructor), operator=, store]
    do: copy this arg0
  - in: std::atomic
    name: exchange
    do: [&load derive result this +atomic, copy this arg0]
  - in: std::atomic_flag
    name: test_and_set
    do: [*load, set this 1]
  - in: std::atomic_flag
    name: clear
    do: set this 0
  - in: *atomics
    name: [load, test, operator bool, (conversion)]
    do: *load
  - in: std::atomic
    name: compare_exchange_strong
    do: [derive tmp this +atomic, forget this, equal result tmp arg0, copy arg0 tmp]
  - in: std::atomic
    name: compare_exchange_weak
    do: [derive result this +peek, forget this, forget arg0]
  - in: std::atomic
    name: ["{fetch,store}_*", "operator{&,|,^}="]
    do: [forget this, derive result this +peek]
  - in: std::atomic
    name: "*"
    do: derive result this +peek

  # A failed assertion fails its test, so the path after it is not analyzed.
  - in: testing::AssertionResult
    name: (constructor)
    do: copy this arg0
  - in: testing::AssertionResult
    name: operator bool
    do: is this
  - in: testing::internal::AssertHelper
    name: operator=
    do: abort
  - in: "*::testing::internal_status"
    name: AddFatalFailure
    do: abort
  - in: &matcher_predicate testing::internal::PredicateFormatterFromMatcher
    name: operator()
    wrapping: &success_matchers "{,*::}IsO{k,K}{,AndHolds}Matcher*"
    taking: "*::StatusOr"
    do: [equal result arg1.$code, {if: arg1.$code, do: abort}, set result 1]
  - in: *matcher_predicate
    name: operator()
    wrapping: *success_matchers
    taking: "*::Status"
    do: [equal result arg1, {if: arg1, do: abort}, set result 1]
  # Any other matcher may require that its argument holds an error.
  - in: *matcher_predicate
    name: operator()
    taking: "*::StatusOr"
    do: escape arg1

  # Printing, formatting and comparison do not store their arguments.
  - in: std::basic_ostream
    name: operator<<
    do: [reads, is this]
  - in: std
    name: operator<<
    taking: "std::basic_*stream"
    do: [reads, is arg0]
  - in: "*"
    name: [operator<<, operator==, operator!=, operator<, operator>, operator<=, operator>=, operator<=>]
    fallback: true
    do: reads
  - in:
      - "std::basic_*"
      - "std::{chrono::*,chrono,exception,*_error,invalid_argument,out_of_range}"
      - "absl::{string_view,log_internal,log_internal::*,str_format_internal::*,substitute_internal::*}"
      - "{fmt,spdlog,testing::internal}{,::*}"
    name: "*"
    fallback: true
    do: reads
  - in: [std, absl]
    name: [getline, print, println, quoted, min, max, "Str*", "*PrintF"]
    do: reads
  - name: ["{,f,s,sn}printf", "{,f}puts", "str{len,cmp,ncmp}", syslog]
    do: reads
