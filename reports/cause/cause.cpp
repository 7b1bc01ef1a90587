#include "reports/cause/cause.hpp"

#include <algorithm>

#include <ranges>
#include "reports/cause/entry.hpp"
#include "reports/cause/sifting.hpp"
#include "reports/cause/words.hpp"
#include "reports/story/ahead.hpp"
#include "reports/story/incidents.hpp"
#include "reports/story/outcome.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

// Joins the factors that were needed into a chain.
class Explanation {
 public:
  // The run ends with its violation.
  explicit Explanation(const Trace& run)
      : run_(run),
        end_(run.events.size() - 1),
        violated_(std::get<event::Violated>(run.events.back().what)),
        display_(run.scenario),
        history_(key_history(run)),
        trials_(Counterfactuals::of(run)) {
    const Factors candidates = factors_for(run, history_, violated_.property);
    factors_ = trials_ ? sift(candidates, run, *trials_) : sift_untried(candidates);
    for (const Factor& candidate : candidates) {
      if (trials_ && candidate.kind == Factor::Kind::loss) tried_keys_.insert(candidate.key);
    }
    // One write is not told twice.
    if (const Factor* read = first(Factor::Kind::stale_read)) {
      std::erase_if(factors_, [write = read->undoings.front().as_at](const Factor& it) {
        return it.kind == Factor::Kind::loss && it.event == write;
      });
    }
  }

  Cause cause(Lengths lengths) && {
    for (Factor& factor : factors_) {
      const auto* pause = std::get_if<event::Paused>(&run_.events[factor.event].what);
      if (pause != nullptr && lengths == Lengths::untold)
        factor.clause = msg::kWasPaused(DisplayNames::name(pause->client));
    }
    if (const Factor* obstacle = first(Factor::Kind::obstacle)) say_why_it_stayed(Factor(*obstacle));
    if (violated_.property == Property::double_hold) say_who_got_ahead();
    say_who_changed_masters();
    say_what_let_it_in();
    Cause cause{.line = line_to_blame(), .harmless = harmless_keys()};
    RunView view(run_.scenario);
    for (const Event& event : run_.events) view.apply(event);
    factors_.push_back({Factor::Kind::link, end_, outcome(violated_, run_.scenario, view)});
    std::ranges::stable_sort(factors_, {}, &Factor::event);
    std::vector<Phrase> clauses;
    for (const Factor& factor : factors_) {
      clauses.push_back(factor.clause);
      const std::optional<Fault> fault = fault_of(run_.events[factor.event]);
      if (fault && factor.kind == Factor::Kind::fault) cause.faults.add(*fault);
    }
    const Phrase chain = join(clauses, msg::kComma, msg::kCommaAnd);
    const bool had_fault =
        std::ranges::any_of(run_.events, [](const Event& it) { return fault_of(it).has_value(); });
    cause.sentence = sentence(had_fault ? chain : msg::kWithNoFault(chain));
    cause.factors = std::move(factors_);
    return cause;
  }

 private:
  [[nodiscard]] const Factor* first(Factor::Kind kind) const {
    const auto found = std::ranges::find(factors_, kind, &Factor::kind);
    return found != factors_.end() ? &*found : nullptr;
  }

  void say_why_it_stayed(const Factor& obstacle) {
    bool explained = false;
    for (Factor& factor : std::views::reverse(factors_)) {
      if (factor.kind != Factor::Kind::fault || explained) continue;
      const std::optional<Call> missed = call_missed(factor, obstacle.key);
      if (!missed) continue;
      const bool crashed = std::holds_alternative<event::Crashed>(run_.events[factor.event].what);
      factor.clause =
          (crashed ? msg::kBeforeItRan : msg::kSoItNeverRan)(factor.clause, code(call_name(*missed)));
      explained = true;
    }
    const auto made = std::ranges::find_if(history_, [&](const KeyChange& it) {
      return it.key == obstacle.key && it.call && is_client(it.by.client) && it.after &&
             std::ranges::none_of(history_, [&](const KeyChange& later) {
               return later.is_of(it) && later.event > it.event && !later.after;
             });
    });
    if (explained || made == history_.end()) return;
    const auto ended = next_event(run_.events, made->event, &event::Ended::thread, made->by);
    if (ended && display_.serves_requests(made->by))
      factors_.push_back({Factor::Kind::link, *ended, msg::kRequestEnded(display_.name(made->by))});
  }

