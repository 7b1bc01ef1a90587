#include "reports/story/outcome.hpp"

#include "model/support/error.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

constexpr int kMessageRoom = 200;

Phrase invariant_clause(const std::string& message) {
  if (message.empty()) return msg::kInvariantBroke();
  return msg::kColon(msg::kInvariantBroke(), code(shortened(printable(message), kMessageRoom)));
}

}  // namespace

Phrase intrusion_clause(const Belief& entrant, const RunView& view, const Scenario& scenario) {
  if (!view.is_one_too_many(entrant, scenario)) return {};
  const DisplayNames display(scenario);
  const auto holder = [&](const Belief& belief) {
    return belief.shared ? msg::kSharer(display.name(belief.thread)) : display.name(belief.thread);
  };
  std::vector<Phrase> rivals;
  bool mixed = false;
  for (const Belief& other : view.company_of(entrant)) {
    mixed = mixed || other.shared != entrant.shared;
    if (!other.shared || !entrant.shared) rivals.push_back(holder(other));
  }
  const auto& took = rivals.size() == 1 ? msg::kDoubleHold : msg::kDoubleHoldMany;
  const Phrase clause = (entrant.asked ? took : msg::kWentInUnasked)(
      holder(entrant), join(rivals, msg::kListComma, msg::kListAnd));
  return mixed || scenario.holders == 1 ? clause
                                        : msg::kAside(clause, msg::kHoldersAllowed(scenario.holders));
}

Phrase outcome(const event::Violated& violated, const Scenario& scenario, const RunView& view) {
  const DisplayNames display(scenario);
  const Phrase who = is_client(violated.thread.client) ? display.name(violated.thread) : Phrase{};
  const bool other_is_named =
      violated.other && is_client(violated.other) && violated.other != violated.thread.client;
  const Phrase other = other_is_named ? DisplayNames::name(*violated.other) : msg::kAnother();
  const Purchase purchase = view.purchase_of(violated.thread);
  switch (violated.property) {
    case Property::double_hold: {
      // It follows the Entered that broke the rule.
      const Phrase clause =
          view.beliefs().empty() ? Phrase{} : intrusion_clause(view.beliefs().back(), view, scenario);
      return clause.empty() ? msg::kDoubleHold(who, other) : clause;
    }
    case Property::oversell: {
      const Phrase clause =
          msg::kOversell(who, view.products().at(purchase.product - 1).orders, scenario.stock);
      return scenario.products > 1 ? msg::kAside(clause, msg::kProduct(purchase.product)) : clause;
    }
    case Property::lost_update:
      return msg::kLostUpdate(who, other);
    case Property::duplicate_order:
      return msg::kDuplicateOrder(who, msg::kUser(purchase.user));
    case Property::foreign_release:
      return msg::kForeignRelease(who, other);
    case Property::stuck:
      if (violated.late) return msg::kStillBlocked(who, scenario.recovery.value_or(Millis{}));
      if (violated.period == Millis{0}) return msg::kWaitsForEver(who);
      return violated.period ? msg::kAside(msg::kStuck(who), msg::kLoopRepeats(*violated.period))
                             : msg::kStuck(who);
    case Property::no_progress:
      if (violated.period == Millis{0}) return msg::kNeverEnds(who);
      return violated.period ? msg::kAside(msg::kNeverEnds(who), msg::kLoopRepeats(*violated.period))
                             : msg::kNoProgress(who);
    case Property::invariant:
      return invariant_clause(violated.message);
  }
  broken("every property has an outcome");
}

}  // namespace locklab
