#include "reports/cause/sifting.hpp"

#include <algorithm>

namespace locklab {
namespace {

using Answer = Counterfactuals::Answer;

// The latest ones, since each costs a run.
constexpr std::size_t kMostTriedOfAKind = 40;

class Sifter {
 public:
  Sifter(const Factors& candidates, const Trace& run, Counterfactuals& trials)
      : candidates_(candidates), run_(run), trials_(trials) {}

  Factors sift() && {
    using enum Factor::Kind;
    keep_needed(loss);
    keep_needed(obstacle);
    keep_first_needed(stale_read);
    if (kept_.empty()) keep_first_needed(takeover);
    keep_needed_faults();
    for (const Factor* factor : of_kind(link)) kept_.insert(factor);
    Factors factors;
    for (const Factor* factor : kept_) factors.push_back(*factor);
    return factors;
  }

 private:
  using Group = std::vector<const Factor*>;

  [[nodiscard]] Group of_kind(Factor::Kind kind) const {
    Group group;
    for (const Factor& factor : candidates_) {
      if (factor.kind == kind) group.push_back(&factor);
    }
    if (group.size() > kMostTriedOfAKind) group.erase(group.begin(), group.end() - kMostTriedOfAKind);
    return group;
  }

  bool averts(const Group& group) {
    Alteration all;
    for (const Factor* factor : group)
      std::ranges::copy(without(*factor, run_, trials_).edits, std::back_inserter(all.edits));
    return !all.edits.empty() && trials_.ask(all) == Answer::averted;
  }

  // Where each of several would have done, none is needed by itself. Then it is the fewest that are together.
  void keep_needed(Factor::Kind kind) {
    Group all = of_kind(kind);
    Group needed;
    for (const Factor* factor : all) {
      const bool is_known =
          kind == Factor::Kind::obstacle && !needed.empty() && needed.back()->key == factor->key;
      if (!is_known && averts({factor})) needed.push_back(factor);
    }
    if (needed.empty() && all.size() > 1 && averts(all)) {
      needed = all;
      for (const Factor* factor : all) {
        Group fewer = needed;
        std::erase(fewer, factor);
        if (averts(fewer)) needed = fewer;
      }
    }
    kept_.insert(needed.begin(), needed.end());
  }

  void keep_first_needed(Factor::Kind kind) {
    const Group all = of_kind(kind);
    const auto found = std::ranges::find_if(all, [this](const Factor* factor) { return averts({factor}); });
    if (found != all.end()) kept_.insert(*found);
  }

  // One that is not needed stays out while the next is tried, so that of two that would each do, one is
  // named.
  void keep_needed_faults() {
    Alteration needless;
    for (const Factor* fault : of_kind(Factor::Kind::fault)) {
      Alteration fewer = without(*fault, run_, trials_);
      const bool made_a_loss = std::ranges::any_of(kept_, [&](const Factor* it) {
        return it->kind == Factor::Kind::loss && it->event > fault->event &&
               trials_.choice_of(it->event) == trials_.choice_of(fault->event);
      });
      // A short run in which somebody still waits does not show that it would wait for ever.
      const bool of_safety = run_.property != Property::stuck && run_.property != Property::no_progress;
      const bool can_be_tried = of_safety && !fewer.dropped.empty() && !made_a_loss;
      fewer.dropped.insert(needless.dropped.begin(), needless.dropped.end());
      if (can_be_tried && trials_.ask(fewer) == Answer::still_violated) {
        needless = fewer;
      } else {
        kept_.insert(fault);
      }
    }
  }

  const Factors& candidates_;
  const Trace& run_;
  Counterfactuals& trials_;
  std::set<const Factor*> kept_;  // in the candidates' order
};

// A partition from several servers is one fault.
std::set<std::size_t> choices_of_fault(std::size_t first, const Schedule& choices) {
  const Choice& stroke = choices[first].choice;
  if (is_thread_move(stroke.move)) return {};
  std::set<std::size_t> all{first};
  if (fault_of(stroke.move) != Fault::partition) return all;
  for (std::size_t later = first; later < choices.size(); ++later) {
    const Choice& choice = choices[later].choice;
    if (choice.thread.client != stroke.thread.client || fault_of(choice.move) != Fault::partition) continue;
    if (choice.move == Move::heal) break;
    all.insert(later);
  }
  return all;
}

}  // namespace

Alteration without(const Factor& factor, const Trace& run, const Counterfactuals& trials) {
  if (factor.kind == Factor::Kind::fault)
    return {choices_of_fault(trials.choice_of(factor.event), run.choices)};
  Alteration alteration;
  for (const Factor::Undoing& undoing : factor.undoings) {
    KeyEdit edit{trials.choice_of(undoing.at) + (undoing.after_at ? 1 : 0), undoing.server, factor.key};
    if (undoing.as_at) edit.as_before = trials.choice_of(*undoing.as_at) + (undoing.as_after ? 1 : 0);
    edit.lasts = factor.kind != Factor::Kind::stale_read;
    alteration.edits.push_back(std::move(edit));
  }
  return alteration;
}

Factors sift(const Factors& candidates, const Trace& run, Counterfactuals& trials) {
  return Sifter(candidates, run, trials).sift();
}

Factors sift_untried(Factors candidates) {
  std::set<Factor::Kind> told;
  std::erase_if(candidates, [&](const Factor& factor) {
    if (factor.kind == Factor::Kind::fault || factor.kind == Factor::Kind::link) return false;
    return !factor.plausible || !told.insert(factor.kind).second;
  });
  return candidates;
}

}  // namespace locklab
