// Compares two sets of the SDK's options, for SharedConnection(). `Options` can
// be neither compared nor enumerated, so this header lists the option types.

#ifndef SPANNER_RUNTIME_INTERNAL_OPTION_COMPARISON_H
#define SPANNER_RUNTIME_INTERNAL_OPTION_COMPARISON_H

#include "google/cloud/common_options.h"
#include "google/cloud/credentials.h"
#include "google/cloud/grpc_options.h"
#include "google/cloud/rest_options.h"
#include "google/cloud/spanner/options.h"
#include <absl/types/variant.h>
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <type_traits>
#if __has_include("google/cloud/opentelemetry_options.h")
#include "google/cloud/opentelemetry_options.h"
#endif
#if __has_include("google/cloud/universe_domain_options.h")
#include "google/cloud/universe_domain_options.h"
#endif
// Credentials are compared by value only up to the newest SDK whose classes are
// known here. Missing a member would give a caller another one's identity.
#if GOOGLE_CLOUD_CPP_VERSION_MAJOR * 100 + GOOGLE_CLOUD_CPP_VERSION_MINOR <= 303
#define SPANNER_RUNTIME_COMPARES_CREDENTIALS
#include "google/cloud/internal/credentials_impl.h"
#endif

// SDK 3 deprecates the pool options, but programs still pass them.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace spanner_runtime::internal {
template <typename... Types> struct TypeList {};
} // namespace spanner_runtime::internal

// In these nested namespaces, `struct X` names the SDK's type if this version
// of the SDK has it. Otherwise it declares an incomplete type, which is
// skipped.
namespace google::cloud::spanner::spanner_runtime_types {
using DirectedRead = struct DirectedReadOption;
using Proxy = struct ProxyOption;
using PublicOptions = ::spanner_runtime::internal::TypeList<
#if GOOGLE_CLOUD_CPP_VERSION_MAJOR < 3
    TracingComponentsOption, // In later versions of SDK 2, this is an alias.
#endif
    struct AccessTokenLifetimeOption, struct AuthorityOption,
    struct CARootsFilePathOption, struct CommitReturnStatsOption,
    struct CustomHeadersOption, struct DelegatesOption,
    struct DirectedReadOption, struct EnableMultiplexedSessionOption,
    struct EnableServerRetriesOption, struct EndpointOption,
    struct ExcludeTransactionFromChangeStreamsOption, struct FieldMaskOption,
    struct GrpcBackgroundThreadPoolSizeOption,
    struct GrpcChannelArgumentsNativeOption, struct GrpcChannelArgumentsOption,
    struct GrpcCompressionAlgorithmOption, struct GrpcCredentialOption,
    struct GrpcNumChannelsOption, struct GrpcTracingOptionsOption,
    struct LockHintOption, struct LoggingComponentsOption,
    struct MaxCommitDelayOption, struct OpenTelemetryTracingOption,
    struct OrderByOption, struct PartitionDataBoostOption,
    struct PartitionSizeOption, struct PartitionsMaximumOption,
    struct ProxyOption, struct QueryOptimizerStatisticsPackageOption,
    struct QueryOptimizerVersionOption, struct QuotaUserOption,
    struct ReadIndexNameOption, struct ReadRowLimitOption,
    struct RequestPriorityOption, struct RequestTagOption,
    struct RestTracingOptionsOption, struct RouteToLeaderOption,
    struct ScopesOption, struct ServerTimeoutOption,
    struct SessionCreatorRoleOption, struct SessionPoolActionOnExhaustionOption,
    struct SessionPoolKeepAliveIntervalOption, struct SessionPoolLabelsOption,
    struct SessionPoolMaxIdleSessionsOption,
    struct SessionPoolMaxSessionsPerChannelOption,
    struct SessionPoolMinSessionsOption, struct SpannerBackoffPolicyOption,
    struct SpannerPollingPolicyOption, struct SpannerRetryPolicyOption,
    struct StreamingResumabilityBufferSizeOption, struct SubjectOption,
    struct TransactionIsolationLevelOption, struct TransactionTagOption,
    struct UnifiedCredentialsOption, struct UserAgentProductsOption,
    struct UserIpOption, struct UserProjectOption>;
} // namespace google::cloud::spanner::spanner_runtime_types

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): the macro opens one.
namespace google::cloud {
GOOGLE_CLOUD_CPP_INLINE_NAMESPACE_BEGIN
namespace experimental::spanner_runtime_types {
using Certificate = struct ClientSslCertificateOption;
using ExperimentalOptions = ::spanner_runtime::internal::TypeList<Certificate>;
} // namespace experimental::spanner_runtime_types

namespace internal::spanner_runtime_types {
using InternalOptions = ::spanner_runtime::internal::TypeList<
    struct UniverseDomainBackoffPolicyOption, struct UniverseDomainOption,
    struct UniverseDomainRetryPolicyOption, struct UseInsecureChannelOption>;
using CredentialClasses = ::spanner_runtime::internal::TypeList<
    class AccessTokenConfig, class ApiKeyConfig,
    class ComputeEngineCredentialsConfig, class ExternalAccountConfig,
    class GoogleDefaultCredentialsConfig, class ImpersonateServiceAccountConfig,
    class InsecureCredentialsConfig, class ServiceAccountConfig>;
} // namespace internal::spanner_runtime_types
GOOGLE_CLOUD_CPP_INLINE_NAMESPACE_END
} // namespace google::cloud

