# The flags, precompiled headers and functions that the analyzer's targets share.

# Most of the time to compile a file goes into LLVM's templates, so by default each target is one translation unit.
# File-local names must therefore be unique within a directory.
option(CMAKE_UNITY_BUILD "Compile the sources of each target together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The same objects go into the plugin and into the executables.
add_compile_options(-fPIC -fno-semantic-interposition)
if(SPANNER_TIDY_FUZZ)
  set(sanitizer_flags -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_options(${sanitizer_flags} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizer_flags})
endif()

add_library(SpannerTidyFlags INTERFACE)
target_include_directories(SpannerTidyFlags INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/checks/support/include)
target_include_directories(SpannerTidyFlags SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_options(SpannerTidyFlags INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  # LLVM 19's headers include <ciso646>, about which libstdc++ warns since C++20.
  $<$<VERSION_LESS:${LLVM_VERSION_MAJOR},20>:-Wno-cpp>
  # Clang reports a loop of libstdc++ that it cannot unroll as the library asks.
  $<$<AND:$<CXX_COMPILER_ID:Clang>,$<CONFIG:Release>>:-Wno-pass-failed>
  # These let ccache reuse an object that was compiled with a precompiled header.
  $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Defines the precompiled header NAME, of the headers that follow.
function(spanner_tidy_add_pch name)
  set(source ${PROJECT_BINARY_DIR}/${name}Pch.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(SpannerTidy${name}Pch OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(SpannerTidy${name}Pch PRIVATE SpannerTidyFlags)
  target_precompile_headers(SpannerTidy${name}Pch PRIVATE ${ARGN})
endfunction()

set(SPANNER_TIDY_LLVM_HEADERS
    <algorithm> <format> <functional> <map> <memory> <optional> <ranges> <set> <string> <variant> <vector>
    <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SmallVector.h>
    <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
    <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h> <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h>)
set(SPANNER_TIDY_CLANG_HEADERS
    ${SPANNER_TIDY_LLVM_HEADERS} <clang-tidy/ClangTidyCheck.h> <clang/AST/ASTContext.h> <clang/AST/ParentMap.h>
    <clang/AST/StmtVisitor.h> <clang/Analysis/CFG.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Lexer.h>
    <clang/Lex/Preprocessor.h>)
spanner_tidy_add_pch(Llvm ${SPANNER_TIDY_LLVM_HEADERS})
spanner_tidy_add_pch(Clang ${SPANNER_TIDY_CLANG_HEADERS})

# Gives TARGET the shared flags and the precompiled header PCH.
function(spanner_tidy_configure_target target pch)
  target_link_libraries(${target} PUBLIC SpannerTidyFlags)
  target_precompile_headers(${target} REUSE_FROM SpannerTidy${pch}Pch)
  # An executable would get -fPIE, which does not match a header that was built with -fPIC.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF DEFINE_SYMBOL "")
endfunction()

# Defines the library of the current directory.
#
#   spanner_tidy_add_library(<target> [OBJECT] PCH <Llvm|Clang> [DEPENDS <target>...] SOURCES <file>...)
#
# The directory may include the headers of DEPENDS and of their dependencies, which tests/layering verifies.
# Each dependency must already be defined, so the directories cannot form a cycle.
function(spanner_tidy_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg OBJECT PCH "DEPENDS;SOURCES")
  if(arg_OBJECT)
    add_library(${target} OBJECT ${arg_SOURCES})
  else()
    add_library(${target} STATIC ${arg_SOURCES})
  endif()
  spanner_tidy_configure_target(${target} ${arg_PCH})
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS})

  file(RELATIVE_PATH directory ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(includable_directories ${directory})
  foreach(dependency IN LISTS arg_DEPENDS)
    get_target_property(inherited_directories ${dependency} SPANNER_TIDY_INCLUDABLE_DIRECTORIES)
    list(APPEND includable_directories ${inherited_directories})
  endforeach()
  list(REMOVE_DUPLICATES includable_directories)
  set_target_properties(${target} PROPERTIES SPANNER_TIDY_INCLUDABLE_DIRECTORIES "${includable_directories}")
  list(JOIN includable_directories " " row)
  set_property(GLOBAL APPEND_STRING PROPERTY SPANNER_TIDY_LAYERS "${row}\n")
endfunction()

# Writes OUTPUT, a file that TARGET includes, with a {"name", "text"} initializer for each file that follows.
function(spanner_tidy_embed_files target output)
  set(content "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    cmake_path(GET path FILENAME name)
    string(APPEND content "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  file(WRITE ${output}.new "${content}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
