#include "sim/studies/game/game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"
#include "model/trace/event_recorder.hpp"
#include "model/world/pack.hpp"
#include "model/world/world.hpp"
#include "sim/check/registry.hpp"
#include "sim/run/confirm.hpp"
#include "sim/run/record.hpp"
#include "sim/studies/game/timeline.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kGameCannotFollow{"{0} {1}, which a game cannot follow: use locklab test",
                                            "{0} {1}，游戏无法跟踪：请改用 locklab test"};

}  // namespace locklab::err

namespace locklab {
namespace {

struct EventList final : Observer {
  void see(const Event& event) override { events.push_back(event); }
  std::vector<Event> events;
};

// What a cause may name of the way to a position. Ways that differ in it lead to different positions.
struct Past {
  std::set<ClientId> crashed;
  std::set<std::string> facts;
  int turns = 0;

  void add(const Game::Turn& turn) {
    ++turns;
    const Choice choice = turn.choice.value_or(Choice{Move::look});
    const std::size_t mover = index(choice.thread.client);
    if (choice.move == Move::crash) crashed.insert(choice.thread.client);
    if (is_stroke(choice.move) || form_of(choice.move).follows_fault) {
      facts.insert(fmt::format("{} {} {} {}", form_of(choice.move).name, mover, index(choice.node),
                               choice.amount.count()));
    }
    for (const Event& event : turn.events) {
      if (const auto* gone = std::get_if<event::KeyExpired>(&event.what))
        facts.insert(fmt::format("expired {} {}", index(gone->writer.value_or(kSetupClient)), gone->key));
      if (const auto* gone = std::get_if<event::KeyChanged>(&event.what); gone != nullptr && !gone->value)
        facts.insert(fmt::format("gone {} {} {}", is_thread_move(choice.move), mover, gone->key));
    }
  }
  [[nodiscard]] std::string key() const { return fmt::format("{}", fmt::join(facts, "\n")); }
};

std::vector<Game::Client> clients_of(const World& world, const Past& past) {
  std::vector<Game::Client> all;
  for (std::size_t place = 0; place < world.clients(); ++place) {
    const auto id = static_cast<ClientId>(place);
    const ClientView client = world.client(id);
    all.push_back({client.is_running(), client.has_finished(), past.crashed.contains(id), client.is_paused(),
                   !client.holds().empty()});
  }
  return all;
}

struct GameTooLarge {};

class GameMaker {
 public:
  GameMaker(Game& game, Approximation approximation, GameLimits limits)
      : game_(game),
        limits_(limits),
        compiled_(game.design, Values::open_times),
        programs_(compiled_, game.scenario, registry_, sights_of(game.design, game.scenario)),
        context_(game.design, programs_, game.scenario, std::move(approximation)),
        confirmer_(game.design, game.scenario) {}

  void make() {
    EventList setup;
    EventRecorder recorder(game_.scenario, setup);
    World world(context_, time_, &recorder);
    if (game_.goal == Property::no_progress) world.apply({Move::take_turns}, time_, &recorder);
    time_.forks = limits_.offers_outcomes;
    game_.setup = std::move(setup.events);
    place_of(world, {}, false, 0);
    for (std::size_t place = 0; place < game_.positions.size(); ++place) {
      if (game_.positions[place].won) continue;
      world = worlds_[place];
      std::vector<Option> options;
      world.enabled(options);
      for (const Option& option : options) {
        const Move move = option.choice.move;
        const bool is_due = option.earliest.value_or(Moment{}).offset <= Millis{0};
        if (is_due && form_of(move).rules != Rules::judge) add_outcomes(place, world, {option.choice});
        if (move == Move::newcomer && place > 0) tested_.push_back(place);
      }
      if (const auto span = next_instant(world, options)) add_outcomes(place, world, {.passes = *span});
    }
    for (const std::size_t place : tested_) add_test_of_stuck(place);
    add_counterexamples();
  }

 private:
  // None if something must happen first, or nothing waits for time to pass.
  std::optional<Millis> next_instant(const World& world, const std::vector<Option>& options) {
    std::optional<Millis> next;
    std::optional<Millis> nap;
    const auto consider = [&](Millis span) {
      if (span > Millis{0}) next = std::min(next.value_or(span), span);
    };
    if (std::ranges::any_of(options,
                            [](const Option& it) { return it.latest && it.latest->offset <= Millis{0}; }))
      return std::nullopt;
    world.pack(packed_);
    for (const auto& [moment, timing] : packed_.moments) {
      if (timing == Timing::not_before && is_oversleepable(moment, options)) {
        if (moment.offset > Millis{0}) nap = std::min(nap.value_or(moment.offset), moment.offset);
      } else if (timing != Timing::measured) {
        consider(moment.offset + Millis{timing == Timing::compared ? 1 : 0});
      }
    }
    for (const SymbolicTime& known_time : world.symbols().times) {
      if (known_time.style == 0) consider(known_time.moment.offset + game_.scenario.lease + Millis{1});
      if (known_time.style != 0) consider(known_time.moment.offset + Millis{1});
    }
    return next ? next : nap;
  }

