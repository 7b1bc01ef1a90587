// The keys that may keep a waiter out.
#include <algorithm>

#include "reports/cause/factor.hpp"
#include "reports/cause/words.hpp"
#include "reports/story/ahead.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/display_names.hpp"

namespace locklab {
namespace {

// One key, on every server that has had it.
class BlockingKey {
 public:
  BlockingKey(const Trace& run, std::vector<const KeyChange*> changes)
      : run_(run), display_(run.scenario), changes_(std::move(changes)) {
    const std::size_t end = run.events.size() - 1;
    waiter_ = std::get<event::Violated>(run.events[end].what).thread;
    arrival_ = last_event(run.events, run.loop ? std::min(end, run.loop->first_event + 1) : end,
                          &event::Arrived::thread, waiter_)
                   .value_or(end);
    settled_ = run.loop ? std::max(arrival_, run.loop->first_event) : end;
  }

  // That it is there.
  [[nodiscard]] std::optional<Factor> presence() const {
    std::map<NodeId, std::size_t> made;
    const KeyChange* written = nullptr;
    for (const KeyChange* change : changes_) {
      if (change->event > settled_) break;
      if (!change->after) made.erase(change->server);
      if (change->after && made.try_emplace(change->server, change->event).second) written = change;
      if (change->after && change->changes_value() && change->event < arrival_) written = change;
    }
    if (made.empty() || written == nullptr) return std::nullopt;
    const StoredKey stored = written->after.value_or(StoredKey{});
    const Phrase key = DisplayNames::key(stored.node, stored.key, stored.writers());
    const KeyChange* renewal = last_renewal();
    const bool lasts = is_redis(stored.node) && std::ranges::none_of(changes_, [&](const KeyChange* later) {
                         return later->event >= written->event && later->after && later->after->expires;
                       });
    Factor factor = blank(renewal != nullptr ? *renewal : *written);
    factor.clause = renewal != nullptr ? msg::kKeptAlive(key, display_.name(renewal->by))
                                       : (lasts ? msg::kLeftForEver : msg::kLeftBehind)(key);
    if (!written->call && renewal == nullptr) factor.clause = msg::kBackForGood(key);
    factor.plausible =
        !stored.writers().empty() && stored.only_writer() != waiter_.client && is_asked_for(stored);
    for (const auto& [server, event] : made)
      factor.undoings.push_back({std::max(event, arrival_), event > arrival_, server});
    return factor;
  }

  // That its last change was never undone, as that of a count or of a list of permits.
  [[nodiscard]] std::optional<Factor> last_change() const {
    const KeyChange* last = nullptr;
    for (const KeyChange* change : changes_) {
      if (change->event < arrival_ && change->changes_value()) last = change;
    }
    if (last == nullptr || !last->before || last->by.client == kSetupClient) return std::nullopt;
    Factor factor = blank(*last);
    const Phrase key = DisplayNames::key(last->server, last->key, {});
    factor.clause = last->call ? msg::kNeverUndone(display_.tag(last->by),
                                                   code(call_name(answered_at(run_, *last->call).call)), key)
                               : (last->by_expiry ? msg::kExpired : msg::kWasLost)(key);
    factor.undoings.push_back({arrival_, false, last->server, last->event});
    return factor;
  }

 private:
  [[nodiscard]] Factor blank(const KeyChange& blamed) const {
    return {.kind = Factor::Kind::obstacle,
            .event = run_.events.size() - 1,
            .key = blamed.key,
            .line = blamed.call ? answered_at(run_, *blamed.call).line : blamed.written_at,
            .plausible = false};
  }

  [[nodiscard]] const KeyChange* last_renewal() const {
    const auto renews = [](const KeyChange* it) {
      return it->call && it->before && it->after && it->before->expires &&
             it->after->expires > it->before->expires;
    };
    const auto last = std::find_if(changes_.rbegin(), changes_.rend(), renews);
    if (last == changes_.rend()) return nullptr;
    return (*last)->event > arrival_ || std::ranges::count_if(changes_, renews) > 1 ? *last : nullptr;
  }

  [[nodiscard]] bool is_asked_for(const StoredKey& stored) const {
    return std::ranges::any_of(run_.events, [&](const Event& event) {
      const auto* sent = std::get_if<event::Sent>(&event.what);
      return sent != nullptr && sent->thread == waiter_ && names_key(sent->call, stored.node, stored.key);
    });
  }

  const Trace& run_;
  DisplayNames display_;
  std::vector<const KeyChange*> changes_;
  ThreadId waiter_;
  std::size_t arrival_ = 0;  // the waiter's
  std::size_t settled_ = 0;  // from here on the run only repeats
};

}  // namespace

Factors obstacle_factors(const Trace& run, const KeyHistory& history) {
  std::map<std::string, std::vector<const KeyChange*>> by_key;
  for (const KeyChange& change : history) by_key[change.key].push_back(&change);
  Factors factors;
  for (const auto& [key, changes] : by_key) {
    const BlockingKey obstacle(run, changes);
    std::array both{obstacle.presence(), obstacle.last_change()};
    // What setup() has made is meant to be there.
    if (changes.front()->by.client == kSetupClient) std::ranges::reverse(both);
    for (std::optional<Factor>& factor : both) {
      if (factor) factors.push_back(std::move(*factor));
    }
  }
  return factors;
}

}  // namespace locklab
