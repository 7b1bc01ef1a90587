// What happened to keys that may have let a violation of safety through.
#include <algorithm>

#include "reports/cause/factor.hpp"
#include "reports/cause/words.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

bool is_count(const std::optional<StoredKey>& stored) {
  constexpr std::size_t kMostDigits = 6;
  return stored && stored->value.size() <= kMostDigits &&
         stored->value.find_first_not_of("-0123456789") == std::string::npos;
}

// Not a release of what the caller itself had taken, and no part of taking a free lock.
bool may_do_harm(const KeyChange& change) {
  if (!change.call) return change.changes_value() && (change.before || !is_old_master(change.server));
  if (!change.before || change.by.client == kSetupClient) return false;
  if (change.releasing && is_count(change.before) && is_count(change.after)) return false;
  if (!change.losses.empty()) return true;
  const bool shrinks = !change.after || change.after->ownerships.size() < change.before->ownerships.size();
  const bool own_client_is_inside = std::ranges::any_of(
      change.inside, [&](const Belief& belief) { return belief.thread.client == change.by.client; });
  const bool is_others = !change.after && change.creator != change.by.client;
  return shrinks && !change.inside.empty() && (own_client_is_inside || is_others);
}

std::vector<ClientId> owners_in(const KeyChange& change) {
  std::vector<ClientId> owners;
  for (const Loss& loss : change.losses) owners.push_back(loss.owner);
  if (!owners.empty()) return owners;
  if (change.call) return is_client(change.creator) ? std::vector{*change.creator} : owners;
  return change.before.value_or(change.after.value_or(StoredKey{})).writers();
}

Phrase change_clause(const KeyChange& change, const Phrase& key, const DisplayNames& display) {
  if (change.by_expiry) return msg::kExpired(key);
  if (change.call) {
    const bool overwrites = change.after && change.before && change.after->ownerships.size() == 1 &&
                            change.before->ownerships.size() == 1;
    return (overwrites ? msg::kOverwrittenBy : msg::kDeletedBy)(key, display.name(change.by));
  }
  if (!change.before) return msg::kCameBack(key);
  if (change.after && !change.after->expires)
    return msg::kWentBack(DisplayNames::key(change.server, change.key, {}),
                          code(word_text(change.after->value)));
  const std::vector<ClientId> owners = owners_in(change);
  const Phrase own =
      owners.empty() ? Phrase{} : words_of(change.server).vanishing(DisplayNames::tag(owners[0]));
  return own.empty() ? msg::kWasLost(key) : own;
}

// The same fate of one key on several nodes is one factor.
Factors loss_factors(const Trace& run, const KeyHistory& history) {
  const DisplayNames display(run.scenario);
  Factors factors;
  std::map<std::string, std::pair<std::size_t, std::set<NodeId>>> latest;  // by clause, with no node named
  for (const KeyChange& change : history) {
    if (!may_do_harm(change)) continue;
    Phrase key = DisplayNames::key(change.server, change.key, owners_in(change));
    auto& [place, servers] =
        latest[change_clause(change, key, display).en + (is_old_master(change.server) ? "'" : "")];
    if (servers.empty() || servers.contains(change.server)) {
      servers.clear();
      place = factors.size();
      factors.push_back(
          {.kind = Factor::Kind::loss,
           .event = change.event,
           .key = change.key,
           .line = change.call ? answered_at(run, *change.call).line : change.written_at,
           .plausible = !change.losses.empty() || (!change.call && change.before && change.after)});
    }
    servers.insert(change.server);
    std::vector<Phrase> names;
    for (const NodeId server : servers) names.push_back(display.name(server));
    if (is_redis(change.server) && (run.scenario.nodes > 1 || is_old_master(change.server)))
      key = msg::kKeyOn(key, join(names, msg::kListComma, msg::kListAnd));
    factors[place].clause = change_clause(change, key, display);
    for (const bool after : {false, true})
      factors[place].undoings.push_back({change.event, after, change.server, change.event});
  }
  return factors;
}

class Readings {
 public:
  Readings(const Trace& run, const KeyHistory& history)
      : run_(run), history_(history), display_(run.scenario) {
    for (const KeyChange& change : history) {
      if (change.call) writes_.insert(*change.call);
    }
  }

