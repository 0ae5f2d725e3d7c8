//===--- AccessPath.h - Memory locations in the IR --------------*- C++ -*-===//
//
// An access path names a memory location by a variable and a sequence of field
// accesses and dereferences. Every operand of an instruction is an access path.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_ACCESSPATH_H
#define SPANNER_TIDY_CHECKS_IR_ACCESSPATH_H

#include "checks/ir/Ids.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cassert>
#include <compare>

namespace spanner_tidy::ir {

/// One element of an access path: a field, a dereference, or one of the
/// synthetic fields with which the analysis models library types.
///
/// It is a sum type in one 64-bit word, because the edges of the symbolic heap
/// are keyed and sorted by it. The top bit of the encoding is always clear.
class PathElement {
public:
  enum class Kind : uint8_t {
    // Each of these has one value: the static member of the same name.
    None,
    Deref,
    Payload,
    ErrorCode,
    Element,
    ThreadLocals,
    Selected,
    Deferred,
    Ownership,
    AssignmentPoint,
    ProcessInputs,
    ProcessIdentity,
    /// Leads from a string to a resource whose name the string contains.
    Embedded,
    /// A field of a library type, or a synthetic field that has a hashed name.
    Field,
    /// A field of a user class, a lambda capture, or a global variable.
    Member,
  };

  /// What the pointer at this location points to.
  static const PathElement Deref;
  /// The value in an optional or a StatusOr.
  static const PathElement Payload;
  /// The error code of an optional or a StatusOr. It is 0 if there is a value.
  static const PathElement ErrorCode;
  /// All elements of a container, as one location.
  static const PathElement Element;
  /// The object whose fields are the thread-local variables.
  static const PathElement ThreadLocals;
  /// The field that a template argument selects, as in `std::get<0>`. It occurs
  /// only in rules, and is replaced when a rule is expanded at a call.
  static const PathElement Selected;
  /// The callable that runs when a scope guard is destroyed.
  static const PathElement Deferred;
  /// The control block that the copies of a smart pointer with a deleter share.
  static const PathElement Ownership;
  /// The program point at which an option was assigned.
  static const PathElement AssignmentPoint;
  /// A synthetic global that stands for the environment variables and flags.
  static const PathElement ProcessInputs;
  /// A synthetic global that has another value in the child of a `fork`.
  static const PathElement ProcessIdentity;

  /// The number of distinct elements of kind Embedded.
  static constexpr unsigned MaxEmbedded = 4;

  /// Creates the element of kind None, which occurs in no access path.
  constexpr PathElement() = default;

  static constexpr PathElement getEmbedded(unsigned Index) {
    assert(Index < MaxEmbedded && "embedded resource index out of range");
    return PathElement(std::to_underlying(Kind::Embedded) + Index);
  }
  static constexpr PathElement getField(FieldId Id) {
    return PathElement(Id.getValue());
  }
  /// Returns the field \p Name of a library type. Rules identify such a field
  /// by its name alone.
  static PathElement getField(llvm::StringRef Name) {
    return PathElement(hashName(Name));
  }
  /// \p IsFileLocal says that no other translation unit can name the member.
  static constexpr PathElement getMember(FieldId Id, bool IsFileLocal = false) {
    return PathElement(Id.getValue() | MemberTag |
                       (IsFileLocal ? FileLocalTag : 0));
  }
  /// Returns the field at \p Index of a tuple or of a bound callable.
  static PathElement getTupleField(uint64_t Index) {
    return PathElement(
        combineHashes(std::to_underlying(Kind::Selected), Index));
  }
  /// Returns the array element at the constant \p Index, as in `argv[1]`.
  static PathElement getArrayElement(uint64_t Index) {
    return PathElement(combineHashes(std::to_underlying(Kind::Element), Index));
  }
  /// Returns the synthetic global that is 1 once the static local \p Variable
  /// has been initialized.
  static PathElement getInitializedFlag(FieldId Variable) {
    return PathElement(combineHashes(Variable.getValue(), 0));
  }