  // The call by which the client that the fault struck would have freed the key, or given it a TTL.
  std::optional<Call> call_missed(const Factor& fault, const std::string& key) {
    const auto incident = incident_at({run_, fault.event, RunView(run_.scenario)});
    const ThreadId* struck = incident ? std::get_if<ThreadId>(&incident->where) : nullptr;
    if (!trials_ || struck == nullptr ||
        trials_->ask(without(fault, run_, *trials_)) != Counterfactuals::Answer::averted)
      return std::nullopt;
    const auto last = std::ranges::find(std::views::reverse(history_), key, &KeyChange::key);
    const bool ends_with_ttl = last != history_.rend() && last->after && last->after->expires;
    const Trace other{.scenario = run_.scenario, .events = trials_->events()};
    for (const KeyChange& change : key_history(other)) {
      const bool frees = change.before && (!change.after || (change.after->expires && !ends_with_ttl));
      if (change.key != key || change.event < fault.event || !change.call || !frees) continue;
      const event::Answered& missed = answered_at(other, *change.call);
      const bool ran =
          std::ranges::any_of(std::span(run_.events).subspan(fault.event), [&](const Event& event) {
            const auto* answered = std::get_if<event::Answered>(&event.what);
            return answered != nullptr && answered->thread.client == struck->client &&
                   answered->call == missed.call;
          });
      return ran || change.by.client != struck->client ? std::nullopt : std::optional(missed.call);
    }
    return std::nullopt;
  }

  // The one who comes in second may be the one who lost its key, or may have had another master.
  void say_who_got_ahead() {
    RunView view(run_.scenario);
    std::map<ClientId, std::size_t> entries;
    std::map<ClientId, bool> on_old_master;
    for (std::size_t at = 0; at < end_; ++at) {
      view.apply(run_.events[at]);
      if (const auto* entry = std::get_if<event::Entered>(&run_.events[at].what))
        entries[entry->thread.client] = at;
      const auto* answered = std::get_if<event::Answered>(&run_.events[at].what);
      if (answered != nullptr && is_redis(answered->call.server()))
        on_old_master[answered->thread.client] = is_old_master(answered->call.server());
    }
    const ClientId entrant = violated_.thread.client;
    const ClientId rival = violated_.other.value_or(entrant);
    const Factor* loss = first(Factor::Kind::loss);
    if (loss == nullptr && on_old_master[entrant] != on_old_master[rival] && !factors_.empty()) {
      factors_.push_back({Factor::Kind::link, end_,
                          msg::kUsedOtherMasters(DisplayNames::tag(rival), DisplayNames::tag(entrant))});
    } else if (loss != nullptr && rival != entrant && view.is_misled(entrant) &&
               entries[rival] > loss->event) {
      factors_.push_back({Factor::Kind::link, entries[rival], msg::kTookLock(DisplayNames::name(rival))});
    }
  }

  void say_who_changed_masters() {
    const auto is_split = [this](const Factor& it) {
      return std::holds_alternative<event::Split>(run_.events[it.event].what);
    };
    if (violated_.property != Property::foreign_release || std::ranges::none_of(factors_, is_split)) return;
    std::set<bool> masters;
    for (const KeyChange& change : history_) {
      if (change.call && change.by == violated_.thread) masters.insert(is_old_master(change.server));
    }
    if (masters.size() > 1)
      factors_.push_back({Factor::Kind::link, end_, msg::kChangedMasters(display_.name(violated_.thread))});
  }

  void say_what_let_it_in() {
    std::optional<std::size_t> entry;
    if (violated_.property == Property::double_hold)
      entry = last_event(run_.events, end_, &event::Entered::thread, violated_.thread);
    for (const Factor& factor : factors_) {
      const Event& event = run_.events[factor.event];
      if (!entry && std::holds_alternative<event::Entered>(event.what)) entry = factor.event;
      // A key's fate, what a server did by itself, or a second master has said it.
      const bool by_server =
          factor.kind == Factor::Kind::fault && (!fault_of(event) || fault_of(event) == Fault::split_brain);
      if (!factor.key.empty() || by_server) return;
    }
    if (trials_ && entry)
      std::ranges::move(entry_factors(run_, history_, *trials_, *entry), std::back_inserter(factors_));
  }

