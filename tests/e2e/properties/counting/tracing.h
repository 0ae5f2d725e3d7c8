// The API that the programs of test_hazards.py call. The definitions are in
// tracing.cc, which is not analyzed.
#pragma once

#include "google/cloud/spanner/client.h"
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <unistd.h>
#include <utility>

namespace spanner = google::cloud::spanner;
using google::cloud::StatusOr;

// Returns a different name for each `index`.
std::string GetTenant(int index);
// Returns a different name for each call.
std::string ReadNextTenant();
std::shared_ptr<spanner::Connection> GetConnection(char const *database);

// A program implements its own RowIterator with these functions.
int OpenStream();
bool ReadStream(int id);
void CloseStream(int id);

// Each overload adds its argument to the trace.
void Print(std::string_view text);
void Print(std::size_t number);

namespace tracing {
// Runs `program` on every input, and prints the traces as one line of JSON.
void Trace(int number, void (*program)(bool a, bool b, int n));
} // namespace tracing
