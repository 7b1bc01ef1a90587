#include "sim/run.hpp"

#include <algorithm>

namespace locklab {
namespace {

std::optional<Narrator> narrator_for(const Scenario& scenario, Observer* observer) {
  if (observer == nullptr) return std::nullopt;
  return Narrator(scenario, *observer);
}

// The request that has not ended; in the aftermath, the newcomer's.
ThreadId waiter(const World& world) {
  const std::vector<Process>& processes = world.state().processes;
  if (world.state().phase == Phase::aftermath) return {static_cast<ClientId>(processes.size() - 1)};
  for (std::size_t client = 0; client < processes.size(); ++client) {
    const auto slot =
        std::ranges::find_if(processes[client].threads, &Thread::alive) - processes[client].threads.begin();
    if (processes[client].running() && slot < world.scenario().threads) {
      return {static_cast<ClientId>(client), static_cast<std::uint8_t>(slot)};
    }
  }
  return {};
}

}  // namespace

std::int64_t Run::RolledTimeline::draw(std::int64_t low, std::int64_t high) {
  if (drawn == nullptr) return low;
  if (drawn->size() < given.size()) return drawn->emplace_back(std::clamp(given[drawn->size()], low, high));
  return drawn->emplace_back(dice ? dice(low, high) : low);
}

Run::Run(Stage& stage, Observer* observer)
    : narrator_(narrator_for(stage.scenario, observer)), world_(stage, time_, narrator()) {
  constexpr std::size_t kUsualLength = 64;
  schedule_.reserve(kUsualLength);
  world_.enabled(options_);
}

const Option* Run::find(const Choice& choice) const {
  const auto option = std::ranges::find(options_, choice, &Option::choice);
  return option == options_.end() ? nullptr : &*option;
}

Instant Run::earliest(const Option& option) const {
  return option.earliest ? std::max(now(), KnownTimeline::instant(*option.earliest)) : now();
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

void Run::take(Choice choice, Instant at, std::span<const std::int64_t> draws) {
  ensure(allows(choice, at), "a driver takes only open choices, within their times");
  time_.move_to(at);
  if (narrator_) narrator_->move_to(at);
  time_.given = draws;
  time_.drawn = &schedule_.emplace_back(TimedChoice{at, choice}).draws;
  violated_ |= world_.apply(choice, time_, narrator());
  world_.enabled(options_);
}

Schedule Run::decided() const {
  return {schedule_.begin(),
          schedule_.begin() + static_cast<std::ptrdiff_t>(std::min(decided_, schedule_.size()))};
}

void Run::give_up(std::size_t decided) {
  decided_ = decided;
  const std::optional<Property> property = world_.awaited();
  if (!property) return;
  violated_.add(*property);
  if (narrator_) narrator_->tell_violation({*property, waiter(world_)});
}

}  // namespace locklab
