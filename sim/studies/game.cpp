#include "sim/studies/game.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"
#include "model/trace/event_recorder.hpp"
#include "model/world/answers.hpp"
#include "model/world/pack.hpp"
#include "model/world/world.hpp"
#include "sim/check/registry.hpp"
#include "sim/run/record.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kGameTooLarge{
    "this game has over {0} positions, too many for a page: try --clients 2, --attempts 1, or one of the "
    "--faults at a time",
    "这个游戏的局面超过 {0} 个，一个页面放不下：请试试 --clients 2、--attempts 1，或每次只选一种 --faults"};
constexpr DiagnosticId<2> kGameCannotFollow{"{0} {1}, which a game cannot follow: use locklab test",
                                            "{0} {1}，游戏无法跟踪：请改用 locklab test"};

}  // namespace locklab::err

namespace locklab {
namespace {

// Known times that count from the present position, so that no date can be told.
class GameTimeline final : public Timeline {
 public:
  static constexpr Moment in(Millis span) { return {1, span}; }

  [[nodiscard]] Moment now() const override { return in(passed_since_position); }
  bool in_order(Moment first, Moment second) override { return between(first, second) >= Millis{0}; }
  Millis between(Moment from, Moment to) override {
    if (from.anchor != to.anchor) throw Unrepresentable{.obstacle = Obstacle::server_clock};
    return to.offset - from.offset;
  }
  std::int64_t draw(std::int64_t low, std::int64_t /*high*/) override { return low; }
  Moment somewhere(Moment earliest, Moment /*latest*/) override { return earliest; }
  Moment later_by(Moment base, Moment from, Moment to) override { return base + between(from, to); }

  Millis passed_since_position{};
};

struct EventList final : Observer {
  void see(const Event& event) override { events.push_back(event); }
  std::vector<Event> events;
};

// A clock reading is a symbol here. A reader sees it as "now+30s".
void spell_times(std::string& text, const SymbolTable& symbols) {
  for (SymbolPlace place = find_symbol(text, 0, false); place; place = find_symbol(text, 0, false)) {
    const auto known_time = std::ranges::find(symbols.times, place.symbol, &SymbolicTime::symbol);
    const Millis ahead = known_time != symbols.times.end() ? known_time->moment.offset : Millis{};
    text.replace(place.offset, place.end() - place.offset,
                 fmt::format("now{}{}", ahead < Millis{0} ? '-' : '+', duration_text(abs(ahead))));
  }
}

void spell_times(Reply& reply, const SymbolTable& symbols) {
  if (reply.is_span()) {
    const OpenSpan span = open_span(reply.bytes);
    reply = Reply::integer((symbols.moment_of(span.to).offset - symbols.moment_of(span.from).offset).count());
  }
  spell_times(reply.bytes, symbols);
  for (Reply& item : reply.items) spell_times(item, symbols);
}

void spell_times(std::vector<Event>& events, const SymbolTable& symbols) {
  for (Event& event : events) {
    std::visit(
        [&](auto& what) {
          if constexpr (requires { what.call; }) {
            for (std::string& word : what.call.words) spell_times(word, symbols);
          }
          if constexpr (requires { what.reply; }) spell_times(what.reply, symbols);
          if constexpr (requires { what.value; }) {
            if (what.value) spell_times(*what.value, symbols);
          }
        },
        event.what);
  }
}

std::vector<Game::Client> clients_of(const World& world) {
  std::vector<Game::Client> all;
  for (std::size_t place = 0; place < world.clients(); ++place) {
    const ClientView client = world.client(static_cast<ClientId>(place));
    all.push_back({client.is_running(), client.has_finished(), client.is_paused(), !client.holds().empty()});
  }
  return all;
}

class GameMaker {
 public:
  GameMaker(Game& game, Approximation approximation)
      : game_(game),
        compiled_(game.design, Values::open_times),
        programs_(compiled_, game.scenario, registry_, sights_of(game.design, game.scenario)),
        context_(game.design, programs_, game.scenario, std::move(approximation)) {}

  void make() {
    EventList setup;
    EventRecorder recorder(game_.scenario, setup);
    World world(context_, time_, &recorder);
    game_.setup = std::move(setup.events);
    place_of(world, false, 0, 0);
    for (std::size_t place = 0; place < game_.positions.size(); ++place) {
      if (game_.positions[place].won) continue;
      world = worlds_[place];
      std::vector<Option> options;
      world.enabled(options);
      for (const Option& option : options) {
        const bool is_due = option.earliest.value_or(Moment{}).offset <= Millis{0};
        if (is_due && option.choice.move != Move::look) add_turn(place, world, {option.choice});
      }
      if (const auto span = next_instant(world, options)) add_turn(place, world, {.passes = *span});
    }
  }