  constexpr Kind getKind() const {
    if (Encoding < std::to_underlying(Kind::Embedded))
      return static_cast<Kind>(Encoding);
    if (Encoding < MinNameHash)
      return Kind::Embedded;
    return isMember() ? Kind::Member : Kind::Field;
  }
  constexpr bool isEmbedded() const { return getKind() == Kind::Embedded; }
  constexpr bool isMember() const { return (Encoding & MemberTag) != 0; }
  /// Returns true for a member that no other translation unit can name.
  constexpr bool isFileLocal() const { return (Encoding & FileLocalTag) != 0; }

  /// Returns the encoding, for hashing and for keys that extend this type. It
  /// is ordered as the elements are.
  constexpr uint64_t getOpaqueValue() const { return Encoding; }
  static constexpr PathElement getFromOpaqueValue(uint64_t Value) {
    return PathElement(Value);
  }

  friend constexpr auto operator<=>(PathElement, PathElement) = default;
  friend llvm::hash_code hash_value(PathElement Value) {
    return llvm::hash_value(Value.Encoding);
  }
  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Encoding); }

private:
  static constexpr uint64_t MemberTag = uint64_t(1) << 62;
  static constexpr uint64_t FileLocalTag = uint64_t(1) << 61;
  static_assert(std::to_underlying(Kind::Embedded) + MaxEmbedded ==
                MinNameHash);

  explicit constexpr PathElement(uint64_t Encoding) : Encoding(Encoding) {}
  explicit constexpr PathElement(Kind Tag)
      : Encoding(std::to_underlying(Tag)) {}

  uint64_t Encoding = 0;
};

inline constexpr PathElement PathElement::Deref{Kind::Deref};
inline constexpr PathElement PathElement::Payload{Kind::Payload};
inline constexpr PathElement PathElement::ErrorCode{Kind::ErrorCode};
inline constexpr PathElement PathElement::Element{Kind::Element};
inline constexpr PathElement PathElement::ThreadLocals{Kind::ThreadLocals};
inline constexpr PathElement PathElement::Selected{Kind::Selected};
inline constexpr PathElement PathElement::Deferred{Kind::Deferred};
inline constexpr PathElement PathElement::Ownership{Kind::Ownership};
inline constexpr PathElement PathElement::AssignmentPoint{
    Kind::AssignmentPoint};
inline constexpr PathElement PathElement::ProcessInputs{Kind::ProcessInputs};
inline constexpr PathElement PathElement::ProcessIdentity{
    Kind::ProcessIdentity};

/// A memory location: a variable followed by fields and dereferences. A
/// default-constructed path is absent, and stands for an omitted operand.
struct AccessPath {
  VariableId Root = NoVariable;
  llvm::SmallVector<PathElement, 2> Elements;

  AccessPath() = default;
  explicit AccessPath(VariableId Root) : Root(Root) {}

  /// Returns true unless the path is absent.
  explicit operator bool() const { return Root != NoVariable; }

  /// Returns true if the path is exactly the variable \p Variable.
  bool isVariable(VariableId Variable) const {
    return Root == Variable && Elements.empty();
  }
  bool contains(PathElement Element) const {
    return llvm::is_contained(Elements, Element);
  }
  bool endsWith(PathElement Element) const {
    return !Elements.empty() && Elements.back() == Element;
  }

  /// Returns this path extended by \p Element. An absent path stays absent.
  AccessPath operator/(PathElement Element) const {
    AccessPath Extended = *this;
    if (*this)
      Extended.Elements.push_back(Element);
    return Extended;
  }

  bool operator==(const AccessPath &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Root, Self.Elements);
  }
};

} // namespace spanner_tidy::ir

template <> struct llvm::DenseMapInfo<spanner_tidy::ir::PathElement> {
  using PathElement = spanner_tidy::ir::PathElement;
  using EncodingInfo = DenseMapInfo<uint64_t>;

  static PathElement getEmptyKey() {
    return PathElement::getFromOpaqueValue(EncodingInfo::getEmptyKey());
  }
  static PathElement getTombstoneKey() {
    return PathElement::getFromOpaqueValue(EncodingInfo::getTombstoneKey());
  }
  static unsigned getHashValue(PathElement Element) {
    return EncodingInfo::getHashValue(Element.getOpaqueValue());
  }
  static bool isEqual(PathElement LHS, PathElement RHS) { return LHS == RHS; }
};

#endif // SPANNER_TIDY_CHECKS_IR_ACCESSPATH_H
