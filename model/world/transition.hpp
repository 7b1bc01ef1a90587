// One choice being applied to a World's state. Only world.cpp and the *_rules.cpp files use it.
#pragma once
#include "model/servers/redis/commands/commands.hpp"
#include "model/trace/event_recorder.hpp"
#include "model/world/world.hpp"

namespace locklab {

class Transition {
 public:
  Transition(State& state, ModelContext& context, Timeline& time, EventRecorder* recorder)
      : state_(state), context_(context), scenario_(context.scenario), time_(time), recorder_(recorder) {}

  void run_setup();
  Properties apply(const Choice& choice);
  [[nodiscard]] StepNotes notes() const { return notes_; }

 private:
  // Whose call a server is running.
  struct Sender {
    ThreadId thread;
    ThreadId connection;
    RequestId request;
    bool acquiring = false;
    bool releasing = false;
  };

  // What came of a call at its server.
  struct Served {
    std::optional<Reply> reply;   // none: the call blocks
    std::optional<Moment> until;  // when the server ends a call that blocks
    bool awaits_call = true;      // some other call may end it sooner
    bool wrote = false;
    bool met_lock = false;   // it saw a znode, or a key that an acquire() made
    bool outwaited = false;  // it found that a key for which it had waited has expired
    Properties violated;
    std::optional<ClientId> victim;

    void note_deletion(const Sender& sender, std::optional<RequestId> other_writer);
  };

  // client_rules.cpp
  void arrive(ThreadId id);
  void receive(ThreadId id);
  void wake(ThreadId id);
  void finish_work(ThreadId id);
  void resume(ThreadId id, const Reply& input);
  void take_action(ClientId client, const Action& action);
  void enter(ThreadId id, const Action& action);
  void begin_release(ThreadId id);
  void end_thread(ThreadId id, const std::string& error);
  void close_connections(ThreadId id);
  void retire(ClientId client);
  bool may_oversleep(ThreadId id, const Action& sleep);

  // call_rules.cpp
  void execute(ThreadId id);
  bool reaches_server(ThreadId id, const Action& action);
  Served serve(const Sender& sender, const Call& call, int line, bool time_is_up);
  void block(ThreadId id, const Action& action, const Served& served);
  void answer(ThreadId id, const Action& action, Served served);
  void judge(ThreadId id, const Served& served);
  void fail(ThreadId id, const Action& action, const std::string& cause);
  bool has_given_up(ThreadId id);
  bool is_timed_by_redis(ThreadId id);
  void serve_blocked();
  void drop_connections(NodeId dead);

  // server_rules.cpp
  Served serve_redis(const Sender& sender, const Call& call, bool time_is_up);
  Served serve_wait(const Sender& sender, NodeId server, const WaitRequest& request, bool time_is_up);
  Served serve_channel(const Sender& sender, const Call& call, bool time_is_up);
  Served serve_shop(const Sender& sender, const Call& call);
  Served serve_zookeeper(const Sender& sender, const Call& call, bool time_is_up);
  Served hold_back(std::span<const std::string> timeout, Reply if_late, bool time_is_up);

  // client_fault_rules.cpp
  void slow_work(ThreadId id);
  void raise(ThreadId id);
  void crash(ClientId client);
  void pause(ClientId client);
  void unpause(ClientId client);
  void jump_client_clock(ClientId client, Millis amount);
  void drift_client_clock(ClientId client, Drift drift);
  void listen_for_heartbeats(ClientId client);
  void expire_session(ClientId client);

  // node_fault_rules.cpp
  void lag(NodeId id, int replica);
  void promote(NodeId id, int replica);
  void lag_disk(NodeId id);
  void restart(NodeId id);
  void recover(NodeId id);
  void jump_server_clock(NodeId id, Millis amount);
  void drift_server_clock(NodeId id, Drift drift);
  void evict(NodeId id);

  // network_fault_rules.cpp
  void doom_reply(ThreadId id, ReplyFate fate);
  void delay_request(ThreadId id);
  void time_out(ThreadId id);
  void abandon(ThreadId id);
  void deliver(std::uint8_t message);
  void partition(ClientId client, NodeId server);
  void heal(ClientId client);

  // invariant_rules.cpp
  void judge_invariant();

  // liveness_rules.cpp
  void take_turns();
  void note_end(ThreadId id);
  void note_progress(ThreadId id);
  bool uses_lock(ThreadId id);
  void pass_turn();
  void end_faults(Phase test);
  void note_want(ThreadId id, Want want);
  void note_grant(ThreadId id, bool lacks_another);
  void note_look(ThreadId id);
  void note_business(ThreadId id);
  void note_refusal(ThreadId id, bool first_try);
  void note_call(ThreadId id, const Served& served);
  void follow_newcomer(ClientId client);
  void replace_newcomer();

  // recovery_rules.cpp
  void time_recovery(Move move);
  void test_recovery();
  void note_effort(ThreadId id, Effort more);
  void turn_newcomer_away();
  void judge_late_newcomer();

  // world.cpp
  void take(const Choice& choice);
  void violate(Property property, ThreadId by, std::optional<ClientId> other = std::nullopt,
               const std::string& message = {});

  Process& process(ClientId client) {
    return client == kSetupClient ? state_.processes.back() : state_.processes[index(client)];
  }
  Thread& thread(ThreadId id) { return process(id.client).threads[id.slot]; }
  template <class Visit>
  void each_thread(const Visit& visit) {
    for (std::size_t client = 0; client < state_.processes.size(); ++client) {
      for (std::size_t slot = 0; slot < state_.processes[client].threads.size(); ++slot)
        visit(ThreadId{static_cast<ClientId>(client), static_cast<std::uint8_t>(slot)});
    }
  }
  Node& node(NodeId id) { return state_.nodes[index(id)]; }
  // It lasts until the next call of this.
  const Action& call_of(ThreadId id) { return context_.programs.call(process(id.client).program, id.slot); }
  void wait_for(ThreadId id, Wait wait, Millis span) {
    thread(id).wait = wait;
    const bool timed = timing_of(thread(id), process(id.client).paused) != Timing::none;
    thread(id).due = timed ? time_.now() + span : Moment{};
  }
  Sender sender_of(ThreadId id, const Action& action) {
    RequestId request = request_of(id);
    request.released = action.releasing && !action.acquiring && !holds_lock(id);
    return {id, id, request, action.acquiring, action.releasing};
  }
  RequestId request_of(ThreadId id) { return {id.client, thread(id).request}; }
  bool holds_lock(ThreadId id) {
    return std::ranges::count(process(id.client).holds, thread(id).request, &Hold::request) > 0;
  }
  [[nodiscard]] ThreadId newcomer() const { return {static_cast<ClientId>(scenario_.clients)}; }
  [[nodiscard]] bool is_newcomer(ClientId client) const {
    return client == static_cast<ClientId>(scenario_.clients);
  }

  // Builds the event only if somebody listens.
  template <class What, class... Fields>
  void tell(const Fields&... fields) {
    if (recorder_ != nullptr) recorder_->tell(What{fields...});
  }
  void tell_changes() {
    if (recorder_ != nullptr) recorder_->tell_changes(state_);
  }

  State& state_;
  ModelContext& context_;
  const Scenario& scenario_;
  Timeline& time_;
  EventRecorder* recorder_;
  Properties violated_;
  StepNotes notes_;
  bool left_ = false;           // somebody has left the critical section
  bool cut_on_answer_ = false;  // a partition is to begin between the command and its reply
};

}  // namespace locklab
