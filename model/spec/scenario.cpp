#include "model/spec/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <numeric>
#include <variant>
#include <vector>

#include "model/spec/numeric_setting.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kBadList{"{0} cannot be {1}: give names with commas between them, or just all{2}",
                                   "{0} 不能是 {1}：请给出用逗号分隔的名字，或只写 all{2}"};
constexpr DiagnosticId<4> kBadJumps{
    "{0} cannot be {1}: give up to {2} durations from 1ms to {3}, as in 5s,-30s; or none",
    "{0} 不能是 {1}：请给出最多 {2} 个 1ms 到 {3} 之间的时长，例如 5s,-30s；或写 none"};
constexpr DiagnosticId<2> kBadPercent{
    "{0} cannot be {1}: give a percentage from 0% to 90%, in steps of 0.01%",
    "{0} 不能是 {1}：请给出 0% 到 90% 之间的百分比，最小单位是 0.01%"};
constexpr DiagnosticId<2> kNoSuchSetting{"there is no setting named {0}: {1}", "没有名为 {0} 的设置：{1}"};
constexpr DiagnosticId<1> kBadSettingValue{"the setting {0} must be a number, a string or a list of names",
                                           "设置 {0} 必须是数字、字符串或名字的列表"};
constexpr DiagnosticId<> kScenarioIsNoObject{
    "a scenario must be a JSON object, such as {\"clients\": 2, \"lease\": \"10s\"}",
    "场景必须是 JSON 对象，例如 {\"clients\": 2, \"lease\": \"10s\"}"};
constexpr DiagnosticId<> kBudgetIsZero{"the budget of faults is 0: give --budget 1 or more",
                                       "故障预算为 0：请给出 --budget 1 或更大"};
constexpr DiagnosticId<> kNoReplica{"there is no replica to promote: give --replicas 1 or more",
                                    "没有可以提升的从节点：请给出 --replicas 1 或更大"};
constexpr DiagnosticId<> kClocksAreRight{"a clock can neither jump nor drift: give --jump or --drift a size",
                                         "时钟既不能跳变也不能漂移：请给 --jump 或 --drift 一个幅度"};
constexpr DiagnosticId<2> kTooManyClients{
    "--clients cannot be {0}: give a whole number from 1 to {1}, or ask about every number with check "
    "--clients any",
    "--clients 不能是 {0}：请给出 1 到 {1} 之间的整数，或用 check --clients any 检查任意数量的客户端"};
constexpr DiagnosticId<1> kNotForAnyClients{
    "--clients any judges double-hold and foreign-release, but not {0}: leave that out, or give --clients a "
    "number",
    "--clients any 只检查 double-hold 和 foreign-release，不检查 {0}：请去掉它，或给 --clients 一个数字"};
constexpr DiagnosticId<> kFaultsTakeNoTime{"it may last no time: give --fault-length 1ms or more",
                                           "故障时长为 0：请给出 --fault-length 1ms 或更大"};
constexpr DiagnosticId<> kAnyIsForCheck{"only check takes --clients any: give a number here",
                                        "只有 check 接受 --clients any：这里请给出一个数字"};
constexpr DiagnosticId<> kOrNone{" or none", " 或 none"};

}  // namespace locklab::err

namespace locklab {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::ordered_json;

// ---- The kinds of value. Each reads itself from a flag's text, and writes itself as JSON. ----

struct Count {
  static constexpr std::string_view kKind = "N";
  int Scenario::* field;
  int least;
  int most;

  [[nodiscard]] int parse(std::string_view text, std::string_view flag) const {
    const std::string digits = folded(text);
    const char* end = digits.data() + digits.size();
    int value = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, value);
    if (error == std::errc{} && stop == end && value >= least && value <= most) return value;
    throw InputError(err::kNumberRange(flag, excerpt(text), least, most));
  }
  static Json json(int value) { return value; }
};

struct Duration {
  static constexpr std::string_view kKind = "DURATION";
  Millis Scenario::* field;
  Millis least;
  Millis most;

  [[nodiscard]] Millis parse(std::string_view text, std::string_view flag) const {
    const Millis value = parse_duration(text, flag);
    if (value >= least && value <= most) return value;
    throw InputError(err::kDurationRange(flag, excerpt(text), duration_text(least), duration_text(most)));
  }
  static Json json(Millis value) { return duration_text(value); }
};

// A duration, or a word for no limit.
struct TimeBound {
  static constexpr std::string_view kKind = "DURATION";
  static constexpr Millis kMost = 24h * 365;
  std::optional<Millis> Scenario::* field;
  std::string_view unlimited;

