#include "reports/cause/key_history.hpp"

#include <algorithm>

#include "reports/servers/server_words.hpp"

namespace locklab {
namespace {

using KeyPlace = std::pair<NodeId, std::string>;

std::optional<KeyPlace> key_changed_by(const Event& event) {
  return std::visit(
      []<class What>(const What& what) -> std::optional<KeyPlace> {
        if constexpr (std::is_same_v<What, event::KeyChanged> || std::is_same_v<What, event::KeyExpired>) {
          return KeyPlace{what.node, what.key};
        } else if constexpr (requires { what.stored(); }) {
          return KeyPlace{what.stored().server, what.stored().key};
        }
        return std::nullopt;
      },
      event.what);
}

std::optional<StoredKey> state_of(const KeyPlace& place, const RunView& view) {
  const StoredKey* stored = view.find(place.first, place.second);
  return stored != nullptr ? std::optional(*stored) : std::nullopt;
}

}  // namespace

KeyHistory key_history(const Trace& run) {
  KeyHistory history;
  RunView view(run.scenario);
  std::optional<std::size_t> call;
  std::set<ThreadId> releasing;
  std::map<KeyPlace, std::optional<ClientId>> creators;
  std::map<KeyPlace, int> lines;
  for (std::size_t at = 0; at < run.events.size(); ++at) {
    const Event& event = run.events[at];
    if (const auto* left = std::get_if<event::Left>(&event.what)) releasing.insert(left->thread);
    if (const auto* arrived = std::get_if<event::Arrived>(&event.what)) releasing.erase(arrived->thread);
    if (std::holds_alternative<event::Answered>(event.what)) {
      call = at;
    } else if (is_step(event)) {
      call.reset();
    }
    const std::optional<KeyPlace> place = key_changed_by(event);
    const std::optional<StoredKey> before = place ? state_of(*place, view) : std::nullopt;
    std::vector<Loss> losses = view.apply(event);
    if (!place || (!before && !state_of(*place, view))) continue;
    const ThreadId by = call ? answered_at(run, *call).thread : ThreadId{};
    history.push_back({at, place->first, place->second, before, state_of(*place, view), call, by,
                       std::holds_alternative<event::KeyExpired>(event.what), call && releasing.contains(by),
                       creators[*place], lines[*place], std::move(losses), view.beliefs()});
    if (!before) creators[*place] = call ? std::optional(by.client) : std::nullopt;
    if (call) lines[*place] = answered_at(run, *call).line;
  }
  return history;
}

bool names_key(const Call& call, NodeId server, std::string_view key) {
  if (call.server() != server) return false;
  if (is_redis(server)) return std::ranges::count(call.words, key) > 0;
  const std::optional<std::string> named = words_of(server).key_of(call);
  return named && (key == *named || key.starts_with(*named + '/'));
}

}  // namespace locklab
