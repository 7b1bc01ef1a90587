#include "model/world/transition.hpp"

#include "model/support/error.hpp"
#include "model/world/faults.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kSetupEndless{"setup() has not ended after {0} steps",
                                        "setup() 执行了 {0} 步仍未结束"};
constexpr DiagnosticId<> kSetupBlocks{"setup() takes no time, so it cannot make a call that blocks",
                                      "setup() 不占用时间，所以不能发出会阻塞的调用"};

}  // namespace locklab::err

namespace locklab {

Properties Transition::apply(const Choice& choice) {
  if (state_.phase == Phase::fresh) state_.phase = Phase::open;
  take(choice);
  if (!state_.blocked.empty()) serve_blocked();
  if (scenario_.properties.has(Property::invariant)) judge_invariant();
  if (context_.idle_cost) time_recovery(choice.move);
  return violated_;
}

void Transition::take(const Choice& choice) {
  switch (form_of(choice.move).rules) {
    case Rules::thread:
      return take_thread_move(choice);
    case Rules::client_fault:
      return take_client_fault(*this, choice);
    case Rules::network_fault:
      return take_network_fault(*this, choice);
    case Rules::server:
      take_server_choice(*this, choice);
      return judge_servers(choice.thread);
    case Rules::stranger:
      return let_stranger_write(choice.node);
    case Rules::judge:
      return take_judges_move(choice.move);
  }
}

void Transition::let_stranger_write(NodeId node) {
  ask(node, []<class Server>(Server& server, CallContext& context) {
    if constexpr (std::is_same_v<Server, Node>) server.serve_stranger(context);
  });
}

void Transition::take_judges_move(Move move) {
  if (move == Move::look) return judge_late_newcomer();
  if (move == Move::take_turns) return take_turns();
  ensure(move != Move::setup, "setup() has run before any choice");
  end_faults(move == Move::recovery ? Phase::recovery : Phase::aftermath);
  if (move == Move::recovery) arrive(newcomer());
}

// setup() has the world to itself, and takes no time.
void Transition::run_setup() {
  constexpr int kMostSteps = 2'000;
  const ThreadId first{kSetupClient};
  state_.set_clients(1, {.threads = std::vector<Thread>(scenario_.threads)});
  resume(first, start_setup());
  for (int step = 0; thread(first).alive(); ++step) {
    if (step == kMostSteps) throw DesignMistake(err::kSetupEndless(kMostSteps));
    const std::size_t slots = process(kSetupClient).threads.size();
    const ThreadId id{kSetupClient, static_cast<std::uint8_t>(step % slots)};
    const Wait wait = thread(id).wait;
    if (wait == Wait::blocked || wait == Wait::blocked_for_ever) throw DesignMistake(err::kSetupBlocks());
    if (wait == Wait::sending) execute(id);
    if (wait == Wait::receiving) receive(id);
    if (wait == Wait::sleeping || wait == Wait::dozing || wait == Wait::working) resume(id, {});
  }
  retire(kSetupClient);
  state_.set_clients(0);
}

}  // namespace locklab