  [[nodiscard]] std::optional<Millis> parse(std::string_view text, std::string_view flag) const {
    if (folded(text) == unlimited) return std::nullopt;
    return Duration{nullptr, 0ms, kMost}.parse(text, flag);
  }
  [[nodiscard]] Json json(std::optional<Millis> value) const {
    return value ? duration_text(*value) : std::string(unlimited);
  }
};

template <class Enum>
struct List {
  static constexpr std::string_view kKind = "LIST";
  EnumSet<Enum> Scenario::* field;
  std::span<const Enum> members;
  Enum (*parse_member)(std::string_view);
  bool may_be_none;

  [[nodiscard]] EnumSet<Enum> parse(std::string_view text, std::string_view flag) const {
    const std::string whole = folded(text);
    if (whole == "all") return EnumSet<Enum>(members);
    if (whole == "none" && may_be_none) return {};
    EnumSet<Enum> chosen;
    for (const std::string_view part : split(whole, ',')) {
      const std::string word = folded(part);
      if (word.empty() || word == "all" || word == "none")
        throw InputError(err::kBadList(flag, excerpt(text), may_be_none ? err::kOrNone() : Diagnostic{}));
      chosen.add(parse_member(word));
    }
    return chosen;
  }
  [[nodiscard]] Json json(EnumSet<Enum> chosen) const {
    Json names = Json::array();
    for (const Enum member : members) {
      if (chosen.has(member)) names.push_back(name(member));
    }
    return names;
  }
};

template <class Enum>
struct Named {
  static constexpr std::string_view kKind = "NAME";
  Enum Scenario::* field;
  Enum (*parse_member)(std::string_view);

  [[nodiscard]] Enum parse(std::string_view text, std::string_view /*flag*/) const {
    return parse_member(text);
  }
  static Json json(Enum value) { return name(value); }
};

struct Jumps {
  static constexpr std::string_view kKind = "LIST";
  static constexpr std::size_t kMost = 8;
  std::vector<Millis> Scenario::* field;

  static std::vector<Millis> parse(std::string_view text, std::string_view flag) {
    const std::string whole = folded(text);
    std::vector<Millis> jumps;
    if (whole == "none") return jumps;
    for (const std::string_view part : split(whole, ',')) {
      const std::string word = folded(part);
      const bool back = word.starts_with('-');
      const Millis size = parse_duration(word.substr(back || word.starts_with('+') ? 1 : 0), flag);
      if (size == 0ms || size > kFarthestJump || jumps.size() == kMost) {
        throw InputError(err::kBadJumps(flag, excerpt(text), kMost, duration_text(kFarthestJump)));
      }
      jumps.push_back(back ? -size : size);
    }
    return jumps;
  }
  static Json json(const std::vector<Millis>& jumps) {
    Json texts = Json::array();
    for (const Millis jump : jumps) texts.push_back((jump < 0ms ? "-" : "") + duration_text(abs(jump)));
    return texts;
  }
};

struct Percent {
  static constexpr std::string_view kKind = "PERCENT";
  Drift Scenario::* field;

  static Drift parse(std::string_view text, std::string_view flag) {
    const std::string word = folded(text);
    char* unit = nullptr;
    const double percent = std::strtod(word.c_str(), &unit);
    const double hundredths = std::round(percent * 100);
    if (unit != word.c_str() && folded(unit) == "%" && percent >= 0 && percent <= 90 &&
        std::abs(percent * 100 - hundredths) < 1e-6)
      return static_cast<Drift>(hundredths);
    throw InputError(err::kBadPercent(flag, excerpt(text)));
  }
  static Json json(Drift value) { return drift_text(value); }
};

// ---- The settings ----

struct Setting {
  std::string_view name;
  std::variant<Count, Duration, TimeBound, Named<Persistence>, Named<WaitScope>, Jumps, Percent,
               List<Isolation>, List<Fault>, List<Property>>
      value;
  std::string_view help;
};