namespace spanner_runtime::internal {

namespace cloud = google::cloud;
namespace spanner = google::cloud::spanner;

/// The result of a comparison. When results are combined, the last of these
/// enumerators takes precedence.
enum class Similarity : std::uint8_t {
  kEqual,
  /// The values have parts that cannot be compared, and no other difference.
  kUndecidable,
  kDifferent,
};

inline Similarity CompareOptions(cloud::Options const &lhs,
                                 cloud::Options const &rhs);

template <typename Type, typename = void>
inline constexpr bool kIsComplete = false;
template <typename Type>
inline constexpr bool kIsComplete<Type, decltype(void(sizeof(Type)))> = true;

/// Calls `visit` with a null pointer to each complete type of the list.
template <typename... Types, typename Visit>
void ForEachType(TypeList<Types...> /*list*/, Visit visit) {
  auto const visit_if_complete = [&](auto *type) {
    if constexpr (kIsComplete<std::remove_pointer_t<decltype(type)>>)
      visit(type);
  };
  (visit_if_complete(static_cast<Types *>(nullptr)), ...);
}

template <typename Visit> void ForEachKnownOption(Visit visit) {
  ForEachType(spanner::spanner_runtime_types::PublicOptions(), visit);
  ForEachType(cloud::experimental::spanner_runtime_types::ExperimentalOptions(),
              visit);
  ForEachType(cloud::internal::spanner_runtime_types::InternalOptions(), visit);
}

/// Compares the values of options. It is a class so that its overloads can call
/// each other in any order.
struct ValueComparison {
  template <typename Value>
  static Similarity Compare(Value const &lhs, Value const &rhs) {
    return lhs == rhs ? Similarity::kEqual : Similarity::kDifferent;
  }

  /// Policies and gRPC's credentials are opaque.
  template <typename Object>
  static Similarity Compare(std::shared_ptr<Object> const &lhs,
                            std::shared_ptr<Object> const &rhs) {
    return lhs == rhs ? Similarity::kEqual : Similarity::kUndecidable;
  }

  static Similarity Compare(cloud::Options const &lhs,
                            cloud::Options const &rhs) {
    return CompareOptions(lhs, rhs);
  }

  static Similarity Compare(std::shared_ptr<cloud::Credentials> const &lhs,
                            std::shared_ptr<cloud::Credentials> const &rhs) {
    if (lhs == rhs)
      return Similarity::kEqual;
    Similarity result = Similarity::kUndecidable;
#ifdef SPANNER_RUNTIME_COMPARES_CREDENTIALS
    ForEachType(cloud::internal::spanner_runtime_types::CredentialClasses(),
                [&](auto const *type) {
                  auto const *left = dynamic_cast<decltype(type)>(lhs.get());
                  auto const *right = dynamic_cast<decltype(type)>(rhs.get());
                  if (left != nullptr && right != nullptr)
                    result = CompareCredentialMembers(*left, *right);
                  else if (left != nullptr || right != nullptr)
                    result = Similarity::kDifferent;
                });
#endif
    return result;
  }

  static Similarity Compare(grpc::ChannelArguments const &lhs,
                            grpc::ChannelArguments const &rhs) {
    grpc_channel_args const left = lhs.c_channel_args();
    grpc_channel_args const right = rhs.c_channel_args();
    if (left.num_args != right.num_args)
      return Similarity::kDifferent;
    Similarity result = Similarity::kEqual;
    for (std::size_t i = 0; i < left.num_args; ++i)
      result = std::max(result, Compare(left.args[i], right.args[i]));
    return result;
  }

