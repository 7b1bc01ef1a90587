#include "sim/check/expander.hpp"

#include <algorithm>

#include "model/support/bytes.hpp"
#include "model/support/unrepresentable.hpp"
#include "sim/check/edge_label.hpp"
#include "sim/check/symmetry.hpp"
#include "sim/run/run.hpp"

namespace locklab::checking {
namespace {

bool is_entangled(const StateVector& state) {
  return state.which_have(Trait::entangled, state.parts() & ~kProcessParts) != 0;
}

}  // namespace

Expander::Expander(const Design& design, const CompiledDesign& compiled, const Scenario& scenario,
                   const Precision& precision, ProgramRegistry& registry, Shapes& shapes, SharedMemo& memo)
    : precision_(precision),
      programs_(compiled, scenario, registry, sights_of(design, scenario)),
      context_(design, programs_, scenario,
               {true, precision.reductions.tokens, precision.scripts, precision.waits,
                precision.oversleeps ? Approximation::Oversleep::if_idle : Approximation::Oversleep::never,
                precision.exact_sleeps, precision.estimates, precision.strangers, precision.outsiders}),
      shapes_(shapes, context_, programs_, precision_),
      state_(World(context_)),
      rules_(context_, precision_.reductions, state_, time_, shapes_, memo),
      projection_(precision.horizon) {}

void Expander::start(const Visit& visit) {
  time_.base().assign_unbounded(1);
  open_.clear();
  do {
    begin();
    try {
      rules_.set_up();
    } catch (const DesignMistake&) {
      require_exact_counts();
      throw;
    }
    if (!time_.branches().empty()) require_exact_counts();
    store();
    visit(next_);
  } while (time_.next_branch());
}

// Of the lines that have run. In setup() an estimate would save nothing, and let a loop go on for ever.
void Expander::require_exact_counts() const {
  std::vector<bool> ran;
  programs_.add_ran(ran);
  for (std::size_t address = 0; address < ran.size(); ++address) {
    const Instruction& instruction = programs_.design().code.instructions[address];
    const Estimate count{Estimate::Kind::count, instruction.line};
    if (ran[address] && instruction.counts != Counts::no && precision_.estimates.allow(count))
      throw Unrepresentable{.cause = Unrepresentable::Cause::estimate, .line = count.line, .estimate = count};
  }
}

const StateVector& Expander::load(const StateBytes& state) {
  state_.decode(state, shapes_);
  return state_;
}

World Expander::unpack(const StateBytes& state) {
  load(state);
  World world(context_);
  each_part(state_.parts(), [&](Part part) {
    const std::vector<Symbol> symbols(state_.symbols(part).begin(), state_.symbols(part).end());
    std::vector<Moment> moments;
    for (const MomentRef ref : state_.moments(part)) moments.push_back(state_.moment(ref).moment);
    world.unpack(part, {state_.shape(part).bytes(), moments, symbols, precision_.reductions.tokens});
  });
  return world;
}

void Expander::expand(const StateBytes& state, std::optional<Move> only, const Visit& visit,
                      SleepSet sleep_set) {
  load(state);
  const ZoneView zone(state.zone);
  time_.base().assign(zone);
  base_instants_ = zone.instants();
  base_entangled_ = context_.scenario.latency == Millis{0} && is_entangled(state_);
  const std::optional<Property> at_stake = rules_.list(open_);
  next_.ordinal = 0;
  if (!only && at_stake && std::ranges::all_of(open_, is_optional, &OpenChoice::option)) {
    begin();
    next_.deadlocked = true;
    next_.violated = {*at_stake};
    return visit(next_);
  }
  for (const OpenChoice& open : open_) {
    const Choice& choice = open.option().choice;
    if ((only ? choice.move != *only : begins_test(choice.move)) || sleep_set.has(choice)) continue;
    if (!is_redundant(open)) try_choice(open, visit);
  }
}

bool Expander::is_redundant(const OpenChoice& open) const {
  const ClientId client = open.option().choice.thread.client;
  return open.offer->can_wait ||
         (precision_.reductions.symmetry && std::cmp_less(index(client), context_.scenario.clients) &&
          has_idle_twin(state_, client));
}

void Expander::try_choice(const OpenChoice& open, const Visit& visit) {
  do {
    const Taken* taken = take(open, true);
    if (taken == nullptr) return;
    if (taken->hides_runs) {
      time_.cut_branches(rules_.depth_before_reply());
      state_.rewind();
      taken = take(open, false);
    }
    finish(open, *taken);
    visit(next_);
    ++next_.ordinal;
    state_.rewind();
  } while (time_.next_branch());
}

void Expander::begin() {
  time_.begin(recording_ ? &next_.assumed : nullptr);
  next_.steps.clear();
  next_.counts = false;
  next_.served = false;
  next_.mistaken = false;
  next_.deadlocked = false;
  next_.label.clear();
  next_.violated = {};
  next_.guesses = {};
  next_.sleep_set = {};
  if (!recording_) return;
  // The zone has these already, but real times must meet them too.
  for (const OpenChoice& open : open_) {
    if (open.option().latest) time_.assume(time_.now(), open.latest);
  }
}

// Gives null if its time cannot have come.
const Taken* Expander::take(const OpenChoice& open, bool deliver_reply) {
  begin();
  if (open.option().earliest && !time_.assume(open.earliest, time_.now())) return nullptr;
  return &rules_.take(*open.offer, deliver_reply);
}

void Expander::finish(const OpenChoice& open, const Taken& taken) {
  next_.counts = taken.counts;
  next_.violated = taken.violated;
  next_.mistaken = taken.mistaken;
  next_.served = taken.served;
  next_.guesses = taken.guesses;
  record(taken);
  if (taken.mistaken) return;
  if (precision_.reductions.idle_calls) take_idle_calls(open.option().choice);
  rules_.drop_expired_keys();
  if (precision_.outsiders) rules_.leave_keys_to_outsiders();
  // What widening or a view adds has no other order.
  if (store() && taken.may_commute && !precision_.outsiders && !time_.widened() && !base_entangled_ &&
      !is_entangled(state_)) {
    const ClientId mover = open.option().choice.thread.client;
    const auto place = std::ranges::find(next_.order, mover) - next_.order.begin();
    next_.sleep_set =
        SleepSet::after(state_, next_.order.empty() ? mover : static_cast<ClientId>(place), taken.reached);
  }
  if (taken.may_loop) label_edge(open, taken.waits);
}

void Expander::record(const Taken& taken) {
  if (!recording_) return;
  for (const Step& step : taken.steps)
    next_.steps.push_back({step.choice, rules_.actual(step.at), step.draws_end});
}

void Expander::take_idle_calls(const Choice& after) {
  const ClientId client = after.thread.client;
  if ((!is_thread_move(after.move) && after.move != Move::resume) ||
      std::cmp_equal(index(client), context_.scenario.clients))
    return;
  // A loop of them would have no end.
  for (int left = context_.scenario.nodes; left > 0; --left) {
    const Taken* taken = rules_.take_idle_call(client);
    if (taken == nullptr) break;
    next_.counts = true;
    next_.violated |= taken->violated;
    next_.guesses.add(taken->guesses);
    record(*taken);
  }
  time_.come_back();
}

// Gives whether all symbolic times are still known exactly.
bool Expander::store() {
  if (precision_.reductions.symmetry) {
    order_clients(state_, context_.scenario.clients, time_, next_.order);
    if (!std::ranges::is_sorted(next_.order)) state_.rename_clients(next_.order, shapes_);
  }
  state_.encode(next_.state);
  if (recording_) {
    next_.moments.clear();
    for (const MomentRef ref : state_.encoded_moments()) next_.moments.push_back(state_.moment(ref));
  }
  return projection_.project(time_, state_, next_.state.zone);
}

void Expander::label_edge(const OpenChoice& open, bool waits) {
  EdgeLabel label{.waits = waits,
                  .counts_started = next_.guesses.counts_started,
                  .counts_advanced = next_.guesses.counts_advanced};
  // One who dozes would really wake when it is due.
  const auto is_overslept = [this](Moment moment) {
    return std::ranges::any_of(open_, [&](const OpenChoice& it) {
      return it.option().choice.move == Move::wake && it.option().earliest && it.earliest == moment;
    });
  };
  const std::span<const MomentRef> after = state_.encoded_moments();
  for (std::size_t place = 0; place < std::min(base_instants_.size(), EdgeLabel::kMostMoments); ++place) {
    const Moment moment = OpenTimeline::at_instant(base_instants_[place]);
    if (time_.lead(time_.now(), moment) != kUnbounded || is_overslept(moment))
      label.bounding |= 1ULL << place;
    std::uint64_t& kept_as = label.kept_as.emplace_back();
    for (std::size_t later = 0; later < std::min(after.size(), EdgeLabel::kMostMoments); ++later)
      kept_as |= state_.moment(after[later]).moment == moment ? 1ULL << later : 0;
  }
  std::string way;
  put_number(way, &open - open_.data());
  for (const OpenTimeline::Branch& branch : time_.branches()) {
    if (branch.by_chance) label.draws.push_back({way, branch.taken, branch.count});
    put_number(way, branch.taken);
  }
  label.pack(next_.label);
}

}  // namespace locklab::checking
