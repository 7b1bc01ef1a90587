#include "real/probe/key_experiment.hpp"

#include <algorithm>

#include "real/probe/lock_keys.hpp"
#include "real/probe/session.hpp"

namespace locklab::probe {
namespace {

constexpr std::size_t kMostTrials = 8;

// A name with a token in it differs from run to run, so only the part before that counts.
std::string stable_pattern(const std::string& key, const std::vector<Entry>& next_run) {
  if (next_run.empty() || std::ranges::count(next_run, key, &Entry::key) > 0) return pattern_of(key);
  std::size_t shared = 0;
  for (const Entry& other : next_run)
    shared = std::max<std::size_t>(shared, std::ranges::mismatch(key, other.key).in1 - key.begin());
  const std::size_t end = key.substr(0, shared).find_last_of(":/_-.{}|#");
  return end == std::string::npos ? pattern_of(key) : pattern_of(key.substr(0, end + 1)) + '*';
}

// As many clients as may hold the lock are paused inside, and one more tries.
class Experiment {
 public:
  Experiment(const Subject& subject, Millis patience, real::ServerPool& pool)
      : subject_(subject), patience_(patience), pool_(pool) {}

  bool lets_rival_in(const Words& removed) {
    Session session(subject_, pool_);
    session.allow_oversleeping();
    bool entered = true;
    try {
      for (int client = 0; client < subject_.scenario.clients && entered; ++client) {
        if (client == subject_.scenario.clients - 1) session.nodes().remove_keys(removed);
        entered = enters(session, static_cast<ClientId>(client));
        if (client == 0) keys_inside_ = session.nodes().live_keys();
      }
    } catch (const Overrun&) {
      entered = false;
    }
    session.finish();
    return entered;
  }

  [[nodiscard]] const std::vector<Entry>& keys_inside() const { return keys_inside_; }

 private:
  // Each lives through the same time as the first did, so that no lease runs out before it asks.
  bool enters(Session& session, ClientId client) const {
    const int entries = session.entries();
    session.rewind();
    session.take({Move::arrive, {client}});
    const Actor& actor = session.actor(client);
    const auto most_tries = kTriesBeforeDozing + std::ssize(subject_.profile.before_commands);
    const Instant limit{subject_.profile.before +
                        (index(client) == 0 ? subject_.profile.whole + patience_ : patience_)};
    while (session.entries() == entries && actor.client && actor.tries.count < most_tries &&
           session.step(limit)) {
    }
    session.take({Move::pause, {client}});
    return session.entries() > entries;
  }

  const Subject& subject_;
  Millis patience_;
  real::ServerPool& pool_;
  std::vector<Entry> keys_inside_;
};

// First what the release changes, and of that what was written last before the entry.
Words likeliest_first(const KeyUses& uses) {
  Words keys;
  for (const auto& [key, use] : uses) {
    if (use.last_change_before) keys.push_back(key);
  }
  std::ranges::sort(keys, std::greater{}, [&](const std::string& key) {
    return std::pair(uses.at(key).is_changed_after, uses.at(key).last_change_before);
  });
  return keys;
}

}  // namespace

Words find_lock_keys(Subject subject, const KeyUses& uses, real::ServerPool& pool) {
  const Words keys = likeliest_first(uses);
  if (keys.empty()) return {};
  Millis patience{2'000};
  for (const std::string& key : keys) {
    const KeyUse& use = uses.at(key);
    if (use.is_live_inside && use.longest_ttl > Millis{0}) patience = std::min(patience, use.longest_ttl / 2);
  }
  subject.scenario.clients = std::min(subject.scenario.holders + 1, kMaxClients);
  subject.scenario.faults = {};
  Experiment experiment(subject, patience, pool);
  if (experiment.lets_rival_in({})) return {};

  // Some locks are held by taking something away, as from a list of permits.
  if (const KeyUse& use = uses.at(keys.front());
      use.is_changed_after && !use.is_live_inside && use.is_left_over)
    return {pattern_of(keys.front())};

  const std::vector<Entry> next_run = experiment.keys_inside();
  Words tried;
  Words found;
  Words released;
  for (const std::string& key : keys) {
    const KeyUse& use = uses.at(key);
    const std::string pattern = stable_pattern(key, next_run);
    if (!use.is_live_inside || std::ranges::count(tried, pattern) > 0) continue;
    if (tried.size() == kMostTrials || (!use.is_changed_after && !found.empty())) break;
    tried.push_back(pattern);
    if (use.is_changed_after) released.push_back(pattern);
    if (experiment.lets_rival_in({pattern})) found.push_back(pattern);
  }
  if (!found.empty()) return found;
  // Each of several keys may keep a rival out by itself.
  if (released.size() > 1 && experiment.lets_rival_in(released)) {
    for (const std::string& pattern : Words(released)) {
      Words fewer = released;
      std::erase(fewer, pattern);
      if (fewer.size() > 1 && experiment.lets_rival_in(fewer)) released = fewer;
    }
    return released;
  }
  return {
      stable_pattern(keys.front(), uses.at(keys.front()).is_live_inside ? next_run : std::vector<Entry>{})};
}

}  // namespace locklab::probe