  // For each write, each other thread that had looked before it and acts after it.
  void add_stale_reads(Factors& factors) const {
    for (const KeyChange& write : history_) {
      if (!write.call || !write.after || !write.changes_value()) continue;
      for (const auto& [thread, look] : last_looks(write)) {
        if (thread == write.by || writes_.contains(look)) continue;
        if (const std::optional<std::size_t> act = next_act(thread, write))
          factors.push_back(stale_read(look, write, *act));
      }
    }
  }

  // It counts if the client would have stayed out, had it found what it then wrote.
  void add_takeovers(Factors& factors) const {
    for (const KeyChange& write : history_) {
      if (!write.call || !write.after || write.losses.empty() || write.releasing) continue;
      const std::map<ThreadId, std::size_t> looks = last_looks(write);
      const std::size_t look = looks.contains(write.by) ? looks.at(write.by) : *write.call;
      const Phrase key = DisplayNames::key(write.server, write.key, owners_in(write));
      factors.push_back({Factor::Kind::takeover,
                         write.event,
                         change_clause(write, key, display_),
                         write.key,
                         {{look, false, write.server, write.event, true}},
                         answered_at(run_, *write.call).line,
                         false});
    }
  }

 private:
  // Of requests that have not ended.
  [[nodiscard]] std::map<ThreadId, std::size_t> last_looks(const KeyChange& write) const {
    constexpr std::size_t kFarthestLook = 400;  // in events, so that a long run takes no quadratic time
    std::map<ThreadId, std::size_t> looks;
    const std::size_t end = write.call.value_or(0);
    for (std::size_t at = end - std::min(end, kFarthestLook); at < end; ++at) {
      const Event::What& what = run_.events[at].what;
      if (const auto* ended = std::get_if<event::Ended>(&what)) looks.erase(ended->thread);
      const auto* answered = std::get_if<event::Answered>(&what);
      if (answered != nullptr && names_key(answered->call, write.server, write.key))
        looks[answered->thread] = at;
    }
    return looks;
  }

  // The thread's next write of the key or of the shop, or its entry; none if it first looks again.
  [[nodiscard]] std::optional<std::size_t> next_act(ThreadId thread, const KeyChange& write) const {
    for (std::size_t at = write.event; at < run_.events.size(); ++at) {
      const Event::What& what = run_.events[at].what;
      if (const auto* ended = std::get_if<event::Ended>(&what); ended != nullptr && ended->thread == thread)
        break;
      if (const auto* entry = std::get_if<event::Entered>(&what); entry != nullptr && entry->thread == thread)
        return at;
      const auto* answered = std::get_if<event::Answered>(&what);
      if (answered == nullptr || answered->thread != thread) continue;
      if (names_key(answered->call, write.server, write.key))
        return writes_.contains(at) ? std::optional(at) : std::nullopt;
      if (writes_to_shop(*answered)) return at;
    }
    return std::nullopt;
  }

  [[nodiscard]] Factor stale_read(std::size_t look, const KeyChange& write, std::size_t act) const {
    const event::Answered& read = answered_at(run_, look);
    const auto* then = writes_.contains(act) ? &answered_at(run_, act) : nullptr;
    const Phrase writer = display_.name(write.by);
    const Phrase key = code(word_text(write.key));
    const Phrase reader = display_.tag(read.thread);
    const Phrase first = code(call_name(read.call));
    return {Factor::Kind::stale_read,
            act,
            then != nullptr ? msg::kWroteBetween(writer, key, reader, first, code(call_name(then->call)))
                            : msg::kWroteAfter(writer, key, reader, first),
            write.key,
            {{look, false, write.server, write.event, true}},
            then != nullptr ? then->line : read.line,
            false};
  }

  const Trace& run_;
  const KeyHistory& history_;
  DisplayNames display_;
  std::set<std::size_t> writes_;  // the calls that changed a key
};

}  // namespace

Factors key_factors(const Trace& run, const KeyHistory& history) {
  Factors factors = loss_factors(run, history);
  const Readings readings(run, history);
  readings.add_stale_reads(factors);
  readings.add_takeovers(factors);
  return factors;
}

}  // namespace locklab
