# A small order service with deliberate defects. See README.md.
cmake_minimum_required(VERSION 3.22)
project(order_example LANGUAGES C CXX)

option(EXAMPLE_GATEWAY "Build the gateway, whose fault has no automatic fix" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# A release build of Abseil, such as conda-forge's, links only with NDEBUG code.
add_compile_definitions(NDEBUG)

find_package(google_cloud_cpp_spanner CONFIG REQUIRED)
# An SDK that ships its own libstdc++, as conda-forge's does, must be linked with that copy.
link_directories($<TARGET_FILE_DIR:google-cloud-cpp::spanner>)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

# Linting needs only these generated files: `cmake --build . -t orders_codegen`.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_sources ${generated}/orders.pb.cc ${generated}/orders.grpc.pb.cc)
file(MAKE_DIRECTORY ${generated})
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)
add_custom_command(
  OUTPUT ${generated_sources} ${generated}/orders.pb.h ${generated}/orders.grpc.pb.h
  COMMAND ${PROTOC} --cpp_out=${generated} --grpc_out=${generated}
          --plugin=protoc-gen-grpc=${GRPC_PLUGIN} -I. orders.proto
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/service
  DEPENDS service/orders.proto
  VERBATIM)
add_custom_target(orders_codegen DEPENDS ${generated_sources})

add_library(orders_proto STATIC ${generated_sources})
add_dependencies(orders_proto orders_codegen)
set_target_properties(orders_proto PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(orders_proto SYSTEM PUBLIC ${generated})
target_link_libraries(orders_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)

include_directories(${CMAKE_CURRENT_SOURCE_DIR})

add_executable(order_service service/main.cc service/handlers.cc service/orders.cc)
target_link_libraries(order_service PRIVATE
  orders_proto google-cloud-cpp::spanner absl::cleanup PkgConfig::httplib)

add_executable(order_report report/main.cc)
target_link_libraries(order_report PRIVATE google-cloud-cpp::spanner absl::cleanup)

if(EXAMPLE_GATEWAY)
  find_package(spanner_runtime CONFIG REQUIRED)
  add_library(gateway OBJECT gateway/gateway.cc)
  target_link_libraries(gateway PUBLIC PkgConfig::httplib)
  add_executable(order_gateway gateway/per_request.cc)
  target_link_libraries(order_gateway PRIVATE gateway google-cloud-cpp::spanner)
  add_executable(order_gateway_pooled gateway/pooled.cc)
  target_link_libraries(order_gateway_pooled PRIVATE gateway spanner_runtime::pool)
endif()