  // The lock's own key is never one, since its loss may only have been overtaken by another flaw.
  [[nodiscard]] std::set<std::string> harmless_keys() const {
    std::set<std::string> keys = tried_keys_;
    for (const Factor& factor : factors_) keys.erase(factor.key);
    for (const Event& event : run_.events) {
      if (const auto* entered = std::get_if<event::Entered>(&event.what)) keys.erase(entered->key);
    }
    return keys;
  }

  // Of the thread, or of anybody.
  [[nodiscard]] int last_line(std::optional<ThreadId> thread) const {
    int line = 0;
    for (const Event& event : run_.events) {
      const auto* sent = std::get_if<event::Sent>(&event.what);
      if (sent != nullptr && sent->thread == thread && sent->line > 0) line = sent->line;
      const auto* answered = std::get_if<event::Answered>(&event.what);
      if (answered != nullptr && !thread && answered->line > 0 && is_client(answered->thread.client))
        line = answered->line;
    }
    return line;
  }

  // No time passed between the last call and the violation.
  [[nodiscard]] bool ends_with_call() const {
    return std::ranges::any_of(run_.events, [this](const Event& event) {
      return std::holds_alternative<event::Answered>(event.what) && event.at == run_.events.back().at;
    });
  }

  // A command that did harm comes before one that only left a key open to it.
  [[nodiscard]] int line_to_blame() const {
    using enum Factor::Kind;
    if (violated_.property == Property::foreign_release) return last_line({});
    const auto is_by_command = [this](const Factor& factor) {
      const auto change = std::ranges::find(history_, factor.event, &KeyChange::event);
      return factor.kind == loss && change != history_.end() && change->call && factor.line > 0;
    };
    if (const auto harm = std::ranges::find_if(factors_, is_by_command); harm != factors_.end())
      return harm->line;
    if (const auto worst = std::ranges::find_if(factors_, &Factor::is_to_blame); worst != factors_.end())
      return worst->line;
    if (violated_.property == Property::invariant && ends_with_call()) return last_line({});
    for (const Factor::Kind kind : {stale_read, takeover, answer, obstacle, loss, link}) {
      for (const Factor& factor : factors_) {
        if (factor.kind == kind && factor.line > 0) return factor.line;
      }
    }
    const int own = violated_.property == Property::invariant ? 0 : last_line(violated_.thread);
    return own > 0 || violated_.property == Property::double_hold ? own : last_line({});
  }

  const Trace& run_;
  std::size_t end_;
  const event::Violated& violated_;
  DisplayNames display_;
  KeyHistory history_;
  std::unique_ptr<Counterfactuals> trials_;
  Factors factors_;
  std::set<std::string> tried_keys_;
};

}  // namespace

Cause cause_of(const Trace& run, Lengths lengths) {
  const auto* last = run.events.empty() ? nullptr : std::get_if<event::Violated>(&run.events.back().what);
  return last != nullptr && last->property == run.property ? Explanation(run).cause(lengths) : Cause{};
}

Phrase blame(const Cause& cause, const Design& design) {
  constexpr int kLineRoom = 120;
  const std::vector<std::string_view> source = lines_of(design.source);
  if (cause.line < 1 || std::cmp_greater(cause.line, source.size())) return {};
  return msg::kWentWrongAt(plain(std::to_string(cause.line)),
                           code(shortened(printable(one_line(source[cause.line - 1])), kLineRoom)));
}

bool fits_lesson(const Cause& cause, const Trace& run) {
  // A lock that is held twice leads to the others.
  constexpr Properties kOfOverlap{Property::double_hold, Property::oversell, Property::lost_update,
                                  Property::duplicate_order};
  const Claim* claim = claim_of_lesson(run.design);
  if (claim == nullptr || !run.property || claim->holds.has(*run.property)) return false;
  if (!claim->violated.has(*run.property) &&
      !(claim->violated.meets(kOfOverlap) && kOfOverlap.has(*run.property)))
    return false;
  const Faults taught = claimed_scenario(run.design, *claim).faults;
  return taught.empty() == cause.faults.empty() && std::ranges::all_of(kFaults, [&](Fault fault) {
           return taught.has(fault) || !cause.faults.has(fault);
         });
}

}  // namespace locklab
