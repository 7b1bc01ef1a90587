#include "sim/run/run.hpp"

#include <algorithm>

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
    : recorder_(recorder_for(context.scenario, observer)),
      world_(set_up(context, std::move(for_setup))),
      may_oversleep_(context.approximation.oversleeps != Approximation::Oversleep::never) {
  constexpr std::size_t kUsualOptions = 16;
  options_.reserve(kUsualOptions);
  world_.enabled(options_);
}

World Run::set_up(ModelContext& context, Dice dice) {
  constexpr std::size_t kUsualLength = 64;
  schedule_.reserve(kUsualLength);

  time_.dice = std::move(dice);
  time_.drawn = &schedule_.emplace_back(TimedChoice{.choice = {Move::setup}}).draws;
  World world(context, time_, recorder());
  time_.dice = {};
  if (schedule_.front().draws.empty()) schedule_.clear();
  return world;
}

const Option* Run::most_urgent() const {
  const Option* urgent = nullptr;
  Millis soonest = Millis::max();
  for (const Option& option : options_) {
    if (option.latest && option.latest->offset < soonest) {
      urgent = &option;
      soonest = option.latest->offset;
    }
  }
  return urgent;
}

Instant Run::deadline() const {
  const Option* urgent = most_urgent();
  return urgent != nullptr && urgent->latest ? KnownTimeline::instant(*urgent->latest) : Instant::max();
}

bool Run::allows(const Choice& choice, Instant at) const {
  const Option* option = find(choice);
  return option != nullptr && at >= earliest(*option) && at <= deadline();
}

std::set<Instant> Run::key_expiries() const {
  std::set<Instant> all;
  for (int node = 0; node < world_.scenario().nodes; ++node) {
    for (const std::optional<Moment>& expires : world_.key_expiries(static_cast<NodeId>(node))) {
      if (expires) all.insert(KnownTimeline::instant(*expires));
    }
  }
  return all;
}

void Run::take(Choice choice, Instant at, std::span<const std::int64_t> draws) {
  ensure(allows(choice, at), "a driver takes only open choices, within their times");
  if (may_oversleep_ && at > now() &&
      std::ranges::any_of(options_, [&](const Option& it) { return oversleeps_until(it, at); }))
    ++oversleeps_;
  time_.move_to(at);
  if (recorder_) recorder_->move_to(at);
  time_.given = draws;
  time_.drawn = &schedule_.emplace_back(TimedChoice{at, choice}).draws;
  violated_ |= world_.apply(choice, time_, recorder());
  world_.enabled(options_);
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
  const std::optional<Property> property = world_.awaited();
  if (!property) broken("only a run that awaits something loops for ever");
  loop_ = {schedule_.size() - choices, period};
  violated_.add(*property);
  if (recorder_)
    recorder_->tell_violation({.property = *property, .thread = world_.waiter(), .period = period});
}

void Run::restore(const Packed& packed, std::span<const Moment> moments, Instant at) {
  world_.unpack(packed, moments);
  time_.move_to(at);
  world_.enabled(options_);
}

Run::Dice setup_dice(const Schedule& schedule) {
  if (schedule.empty() || schedule.front().choice.move != Move::setup) return {};
  return
      [draws = schedule.front().draws, next = std::size_t{0}](std::int64_t low, std::int64_t high) mutable {
        return next < draws.size() ? std::clamp(draws[next++], low, high) : low;
      };
}

}  // namespace locklab
