//===--- Instructions.h - The fields of each instruction --------*- C++ -*-===//
//
// Each opcode has one aggregate, whose operands are its AccessPath members. An
// operand that the source or the rule does not provide is absent.
//
// InstructionFields.h lists the members of each struct for printing,
// verification and serialization. It fails to compile if a member is missing
// there.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_INSTRUCTIONS_H
#define SPANNER_TIDY_CHECKS_IR_INSTRUCTIONS_H

#include "checks/ir/AccessPath.h"
#include "checks/ir/Ids.h"
#include "checks/ir/Opcode.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace spanner_tidy::ir {

/// A set of indices into the `Arguments` of an instruction. It never contains
/// an index of Capacity or above.
class ArgumentSet {
public:
  static constexpr size_t Capacity = 64;

  constexpr ArgumentSet() = default;

  constexpr void insert(size_t Index) {
    if (Index < Capacity)
      Bits |= uint64_t(1) << Index;
  }
  constexpr bool contains(size_t Index) const {
    return Index < Capacity && (Bits >> Index & 1) != 0;
  }
  constexpr bool empty() const { return Bits == 0; }

  /// Returns the set as one integer, which is 0 if the set is empty.
  constexpr uint64_t getOpaqueValue() const { return Bits; }
  static constexpr ArgumentSet getFromOpaqueValue(uint64_t Value) {
    ArgumentSet Result;
    Result.Bits = Value;
    return Result;
  }

  bool operator==(const ArgumentSet &) const = default;
  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Bits); }

private:
  uint64_t Bits = 0;
};

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// Assigns a constant: String if it is not empty, and Integer otherwise.
struct SetInst {
  AccessPath Dest;
  int64_t Integer = 0;
  std::string String;
  /// The value selects all rows of a table, as `KeySet::All()` does.
  bool IsUnbounded = false;
  /// Integer is a status code other than that of success.
  bool IsErrorCode = false;
};

enum class InvalidationKind : uint8_t {
  /// The value and all of its fields change.
  Deep,
  /// Only the value itself changes.
  Shallow,
  /// Only the value itself changes, and the new value is not 0.
  NonZero,
  Last = NonZero
};

/// Assigns an unknown value.
struct InvalidateInst {
  AccessPath Dest;
  InvalidationKind Kind = InvalidationKind::Deep;
};

/// `Dest = Source`.
struct CopyInst {
  AccessPath Dest;
  AccessPath Source;
  /// Dest is a capture of a lambda.
  bool IsCapture = false;
};

/// `Dest = std::move(Source)`, which leaves Source empty.
struct MoveInst {
  AccessPath Dest;
  AccessPath Source;
  /// The move initializes Dest, and the object keeps its address.
  bool IsElided = false;
  /// Dest is a capture of a lambda.
  bool IsCapture = false;
};

/// Exchanges two values.
struct SwapInst {
  AccessPath LHS;
  AccessPath RHS;
};

/// `Dest = &Source`.
struct AddressOfInst {
  AccessPath Dest;
  AccessPath Source;
  /// Dest is a capture of a lambda.
  bool IsCapture = false;
};

/// Declares the variable Dest as an alias of Source, or with new storage if
/// Source is absent.
struct BindInst {
  AccessPath Dest;
  AccessPath Source;
};

/// `Dest = (LHS == RHS)`, or `Dest = (LHS == 0)` if RHS is absent.
struct EqualInst {
  AccessPath Dest;
  AccessPath LHS;
  AccessPath RHS;
  /// The operator is `!=`.
  bool IsNegated = false;
  /// RHS is the status code of an aborted transaction.
  bool TestsAborted = false;
};

/// `Dest = LHS Operator RHS`, on integers.
struct ComputeInst {
  AccessPath Dest;
  AccessPath LHS;
  AccessPath RHS;
  BinaryOperator Operator = BinaryOperator::Add;
  /// The operands of an ordering comparison cannot be negative.
  bool IsUnsigned = false;
  /// The operands of an ordering comparison are counts or limits, which the
  /// code probably expects not to be negative.
  bool IsLikelyUnsigned = false;
};

/// Converts Source to an integer type whose values are [Min, Max]. The result
/// equals Source only if that is in this range.
struct ConvertInst {
  AccessPath Dest;
  AccessPath Source;
  int64_t Min = 0;
  int64_t Max = 0;
};

