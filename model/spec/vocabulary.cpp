#include "model/spec/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

// The fewest insertions, deletions, changes and swaps of neighbours that turn one text into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::vector<std::size_t>> cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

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

}  // namespace

std::string_view name(Fault fault) {
  switch (fault) {
    case Fault::slow_work:
      return "slow-work";
    case Fault::crash:
      return "crash";
    case Fault::pause:
      return "pause";
    case Fault::failover:
      return "failover";
    case Fault::restart:
      return "restart";
    case Fault::client_clock:
      return "client-clock";
    case Fault::server_clock:
      return "server-clock";
    case Fault::lost_reply:
      return "lost-reply";
    case Fault::delay:
      return "delay";
    case Fault::partition:
      return "partition";
    case Fault::exception:
      return "exception";
    case Fault::eviction:
      return "eviction";
  }
  broken("every fault has a name");
}

std::string_view name(Property property) {
  switch (property) {
    case Property::double_hold:
      return "double-hold";
    case Property::oversell:
      return "oversell";
    case Property::lost_update:
      return "lost-update";
    case Property::duplicate_order:
      return "duplicate-order";
    case Property::foreign_release:
      return "foreign-release";
    case Property::stuck:
      return "stuck";
    case Property::no_progress:
      return "no-progress";
    case Property::invariant:
      return "invariant";
  }
  broken("every property has a name");
}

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

std::string_view nearest(std::string_view typed, std::span<const std::string_view> names) {
  const std::string wanted = folded(excerpt(typed));
  // Near means that at most a third of the letters are wrong.
  std::size_t least = std::max<std::size_t>(wanted.size() / 3, 1) + 1;
  std::string_view found;
  for (const std::string_view candidate : names) {
    const std::size_t distance = edit_distance(wanted, folded(excerpt(candidate)));
    if (distance < least) {
      least = distance;
      found = candidate;
    }
  }
  return found;
}

std::string suggest(std::string_view typed, std::span<const std::string_view> names) {
  const std::string_view near = nearest(typed, names);
  if (near.empty()) return fmt::format("choose from {}", fmt::join(names, ", "));
  return fmt::format("did you mean {}?", near);
}

}  // namespace locklab
