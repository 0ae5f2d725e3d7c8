// The fields of the protocol for multiplexed sessions. SDK 2.5's generated code
// lacks them and keeps them as unknown fields, so they are accessed by number.

#ifndef SPANNER_RUNTIME_PROTOCOL_FIELDS_H
#define SPANNER_RUNTIME_PROTOCOL_FIELDS_H

#include <google/protobuf/unknown_field_set.h>
#include <google/spanner/v1/spanner.pb.h>
#include <optional>

namespace spanner_runtime::internal {

namespace v1 = google::spanner::v1;

/// A singular field of `Message`.
template <typename Message> class Field {
public:
  explicit constexpr Field(int number) : number_(number) {}

  /// Returns std::nullopt if the field is not set. Otherwise returns its bytes,
  /// which are serialized for a message and empty for a scalar.
  std::optional<std::string> Get(Message const &message) const {
    using google::protobuf::FieldDescriptor;
    auto const &reflection = *Message::GetReflection();
    if (auto const *field = Message::descriptor()->FindFieldByNumber(number_)) {
      if (!reflection.HasField(message, field))
        return std::nullopt;
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE)
        return reflection.GetMessage(message, field).SerializeAsString();
      return field->cpp_type() == FieldDescriptor::CPPTYPE_STRING
                 ? reflection.GetString(message, field)
                 : "";
    }
    auto const &fields = reflection.GetUnknownFields(message);
    for (int i = fields.field_count() - 1; i >= 0; --i)
      if (auto const &field = fields.field(i); field.number() == number_)
        return field.type() ==
                       google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED
                   ? std::string(field.length_delimited())
                   : "";
    return std::nullopt;
  }

  bool IsSet(Message const &message) const { return Get(message).has_value(); }

  /// Sets a field of bytes, or merges `bytes` into a field of message type.
  void Set(Message &message, std::string const &bytes) const {
    google::protobuf::UnknownFieldSet fields;
    fields.AddLengthDelimited(number_, bytes);
    MergeFields(fields, message);
  }

  void SetTrue(Message &message) const {
    google::protobuf::UnknownFieldSet fields;
    fields.AddVarint(number_, 1);
    MergeFields(fields, message);
  }

private:
  static void MergeFields(google::protobuf::UnknownFieldSet const &fields,
                          Message &message) {
    std::string bytes;
    (void)fields.SerializeToString(&bytes);
    (void)message.MergeFromString(bytes);
  }

  int number_;
};

inline constexpr Field<v1::Session> kMultiplexedField{6};
inline constexpr Field<v1::BeginTransactionRequest> kMutationKeyField{4};
inline constexpr Field<v1::TransactionOptions::ReadWrite>
    kPreviousTransactionField{2};

// Each of these holds a MultiplexedSessionPrecommitToken.
inline constexpr Field<v1::Transaction> kBeginTokenField{3};
inline constexpr Field<v1::ResultSet> kResultTokenField{5};
inline constexpr Field<v1::PartialResultSet> kStreamTokenField{8};
inline constexpr Field<v1::ExecuteBatchDmlResponse> kBatchDmlTokenField{3};
inline constexpr Field<v1::CommitRequest> kCommitTokenField{9};
inline constexpr Field<v1::CommitResponse> kCommitRetryTokenField{4};

/// The field `seq_num` of a MultiplexedSessionPrecommitToken.
inline constexpr int kTokenSequenceFieldNumber = 2;

/// Returns the sequence number of the serialized precommit token `token`.
inline std::int32_t GetTokenSequence(std::string const &token) {
  google::protobuf::UnknownFieldSet fields;
  (void)fields.ParseFromString(token);
  for (int i = fields.field_count() - 1; i >= 0; --i)
    if (auto const &field = fields.field(i);
        field.number() == kTokenSequenceFieldNumber &&
        field.type() == google::protobuf::UnknownField::TYPE_VARINT)
      return static_cast<std::int32_t>(field.varint());
  return 0;
}

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_PROTOCOL_FIELDS_H