/// `Dest = Function(Arguments...)`, for an uninterpreted function: all that is
/// known is that equal arguments give an equal result.
struct ApplyInst {
  AccessPath Dest;
  std::vector<AccessPath> Arguments;
  FunctionId Function;
  /// If false, the result may differ even for equal arguments.
  bool IsDeterministic = true;
  /// The result is the value of the first argument, unless another thread has
  /// changed that.
  bool IsAtomicLoad = false;
  /// The result is 0 if and only if the first argument is.
  bool IsSize = false;
  /// The result also depends on PathElement::ProcessInputs.
  bool ReadsProcessInputs = false;
  /// The result is a string that contains the arguments.
  bool ReturnsDescriptor = false;
};

/// Makes Dest a callable that runs Function.
struct CallableInst {
  AccessPath Dest;
  FunctionId Function;
  /// Function is a method, and takes its object as the first argument.
  bool IsMethod = false;
};

/// `Dest = Element`, where Element is `Container[Key]` for a constant Key.
struct SelectInst {
  AccessPath Dest;
  AccessPath Element;
  AccessPath Container;
  AccessPath Key;
};

/// Assumes that Container is not empty.
struct AssumeInst {
  AccessPath Container;
};

//===----------------------------------------------------------------------===//
// Objects
//===----------------------------------------------------------------------===//

/// Makes Dest point to a heap object that nothing owns. That object is Source,
/// or a new one if Source is absent.
struct AllocateInst {
  AccessPath Dest;
  AccessPath Source;
};

/// Makes Pointer an owner of its pointee, which is destroyed with its last
/// owner, by Deleter if that is present.
struct OwnInst {
  AccessPath Pointer;
  AccessPath Deleter;
  /// The deleter does not run if Pointer is null, as for a `unique_ptr`.
  bool SkipsNull = false;
};

/// Ends the ownership that Pointer has of its pointee.
struct DisownInst {
  AccessPath Pointer;
};

/// Sets the dynamic type of Object.
struct ConstructInst {
  AccessPath Object;
  ClassId Class;
};

/// Makes Guard a scope guard, whose destruction calls Callee.
struct DeferInst {
  AccessPath Guard;
  AccessPath Callee;
};

/// Removes the callable of the scope guard Guard.
struct CancelDeferredInst {
  AccessPath Guard;
};

/// Destroys Object.
struct DestroyInst {
  AccessPath Object;
};

/// Ends the scope of Variable, or of all local variables if it is absent.
struct EndScopeInst {
  AccessPath Variable;
  /// Variable is a reference, or a temporary that must stay live up to here, so
  /// the instruction itself destroys no object.
  bool SkipsDestructor = false;
};

/// Passes Values to opaque code, which may store or release them.
struct EscapeInst {
  std::vector<AccessPath> Values;
  /// The opaque code may also call a value that is callable.
  bool MayCall = true;
};

/// Records a modification of Dest that is not idempotent, such as an append or
/// an increment. Other instructions assign the new value.
struct AppendInst {
  AccessPath Dest;
  /// The modification is a move from Dest, or the removal of an element.
  bool IsConsuming = false;
  /// The modification adds or subtracts 1.
  bool IsUnitStep = false;
  /// The modification cannot be undone, as when a promise is satisfied.
  bool IsIrreversible = false;
};

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// A direct call: `Dest = Object.Callee(Arguments...)`.
struct CallInst {
  AccessPath Dest;
  AccessPath Object;
  std::vector<AccessPath> Arguments;
  FunctionId Callee;
  /// For a virtual call, the static class of Object before any implicit
  /// conversion to a base, or the null ID if it is unknown.
  ClassId ReceiverClass;
  /// The arguments that are passed by non-const reference.
  ArgumentSet ModifiedArguments;
  /// The arguments that are pointers to non-const objects.
  ArgumentSet ModifiedPointees;
  /// The arguments that are const requests to release a resource.
  ArgumentSet ReleaseRequests;
  /// Object is present, and the callee is not a const method.
  bool ModifiesObject = false;
  bool IsVirtual = false;
  /// The callee belongs to the project, and not to a library.
  bool IsUserCode = false;
  bool IsConstMethod = false;
  bool IsConstructor = false;
  /// An argument carries a status, so the callee may be testing it.
  bool TakesStatus = false;
  /// The result carries a status.
  bool ReturnsStatus = false;
  /// The callee returns whether Object was acquired, as `ok()` does.
  bool IsValidityTest = false;
  /// The result is a string, a statement, a key set or a database name.
  bool ReturnsDescriptor = false;
  /// The result is one of those, but not a string.
  bool ReturnsSpannerDescriptor = false;
  /// A transaction that is retried may repeat the call, as for a metric.
  bool IsRetrySafe = false;
  /// The callee neither stores nor releases its operands.
  bool IsNoEscape = false;
  /// Equal arguments are assumed to give an equal result.
  bool IsStable = false;
  /// The result may differ on each call, despite IsStable and IsConstMethod.
  bool IsVolatile = false;