  static bool is_oversleepable(Moment moment, const std::vector<Option>& options) {
    return std::ranges::any_of(
        options, [&](const Option& it) { return it.choice.move == Move::wake && it.earliest == moment; });
  }

  void add_outcomes(std::size_t from, const World& world, const Game::Turn& turn) {
    const std::size_t first = game_.positions[from].turns.size();
    do {
      add_turn(from, world, turn);
      std::vector<Game::Turn>& turns = game_.positions[from].turns;
      if (turns.size() > first &&
          std::ranges::count(std::span(turns).subspan(first), turns.back().to, &Game::Turn::to) > 1)
        turns.pop_back();
    } while (time_.next_outcome());
    const auto outcomes = std::span(game_.positions[from].turns).subspan(first);
    for (int number = 0; Game::Turn & one : outcomes) one.outcome = outcomes.size() > 1 ? ++number : 0;
  }

  void add_turn(std::size_t from, World world, Game::Turn turn) {
    EventList told;
    EventRecorder recorder(game_.scenario, told);
    world.tell_servers(recorder);
    told.events.clear();
    time_.passed_since_position = turn.passes;
    recorder.move_to(Instant{turn.passes});
    Properties violated;
    const auto take = [&](const Choice& choice) {
      time_.drawn.clear();
      violated |= world.apply(choice, time_, &recorder);
      turn.choices.push_back({{}, choice, time_.drawn});
    };
    const Choice first = turn.choice.value_or(Choice{Move::look});
    take(first);
    if (game_.scenario.latency == Millis{0} && (form_of(first.move).runs_call || is_thread_move(first.move)))
      follow_through(world, first, take);
    turn.events = std::move(told.events);
    Past past = pasts_[from];
    past.add(turn);
    spell_times(turn.events, world.symbols());
    turn.to = place_of(world, std::move(past), violated.has(game_.goal), from);
    time_.passed_since_position = {};
    if (turn.to != from) game_.positions[from].turns.push_back(std::move(turn));
  }

  // A reply is seen at once, and a request that arrives or wakes goes as far as its first call.
  static void follow_through(const World& world, const Choice& first, const auto& take) {
    const auto waits_for = [&](Wait wait) {
      const ClientView client = world.client(first.thread.client);
      return form_of(first.move).thread && !client.is_paused() && client.wait_of(first.thread.slot) == wait;
    };
    const bool sets_out = first.move == Move::arrive || first.move == Move::wake;
    if (sets_out && waits_for(Wait::sending) && !world.scenario().faults.meets(kOfMessages))
      take({Move::execute, first.thread});
    if (waits_for(Wait::receiving)) take({Move::receive, first.thread});
  }

  // The shortest way to the position, and then the turn, as a real run; null if that violates nothing.
  std::shared_ptr<const Trace> counterexample_by(std::size_t place, const Game::Turn& last) {
    std::vector<const Game::Turn*> turns = way_to(game_, place);
    turns.push_back(&last);
    Suspect suspect{.pace = usual_paces(game_.scenario).front(), .most_steps = kShortLassoSearch};
    if (game_.goal == Property::no_progress) suspect.schedule.push_back({{}, {Move::take_turns}});
    Instant now{};
    for (const Game::Turn* turn : turns) {
      now += turn->passes;
      for (const TimedChoice& step : turn->choices) suspect.schedule.emplace_back(step).at = now;
    }
    const std::optional<Suspect> exact = confirmer_.confirm(suspect, game_.goal).exact;
    return exact ? std::make_shared<Trace>(confirmer_.trace(*exact, game_.goal)) : nullptr;
  }

  // No step shows that a lock is stuck, so the player ends the game by asking.
  void add_test_of_stuck(std::size_t place) {
    const Game::Position& position = game_.positions[place];
    if (std::ranges::any_of(position.clients, &Game::Client::inside)) return;
    Game::Turn turn{
        .choice = Choice{Move::newcomer}, .choices = {{{}, {Move::newcomer}}}, .to = game_.positions.size()};
    turn.counterexample = counterexample_by(place, turn);
    Game::Position end{position.clients, position.servers, turn.counterexample != nullptr};
    end.parent = place;
    end.parents_turn = position.turns.size();
    game_.positions[place].turns.push_back(std::move(turn));
    game_.positions.push_back(std::move(end));
  }

