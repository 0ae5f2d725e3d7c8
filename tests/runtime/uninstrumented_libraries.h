// Included first in the sanitizer builds. Under a sanitizer, the headers of
// Abseil and protobuf change the layout of their types, which would no longer
// match the prebuilt libraries.

#ifndef SPANNER_RUNTIME_TESTS_UNINSTRUMENTED_LIBRARIES_H
#define SPANNER_RUNTIME_TESTS_UNINSTRUMENTED_LIBRARIES_H

#include <absl/base/config.h>

#undef ABSL_HAVE_ADDRESS_SANITIZER
#undef ABSL_HAVE_LEAK_SANITIZER
#undef ABSL_HAVE_THREAD_SANITIZER

#endif // SPANNER_RUNTIME_TESTS_UNINSTRUMENTED_LIBRARIES_H
