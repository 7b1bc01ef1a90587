// Outsiders are the clients that a view leaves out (docs/checking.md). They take no steps. Instead, a node
// with no live key stands for one with any keys that an outsider may have there. That is all that they can
// do, for as long as no client is seen to change a node that has another's keys. If one changes
// just a TTL there, then from now on any key with a TTL may expire at any time.
#include <algorithm>

#include "model/servers/redis/node.hpp"
#include "model/servers/redis/outsiders_keys.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

[[noreturn]] void refuse_view() { throw Unrepresentable{Unrepresentable::Cause::outsiders}; }

void each_text(Entry& entry, const auto& visit) {
  visit(entry.value);
  for (Member& member : entry.members) {
    visit(member.name);
    visit(member.value);
  }
}

// A log of which only the length is known has no writers, so it is nobody's.
bool is_all_written_by(const Keyspace& keys, ClientId client) {
  const auto is_own = [&](RequestId writer) { return writer.client == client; };
  return std::ranges::all_of(keys.entries, [&](const Entry& entry) {
    return entry.type == KeyType::string
               ? is_own(entry.writer)
               : !entry.members.empty() && std::ranges::all_of(entry.members, is_own, &Member::writer);
  });
}

void note_keys(Keyspace keys, OutsidersKeys& seen) {
  Words outline;
  std::vector<Symbol> tokens;
  const auto number = [&](Symbol token) { return place_among(tokens, token); };
  for (Entry& entry : keys.entries) {
    // The order of such keys would depend on the names of their tokens.
    if (find_symbol(entry.key, 0, true)) refuse_view();
    entry.writer = entry.toucher = kNobody;
    for (Member& member : entry.members) member.writer = kNobody;
    if (entry.expires) entry.expires = Moment{};
    outline.insert(outline.end(),
                   {entry.key, std::to_string(static_cast<int>(entry.type)), entry.expires ? "ttl" : "",
                    entry.is_lock ? "lock" : "", std::to_string(entry.members.size())});
    each_text(entry, [&](std::string& text) {
      if (has_open_time(text)) refuse_view();
      rename_symbols(text, 0, true, number);
      outline.push_back(text);
    });
  }
  if (!outline.empty()) seen.by_outline.try_emplace(std::move(outline), std::move(keys));
}

bool differ_in_ttls_alone(Keyspace one, const Keyspace& other) {
  for (std::size_t place = 0; place < std::min(one.entries.size(), other.entries.size()); ++place) {
    if (one.entries[place].expires && other.entries[place].expires)
      one.entries[place].expires = other.entries[place].expires;
  }
  return one == other;
}

void forget_ttls(Keyspace& keys, Timeline& time) {
  for (Entry& entry : keys.entries) {
    if (entry.expires) entry.expires = time.anywhere(time.now(), time.now() + kNoBound, Millis{1});
  }
}

// They have fresh tokens, and any time left to live.
Keyspace pick_outsiders_keys(CallContext& context) {
  const std::map<Words, Keyspace>& all = context.approximation.outsiders->by_outline;
  const std::int64_t picked = context.time.pick(std::ssize(all) + 1, 0);
  if (picked == 0) return {};
  Keyspace keys = std::next(all.begin(), static_cast<std::ptrdiff_t>(picked - 1))->second;
  if (keys.entries.size() > 1)
    std::erase_if(keys.entries, [&](const Entry& entry) { return entry.expires && context.time.guess(); });
  std::vector<Symbol> tokens;
  const auto fresh = [&](Symbol number) { return context.symbols.add_up_to(tokens, number); };
  for (Entry& entry : keys.entries)
    each_text(entry, [&](std::string& text) { rename_symbols(text, 0, true, fresh); });
  forget_ttls(keys, context.time);
  return keys;
}

// Gives whether there was no live key.
bool fill_if_vacant(Keyspace& keys, CallContext& context) {
  const bool ttls_are_open = context.approximation.outsiders->change_ttls;
  std::erase_if(keys.entries, [&](const Entry& entry) {
    return entry.expires && (ttls_are_open ? context.time.guess() : context.time.passed(*entry.expires));
  });
  if (ttls_are_open) forget_ttls(keys, context.time);
  if (!keys.entries.empty()) return false;
  keys = pick_outsiders_keys(context);
  return true;
}

}  // namespace

Served Node::serve_among_outsiders(const Call& call, const Sender& sender, CallContext& context) {
  const ClientId client = sender.request.client;
  Keyspace& space = is_on_old_master(sender.connection) ? old_master->keys : keys;
  const bool was_vacant = client != kSetupClient && fill_if_vacant(space, context);
  const Keyspace before = space;
  Served served = serve_alone(call, sender, context);
  // Whoever blocks, watches or subscribes would notice each write of an outsider.
  if (!served.reply || is_entangled()) refuse_view();
  if (space != before && client != kSetupClient && is_all_written_by(before, client)) {
    note_keys(space, context.keys_seen);
  } else {
    if (!differ_in_ttls_alone(space, before)) refuse_view();
    context.keys_seen.change_ttls |= space != before;
    if (was_vacant) space = {};
  }
  if (context.approximation.outsiders->change_ttls) forget_ttls(space, context.time);
  return served;
}

void Node::leave_to_outsiders() {
  each_keyspace([](Keyspace& space) { space = {}; });
}

void Node::outlast_outsiders(CallContext& context) { fill_if_vacant(keys, context); }

}  // namespace locklab
