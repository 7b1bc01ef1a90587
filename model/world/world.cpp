#include "model/world/world.hpp"

#include "model/properties/no_progress.hpp"
#include "model/world/transition.hpp"

namespace locklab {

World::World(ModelContext& context, Timeline& time, EventRecorder* recorder) : context_(&context) {
  const Scenario& bounds = context.scenario;
  state_.faults_left = bounds.faults.empty() ? 0 : bounds.budget;
  state_.servers = Servers(bounds);
  Transition(state_, context, time, recorder).run_setup();
  const Thread request_slot{.rounds_left = static_cast<std::uint16_t>(bounds.rounds)};
  state_.set_clients(bounds.clients, Process{.threads = std::vector<Thread>(bounds.threads, request_slot)});
  for (int dealt = 0; Process & process : state_.processes()) {
    for (Thread& slot : process.threads) slot.deal = dealt++ % bounds.deals();
  }
  if (context.idle_cost && bounds.recovery)
    state_.monitors().stuck.recovered_at = time.now() + *bounds.recovery;
}

World::World(ModelContext& context) : context_(&context) {
  state_.servers = Servers(context.scenario);
  state_.set_clients(context.scenario.clients + 1);
}

Properties World::apply(const Choice& choice, Timeline& time, EventRecorder* recorder) {
  Transition transition(state_, *context_, time, recorder);
  const Properties violated = transition.apply(choice);
  last_step_ = transition.step();
  return violated;
}

bool World::widens_fault(const Choice& choice) const {
  if (!form_of(choice.move).may_widen) return false;
  if (choice.move == Move::partition) return client(choice.thread.client).is_cut_off();
  return state_.servers.visit(choice.node, [&]<class Server>(const Server& server) {
    if constexpr (std::is_same_v<Server, Node>) {
      return choice.move == Move::restart ? server.disk.has_value() : !server.lagging.empty();
    } else {
      return false;
    }
  });
}

bool World::node_may_die(PartSet among) const {
  return may_strike(Fault::failover) || may_strike(Fault::restart) || may_strike(Fault::split_brain) ||
         state_.servers.any_is_troubled(among);
}

bool World::is_entangled() const { return state_.has_pending_calls() || state_.servers.any_is_entangled(); }

std::vector<std::optional<Moment>> World::key_expiries(NodeId node) const {
  const std::vector<Entry>& entries = state_.servers.nodes()[index(node)].keys.entries;
  std::vector<std::optional<Moment>> expiries(entries.size());
  std::ranges::transform(entries, expiries.begin(), &Entry::expires);
  return expiries;
}

std::vector<Description> World::describe_servers() const {
  std::vector<Description> all;
  state_.servers.each([&](NodeId id, const auto& server) { all.push_back(server.describe(id)); });
  std::ranges::sort(all, {}, &Description::server);
  return all;
}

void World::tell_servers(EventRecorder& recorder) const { recorder.tell_changes(state_.servers); }

void World::copy_key(NodeId server, std::string_view key, const World* from, Moment alive_at) {
  Servers sources = from != nullptr ? from->state_.servers : Servers(scenario());
  state_.servers.visit(node_of(server), [&]<class Server>(Server& target) {
    sources.visit(node_of(server), [&]<class Source>(const Source& source) {
      if constexpr (std::is_same_v<Server, Source>) target.copy_key(server, key, source, alive_at);
    });
  });
}

std::optional<Property> World::awaited() const {
  if (state_.phase == Phase::turns) return Property::no_progress;
  if (state_.phase == Phase::aftermath) return Property::stuck;
  return std::nullopt;
}

// Among outsiders only an end counts, since a client that never ends might keep them all out.
bool World::makes_progress() const {
  if (has_outsiders()) return false;
  return state_.phase == Phase::turns ? NoProgress::is_progress(last_step_) : Stuck::is_progress(last_step_);
}

bool World::keeps_waiting() const {
  if (has_outsiders()) return true;
  return (state_.phase == Phase::turns ? NoProgress::keeps_waiting : Stuck::keeps_waiting)(
      last_step_, somebody_wants_lock());
}

bool World::must_move() const {
  if (!awaited()) return false;
  return has_outsiders() ? state_.any_process(Trait::running)
                         : state_.phase == Phase::turns || somebody_wants_lock();
}

void World::leave_to_outsiders(NodeId node) {
  if (!has_outsiders()) return;
  state_.servers.visit(node, []<class Server>(Server& server) {
    if constexpr (std::is_same_v<Server, Node>) server.leave_to_outsiders();
  });
}

ThreadId World::waiter() const {
  for (std::size_t place = 0; place < state_.clients(); ++place) {
    const std::vector<Thread>& threads = state_.processes()[place].threads;
    for (std::uint8_t slot = 0; slot < threads.size(); ++slot) {
      const bool has_turn = slot < scenario().threads && threads[slot].alive();
      if ((state_.phase == Phase::turns && has_turn) || threads[slot].want != Want::nothing)
        return {static_cast<ClientId>(place), slot};
    }
  }
  return {static_cast<ClientId>(state_.clients() - 1)};
}

bool World::is_untouched_by_newcomers() const {
  return state_.newcomer == Newcomer{} && state_.monitors().stuck == Stuck{} &&
         !state_.process(state_.last_client()).running();
}

}  // namespace locklab