  // Wins that are alike in their past and in who violates share one.
  void add_counterexamples() {
    std::map<std::string, std::shared_ptr<const Trace>> known;
    for (std::size_t place = 0; place < pasts_.size(); ++place) {
      for (Game::Turn& turn : game_.positions[place].turns) {
        if (!game_.positions[turn.to].won || turn.counterexample) continue;
        std::string likeness = pasts_[turn.to].key();
        for (const Event& event : turn.events) {
          if (const auto* it = std::get_if<event::Violated>(&event.what)) {
            likeness += fmt::format("\n{} {} {}", index(it->thread.client), it->thread.slot,
                                    index(it->other.value_or(kSetupClient)));
          }
        }
        const auto [entry, fresh] = known.try_emplace(likeness);
        if (fresh) entry->second = counterexample_by(place, turn);
        turn.counterexample = entry->second;
      }
    }
  }

  // The position of this state, seen from the time that has passed. All that is long past is alike.
  std::size_t place_of(World world, Past past, bool won, std::size_t parent) {
    constexpr int kMostTurns = 200;
    world.tidy(time_);
    world.pack(packed_);
    std::string key = packed_.bytes + (won ? '!' : '.');
    put_text(key, past.key());
    std::vector<Moment> moments;
    for (const auto& [moment, timing] : packed_.moments) {
      const Millis memory = timing == Timing::measured ? game_.scenario.lease + Millis{1}
                                                       : Millis{timing == Timing::compared ? 1 : 0};
      moments.push_back(GameTimeline::in(std::max(time_.between(time_.now(), moment), -memory)));
      put_number(key, moments.back().offset.count());
    }
    const auto [known, fresh] = places_.try_emplace(std::move(key), game_.positions.size());
    if (!fresh) return known->second;
    if (game_.positions.size() == limits_.positions || past.turns > kMostTurns) throw GameTooLarge{};
    const std::size_t parents_turn = game_.positions.empty() ? 0 : game_.positions[parent].turns.size();
    world.unpack(packed_.bytes, moments);
    game_.positions.push_back({.clients = clients_of(world, past),
                               .servers = world.describe_servers(),
                               .won = won,
                               .parent = parent,
                               .parents_turn = parents_turn});
    worlds_.push_back(std::move(world));
    pasts_.push_back(std::move(past));
    return known->second;
  }

  static constexpr Faults kOfMessages{Fault::lost_reply, Fault::delay, Fault::partition};

  Game& game_;
  GameLimits limits_;
  CompiledDesign compiled_;
  checking::Registry registry_;
  MergedPrograms programs_;
  ModelContext context_;
  Confirmer confirmer_;
  GameTimeline time_;
  Packed packed_;
  std::vector<World> worlds_;  // by position
  std::vector<Past> pasts_;
  std::vector<std::size_t> tested_;  // the positions in which newcomers may be sent in
  std::unordered_map<std::string, std::size_t> places_;
};

void count_turns_to_win(std::vector<Game::Position>& positions) {
  std::vector<std::vector<std::size_t>> sources(positions.size());
  std::deque<std::size_t> reached;
  for (std::size_t place = 0; place < positions.size(); ++place) {
    for (const Game::Turn& turn : positions[place].turns) sources[turn.to].push_back(place);
    if (positions[place].won) positions[reached.emplace_back(place)].to_win = 0;
  }
  for (; !reached.empty(); reached.pop_front()) {
    for (const std::size_t source : sources[reached.front()]) {
      if (!positions[source].to_win)
        positions[reached.emplace_back(source)].to_win = positions[reached.front()].to_win.value_or(0) + 1;
    }
  }
}

}  // namespace

std::vector<const Game::Turn*> way_to(const Game& game, std::size_t place) {
  std::vector<const Game::Turn*> turns;
  for (; place != 0; place = game.positions[place].parent)
    turns.push_back(&game.positions[game.positions[place].parent].turns[game.positions[place].parents_turn]);
  std::ranges::reverse(turns);
  return turns;
}

std::optional<Game> make_game(const Design& design, Scenario scenario, Property goal, GameLimits limits) {
  scenario.properties = {goal};
  // A mistake at the top level or in setup() is best told by a plain run.
  record_run(design, scenario, nullptr, [](Run&) {});
  Game game{design, std::move(scenario), goal};
  Approximation approximation{.open_times = true, .loads_scripts = false, .tracks_writes = false};
  if (limits.oversleeps) approximation.oversleeps = Approximation::Oversleep::if_idle;
  while (game.positions.empty()) {
    try {
      GameMaker(game, approximation, limits).make();
    } catch (const GameTooLarge&) {
      return std::nullopt;
    } catch (const DesignMistake& mistake) {
      throw InputError(describe(mistake, design));
    } catch (const Unrepresentable& refusal) {
      if (refusal.cause != Unrepresentable::Cause::scripts && refusal.cause != Unrepresentable::Cause::waits)
        throw InputError(err::kGameCannotFollow(design.file, Diagnostic(info_of(refusal.obstacle).what, {})));
      (refusal.cause == Unrepresentable::Cause::scripts ? approximation.loads_scripts
                                                        : approximation.tracks_writes) = true;
      game.positions.clear();
    }
  }
  count_turns_to_win(game.positions);
  return game;
}

}  // namespace locklab