// `lease` stands before `work` and `jump`, whose defaults follow from it, and `users` before `property`. A
// lease under 3 ms would make `retry` zero.
constexpr std::array kSettings{
    Setting{"clients", Count{&Scenario::clients, 1, kMaxClients}, "Client processes; check also takes any"},
    Setting{"threads", Count{&Scenario::threads, 1, kMaxThreads},
            "Threads that serve requests in each client"},
    Setting{"rounds", Count{&Scenario::rounds, 1, 100}, "Requests that each thread serves"},
    Setting{"attempts", Count{&Scenario::attempts, 1, 100}, "Tries for the lock that a request makes"},
    Setting{"nodes", Count{&Scenario::nodes, 1, kMaxNodes}, "Independent Redis masters"},
    Setting{"replicas", Count{&Scenario::replicas, 0, kMaxReplicas}, "Replicas of each master"},
    Setting{"stock", Count{&Scenario::stock, 0, 1'000'000}, "Items of each product at the start"},
    Setting{"users", Count{&Scenario::users, 0, 100},
            "Users, among whom the requests are dealt; 0: one for each request"},
    Setting{"products", Count{&Scenario::products, 1, 8}, "Products, among which the requests are dealt"},
    Setting{"holders", Count{&Scenario::holders, 1, 100}, "Requests that may hold one lock at once"},
    Setting{"lease", Duration{&Scenario::lease, 3ms, 24h}, "How long a lock lasts: the design's lock.ttl"},
    Setting{"work", Duration{&Scenario::work, 0ms, 24h},
            "The longest normal work; two thirds of the lease unless set"},
    Setting{"latency", Duration{&Scenario::latency, 0ms, 1h}, "The longest time that a message takes"},
    Setting{"timeout", Duration{&Scenario::timeout, 1ms, 24h}, "How long a call waits before it gives up"},
    Setting{"persistence", Named<Persistence>{&Scenario::persistence, parse_persistence},
            "What a restart keeps: snapshot, none, everysec or always"},
    Setting{"wait-scope", Named<WaitScope>{&Scenario::wait_scope, parse_wait_scope},
            "Whose writes WAIT waits for: own, all (Redis 7.0) or either"},
    Setting{"downtime", Duration{&Scenario::downtime, 0ms, 48h}, "How long a node that restarts is away"},
    Setting{"jump", Jumps{&Scenario::jumps}, "The jumps of a wall clock, such as 5s,-30s, or none"},
    Setting{"drift", Percent{&Scenario::drift}, "How fast or slow a faulty wall clock may run"},
    Setting{"isolation", List<Isolation>{&Scenario::isolations, kIsolations, parse_isolation, false},
            "The levels of isolation that the shop's transactions may have"},
    Setting{"recovery", TimeBound{&Scenario::recovery, "none"},
            "How long the lock may stay blocked before it is stuck; no limit unless set"},
    Setting{"fault-length", TimeBound{&Scenario::fault_length, "any"},
            "The longest pause, delay, partition, split brain, or excess of slow work"},
    Setting{"budget", Count{&Scenario::budget, 0, 16}, "The most faults in one run"},
    Setting{"faults", List<Fault>{&Scenario::faults, kFaults, parse_fault, true},
            "The faults that may strike, such as crash,pause; or none, or all"},
    Setting{"property", List<Property>{&Scenario::properties, kProperties, parse_property, false},
            "The properties to judge, such as double-hold,oversell; or all"},
};

const Setting& setting_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Setting& setting : kSettings) {
    if (setting.name == name) return setting;
    names.push_back(setting.name);
  }
  throw InputError(err::kNoSuchSetting(excerpt(name), suggest(name, names)));
}

Json value_json(const Setting& setting, const Scenario& scenario) {
  if (setting.name == "clients" && scenario.any_clients) return "any";
  return std::visit([&](const auto& kind) { return kind.json(scenario.*kind.field); }, setting.value);
}

// Whether its value is left to the search, and so says nothing.
bool is_unset(const Setting& setting, const Scenario& scenario) {
  return (setting.name == "stock" && scenario.any_stock) || (setting.name == "jump" && scenario.any_jump);
}

bool asks_any_clients(std::string_view text) {
  const std::string word = folded(text);
  if (word.find_first_not_of("0123456789") == std::string::npos &&
      std::strtod(word.c_str(), nullptr) > kMaxClients)
    throw InputError(err::kTooManyClients(excerpt(text), kMaxClients));
  return word == "any";
}

// A JSON value as it would be typed after its flag.
std::string flag_text(std::string_view name, const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return value.dump();
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string))
    throw InputError(err::kBadSettingValue(name));
  if (value.empty()) return "none";
  return fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ","));
}

}  // namespace

std::vector<Millis> jumps_around(std::span<const Millis> durations) {
  std::vector<Millis> sizes{std::min(2 * durations.front(), kFarthestJump)};
  for (const Millis duration : durations) sizes.push_back(std::min(duration + 1ms, kFarthestJump));
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  std::vector<Millis> jumps = sizes;
  for (const Millis size : sizes) jumps.push_back(-size);
  return jumps;
}

std::optional<Diagnostic> why_fault_cannot_strike(Fault fault, const Scenario& scenario) {
  if (scenario.budget == 0) return err::kBudgetIsZero();
  if ((fault == Fault::failover || fault == Fault::split_brain) && scenario.replicas == 0)
    return err::kNoReplica();
  if (fault == Fault::slow_work && scenario.fault_length == 0ms) return err::kFaultsTakeNoTime();
  const bool of_clock = fault == Fault::client_clock || fault == Fault::server_clock;
  if (of_clock && scenario.jumps.empty() && scenario.drift == Drift{}) return err::kClocksAreRight();
  return std::nullopt;
}

