#include "sim/check/drawing.hpp"

#include <fmt/format.h>

#include <map>

#include "sim/run/run.hpp"

namespace locklab::checking {
namespace {

std::string activity(const ClientView& client, std::size_t slot, Programs& programs) {
  const auto command = [&] {
    return programs.call(client.program(), static_cast<int>(slot)).call.words.front();
  };
  switch (client.wait_of(slot)) {
    case Wait::nothing:
      return client.has_requests_left(slot) ? "yet to arrive" : "done";
    case Wait::sibling:
      return "waits for a thread";
    case Wait::sending:
      return "sends " + command();
    case Wait::blocked:
    case Wait::blocked_for_ever:
      return "blocked in " + command();
    case Wait::receiving:
      return "awaits the reply to " + command();
    case Wait::request_delayed:
      return "waits for a delayed " + command();
    case Wait::reply_delayed:
      return "awaits the delayed reply to " + command();
    case Wait::lost:
      return "waits in vain for " + command();
    case Wait::sleeping:
    case Wait::dozing:
      return "sleeps";
    case Wait::working:
      return "works";
    case Wait::working_slowly:
      return "works slowly";
  }
  broken("every wait has a label");
}

std::string state_label(const World& world, Programs& programs) {
  std::vector<std::string> lines;
  for (std::size_t place = 0; place < world.clients(); ++place) {
    const auto id = static_cast<ClientId>(place);
    const ClientView client = world.client(id);
    std::string line = fmt::format("{}: {}", letter(id), client.slots() == 0 ? "done" : "");
    for (std::size_t slot = 0; slot < client.slots(); ++slot)
      line += (slot > 0 ? ", " : "") + activity(client, slot, programs);
    lines.push_back(line + (client.holds().empty() ? "" : ", holds the lock") +
                    (client.is_paused() ? ", paused" : ""));
  }
  for (const Description& server : world.describe_servers())
    lines.insert(lines.end(), server.lines.begin(), server.lines.end());
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string step_label(const Successor& next) {
  std::string label;
  for (const Step& step : next.steps) {
    const Choice& choice = step.choice;
    label += label.empty() ? "" : ", ";
    if (names_client(choice.move)) label += fmt::format("{} ", letter(choice.thread.client));
    label += name(choice.move);
  }
  return label;
}

}  // namespace

StateGraph draw_states(Expander& expander, const Store& store) {
  StateGraph graph;
  expander.record_assumptions(true);
  std::vector<StateId> reached{0};
  std::map<StateId, std::size_t> places{{0, 0}};
  for (std::size_t place = 0; place < reached.size(); ++place) {
    const StateBytes state = store[reached[place]];
    graph.states.push_back(state_label(expander.unpack(state), expander.programs()));
    const auto add_edge = [&](const Successor& next) {
      const StateId to = !next.has_state() ? kNone
                                           : store.cover(store.latest(store.find(next.state)),
                                                         next.state.zone, true, Store::Match::replace);
      if (to == kNone) return;
      if (places.try_emplace(to, reached.size()).second) reached.push_back(to);
      graph.steps.push_back({place, places[to], step_label(next), next.violated});
    };
    for (const std::optional<Move> only : kWaysOn) {
      expander.expand(state, only, add_edge);
    }
  }
  expander.record_assumptions(false);
  return graph;
}

}  // namespace locklab::checking
