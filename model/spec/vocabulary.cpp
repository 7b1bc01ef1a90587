#include "model/spec/vocabulary.hpp"

#include <fmt/format.h>

#include <vector>

#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

template <class Enum>
Enum parse_member(std::string_view text, std::span<const Enum> members, std::string_view kind) {
  const std::string wanted = folded(text);
  std::vector<std::string_view> names;
  for (const Enum member : members) {
    if (name(member) == wanted) return member;
    names.push_back(name(member));
  }
  throw InputError(fmt::format("there is no {} named {}: {}", kind, excerpt(text), suggest(text, names)));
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
    case Persistence::none:
      return "none";
    case Persistence::everysec:
      return "everysec";
    case Persistence::always:
      return "always";
  }
  broken("every persistence has a name");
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

Fault parse_fault(std::string_view text) { return parse_member<Fault>(text, kFaults, "fault"); }

Property parse_property(std::string_view text) {
  return parse_member<Property>(text, kProperties, "property");
}

Persistence parse_persistence(std::string_view text) {
  return parse_member<Persistence>(text, kPersistences, "persistence");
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
        throw InputError(
            fmt::format("real servers cannot replay the fault {}: leave out --real", name(fault)));
      case Driver::script:
        throw InputError(
            fmt::format("a script cannot express the fault {}: leave out --script", name(fault)));
      case Driver::probe:
        throw InputError(fmt::format("a probe cannot inject {}: choose from {}", name(fault), others));
      case Driver::stress:
        throw InputError(fmt::format(
            "stress cannot strike the fault {0}: choose from {1}, or use locklab test --faults {0}",
            name(fault), others));
    }
  }
}

void require_properties(Driver driver, Properties properties) {
  for (const Property property : kProperties) {
    if (!properties.has(property) || properties_of(driver).has(property)) continue;
    if (driver == Driver::probe)
      throw InputError(fmt::format("a probe cannot judge {}: choose from {}", name(property),
                                   in_words(names_of(properties_of(driver)))));
    throw InputError(
        fmt::format("a load test cannot judge {0}: give --property all, or use locklab test --property {0}",
                    name(property)));
  }
}

}  // namespace locklab
