//===--- Version.cpp - The version of spanner-tidy ------------------------===//

#include "checks/support/Version.h"

llvm::StringRef spanner_tidy::getVersion() { return SPANNER_TIDY_VERSION; }
