// One choice being applied to a World's state. Only this folder uses it.
#pragma once
#include "model/trace/event_recorder.hpp"
#include "model/world/time_answers.hpp"
#include "model/world/world.hpp"

namespace locklab {

class Transition {
 public:
  Transition(State& state, ModelContext& context, Timeline& time, EventRecorder* recorder)
      : state_(state),
        context_(context),
        scenario_(context.scenario),
        time_(time),
        recorder_(recorder),
        open_times_(state, time, context.longest_span),
        servers_{{scenario_, time, recorder},
                 context.approximation,
                 state.symbols,
                 context.scripts,
                 open_times_,
                 context.guards,
                 context.writes_seen,
                 context.keys_seen,
                 0,
                 context.several_locks,
                 context.sights.has(Sight::touchers)} {}

  void run_setup();
  Properties apply(const Choice& choice);
  [[nodiscard]] observed::Step step() const { return step_; }

  // ---- What the rules of faults are made of ----

  State& state() { return state_; }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Approximation& approximation() const { return context_.approximation; }
  Timeline& time() { return time_; }
  void spend_fault() { --state_.faults_left; }
  // When a fault that begins at `start` must be over, if ever.
  [[nodiscard]] std::optional<Moment> end_of_fault(Moment start) const {
    return scenario_.fault_length ? std::optional(start + *scenario_.fault_length) : std::nullopt;
  }

  [[gnu::always_inline]] Process& process(ClientId client) {
    return state_.process(client == kSetupClient ? state_.last_client() : client);
  }
  [[gnu::always_inline]] Thread& thread(ThreadId id) { return process(id.client).threads[id.slot]; }
  // Each that is alive.
  template <class Visit>
  void each_thread(const Visit& visit) {
    state_.access().need_those_that_have(Trait::running, kProcessParts);
    each_loaded_thread(visit);
  }
  template <class Visit>
  void each_loaded_thread(const Visit& visit) {
    for (std::size_t place = 0; place < state_.clients(); ++place) {
      const auto client = static_cast<ClientId>(place);
      for (std::uint8_t slot = 0;
           state_.access().is_loaded(part_of(client)) && slot < process(client).threads.size(); ++slot) {
        if (thread({client, slot}).alive()) visit(ThreadId{client, slot});
      }
    }
  }
  // It lasts until the next call of this.
  const Action& call_of(ThreadId id) { return context_.programs.call(process(id.client).program, id.slot); }
  void wait_for(ThreadId id, Wait wait, Millis span) {
    thread(id).wait = wait;
    thread(id).fault_ends.reset();
    const bool timed = timing_of(thread(id), process(id.client).paused) != Timing::none;
    thread(id).due = timed ? time_.now() + span : Moment{};
  }
  Sender sender_of(ThreadId id, const Action& action);

  // Calls use(server, context): on one server, on those that may care about the client, or on all but the
  // nodes.
  auto ask(NodeId id, const auto& use) {
    servers_.id = id;
    return state_.servers.visit(id, [&](auto& server) { return use(server, servers_); });
  }
  void ask_about(ClientId client, const auto& use) { state_.servers.each_naming(client, in_context(use)); }
  void ask_singles(const auto& use) { state_.servers.each_single(in_context(use)); }

  // Builds the event only if somebody listens.
  template <class What, class... Fields>
  void tell(const Fields&... fields) {
    servers_.tell<What>(fields...);
  }
  void tell_changes() {
    if (recorder_ != nullptr) recorder_->tell_changes(state_.servers);
  }
  [[nodiscard]] EventRecorder* recorder() const { return recorder_; }

  // client_rules.cpp
  void resume(ThreadId id, const Reply& input);
  void close_connections(ThreadId id);
  // After a change in whether the client is paused or cut off.
  void tell_servers_of_silence(ClientId client);
  // The process will never run again.
  void retire(ClientId client, bool crashed = false);

  // call_rules.cpp
  // With `cut_reply`, a partition begins between the command and its reply.
  void execute(ThreadId id, bool cut_reply = false);
  Served serve(const Sender& sender, const Call& call, int line);
  void judge_call(ThreadId id, const Served& served);
  void fail(ThreadId id, const Action& action, std::string_view cause);
  // Its call is blocked, with a limit that goes by the server's clock; and that has been reached.
  bool is_timed_by_server(ThreadId id);
  bool has_given_up(ThreadId id);

 private:
  auto in_context(const auto& use) {
    return [this, &use](NodeId id, auto& server) {
      servers_.id = id;
      use(server, servers_);
    };
  }

  // client_rules.cpp
  void take_thread_move(const Choice& choice);
  void arrive(ThreadId id);
  void receive(ThreadId id);
  void finish_work(ThreadId id);
  void take_action(ClientId client, const Action& action);
  void begin_release(ThreadId id);
  void end_thread(ThreadId id, const std::string& error);
  bool may_oversleep(ThreadId id, const Action& sleep);

  // call_rules.cpp
  bool reaches_server(ThreadId id, const Action& action);
  void block(ThreadId id, const Action& action, const Served& served);
  void answer(ThreadId id, const Action& action, Served served, bool cut_reply = false);
  void time_out(ThreadId id);
  void serve_blocked();

  // judging.cpp
  void observe(const Observation& observation, ThreadId by);
  // Feeds the monitors what the servers have observed.
  void judge_servers(ThreadId by);
  void violate(const Violation& violation, ThreadId by, const std::string& message = {});
  void judge_invariant();

  // turn_rules.cpp
  void take_turns();
  bool uses_lock(ThreadId id);
  void pass_turn();

  // waiting_rules.cpp
  void note_want(ThreadId id, Want want);
  void note_grant(ThreadId id, bool lacks_another);
  void note_refusal(ThreadId id, bool first_try);
  void note_look(ThreadId id);
  void note_business(ThreadId id);
  void note_progress(ThreadId id);
  void note_call(ThreadId id, const Served& served);
  void note_end(ThreadId id);

  // newcomer_rules.cpp
  void end_faults(Phase test);
  void follow_newcomer(ClientId client);
  void replace_newcomer();
  void outlast_outsiders();

  // recovery_rules.cpp
  void time_recovery(Move move);
  void note_effort(ThreadId id, Effort more);
  void turn_newcomer_away();
  void judge_late_newcomer();

  // transition.cpp
  void take(const Choice& choice);
  void take_judges_move(Move move);
  void let_stranger_write(NodeId node);

  RequestId request_of(ThreadId id) { return {id.client, thread(id).request}; }
  bool holds_lock(ThreadId id) {
    return std::ranges::count(state_.holds_of(id.client), request_of(id), &Hold::holder) > 0;
  }
  [[nodiscard]] bool has_newcomer() const { return std::cmp_greater(state_.clients(), scenario_.clients); }
  Stuck& stuck() { return state_.monitors().stuck; }
  [[nodiscard]] ThreadId newcomer() const { return {static_cast<ClientId>(scenario_.clients)}; }
  [[nodiscard]] bool is_newcomer(ClientId client) const {
    return client == static_cast<ClientId>(scenario_.clients);
  }

  State& state_;
  ModelContext& context_;
  const Scenario& scenario_;
  Timeline& time_;
  EventRecorder* recorder_;
  TimeAnswers open_times_;
  CallContext servers_;
  Properties violated_;
  observed::Step step_;
  bool left_ = false;  // somebody has left the critical section
};

}  // namespace locklab
