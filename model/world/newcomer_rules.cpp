// The test of stuck: faults are over, and newcomers keep coming (docs/world.md).
#include "model/world/faults.hpp"

namespace locklab {

// Requests that have yet to arrive never do, and a newcomer stands ready.
void Transition::end_faults(Phase test) {
  state_.phase = test;
  state_.faults_left = 0;
  for (std::size_t place = 0; place < state_.clients(); ++place) {
    const auto client = static_cast<ClientId>(place);
    if (process(client).cut_off != 0) take_network_fault(*this, {Move::heal, {client}});
    for (Thread& slot : process(client).threads) {
      slot.rounds_left = 0;
      slot.fate = ReplyFate::arrives;
    }
    // One that has crashed has no threads, but may have a session that has yet to expire.
    if (!process(client).threads.empty() && process(client).finished()) retire(client);
  }
  state_.set_clients(state_.clients() + 1, {.threads = std::vector<Thread>(scenario_.threads)});
  thread(newcomer()).rounds_left = 1;
  if (scenario_.deals() > 1) thread(newcomer()).deal = time_.draw(0, scenario_.deals() - 1);
}

// The view's own client has ended, as it does on every run, and so have all the others in their views.
void Transition::outlast_outsiders() {
  state_.newcomer.outlasts_outsiders = true;
  for (Node& node : state_.servers.nodes()) node.outlast_outsiders(servers_);
}

// After the newcomer's code has run. One that never asks, say because all is sold, was not kept from the
// lock.
void Transition::follow_newcomer(ClientId client) {
  Process& guest = process(client);
  Thread& slot = thread(newcomer());
  if (state_.phase == Phase::served || slot.alive() || guest.wants_lock()) return;
  const Stuck::Answer answer = stuck().take_answer();
  if (answer == Stuck::Answer::refused && state_.phase == Phase::recovery) return turn_newcomer_away();
  if (answer == Stuck::Answer::refused) slot.rounds_left = 1;
  if (stuck().is_late()) return;
  if (answer == Stuck::Answer::granted || guest.finished()) {
    state_.phase = Phase::served;
  } else if (!guest.running()) {
    replace_newcomer();
  } else if (slot.rounds_left > 0) {
    state_.newcomer.steps_left_over = std::min(state_.newcomer.steps_left_over + 1, kMostStepsLeftOver);
  }
}

// Its process exits. The next can have the same tokens and user if nothing remembers them.
void Transition::replace_newcomer() {
  Process& guest = process(newcomer().client);
  for (std::uint8_t slot = 0; slot < guest.threads.size(); ++slot) {
    const ThreadId id{newcomer().client, slot};
    if (!thread(id).alive()) continue;
    std::erase(state_.blocked, id);
    end_thread(id, {});
  }
  guest.threads.resize(scenario_.threads);
  observe(observed::Exited{newcomer().client}, newcomer());
  guest.program = {};
  guest.monotonic_origin.reset();
  state_.newcomer.steps_left_over = 0;
  state_.newcomer.wrote =
      state_.newcomer.wrote || std::ranges::any_of(state_.servers.nodes(), [this](const Node& node) {
        return node.has_keys_of(newcomer().client);
      });
  if (!state_.newcomer.wrote) guest.tokens_made = guest.requests_begun = 0;
}

}  // namespace locklab