  static Similarity Compare(grpc_arg const &lhs, grpc_arg const &rhs) {
    if (lhs.type != rhs.type || std::strcmp(lhs.key, rhs.key) != 0)
      return Similarity::kDifferent;
    if (lhs.type == GRPC_ARG_INTEGER)
      return Compare(lhs.value.integer, rhs.value.integer);
    if (lhs.type == GRPC_ARG_STRING)
      return Compare(std::strcmp(lhs.value.string, rhs.value.string), 0);
    return lhs.value.pointer.p == rhs.value.pointer.p
               ? Similarity::kEqual
               : Similarity::kUndecidable;
  }

// Compares `accessor()` of `lhs` and `rhs`, if their class has that method.
#define SPANNER_RUNTIME_COMPARE_MEMBER(accessor)                               \
  CompareMember(lhs, rhs,                                                      \
                [](auto const &object) -> decltype(object.accessor) {          \
                  return object.accessor;                                      \
                })

  template <typename Class>
  static Similarity CompareCredentialMembers(Class const &lhs,
                                             Class const &rhs) {
    return std::max({SPANNER_RUNTIME_COMPARE_MEMBER(access_token().token),
                     SPANNER_RUNTIME_COMPARE_MEMBER(access_token().expiration),
                     SPANNER_RUNTIME_COMPARE_MEMBER(api_key()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(base_credentials()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(delegates()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(file_path()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(json_object()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(lifetime()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(options()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(scopes()),
                     SPANNER_RUNTIME_COMPARE_MEMBER(target_service_account())});
  }

  /// Compares the values of `Option`. The first three have no operator==.
  template <typename Option, typename Value>
  static Similarity CompareOption(Value const &lhs, Value const &rhs) {
    namespace types = spanner::spanner_runtime_types;
    if constexpr (std::is_same_v<Option, types::Proxy>)
      return std::max({SPANNER_RUNTIME_COMPARE_MEMBER(hostname()),
                       SPANNER_RUNTIME_COMPARE_MEMBER(password()),
                       SPANNER_RUNTIME_COMPARE_MEMBER(port()),
                       SPANNER_RUNTIME_COMPARE_MEMBER(scheme()),
                       SPANNER_RUNTIME_COMPARE_MEMBER(username())});
    else if constexpr (std::is_same_v<Option,
                                      cloud::experimental::
                                          spanner_runtime_types::Certificate>)
      return std::max({SPANNER_RUNTIME_COMPARE_MEMBER(ssl_certificate()),
                       SPANNER_RUNTIME_COMPARE_MEMBER(ssl_certificate_type()),
                       SPANNER_RUNTIME_COMPARE_MEMBER(ssl_private_key())});
    else if constexpr (std::is_same_v<Option, types::DirectedRead>)
      return absl::visit(
          [](auto const &left, auto const &right) {
            return CompareReplicas(left, right);
          },
          lhs, rhs);
    else
      return Compare(lhs, rhs);
  }

  template <typename Left, typename Right>
  static Similarity CompareReplicas(Left const &lhs, Right const &rhs) {
    if constexpr (std::is_same_v<Left, Right>)
      return std::max(SPANNER_RUNTIME_COMPARE_MEMBER(auto_failover_disabled()),
                      SPANNER_RUNTIME_COMPARE_MEMBER(replica_selections()));
    else
      return Similarity::kDifferent;
  }

#undef SPANNER_RUNTIME_COMPARE_MEMBER

  template <typename Class, typename GetMember>
  static Similarity CompareMember(Class const &lhs, Class const &rhs,
                                  GetMember get_member) {
    if constexpr (std::is_invocable_v<GetMember, Class const &>)
      return Compare(get_member(lhs), get_member(rhs));
    else
      return Similarity::kEqual;
  }
};

/// Returns true if `options` has one that is not listed above, such as a
/// callback or an option of the program's own.
inline bool HasUnknownOption(cloud::Options options) {
  ForEachKnownOption([&](auto *type) {
    options.unset<std::remove_pointer_t<decltype(type)>>();
  });
  return !cloud::internal::IsEmpty(options);
}

inline Similarity CompareOptions(cloud::Options const &lhs,
                                 cloud::Options const &rhs) {
  Similarity result = Similarity::kEqual;
  ForEachKnownOption([&](auto *type) {
    using Option = std::remove_pointer_t<decltype(type)>;
    if (lhs.has<Option>() != rhs.has<Option>())
      result = Similarity::kDifferent;
    else if (lhs.has<Option>())
      result = std::max(result, ValueComparison::CompareOption<Option>(
                                    lhs.get<Option>(), rhs.get<Option>()));
  });
  bool const is_undecidable = result == Similarity::kEqual &&
                              (HasUnknownOption(lhs) || HasUnknownOption(rhs));
  return is_undecidable ? Similarity::kUndecidable : result;
}

} // namespace spanner_runtime::internal

#undef SPANNER_RUNTIME_COMPARES_CREDENTIALS
#pragma GCC diagnostic pop

#endif // SPANNER_RUNTIME_INTERNAL_OPTION_COMPARISON_H
