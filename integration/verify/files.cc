#include "files.h"

#include <absl/strings/strip.h>
#include <array>
#include <filesystem>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>
#include <unistd.h>

namespace spanner_verify {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using spanner_runtime::testing::kCounts;
using spanner_runtime::testing::ScriptedResult;

constexpr int kFormatVersion = 1;
constexpr std::size_t kMaxFileBytes = 64 << 20;
constexpr int kMaxJsonDepth = 16;

[[noreturn]] void ThrowFileError(std::string const &path, int error) {
  throw std::system_error(error, std::generic_category(), path);
}

/// Calls `read`, and prefixes the message of any exception with `context`.
template <typename Read>
auto WithErrorContext(std::string const &context, Read read) {
  try {
    return read();
  } catch (std::exception const &error) {
    // The JSON library's messages start with "[json.exception.KIND] ".
    std::string cause = error.what();
    if (cause.starts_with("[json"))
      cause.erase(0, cause.find(' ') + 1);
    throw std::runtime_error(context + ": " + cause);
  }
}

/// Parses the JSON file at `path`, checks its format version, and passes it to
/// `read`.
template <typename Read> auto ReadJsonFile(std::string const &path, Read read) {
  std::string const text = ReadTextFile(path);
  return WithErrorContext(path, [&] {
    Json const json = Json::parse(text, [](int depth, auto, Json const &) {
      if (depth > kMaxJsonDepth)
        throw std::runtime_error("nested too deeply");
      return true;
    });
    if (!json.contains("format") || json["format"] != kFormatVersion)
      throw std::runtime_error("this version reads only \"format\": " +
                               std::to_string(kFormatVersion));
    return read(json);
  });
}

Json const &GetArray(Json const &object, char const *key) {
  Json const &value = object.at(key);
  if (!value.is_array())
    throw std::runtime_error(std::format("\"{}\" must be an array", key));
  return value;
}

Json ToJson(std::vector<Sample> const &samples) {
  auto const round_value = [](double value) {
    return std::round(value * 1e6) / 1e6;
  };
  Json points = Json::array();
  for (Sample const &sample : samples)
    points.push_back({round_value(sample.seconds), round_value(sample.value)});
  return points;
}

std::vector<Sample> ReadSamples(Json const &object, char const *key) {
  std::vector<Sample> samples;
  for (Json const &point : GetArray(object, key)) {
    Sample const sample{point.at(0), point.at(1)};
    if (std::min(sample.seconds, sample.value) < 0 ||
        std::max(sample.seconds, sample.value) > 1e15)
      throw std::runtime_error(point.dump() + " is out of range");
    samples.push_back(sample);
  }
  return samples;
}

ScriptedResult ToScriptedResult(Json const &json) {
  ScriptedResult result{.match = json.at("match"),
                        .columns = GetArray(json, "columns"),
                        .repeat = json.value("repeat", std::int64_t{1})};
  for (auto const &[key, value] : json.items())
    if (key != "match" && key != "columns" && key != "rows" && key != "repeat")
      throw std::runtime_error("unknown key \"" + key + '"');
  for (Json const &row : GetArray(json, "rows")) {
    auto &values = result.rows.emplace_back();
    for (Json const &value : row.get_ref<Json::array_t const &>()) {
      if (value.is_null())
        values.emplace_back();
      else
        values.emplace_back(value.is_string() ? value.get<std::string>()
                                              : value.dump());
    }
  }
  return result;
}

/// Returns true if `path` is a pipe, a terminal or another file that cannot be
/// replaced by renaming.
bool IsSpecialFile(std::string const &path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

} // namespace

std::string ReadTextFile(std::string const &path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 65536> buffer{}; file;) {
    file.read(buffer.data(), buffer.size());
    text.append(buffer.data(), file.gcount());
    if (text.size() > kMaxFileBytes)
      throw std::runtime_error(path + ": larger than the limit of 64 MiB");
  }
  if (!file.eof())
    ThrowFileError(path, errno);
  try {
    (void)Json(text).dump();
  } catch (Json::type_error const &) {
    throw std::runtime_error(path + ": not UTF-8 text");
  }
  return std::string(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

void CheckWritable(std::string const &path) {
  if (IsSpecialFile(path))
    return;
  fs::path const target = fs::weakly_canonical(fs::absolute(path));
  if (fs::is_directory(target))
    ThrowFileError(path, EISDIR);
  if (access(target.parent_path().c_str(), W_OK) != 0)
    ThrowFileError(path, errno);
}

void WriteTextFile(std::string const &path, std::string const &text) {
  auto const write = [&](std::string const &destination) {
    std::ofstream file(destination, std::ios::binary);
    file << text;
    file.close();
    return !file.fail();
  };
  if (IsSpecialFile(path)) {
    if (!write(path))
      ThrowFileError(path, errno);
    return;
  }
  std::string const target = fs::weakly_canonical(path);
  std::string const temporary_path = target + ".tmp" + std::to_string(getpid());
  if (!write(temporary_path) ||
      std::rename(temporary_path.c_str(), target.c_str()) != 0) {
    int const error = errno;
    unlink(temporary_path.c_str());
    ThrowFileError(path, error);
  }
}

Report ReadReport(std::string const &path) {
  return ReadJsonFile(path, [](Json const &json) {
    Activity activity;
    for (auto const &count : kCounts)
      activity.*count.member = json.at("counts").at(count.key);
    for (Json const &violation : GetArray(json, "violations"))
      activity.violations.push_back({.check = violation.at("check"),
                                     .count = violation.at("count"),
                                     .message = violation.at("message")});
    activity.live_sessions = ReadSamples(json, "live_sessions");
    activity.latencies = ReadSamples(json, "latencies");
    Json const &latency = json.at("latency_ms");
    return Report{.program = json.at("program"),
                  .backend = json.at("backend"),
                  .command_status = json.at("command_status"),
                  .activity = std::move(activity),
                  .median_ms = latency.at("median"),
                  .p99_ms = latency.at("p99"),
                  .total_ms = latency.at("total"),
                  .span_ms = latency.at("span")};
  });
}

void WriteReport(std::string const &path, Report const &report) {
  Json json = {{"format", kFormatVersion},
               {"program", report.program},
               {"backend", report.backend},
               {"command_status", report.command_status},
               {"summary", FormatSummary(report)},
               {"violations", Json::array()},
               {"latency_ms",
                {{"median", report.median_ms},
                 {"p99", report.p99_ms},
                 {"total", report.total_ms},
                 {"span", report.span_ms}}},
               {"live_sessions", ToJson(report.activity.live_sessions)},
               {"latencies", ToJson(report.activity.latencies)}};
  for (auto const &count : kCounts)
    json["counts"][count.key] = report.activity.*count.member;
  for (auto const &[check, count, message] : report.activity.violations)
    json["violations"].push_back(
        {{"check", check}, {"count", count}, {"message", message}});
  WriteTextFile(
      path, json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void LoadScriptedResults(std::string const &path,
                         spanner_runtime::testing::EmbeddedBackend &backend) {
  ReadJsonFile(path, [&](Json const &json) {
    int result_number = 0;
    for (Json const &result : GetArray(json, "results"))
      WithErrorContext("result " + std::to_string(++result_number), [&] {
        auto const status = backend.Script(ToScriptedResult(result));
        if (!status.ok())
          throw std::runtime_error(status.message());
      });
  });
}

} // namespace spanner_verify
