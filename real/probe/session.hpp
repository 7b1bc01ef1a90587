// One run of a user's program: its clients, real nodes, and the relay between them.
//
// Its driver takes choices, and between them lets things happen one at a time. On the virtual clock, time
// passes only while every thread of every client sleeps, and none waits for the world outside.
#pragma once
#include <chrono>

#include "model/properties/monitors.hpp"
#include "real/probe/actor.hpp"
#include "real/probe/nodes.hpp"
#include "real/probe/proxy.hpp"
#include "real/probe/subject.hpp"
#include "sim/run/result.hpp"

namespace locklab::probe {

// A run that would never end, and why, as in "computed for 10s".
struct Overrun {
  Diagnostic deed;
  bool waits_outside = false;
};

inline constexpr int kTriesBeforeDozing = 12;

class Session final : private Observer {
 public:
  Session(const Subject& subject, real::ServerPool& pool);

  // False if the choice is not open.
  bool take(const Choice& choice, const Cue& cue = {});
  // Lets one thing happen, unless none will before `limit`. Throws Overrun, or an InputError if the program
  // escapes the virtual clock.
  bool step(Instant limit);
  // When step() has nothing more before it.
  void skip_to(Instant at);
  void end_faults();
  // From now on, a thread that polls in vain may sleep longer than it asks.
  void allow_oversleeping() { may_oversleep_ = true; }
  // The clients that wait and own nothing oversleep, if they may.
  void doze_until(Instant at);
  // Whether a client that was at rest moves by itself, within some real time.
  bool stirs(Millis time_limit);
  // For an experiment: the next client arrives at the start of time, with a folder of its own.
  void rewind();
  // The test of stuck, which anybody's entry passes.
  void await_entry() { monitors_.stuck = {}; }
  [[nodiscard]] bool has_had_entry() const { return monitors_.stuck.answer == Stuck::Answer::granted; }
  void give_up_on(ClientId waiter) { violate({Property::stuck}, {waiter}); }
  // Ends the clients, and gives the nodes back. The lanes of its events are yet to be numbered.
  Trace finish();

  Nodes& nodes() { return nodes_; }
  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] const Actor& actor(ClientId id) const { return actors_.at(index(id)); }
  [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }
  [[nodiscard]] int entries() const { return entries_; }
  [[nodiscard]] int connections() const { return proxy_.connections(); }
  [[nodiscard]] Properties violated() const { return violated_; }
  [[nodiscard]] const std::vector<Event>& events() const { return trace_.events; }
  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] bool has_overslept() const { return has_overslept_; }
  [[nodiscard]] bool needs_names() const { return needs_names_; }
  // A holder's calls outside, which took no time here, took longer than the lease in fact.
  [[nodiscard]] bool has_outwaited_lease() const { return outwaited_lease_; }
  // One who waits on Redis, if nothing will ever happen again.
  std::optional<ClientId> waiter_for_ever();
  [[nodiscard]] bool has_reported() const { return has_reported_; }
  // Of the first client that died of one before any fault.
  [[nodiscard]] const ClientErrors& error() const { return error_; }

 private:
  // session.cpp: time, and whose turn it is.
  void see(const Event& event) override;
  [[nodiscard]] bool in_real_time() const { return subject_.program().real_time; }
  [[nodiscard]] Instant due_for(const Actor& actor) const;
  [[nodiscard]] Instant rested_at(const VainTries& tries) const;
  [[nodiscard]] Instant wake_time(ClientId id, const ClientClock::Timer& timer) const;
  [[nodiscard]] std::span<const ClientClock::Timer> timers_of(ClientId id) const;
  [[nodiscard]] Instant next_due();
  bool pass_next_message();
  bool fire_timer();
  void move_to(Instant at);
  void observe(const Observation& observation, ThreadId by);
  void violate(const Violation& violation, ThreadId by, std::string message = {});

  // session_rest.cpp: waiting in real time for the clients to do what they will.
  bool collect(ClientId id, Instant due);
  void give_lanes(ClientId id);
  void catch_up_with_real_time();
  void settle(ClientId id);
  bool await_rest(ClientId id, OutsideWait least, Millis limit);
  bool settle_exposed_clients();
  void wait_for_input(std::chrono::microseconds longest) const;

  // session_output.cpp: what each printed line does.
  void hear(ClientId id, const Output& output);
  void enter(ClientId id, const Output& line);
  void leave(ClientId id, const Lane& lane);
  void exit(ClientId id, const std::string& failure);
  void dismiss(ClientId id);

  // session_traffic.cpp: what each command and reply does.
  void pass(Message message);
  bool slow_down_spinner(Message& message);
  void run_command(Message message);
  void send_to_server(Link& link, const Message& message);
  void hear_server(NodeId master, Link* asking = nullptr);
  void hear_server_on(Link& link);
  void answer(Link& link, Frame frame);
  void judge_command(const Link& link, const Words& command);
  void silence(Link& link, std::optional<Call> missed);
  void sever(Link& link);
  void give_up_waiting(Link& link);

  // session_faults.cpp: what each choice does.
  bool arrive(ClientId id, const Cue& cue);
  bool strike_client(const Choice& choice);
  void take_node_move(const Choice& choice);
  bool deliver();
  bool run_node_timers();

  const Subject& subject_;
  Trace trace_;
  const Scenario& scenario_;
  real::ServerPool& pool_;
  EventRecorder recorder_;
  Nodes nodes_;
  Proxy proxy_;
  std::list<real::Process> folders_;  // none is started. The last is LOCKLAB_DIR.
  std::vector<Actor> actors_;         // the last is the newcomer
  std::chrono::steady_clock::time_point real_start_;
  Instant now_{};
  Instant last_expiry_{};
  Monitors monitors_;
  Properties violated_;
  ClientErrors error_;
  std::int64_t shuffle_ = 0;
  std::int64_t thread_order_ = 0;
  bool may_oversleep_ = false;
  bool has_overslept_ = false;
  bool has_had_fault_ = false;
  bool has_reported_ = false;  // a violation, by which it may explain its exit
  bool needs_names_ = false;
  bool outwaited_lease_ = false;
  int entries_ = 0;
  int steps_ = 0;
  int actions_ = 0;
  std::uint64_t commands_ = 0;
};

}  // namespace locklab::probe
