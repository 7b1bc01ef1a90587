#include "tests/support/fuzz.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <random>

#include "sim/check/check.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

using Json = nlohmann::json;

// clang-format off
constexpr auto kEdgeNumbers = std::to_array<std::string_view>({
    "0", "1", "2", "3", "-1", "16", "17", "255", "256", "30001", "0.5", "1e308", "-1e308", "2147483647",
    "2147483648", "999999999999", "1000000000000000", "-1000000000000000", "9223372036854775807",
    "-9223372036854775808", "18446744073709551615"});
constexpr auto kOddWords = std::to_array<std::string_view>({
    "", " ", "\n", "\r", {"\0", 1}, "\xFF", "\xEF\xBB\xBF", "锁", "，", "nan", "inf", "-", ".", ",", "%", "(", "\"",
    "\\", "{}", "{0}", "[]", "null", "true", "all", "none"});
// clang-format on

class Mutator {
 public:
  Mutator(const Samples& samples, std::uint64_t seed) : samples_(samples), dice_(seed) {}

  std::string next() {
    std::string text = any_of(samples_);
    const int changes = 1 + static_cast<int>(below(2) * below(4));
    Json json = Json::parse(text, nullptr, false);
    const bool structured = json.is_structured() && below(8) > 0;
    for (int change = 0; change < changes; ++change) structured ? change_json(json) : change_text(text);
    return structured ? json.dump(-1, ' ', false, Json::error_handler_t::replace) : text;
  }

 private:
  std::size_t below(std::size_t count) { return dice_() % count; }

  template <class Things>
  typename Things::value_type any_of(const Things& things) {
    return things[below(things.size())];
  }

  // A stretch that begins and ends at `borders`, as its start and its length.
  std::pair<std::size_t, std::size_t> stretch(const std::string& text, const char* borders) {
    const std::size_t at = below(text.size() + 1);
    const std::size_t start = at == 0 ? 0 : text.find_last_of(borders, at - 1) + 1;
    return {start, std::min(text.find_first_of(borders, at), text.size()) - start};
  }

  void change_text(std::string& text) {
    const char* borders = below(4) == 0 ? "\n" : " \n,()'\"";
    const auto [start, length] = stretch(text, borders);
    const std::string other = any_of(samples_);
    const auto [other_start, other_length] = stretch(other, borders);
    const std::size_t at = below(text.size() + 1);
    const std::size_t digits = std::min(text.find_first_of("0123456789", at), text.size());
    const std::size_t kind = below(8);
    if (kind == 0) text.replace(at, 1, 1, static_cast<char>(below(256)));
    if (kind == 1) text.insert(at, any_of(kOddWords));
    if (kind == 2) text.erase(start, below(8) == 0 ? std::string::npos : length + 1);
    if (kind == 3)
      text.replace(digits, text.find_first_not_of("0123456789", digits) - digits, any_of(kEdgeNumbers));
    if (kind == 4) text.replace(start, length, below(2) == 0 ? any_of(kEdgeNumbers) : any_of(kOddWords));
    if (kind == 5) text.insert(start, other.substr(other_start, other_length + 1));
    if (kind >= 6) text.replace(start, length, other.substr(other_start, other_length));
  }

  // Each level is as likely as the next, so that long lists do not take all the damage.
  void change_json(Json& parent) {
    if (parent.empty()) return;
    const auto place = std::next(parent.begin(), static_cast<std::ptrdiff_t>(below(parent.size())));
    const Json sibling = *std::next(parent.begin(), static_cast<std::ptrdiff_t>(below(parent.size())));
    // Of a trace, the choices reach the most code, and the events none.
    if (parent.contains("choices") && parent["choices"].is_array() && below(2) == 0)
      return change_json(parent["choices"]);
    if (parent.is_object() && place.key() == "events" && parent.size() > 1) return change_json(parent);
    if (place->is_structured() && below(5) > 0) return change_json(*place);
    const std::size_t kind = below(8);
    if (kind == 0) {
      parent.erase(place);
    } else if (kind == 1 || (kind > 2 && place->is_structured())) {
      parent.is_array() && below(2) == 0 ? void(parent.insert(place, sibling)) : void(*place = sibling);
    } else if (kind > 2 && place->is_string()) {
      change_text(place->get_ref<std::string&>());
    } else if (kind > 4 && place->is_number_integer()) {
      *place = static_cast<std::int64_t>(place->get<std::uint64_t>() + below(5) - 2);
    } else {
      const std::string_view word = kind == 2 ? any_of(kOddWords) : any_of(kEdgeNumbers);
      *place = Json::accept(word) ? Json::parse(word) : Json(word);
    }
  }

  const Samples& samples_;
  std::mt19937_64 dice_;
};

// While it lives, an abort or a minute's wait shows the input, and ends the program.
class LastWords {
 public:
  explicit LastWords(const std::string& input) {
    input_ = &input;
    for (const int signal : {SIGABRT, SIGALRM}) std::signal(signal, tell);
    alarm(60);
  }
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords() {
    alarm(0);
    for (const int signal : {SIGABRT, SIGALRM}) std::signal(signal, SIG_DFL);
  }

 private:
  static void tell(int signal) {
    _exit(write(STDERR_FILENO, input_->data(), input_->size()) < 0 ? 1 : 128 + signal);
  }

  static inline const std::string* input_ = nullptr;
};

std::uint64_t number_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? 1 : std::stoull(value);
}

}  // namespace

void fuzz(const Samples& samples, int count, const std::function<void(const std::string&)>& read) {
  Mutator mutator(samples, number_in("LOCKLAB_FUZZ_SEED"));
  const std::uint64_t total = count * number_in("LOCKLAB_FUZZ");
  std::uint64_t refused = 0;
  for (std::uint64_t done = 0; done < total; ++done) {
    const std::string input = mutator.next();
    const LastWords last_words(input);
    try {
      read(input);
    } catch (const InputError&) {
      ++refused;
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    ASSERT_FALSE(::testing::Test::HasFailure()) << "the input was:\n" << input;
  }
  fmt::print("{} inputs, {} refused\n", total, refused);
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, total);
}

Samples sample_traces() {
  Samples traces;
  const auto add = [&](const Design& design, const char* fault, const char* property, Settings flags = {}) {
    flags.insert({{"faults", fault}, {"property", property}, {"clients", "2"}});
    const Result result = check(design, scenario_of(design, flags));
    traces.push_back(trace_text(result.findings.at(0).counterexample.value()));
  };
  const Design token = token_lock_with("function acquire(l) sleep(random(1, 9)) return take(l) end");
  for (const char* fault : {"pause", "slow-work", "failover", "eviction", "server-clock"})
    add(token, fault, "double-hold");
  add(token, "restart", "double-hold", {{"persistence", "everysec"}, {"downtime", "1s"}});
  add(token, "server-clock", "double-hold", {{"jump", "none"}, {"drift", "90%"}});
  for (const char* fault : {"crash", "lost-reply", "partition"}) add(built_in("setnx"), fault, "stuck");
  add(built_in("set-nx-px"), "delay", "foreign-release");
  add(built_in("setnx-no-finally"), "exception", "stuck");
  add(built_in("getset"), "client-clock", "double-hold");
  add(built_in("zookeeper"), "pause", "oversell");
  add(token_lock_with("function release() end"), "none", "no-progress");
  return traces;
}

}  // namespace locklab::testing