  /// Returns true if the call may modify any operand or pointee.
  bool mayModifyOperands() const {
    return ModifiesObject || !ModifiedArguments.empty() ||
           !ModifiedPointees.empty();
  }
};

/// An indirect call: `Dest = Callee(Arguments...)`.
struct InvokeInst {
  AccessPath Dest;
  AccessPath Callee;
  std::vector<AccessPath> Arguments;
  /// Callee is one of several overloads of which one runs, as in `std::visit`.
  bool IsAlternative = false;
  /// An operand is a `std::reference_wrapper`.
  bool TakesReferenceWrapper = false;
};

/// `Dest = std::bind(Callee, Arguments...)`.
struct CaptureInst {
  AccessPath Dest;
  AccessPath Callee;
  std::vector<AccessPath> Arguments;
  /// The arguments that are placeholders, such as `_1`.
  ArgumentSet Placeholders;
};

/// Throws an exception.
struct ThrowInst {
  /// The type of the exception, followed by its base classes. It is empty if
  /// the type is unknown, as for `throw;`.
  std::vector<std::string> Types;
};

/// Throws an exception if Condition is not 0, as `StatusOr::value()` does. Such
/// an exception counts as an error path only if the project catches it.
struct ThrowIfInst {
  AccessPath Condition;
  /// The type of the exception, followed by its base classes.
  std::vector<std::string> Types;
};

/// Starts a catch clause that can test the status which was thrown only through
/// Exception. That operand is absent if the clause does not name the exception.
struct CatchInst {
  AccessPath Exception;
};

/// Terminates the process.
struct AbortInst {};

/// Sets Dest to 1 during stack unwinding, and to 0 otherwise.
struct UnwindingInst {
  AccessPath Dest;
};

/// Forks the process. Dest is 0 in the child.
struct ForkInst {
  AccessPath Dest;
  /// A parameter or a member of the function's object is a client, so the
  /// process has a connection.
  bool HasClient = false;
};

/// Replaces the program that the process runs. Execution continues only if that
/// fails.
struct ExecInst {};

//===----------------------------------------------------------------------===//
// Callbacks that a library runs
//===----------------------------------------------------------------------===//

/// Registers Callee to be called for each request. Arguments escape with it.
struct RegisterHandlerInst {
  AccessPath Callee;
  std::vector<AccessPath> Arguments;
};

/// Calls Callee for each element of a range, as `std::for_each` does.
struct RepeatInst {
  AccessPath Callee;
  /// The arguments of the algorithm, which may include Callee itself.
  std::vector<AccessPath> Arguments;
  /// An operand is a `std::reference_wrapper`.
  bool TakesReferenceWrapper = false;
  /// Callee receives an accumulator before the element.
  bool IsFold = false;

  /// Returns the container, or the iterator to its first element.
  const AccessPath &getRange() const;
};

/// Calls `Callee(Arguments...)` on another thread.
struct SpawnInst {
  AccessPath Callee;
  std::vector<AccessPath> Arguments;
  /// The arguments that are wrapped in `std::ref`, and so are not copied.
  ArgumentSet ReferenceArguments;
};

/// `std::call_once(Flag, Callee, Arguments...)`.
struct RunOnceInst {
  AccessPath Flag;
  AccessPath Callee;
  std::vector<AccessPath> Arguments;
  /// An operand is a `std::reference_wrapper`.
  bool TakesReferenceWrapper = false;
};

//===----------------------------------------------------------------------===//
// Resources
//===----------------------------------------------------------------------===//

/// How an acquisition depends on AcquireInst::getConditionField().
enum class AcquireCondition : uint8_t {
  Always,
  /// There is a resource only if the field is known to be set.
  IfSet,
  /// The resource requires a release only if the field is not set.
  UnlessSet,
  Last = UnlessSet
};

