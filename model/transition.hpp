// One choice being applied to a World's state. Only world.cpp and the *_rules.cpp files use it.
#pragma once
#include "model/narrator.hpp"
#include "model/redis/commands.hpp"
#include "model/world.hpp"

namespace locklab {

class Transition {
 public:
  Transition(State& state, Stage& stage, Timeline& time, Narrator* narrator)
      : state_(state), stage_(stage), scenario_(stage.scenario), time_(time), narrator_(narrator) {}

  void run_setup();
  Properties apply(const Choice& choice);

 private:
  // client_rules.cpp
  void arrive(ThreadId id);
  void receive(ThreadId id);
  void wake(ThreadId id);
  void finish_work(ThreadId id);
  void resume(ThreadId id, const Reply& input);
  void take_action(ClientId client, const Action& action);
  void enter(ThreadId id, const std::string& key);
  void end_thread(ThreadId id, const std::string& error);
  void pass_turn();
  bool is_idle(ThreadId id);

  // server_rules.cpp
  void execute(ThreadId id);
  void run_wait(ThreadId id, const Action& action, const WaitRequest& request);
  void run_redis(ThreadId id, const Action& action);
  void run_shop(ThreadId id, const Action& action);
  void answer(ThreadId id, const Action& action, Reply reply);
  void fail(ThreadId id, const Action& action, const std::string& cause);
  void drop_connections(NodeId node);

  // fault_rules.cpp
  void slow_work(ThreadId id);
  void crash(ClientId client);
  void pause(ClientId client);
  void unpause(ClientId client);
  void lag(NodeId node, int replica);
  void promote(NodeId node, int replica);
  void restart(NodeId node);
  void jump_client_clock(ClientId client, Millis amount);
  void jump_server_clock(NodeId node, Millis amount);

  // world.cpp
  void take_turns();
  void admit_newcomer();
  void violate(Property property, ThreadId by, std::optional<ClientId> other = std::nullopt);

  Process& process(ClientId client) {
    return client == kSetupClient ? state_.processes.back() : state_.processes[index(client)];
  }
  Thread& thread(ThreadId id) { return process(id.client).threads[id.slot]; }
  RequestId request_of(ThreadId id) { return {id.client, thread(id).request}; }
  [[nodiscard]] bool is_newcomer(ClientId client) const {
    return client == static_cast<ClientId>(scenario_.clients);
  }

  // Builds the event only if somebody listens.
  template <class What, class... Fields>
  void tell(const Fields&... fields) {
    if (narrator_ != nullptr) narrator_->tell(What{fields...});
  }
  void tell_changes() {
    if (narrator_ != nullptr) narrator_->tell_changes(state_);
  }

  State& state_;
  Stage& stage_;
  const Scenario& scenario_;
  Timeline& time_;
  Narrator* narrator_;
  Properties violated_;
};

}  // namespace locklab