std::vector<int> Scenario::stocks() const {
  if (!any_stock) return {stock};
  // A newcomer may not ask for the lock unless an item is left for it.
  std::vector<int> all(requests() + (properties.has(Property::stuck) ? 1 : 0));
  std::iota(all.begin(), all.end(), 1);
  std::ranges::copy_if(larger_stocks, std::back_inserter(all),
                       [most = all.back()](int it) { return it > most; });
  all.push_back(0);  // only then do all requests find it sold out
  return all;
}

Scenario Scenario::with_stock(int items) const {
  Scenario fixed = *this;
  fixed.stock = items;
  fixed.any_stock = false;
  return fixed;
}

std::span<const SettingInfo> setting_infos() {
  static constexpr auto kInfos = [] {
    std::array<SettingInfo, kSettings.size()> infos;
    std::ranges::transform(kSettings, infos.begin(), [](const Setting& setting) {
      return SettingInfo{setting.name, std::visit([](const auto& kind) { return kind.kKind; }, setting.value),
                         setting.help};
    });
    return infos;
  }();
  return kInfos;
}

std::vector<NumericSetting> numeric_settings() {
  std::vector<NumericSetting> found;
  for (const Setting& setting : kSettings) {
    if (const auto* count = std::get_if<Count>(&setting.value)) {
      found.push_back({setting.name, false, count->least, count->most,
                       [count](const Scenario& scenario) { return scenario.*count->field; }});
    } else if (const auto* span = std::get_if<Duration>(&setting.value)) {
      found.push_back({setting.name, true, span->least.count(), span->most.count(),
                       [span](const Scenario& scenario) { return (scenario.*span->field).count(); }});
    } else if (const auto* bound = std::get_if<TimeBound>(&setting.value)) {
      found.push_back({setting.name, true, 0, TimeBound::kMost.count(), [bound](const Scenario& scenario) {
                         return (scenario.*bound->field).value_or(scenario.lease).count();
                       }});
    }
  }
  return found;
}

bool asks_all_properties(const Settings& settings) {
  const auto asked = settings.find("property");
  return asked == settings.end() || folded(asked->second) == "all";
}

Scenario make_scenario(const Settings& settings, AnyClients any) {
  Scenario scenario;
  for (const auto& entry : settings) {
    if (entry.first == "clients" && asks_any_clients(entry.second)) {
      if (any == AnyClients::refused) throw InputError(err::kAnyIsForCheck());
      scenario.any_clients = true;
      continue;
    }
    std::visit([&](const auto& kind) { scenario.*kind.field = kind.parse(entry.second, "--" + entry.first); },
               setting_named(entry.first).value);
  }
  if (!settings.contains("work")) scenario.work = scenario.lease * 2 / 3;
  scenario.any_stock = !settings.contains("stock");
  scenario.any_jump = !settings.contains("jump");
  if (scenario.any_jump) scenario.jumps = jumps_around({&scenario.lease, 1});
  if (asks_all_properties(settings)) {
    scenario.properties = Scenario{}.properties;
    if (scenario.users > 0) scenario.properties.add(Property::duplicate_order);
    if (scenario.any_clients) scenario.properties = kProvedForAnyClients;
  }
  for (const Property property : kProperties) {
    if (scenario.any_clients && scenario.properties.has(property) && !kProvedForAnyClients.has(property))
      throw InputError(err::kNotForAnyClients(name(property)));
  }
  return scenario;
}

Settings settings_for(const Scenario& scenario, const Settings& defaults) {
  Settings needed;
  Settings laid_over = defaults;
  for (const Setting& setting : kSettings) {
    const Json wanted = value_json(setting, scenario);
    const Scenario so_far = make_scenario(laid_over, AnyClients::taken);
    if (is_unset(setting, scenario)) continue;
    if (!is_unset(setting, so_far) && wanted == value_json(setting, so_far)) continue;
    const std::string name(setting.name);
    laid_over[name] = needed[name] = flag_text(name, wanted);
  }
  return needed;
}

Json scenario_json(const Scenario& scenario) {
  Json object = Json::object();
  for (const Setting& setting : kSettings) object[std::string(setting.name)] = value_json(setting, scenario);
  if (!scenario.recovery) object.erase("recovery");
  if (!scenario.fault_length) object.erase("fault-length");
  if (scenario.wait_scope == WaitScope::either) object.erase("wait-scope");
  return object;
}

Settings settings_from_json(const Json& object) {
  if (!object.is_object()) throw InputError(err::kScenarioIsNoObject());
  Settings settings;
  for (const auto& entry : object.items())
    settings[entry.key()] = flag_text(setting_named(entry.key()).name, entry.value());
  return settings;
}

}  // namespace locklab