 private:
  // None if something must happen first, or nothing waits for time to pass.
  std::optional<Millis> next_instant(const World& world, const std::vector<Option>& options) {
    std::optional<Millis> next;
    const auto consider = [&](Millis span) {
      if (span > Millis{0}) next = std::min(next.value_or(span), span);
    };
    if (std::ranges::any_of(options,
                            [](const Option& it) { return it.latest && it.latest->offset <= Millis{0}; }))
      return std::nullopt;
    world.pack(packed_);
    for (const auto& [moment, timing] : packed_.moments) {
      if (timing != Timing::measured) consider(moment.offset + Millis{timing == Timing::compared ? 1 : 0});
    }
    for (const SymbolicTime& known_time : world.symbols().times) {
      if (!known_time.spelt) consider(known_time.moment.offset + game_.scenario.lease + Millis{1});
      if (known_time.spelt) consider(known_time.moment.offset + Millis{1});
    }
    return next;
  }

  void add_turn(std::size_t from, World world, Game::Turn turn) {
    EventList told;
    EventRecorder recorder(game_.scenario, told);
    world.tell_servers(recorder);
    told.events.clear();
    time_.passed_since_position = turn.passes;
    recorder.move_to(Instant{turn.passes});
    Properties violated = world.apply(turn.choice.value_or(Choice{Move::look}), time_, &recorder);
    if (turn.choice && (form_of(turn.choice->move).runs_call || is_thread_move(turn.choice->move)))
      violated |= follow_through(world, *turn.choice, recorder);
    turn.events = std::move(told.events);
    spell_times(turn.events, world.symbols());
    turn.to = place_of(world, violated.has(game_.goal), from, game_.positions[from].turns.size());
    time_.passed_since_position = {};
    if (turn.to != from) game_.positions[from].turns.push_back(std::move(turn));
  }

  // A reply is seen at once, and a request that arrives or wakes goes as far as its first call.
  Properties follow_through(World& world, const Choice& first, EventRecorder& recorder) {
    const auto waits_for = [&](Wait wait) {
      const ClientView client = world.client(first.thread.client);
      return form_of(first.move).thread && !client.is_paused() && client.wait_of(first.thread.slot) == wait;
    };
    Properties violated;
    const bool sets_out = first.move == Move::arrive || first.move == Move::wake;
    if (sets_out && waits_for(Wait::sending) && !world.scenario().faults.meets(kOfMessages))
      violated |= world.apply({Move::execute, first.thread}, time_, &recorder);
    if (waits_for(Wait::receiving)) violated |= world.apply({Move::receive, first.thread}, time_, &recorder);
    return violated;
  }

  // The position of this state, seen from the time that has passed. All that is long past is alike.
  std::size_t place_of(World world, bool won, std::size_t parent, std::size_t parents_turn) {
    world.tidy(time_);
    world.pack(packed_);
    std::string key = packed_.bytes + (won ? '!' : '.');
    std::vector<Moment> moments;
    for (const auto& [moment, timing] : packed_.moments) {
      const Millis memory = timing == Timing::measured ? game_.scenario.lease + Millis{1}
                                                       : Millis{timing == Timing::compared ? 1 : 0};
      moments.push_back(GameTimeline::in(std::max(time_.between(time_.now(), moment), -memory)));
      put_number(key, moments.back().offset.count());
    }
    const auto [known, fresh] = places_.try_emplace(std::move(key), game_.positions.size());
    if (!fresh) return known->second;
    if (game_.positions.size() == kMostPositions) {
      throw InputError(err::kGameTooLarge(kMostPositions));
    }
    world.unpack(packed_, moments);
    game_.positions.push_back({.clients = clients_of(world),
                               .servers = world.describe_servers(),
                               .won = won,
                               .parent = parent,
                               .parents_turn = parents_turn});
    worlds_.push_back(std::move(world));
    return known->second;
  }

  static constexpr Faults kOfMessages{Fault::lost_reply, Fault::delay, Fault::partition};

  Game& game_;
  CompiledDesign compiled_;
  checking::Registry registry_;
  MergedPrograms programs_;
  ModelContext context_;
  GameTimeline time_;
  Packed packed_;
  std::vector<World> worlds_;  // by position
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

Game make_game(const Design& design, Scenario scenario, Property goal) {
  scenario.latency = {};
  scenario.properties = {goal};
  // A mistake at the top level or in setup() is best told by a plain run.
  record_run(design, scenario, nullptr, [](Run&) {});
  Game game{design, std::move(scenario), goal};
  for (Approximation approximation{.open_times = true, .loads_scripts = false, .tracks_writes = false};
       game.positions.empty();) {
    try {
      GameMaker(game, approximation).make();
    } catch (const DesignMistake& mistake) {
      throw InputError(describe(mistake, design));
    } catch (const Unrepresentable& refusal) {
      if (refusal.cause == Unrepresentable::Cause::time)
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
