#include "sim/check/drawing.hpp"

#include <fmt/core.h>

#include <map>

#include "model/servers/redis/contents.hpp"
#include "sim/run/run.hpp"

namespace locklab::checking {
namespace {

std::string activity(const Process& process, std::size_t slot, Programs& programs) {
  const Thread& thread = process.threads[slot];
  const auto command = [&] {
    return programs.call(process.program, static_cast<int>(slot)).call.words.front();
  };
  switch (thread.wait) {
    case Wait::nothing:
      return thread.rounds_left > 0 ? "yet to arrive" : "done";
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

std::string state_label(const State& state, Programs& programs) {
  std::string label;
  for (std::size_t client = 0; client < state.processes.size(); ++client) {
    const Process& process = state.processes[client];
    label +=
        fmt::format("{}: {}", letter(static_cast<ClientId>(client)), process.threads.empty() ? "done" : "");
    for (std::size_t slot = 0; slot < process.threads.size(); ++slot) {
      label += (slot > 0 ? ", " : "") + activity(process, slot, programs);
    }
    label += fmt::format("{}{}\n", process.holds.empty() ? "" : ", holds the lock",
                         process.paused ? ", paused" : "");
  }
  for (std::size_t node = 0; node < state.nodes.size(); ++node) {
    for (const Entry& entry : state.nodes[node].keys.entries) {
      label += fmt::format("node {}: {} = {}\n", node + 1, entry.key, contents_text(entry));
    }
  }
  for (const LockRow& row : state.shop.locks) label += fmt::format("row {}\n", row.key);
  for (const Znode& znode : state.zookeeper.znodes) label += fmt::format("znode {}\n", znode.path);
  for (const ProductRow& row : state.shop.products) label += fmt::format("stock {}, ", row.stock);
  return label + fmt::format("orders {}", state.shop.orders.size());
}

std::string step_label(const Successor& next) {
  std::string label;
  for (const Successor::Step& step : next.steps) {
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
  std::vector<StateId> reached{0};
  std::map<StateId, std::size_t> places{{0, 0}};
  for (std::size_t place = 0; place < reached.size(); ++place) {
    const StateBytes state = store[reached[place]];
    graph.states.push_back(state_label(expander.load(state).state(), expander.programs()));
    const auto add_edge = [&](const Successor& next) {
      const StateId to = !next.has_state() ? kNone
                                           : store.cover(store.find(next.state), next.state.zone, true,
                                                         Store::Match::replace);
      if (to == kNone) return;
      if (places.try_emplace(to, reached.size()).second) reached.push_back(to);
      graph.steps.push_back({place, places[to], step_label(next), next.violated});
    };
    for (const std::optional<Move> only : kWaysOn) {
      expander.expand(state, only, add_edge);
    }
  }
  return graph;
}

}  // namespace locklab::checking
