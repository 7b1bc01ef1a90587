#include "cli/flags/check_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cli/flags/flags.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kTimeLimitRange{"--time-limit cannot be {0}: give a duration from 1ms to {1}",
                                          "--time-limit 不能是 {0}：请给出 1ms 到 {1} 之间的时长"};
constexpr DiagnosticId<2> kBadMemory{"--max-memory {0} {1}", "--max-memory {0} {1}"};
constexpr DiagnosticId<2> kNoSuchReduction{"--no-reduce: there is no reduction named {0}: {1}",
                                           "--no-reduce：没有名为 {0} 的约简：{1}"};
constexpr DiagnosticId<> kNotASize{"is not a size: write a number and a unit, such as 500MB or 2GB",
                                   "不是大小：请写数字加单位，例如 500MB 或 2GB"};
constexpr DiagnosticId<1> kSizeHasNoUnit{"has no unit: write {0}MB or {0}GB",
                                         "没有单位：请写 {0}MB 或 {0}GB"};
constexpr DiagnosticId<> kSizeUnit{"has an unknown unit: use MB or GB", "的单位无法识别：请用 MB 或 GB"};
constexpr DiagnosticId<> kSizeRange{"is out of range: give a size from 1MB to 1024GB",
                                    "超出范围：请给出 1MB 到 1024GB 之间的大小"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

// A state's number has 32 bits.
constexpr std::uint64_t kMostStates = 4'000'000'000;
constexpr std::chrono::hours kLongestSearch{24 * 365};
constexpr double kMegabyte = 1 << 20;
constexpr double kLargestMemory = 1024 * 1024 * kMegabyte;

constexpr std::array<std::string_view, 9> kReductionNames{
    "symmetry", "tokens", "partial-order", "abstraction", "idle-calls", "estimates", "memo", "views", "all"};
constexpr std::array kReductionFields{
    &Reductions::symmetry,   &Reductions::tokens,    &Reductions::partial_order, &Reductions::abstraction,
    &Reductions::idle_calls, &Reductions::estimates, &Reductions::memo,          &Reductions::views};

Millis parse_time_limit(const std::string& text) {
  const Millis limit = parse_duration(text, "--time-limit");
  if (limit > Millis{0} && limit <= kLongestSearch) return limit;
  throw InputError(err::kTimeLimitRange(excerpt(text), duration_text(kLongestSearch)));
}

std::uint64_t parse_memory(const std::string& text) {
  const auto refusal = [&](const Diagnostic& reason) {
    return InputError(err::kBadMemory(excerpt(text), reason));
  };
  const std::string clean = folded(text);
  const char* end = clean.data() + clean.size();
  double number = 0;
  const auto [stop, error] = std::from_chars(clean.data(), end, number, std::chars_format::fixed);
  if (error != std::errc{}) throw refusal(err::kNotASize());
  const std::string unit = folded(std::string_view(stop, end));
  if (unit.empty()) throw refusal(err::kSizeHasNoUnit(excerpt(clean)));
  if (unit != "mb" && unit != "gb") throw refusal(err::kSizeUnit());
  const double bytes = number * kMegabyte * (unit == "gb" ? 1024 : 1);
  if (bytes >= kMegabyte && bytes <= kLargestMemory) return static_cast<std::uint64_t>(bytes);
  throw refusal(err::kSizeRange());
}

void switch_off(Reductions& reductions, const std::string& list) {
  for (const std::string_view part : split(list, ',')) {
    const std::string word = folded(part);
    if (std::ranges::count(kReductionNames, word) == 0) {
      throw InputError(err::kNoSuchReduction(excerpt(part), suggest(word, kReductionNames)));
    }
    for (std::size_t i = 0; i < kReductionFields.size(); ++i) {
      if (word == "all" || word == kReductionNames.at(i)) reductions.*kReductionFields.at(i) = false;
    }
  }
}

}  // namespace

std::vector<Parameter> with_check_flags(std::vector<Parameter> parameters, const CheckOptions& defaults) {
  const auto add = [&](const char* flag, const char* value, const std::string& help) {
    parameters.push_back({flag, value, help, false, "Limits of one exhaustive search"});
  };
  add("--max-states", "N", fmt::format("Give up after so many states ({})", defaults.max_states));
  add("--time-limit", "DURATION",
      fmt::format("Give up after so long ({})",
                  defaults.time_limit ? duration_text(*defaults.time_limit) : "no limit"));
  add("--max-memory", "SIZE",
      fmt::format("Give up before the program takes so much, such as 500MB ({}MB)",
                  defaults.max_bytes >> 20U));
  add("--no-reduce", "LIST",
      "Search without symmetry, tokens, partial-order, abstraction, idle-calls, estimates, memo or views; or "
      "all");
  parameters.back() = parameters.back().among(kReductionNames);
  return parameters;
}

CheckOptions check_options(const Arguments& arguments, CheckOptions defaults) {
  CheckOptions options = std::move(defaults);
  options.jobs = jobs(arguments);
  options.max_states = arguments.number("--max-states", 1, kMostStates).value_or(options.max_states);
  if (arguments.has("--time-limit")) options.time_limit = parse_time_limit(arguments.text("--time-limit"));
  if (arguments.has("--max-memory")) options.max_bytes = parse_memory(arguments.text("--max-memory"));
  if (arguments.has("--no-reduce")) switch_off(options.reductions, arguments.text("--no-reduce"));
  return options;
}

}  // namespace locklab::cli
