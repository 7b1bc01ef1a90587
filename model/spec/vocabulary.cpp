#include "model/spec/vocabulary.hpp"

#include <fmt/format.h>

#include <vector>

#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kNoSuchName{"there is no {0} named {1}: {2}", "没有名为 {1} 的{0}：{2}"};
constexpr DiagnosticId<1> kFaultNotReal{"real servers cannot replay the fault {0}: leave out --real",
                                        "真实服务器无法回放故障 {0}：请去掉 --real"};
constexpr DiagnosticId<1> kFaultNotScripted{"a script cannot express the fault {0}: leave out --script",
                                            "脚本无法表达故障 {0}：请去掉 --script"};
constexpr DiagnosticId<2> kFaultNotProbed{"a probe cannot inject {0}: choose from {1}",
                                          "探测无法注入 {0}：可选的有 {1}"};
constexpr DiagnosticId<2> kFaultNotStressed{
    "stress cannot strike the fault {0}: choose from {1}, or use locklab test --faults {0}",
    "stress 无法制造故障 {0}：可选的有 {1}，或改用 locklab test --faults {0}"};
constexpr DiagnosticId<2> kPropertyNotProbed{"a probe cannot judge {0}: choose from {1}",
                                             "探测无法检查 {0}：可选的有 {1}"};
constexpr DiagnosticId<1> kPropertyNotStressed{
    "a load test cannot judge {0}: give --property all, or use locklab test --property {0}",
    "压力测试无法检查 {0}：请用 --property all，或改用 locklab test --property {0}"};
constexpr DiagnosticId<> kAFault{"fault", "故障"};
constexpr DiagnosticId<> kAnIsolation{"level of isolation", "隔离级别"};
constexpr DiagnosticId<> kAProperty{"property", "性质"};
constexpr DiagnosticId<> kAPersistence{"persistence", "持久化方式"};
constexpr DiagnosticId<> kAWaitScope{"scope of WAIT", "WAIT 的范围"};

}  // namespace locklab::err

namespace locklab {
namespace {

template <class Enum>
Enum parse_member(std::string_view text, std::span<const Enum> members, const Diagnostic& kind) {
  const std::string wanted = folded(text);
  std::vector<std::string_view> names;
  for (const Enum member : members) {
    if (name(member) == wanted) return member;
    names.push_back(name(member));
  }
  throw InputError(err::kNoSuchName(kind, excerpt(text), suggest(text, names)));
}

template <class Enum>
std::vector<std::string_view> names_among(EnumSet<Enum> chosen, std::span<const Enum> members) {
  std::vector<std::string_view> names;
  for (const Enum member : members) {
    if (chosen.has(member)) names.push_back(name(member));
  }
  return names;
}

}  // namespace

std::string_view name(Persistence persistence) {
  switch (persistence) {
    case Persistence::snapshot:
      return "snapshot";
    case Persistence::none:
      return "none";
    case Persistence::everysec:
      return "everysec";
    case Persistence::always:
      return "always";
  }
  broken("every persistence has a name");
}

std::string_view name(WaitScope scope) {
  constexpr auto kNames = std::to_array<std::string_view>({"either", "own", "all"});
  return kNames.at(static_cast<std::size_t>(scope));
}

std::string_view name(Isolation isolation) {
  return isolation == Isolation::read_committed ? "read-committed" : "repeatable-read";
}

std::string_view name(Verdict verdict) {
  switch (verdict) {
    case Verdict::violated:
      return "violated";
    case Verdict::not_found:
      return "not-found";
    case Verdict::holds:
      return "holds";
    case Verdict::unknown:
      return "unknown";
  }
  broken("every verdict has a name");
}

Fault parse_fault(std::string_view text) { return parse_member<Fault>(text, kFaults, err::kAFault()); }

Isolation parse_isolation(std::string_view text) {
  return parse_member<Isolation>(text, kIsolations, err::kAnIsolation());
}

Property parse_property(std::string_view text) {
  return parse_member<Property>(text, kProperties, err::kAProperty());
}

Persistence parse_persistence(std::string_view text) {
  return parse_member<Persistence>(text, kPersistences, err::kAPersistence());
}

WaitScope parse_wait_scope(std::string_view text) {
  return parse_member<WaitScope>(text, kWaitScopes, err::kAWaitScope());
}

std::vector<std::string_view> names_of(Faults faults) { return names_among<Fault>(faults, kFaults); }

std::vector<std::string_view> names_of(Properties properties) {
  return names_among<Property>(properties, kProperties);
}

std::string in_words(std::span<const std::string_view> names) {
  if (names.size() < 2) return fmt::format("{}", fmt::join(names, ""));
  return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

void require_faults(Driver driver, Faults faults) {
  for (const Fault fault : kFaults) {
    if (!faults.has(fault) || faults_of(driver).has(fault)) continue;
    const std::string others = in_words(names_of(faults_of(driver)));
    switch (driver) {
      case Driver::model:
        broken("the model has every fault");
      case Driver::real_replay:
        throw InputError(err::kFaultNotReal(name(fault)));
      case Driver::script:
        throw InputError(err::kFaultNotScripted(name(fault)));
      case Driver::probe:
        throw InputError(err::kFaultNotProbed(name(fault), others));
      case Driver::stress:
        throw InputError(err::kFaultNotStressed(name(fault), others));
    }
  }
}

void require_properties(Driver driver, Properties properties) {
  for (const Property property : kProperties) {
    if (!properties.has(property) || properties_of(driver).has(property)) continue;
    if (driver == Driver::probe)
      throw InputError(err::kPropertyNotProbed(name(property), in_words(names_of(properties_of(driver)))));
    throw InputError(err::kPropertyNotStressed(name(property)));
  }
}

}  // namespace locklab
