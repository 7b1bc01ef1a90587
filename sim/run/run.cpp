#include "sim/run/run.hpp"

#include <algorithm>

#include "sim/memo/world_memo.hpp"

namespace locklab {
namespace {

std::optional<EventRecorder> recorder_for(const Scenario& scenario, Observer* observer) {
  if (observer == nullptr) return std::nullopt;
  return EventRecorder(scenario, *observer);
}

}  // namespace

std::int64_t Run::RolledTimeline::draw(std::int64_t low, std::int64_t high) {
  ++fair_draws;
  return roll(low, high);
}

std::int64_t Run::RolledTimeline::pick(std::int64_t count, std::int64_t usual) {
  if (usual_when == Usual::always || (usual_when == Usual::by_default && drawn->size() >= given.size()))
    return drawn->emplace_back(usual);
  return roll(0, count - 1);
}

std::int64_t Run::RolledTimeline::roll(std::int64_t low, std::int64_t high) {
  if (drawn->size() < given.size()) return drawn->emplace_back(std::clamp(given[drawn->size()], low, high));
  return drawn->emplace_back(dice ? dice(low, high) : low);
}

bool Run::RolledTimeline::in_order(Moment first, Moment second) {
  const bool ordered = KnownTimeline::in_order(first, second);
  if (compared != nullptr) compared->push_back(ordered);
  return ordered;
}

Run::Run(ModelContext& context, Observer* observer, Dice for_setup)
    : context_(&context), recorder_(recorder_for(context.scenario, observer)) {
  set_up(std::move(for_setup));
}

Run::Run(ModelContext& context, WorldMemo& memo, Dice for_setup) : context_(&context), memo_(&memo) {
  set_up(std::move(for_setup));
}

void Run::set_up(Dice dice) {
  constexpr std::size_t kUsualLength = 64;
  constexpr std::size_t kUsualOptions = 16;
  schedule_.reserve(kUsualLength);
  options_.reserve(kUsualOptions);

  time_.dice = std::move(dice);
  time_.drawn = &schedule_.emplace_back(TimedChoice{.choice = {Move::setup}}).draws;
  if (memo_ != nullptr) {
    memo_->set_up(*context_, time_, options_);
  } else {
    world_.emplace(*context_, time_, recorder());
  }
  time_.dice = {};
  if (schedule_.front().draws.empty()) schedule_.clear();
  list_options();
}

// The memo lists them as it goes.
void Run::list_options() {
  if (world_) world_->enabled(options_);
  constexpr Moment kNever{0, Millis::max()};
  Millis deadline = kNever.offset;
  Millis first_wake = kNever.offset;
  for (const Option& option : options_) {
    deadline = std::min(deadline, (option.latest ? *option.latest : kNever).offset);
    if (option.choice.move == Move::wake)
      first_wake = std::min(first_wake, option.earliest.value_or(Moment{}).offset);
  }
  deadline_ = Instant{deadline};
  first_wake_ = Instant{first_wake};
}

Phase Run::phase() const { return world_ ? world_->phase() : memo_->shape(Part::head).phase; }

std::optional<Property> Run::awaited() const {
  return world_ ? world_->awaited() : memo_->shape(Part::head).awaited;
}

bool Run::has_faults_left() const {
  return world_ ? world_->has_faults_left() : memo_->shape(Part::head).has_faults_left;
}

bool Run::widens_fault(const Option& option) const {
  return world_ ? world_->widens_fault(option.choice) : memo_->widens_fault(&option - options_.data());
}

bool Run::holds_lock(ClientId client) const {
  return world_ ? !world_->client(client).holds().empty()
                : (memo_->shape(Part::monitors).holders >> index(client) & 1U) != 0;
}

std::vector<std::optional<Moment>> Run::key_expiries(NodeId node) const {
  if (world_) return world_->key_expiries(node);
  std::vector<std::optional<Moment>> expiries = memo_->shape(part_of(node)).key_expiries;
  for (std::optional<Moment>& expires : expiries) {
    if (expires) expires = memo_->actual(*expires);
  }
  return expiries;
}

const Option* Run::most_urgent() const {
  const auto urgent = std::ranges::find_if(options_, [this](const Option& option) {
    return option.latest && KnownTimeline::instant(*option.latest) == deadline_;
  });
  return urgent == options_.end() ? nullptr : &*urgent;
}

bool Run::allows(const Choice& choice, Instant at) const {
  const Option* option = find(choice);
  return option != nullptr && is_in_time(*option, at);
}

std::set<Instant> Run::key_expiries() const {
  std::set<Instant> all;
  for (int node = 0; node < scenario().nodes; ++node) {
    for (const std::optional<Moment>& expires : key_expiries(static_cast<NodeId>(node))) {
      if (expires) all.insert(KnownTimeline::instant(*expires));
    }
  }
  return all;
}

void Run::take(Choice choice, Instant at, std::span<const std::int64_t> draws) {
  const Option* option = find(choice);
  if (option == nullptr) broken("a driver takes only open choices");
  take_option(*option, at, draws);
}

void Run::take_option(const Option& option, Instant at, std::span<const std::int64_t> draws) {
  if (!is_in_time(option, at)) broken("a driver takes a choice only within its times");
  if (std::max(now(), first_wake_) < at &&
      context_->approximation.oversleeps != Approximation::Oversleep::never)
    ++oversleeps_;
  time_.move_to(at);
  if (recorder_) recorder_->move_to(at);
  time_.given = draws;
  TimedChoice& step = schedule_.emplace_back();
  step.at = at;
  step.choice = option.choice;
  time_.drawn = &step.draws;
  violated_ |= world_ ? world_->apply(step.choice, time_, recorder())
                      : memo_->take(&option - options_.data(), time_, options_);
  list_options();
}

bool Run::take_all(std::span<const TimedChoice> choices, Millis shift) {
  return std::ranges::all_of(choices, [&](const TimedChoice& step) {
    if (step.choice.move == Move::setup) return true;
    if (!allows(step.choice, step.at + shift)) return false;
    take(step.choice, step.at + shift, step.draws);
    return true;
  });
}

std::vector<ThreadId> Run::oversleepers(Instant at) const {
  std::vector<ThreadId> late;
  for (const Option& option : options_) {
    if (oversleeps_until(option, at)) late.push_back(option.choice.thread);
  }
  return late;
}

void Run::loop_for_ever(std::size_t choices, Millis period) {
  const std::optional<Property> property = awaited();
  if (!property) broken("only a run that awaits something loops for ever");
  loop_ = {schedule_.size() - choices, period};
  violated_.add(*property);
  if (recorder_)
    recorder_->tell_violation({.property = *property, .thread = world().waiter(), .period = period});
}

void Run::restore(const Packed& packed, std::span<const Moment> moments, Instant at) {
  own_world().unpack(packed.bytes, moments);
  time_.move_to(at);
  list_options();
}

Run::Dice setup_dice(const Schedule& schedule) {
  if (schedule.empty() || schedule.front().choice.move != Move::setup) return {};
  return
      [draws = schedule.front().draws, next = std::size_t{0}](std::int64_t low, std::int64_t high) mutable {
        return next < draws.size() ? std::clamp(draws[next++], low, high) : low;
      };
}

}  // namespace locklab
