#include "model/servers/redis/key_recorder.hpp"

#include <algorithm>
#include <utility>

#include "model/servers/redis/contents.hpp"

namespace locklab {
namespace {

std::optional<Instant> expiry_of(const Entry& entry) {
  return entry.expires ? std::optional(KnownTimeline::instant(*entry.expires)) : std::nullopt;
}

bool is_alive(const Entry& entry, Instant at) { return expiry_of(entry).value_or(at) >= at; }

std::optional<ClientId> writer_of(const Entry& entry) {
  return entry.writer.is(kNobody) ? std::nullopt : std::optional(entry.writer.client);
}

bool looks_same(const Entry& first, const Entry& second) {
  return first.key == second.key && first.value == second.value && first.type == second.type &&
         items_of(first) == items_of(second) && first.expires == second.expires &&
         writer_of(first) == writer_of(second);
}

}  // namespace

std::vector<Event> KeyRecorder::take_expiries(Instant now, Instant until) {
  std::vector<Event> expiries;
  for (auto& [server, live] : live_keys_) {
    const NodeId node = server;
    std::erase_if(live, [&](const Entry& entry) {
      if (is_alive(entry, until)) return false;
      expiries.push_back({std::max(now, expiry_of(entry).value_or(until) + Millis{1}),
                          event::KeyExpired{node, entry.key, writer_of(entry)}});
      return true;
    });
  }
  std::ranges::stable_sort(expiries, {}, &Event::at);
  return expiries;
}

void KeyRecorder::jump_clock(NodeId node, Millis amount, Instant now) {
  for (Entry& entry : live_keys_[node]) {
    if (entry.expires && !is_alive(entry, now + amount)) entry.expires = *entry.expires - amount;
  }
}

void KeyRecorder::tell_changes(NodeId node, const Keyspace& keys, Instant now, EventSink& events) {
  std::vector<Entry> live;
  std::ranges::copy_if(keys.entries, std::back_inserter(live),
                       [&](const Entry& entry) { return is_alive(entry, now); });
  const std::vector<Entry> told = std::exchange(live_keys_[node], live);
  for (const Entry& entry : told) {
    if (!std::ranges::binary_search(live, entry.key, {}, &Entry::key))
      events.tell(event::KeyChanged{node, entry.key});
  }
  for (const Entry& entry : live) {
    const auto before = std::ranges::lower_bound(told, entry.key, {}, &Entry::key);
    if (before != told.end() && looks_same(*before, entry)) continue;
    events.tell(event::KeyChanged{node, entry.key, contents_text(entry), expiry_of(entry), writer_of(entry),
                                  entry.type, items_of(entry)});
  }
}

}  // namespace locklab