/// Creates a resource in Dest. If Status is present, the acquisition may fail,
/// and succeeds only if Status is 0.
struct AcquireInst {
  AccessPath Dest;
  AccessPath Status;
  /// The inputs that identify the resource. The accessors below name them.
  std::vector<AccessPath> Arguments;
  ResourceKind Kind = ResourceKind::None;
  AcquireCondition Condition = AcquireCondition::Always;
  /// The resource requires a release only after its first use.
  bool IsLazy = false;
  /// The resource is a user type. A CallInst for the acquiring function comes
  /// first, and may already have created the resource.
  bool IsUserDefined = false;
  /// A `resources` rule declares the resource, so it requires a release
  /// whatever the destructor of Class does.
  bool IsDeclaredByRule = false;
  /// Dest is a pointer to the resource, and is null on failure.
  bool IsPointer = false;
  /// The class of a user-defined resource, whose destructor may release it.
  ClassId Class;
  /// The first parameter of the enclosing function that has the type of the
  /// result, or NoVariable. The acquisition may be its default value.
  VariableId SameTypeParameter = NoVariable;
  /// For a row stream, the fields of getReadOptions() that limit its rows.
  std::vector<PathElement> RowLimitFields;

  /// Returns the field of the request that Condition tests.
  const AccessPath &getConditionField() const;

  /// Returns the database of a connection.
  const AccessPath &getDatabase() const;
  /// Returns the option objects of a connection, of which there are up to two.
  llvm::ArrayRef<AccessPath> getConnectionOptions() const;

  /// Returns the transaction in which a row stream is read.
  const AccessPath &getTransaction() const;
  /// Returns the statement or the key set of a row stream.
  const AccessPath &getSelection() const;
  /// Returns the last argument of the call that creates a row stream: its
  /// options, or the statement if there are none.
  const AccessPath &getReadOptions() const;

  /// Return the read lock mode and the isolation level of a transaction.
  const AccessPath &getLockMode() const;
  const AccessPath &getIsolationLevel() const;

  /// Returns the `ClientContext` of a reader.
  const AccessPath &getContext() const;
};

/// Uses Resource. If Kind is None, it has no effect on the state, and only
/// makes its function relevant to the analysis.
struct UseInst {
  AccessPath Resource;
  ResourceKind Kind = ResourceKind::None;
  /// The use is valid even if the resource has been released.
  bool IsAllowedAfterRelease = false;
  /// Resource is a cursor, and moves to its next row.
  bool AdvancesCursor = false;
  /// The use completes later, so the thread may wait for it.
  bool IsAsynchronous = false;
};

/// Releases Resource, and stores the result in Status.
struct ReleaseInst {
  AccessPath Resource;
  AccessPath Status;
  ResourceKind Kind = ResourceKind::None;
  bool IsCommit = false;
  bool IsRollback = false;
  /// The resource is a user type.
  bool IsUserDefined = false;
  /// Resource is one of several candidates, so it is released only if it is
  /// already known to be a resource.
  bool IsOnlyIfTracked = false;
};

/// Records that Resource no longer requires a release.
struct AbandonInst {
  AccessPath Resource;
  ResourceKind Kind = ResourceKind::None;
};

/// Records that a committed transaction may have to be committed again.
struct RecommitInst {};

/// Creates a cursor in Dest on Stream, which is a row stream or a view of one.
struct BeginInst {
  AccessPath Dest;
  AccessPath Stream;
  /// The stream is read to its end.
  bool DrainsStream = false;
  /// Stream may be any range, so the instruction has an effect only if it is
  /// already known to be a cursor.
  bool IsOnlyIfTracked = false;
};

/// Makes Dest, which is the result of a generator, a cursor if Rows is a
/// cursor, a reader or an iterator: the generator yields an element for each
/// row.
struct YieldInst {
  AccessPath Dest;
  AccessPath Rows;
  /// The reference parameters of the generator, which Dest does not keep alive.
  std::vector<AccessPath> References;
};

/// Defers the requests of Source until the lazy range Dest is resumed. Source
/// is another lazy range, or the callable of the preceding RepeatInst. Without
/// operands, this is the first instruction of a generator, and defers the
/// requests of its body.
struct SuspendInst {
  AccessPath Dest;
  AccessPath Source;
};

/// Sends the deferred requests of the lazy range Range.
struct ResumeInst {
  AccessPath Range;
};

