# The views and algorithms of std::ranges, and std::generator.
#
# A view is modeled as an iterator to the first element of its base. For a view
# of a row stream, or of a generator of rows, that iterator is a cursor. A
# function that a view applies to its elements is executed where the view is
# created, and `suspend` defers its requests until `resume` reads the view.
#
# The iterator of a row stream is not a std::input_iterator, so a stream accepts
# only the few adaptors and algorithms that do not read its elements.

names:
  range_adaptors: ["std::ranges::*", "std::{counted,move,common,basic_const}_iterator", "std::move_sentinel"]

functions:
  # An element of these views is a batch, so a loop over one is not per row.
  - in: &adaptors "std::ranges::views::*"
    name: &apply_adaptor [operator|, operator()]
    returning: "std::ranges::{chunk,chunk_by,*split}_view"
    do: [escape args0, forget result, &defer_base suspend result arg0]

  # Creating a view of a row stream or of a generator.
  - in: *adaptors
    name: *apply_adaptor
    wrapping: &streams "google::cloud::spanner::{RowStream,ProfileQueryResult,TupleStream}"
    returning: "std::ranges::{ref,owning,as_rvalue,as_const}_view"
    do: [begin result arg0, hold result.base arg0]
  - in: *adaptors
    name: *apply_adaptor
    wrapping: *streams
    returning: &views "std::ranges::{*_view,subrange}"
    # The cursor escapes because the view may skip rows.
    do: [begin result arg0, &hold_base hold result.base arg0, escape result +peek]
  - in: *adaptors
    name: *apply_adaptor
    wrapping: &generators std::generator
    returning: &calling_views "std::ranges::{transform,filter,take_while,drop_while}_view"
    do: [begin result arg0 +declared, *defer_base, repeat arg1 result, &defer_call suspend result arg1]
  - in: *adaptors
    name: *apply_adaptor
    wrapping: *generators
    returning: *views
    do: [begin result arg0 +declared, *defer_base]

  # Iterating over either.
  - in: [*views, *generators]
    name: begin
    wrapping: *generators
    do: [resume this, begin result this +declared]
  - in: *views
    name: begin
    wrapping: *streams
    do: begin result this
  - in: "std::ranges::__access::_Begin"
    name: operator()
    wrapping: *streams
    do: begin result arg0
  - in: [*views, *generators, "std::ranges::__access::_End"]
    name: [end, operator()]
    do: []
  - in: "std{,::ranges}"
    name: operator==
    wrapping: [*generators, *streams, "google::cloud::spanner::{RowStream,TupleStream}Iterator"]
    do: advance:cursor result arg0 arg1 +negated +declared
  # An element of a generator is computed from a row, but has its own status.
  - in: &view_iterators "std::*{iterator,Iterator}"
    name: operator*
    wrapping: *generators
    do: &compute_element [derive tmp this.* +peek, is tmp]
  # The elements of these views are not those of their base.
  - in: *view_iterators
    name: operator*
    wrapping: "std::ranges::{transform,elements,enumerate,zip*,adjacent*,join*,*split,chunk*,slide,cartesian_product,concat}_view"
    do: *compute_element

  # Reading either to its end.
  - in: [*adaptors, std::ranges]
    name: [operator|, to]
    wrapping: *generators
    do:
      - set result 0
      - resume arg0
      - begin tmp arg0 +declared
      - each: tmp
        do: [copy result.$element tmp.*, forget result +nonzero]
  - in: &sequences "std::{vector,deque,list,forward_list,queue,stack}"
    name: "{append,prepend,push,insert}_range"
    wrapping: *generators
    do:
      - grow this
      - resume arg-1
      - begin tmp arg-1 +declared
      - &append_rows {each: tmp, do: [copy this.$element tmp.*, forget this +nonzero]}
  - in: *sequences
    name: [(constructor), assign_range]
    wrapping: *generators
    do: [set this 0, resume arg-1, begin tmp arg-1 +declared, *append_rows]
  - in: "std::ranges::__{copy,move}_fn"
    name: operator()
    taking: "std::{back,front}_insert_iterator"
    wrapping: *generators
    arity: 2
    do:
      - resume arg0
      - begin tmp arg0 +declared
      - each: tmp
        do: [copy arg1.*.$element tmp.*, forget arg1.* +nonzero]
  # These receive an iterator, and do not begin a range.
  - in: "std::ranges::__{next,advance}_fn"
    name: operator()
    do: [escape arg0, forget arg0.*]
  - in: &algorithms "std::ranges::*_fn"
    name: operator()
    wrapping: *streams
    do: begin tmp arg0 +drains
  - in: *algorithms
    name: operator()
    wrapping: *generators
    do: [resume arg0, begin tmp arg0 +declared, repeat callables tmp args1]

  # Views of other ranges.
  - in: *adaptors
    name: *apply_adaptor
    returning: std::ranges::as_rvalue_view
    taking: *views
    do: [grow arg0.* +consumes, &extend_view copy result arg0, *hold_base]
  - in: *adaptors
    name: *apply_adaptor
    returning: std::ranges::as_rvalue_view
    do: [grow arg0.$element +consumes, &begin_view point result arg0.$element, *hold_base]
  - in: *adaptors
    name: *apply_adaptor
    returning: *calling_views
    taking: *views
    do: [*extend_view, repeat arg1 arg0, *defer_call]
  - in: *adaptors
    name: *apply_adaptor
    returning: *calling_views
    do: [*begin_view, repeat arg1 arg0, *defer_call]
  - in: *adaptors
    name: *apply_adaptor
    returning: *views
    taking: *views
    do: [escape args0 +peek, *extend_view]
  - in: *adaptors
    name: *apply_adaptor
    returning: *views
    do: [escape args0 +peek, *begin_view]
  - in: *views
    name: begin
    do: [resume this, copy result this]
  - in: *views
    name: [size, empty]
    do: derive result this +peek
  - in: [*adaptors, std::ranges]
    name: [operator|, to]
    taking: *views
    do: [resume arg0, escape args0 +peek, reads]
  # An adaptor that has yet to receive its range is modeled as its argument.
  - in: "std::ranges::views::*"
    name: operator()
    arity: 1
    do: is arg0

  # Algorithms on other ranges.
  - in: "std::ranges::__move{,_backward}_fn"
    name: operator()
    arity: 2
    do: [grow arg0.$element +consumes, escape args0]
  - in: "std::ranges::__{*sort,reverse,rotate,shuffle,fill,generate,replace,replace_if,remove,remove_if,unique,*partition}_fn"
    name: operator()
    do: [repeat callables args0, forget arg0 +shallow]
  - in: *algorithms
    name: operator()
    do: [resume arg0, repeat callables args0]
