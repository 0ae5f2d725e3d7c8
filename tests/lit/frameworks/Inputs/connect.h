#pragma once
#include "google/cloud/spanner/client.h"

// Opens a connection and drops it, on the line where it is written.
#define CONNECT() \
  (void)google::cloud::spanner::MakeConnection(google::cloud::spanner::Database("p", "i", "d"))