/// Sets Dest to whether the cursor, reader or iterator Resource has more rows.
struct AdvanceInst {
  AccessPath Dest;
  AccessPath Resource;
  /// The other operand of a comparison of cursors. Either may be the end.
  AccessPath OtherCursor;
  ResourceKind Kind = ResourceKind::None;
  /// Dest is true at the end, and false before it.
  bool IsNegated = false;
  /// Resource may be any iterator, so the instruction has an effect only if it
  /// is already known to be a resource.
  bool IsOnlyIfTracked = false;
};

/// Starts an RPC with Context, which cannot be used for another.
struct StartCallInst {
  AccessPath Context;
};

/// Cancels the RPC that uses Context.
struct CancelInst {
  AccessPath Context;
};

/// Starts an operation on the asynchronous Reader. Queue receives its outcome,
/// together with Tag.
struct EnqueueInst {
  AccessPath Queue;
  AccessPath Reader;
  AccessPath Tag;
};

/// Takes the outcome of the next operation from Queue. Dest is false if the
/// queue has shut down, and Succeeded is false at the end of a reader.
struct DequeueInst {
  AccessPath Dest;
  AccessPath Queue;
  AccessPath Tag;
  AccessPath Succeeded;
};

/// Sends a request through Client, in Transaction if that is present.
struct QueryInst {
  AccessPath Client;
  AccessPath Transaction;
  /// The statements or the mutations of the request.
  std::vector<AccessPath> Contents;
  bool IsCommit = false;
  bool IsRollback = false;
  /// The call names its own read-only options, so it is outside any enclosing
  /// transaction on purpose.
  bool IsDeliberate = false;
};

/// Sends a request that Spanner rejects unless Transaction is read-write.
struct RequireInst {
  AccessPath Transaction;
  AccessPath Statement;
  /// The field of a request that selects its transaction. The transaction is
  /// single-use if this field is not set, if SingleUseFlag is 1, or if both
  /// this operand and Transaction are absent.
  AccessPath Selector;
  AccessPath SingleUseFlag;
  /// Transaction must be read-only instead.
  bool IsReadOnly = false;
  /// The requirement holds only if Statement is DML.
  bool IsOnlyForDml = false;
};

/// Sends Statement, which Spanner may apply to a row more than once.
struct ReplayInst {
  AccessPath Statement;
};

/// Calls Callee with a transaction of Client, and again after each abort.
struct RunTransactionInst {
  AccessPath Client;
  AccessPath Callee;
  AccessPath IsolationLevel;
  /// The exception types that the library treats like a returned status.
  std::vector<std::string> StatusExceptions;
};

/// Records that a request to the server may fail, and that Status then is not
/// 0. Other instructions assign Status.
struct RequestInst {
  AccessPath Status;
  /// The transaction of the request, or a cursor on the rows that it returned.
  AccessPath Transaction;
  /// The SQL statement, if the request has one.
  AccessPath Statement;
  /// A container that has one element for each part of the request that has
  /// succeeded, so that its size reveals a failure too.
  AccessPath PartialResults;
  /// If this is RowStream, Status is a stream in which each row has a status.
  ResourceKind Kind = ResourceKind::None;
  /// Only a read-write transaction accepts the request.
  bool IsWrite = false;
  bool IsCommit = false;
};

/// Accesses the value of a wrapper without a test, which is undefined unless
/// the status Subject is 0. If Kind is Cursor, Subject is a cursor, and must
/// not be at its end.
struct UnwrapInst {
  AccessPath Subject;
  ResourceKind Kind = ResourceKind::None;
};

/// Blocks the thread.
struct WaitInst {
  /// The inputs of the awaited work. If they include a transaction or its rows,
  /// that work is part of the transaction, and the instruction has no effect.
  std::vector<AccessPath> Inputs;
  /// If this is not null, a preceding CallInst of that function returns the
  /// awaited task, and the instruction has an effect only if the call is
  /// opaque.
  FunctionId Task;
};

/// Serves requests until shutdown.
struct ListenInst {};

//===----------------------------------------------------------------------===//
// Options
//===----------------------------------------------------------------------===//

/// Sets one option of the object Options to Value.
struct ConfigureInst {
  AccessPath Options;
  AccessPath Value;
  /// The field of Options that stores the option.
  PathElement Field;
  OptionKind Option = OptionKind::Unnamed;
};

/// Passes option objects to a function that ignores session pool options.
struct DiscardOptionsInst {
  std::vector<AccessPath> Options;
};

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_INSTRUCTIONS_H
