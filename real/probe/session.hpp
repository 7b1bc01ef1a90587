// One run of a user's program: its clients, real nodes, and the relay between them.
//
// Its driver takes choices, and between them lets things happen one at a time. On the virtual clock, time
// passes only while every thread of every client sleeps.
#pragma once
#include <chrono>
#include <memory>

#include "model/properties/monitors.hpp"
#include "model/servers/redis/node.hpp"
#include "model/trace/event_recorder.hpp"
#include "model/trace/trace.hpp"
#include "real/probe/key_watch.hpp"
#include "real/probe/proxy.hpp"
#include "real/replay/server_pool.hpp"
#include "sim/random/probe_plan.hpp"

namespace locklab::probe {

// A run that would never end, and why, as in "computed for 10s".
struct Overrun {
  Diagnostic deed;
};

inline constexpr int kTriesBeforeDozing = 12;

// A copy of the program, as the run sees it.
struct Actor {
  std::unique_ptr<Client> client;  // null before it arrives, and once it has ended
  bool arrived = false;
  std::string failure;  // how it exited, unless that was well
  std::string last_output;
  std::int64_t pace = Cue::in_turn;
  std::int64_t moves = 0;
  int depth = 0;  // of its holds
  int lines_told = 0;
  unsigned releasing = 0;  // a bit for each node on which its release has not yet changed anything

  bool paused = false;
  unsigned cut_off = 0;       // a bit for each node
  std::optional<Move> armed;  // a fault that strikes its next command

  int idle_tries = 0;  // commands in a row that changed nothing, while it was outside and had no key
  Instant last_try{};
  Instant dozes_until{};
  bool checked = false;  // for an escape from the clock, thoroughly
};

class Session final : private Observer {
 public:
  Session(const Design& design, const Scenario& scenario, real::ServerPool& pool);

  // False if the choice is not open.
  bool take(const Choice& choice, const Cue& cue = {});
  // Lets one thing happen, unless none will before `limit`. Throws Overrun, or an InputError if the program
  // escapes the virtual clock.
  bool step(Instant limit);
  // When step() has nothing more before it.
  void skip_to(Instant at);
  void end_faults();
  // The clients that wait and own nothing oversleep.
  void doze_until(Instant at);
  // Whether a client that was at rest moves by itself, within some real time.
  bool stirs(Millis time_limit);
  // The test of stuck, which anybody's entry passes.
  void await_entry() { monitors_.stuck = {}; }
  [[nodiscard]] bool has_had_entry() const { return monitors_.stuck.answer == Stuck::Answer::granted; }
  void give_up_on(ClientId waiter) { violate({Property::stuck}, waiter); }
  // Ends the clients, and gives the nodes back.
  Trace finish();

  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] const Actor& actor(ClientId id) const { return actors_.at(index(id)); }
  [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }
  [[nodiscard]] std::vector<Entry> live_keys() const;
  [[nodiscard]] int entries() const { return entries_; }
  [[nodiscard]] int connections() const { return proxy_.connections(); }
  [[nodiscard]] Properties violated() const { return violated_; }
  [[nodiscard]] const std::vector<Event>& events() const { return trace_.events; }

 private:
  struct ProbedNode {
    std::unique_ptr<real::Node> node;
    KeyWatch keys;
    Node modelled;  // it has no keys: it only says how its faults stand
  };

  // session.cpp: time, and whose turn it is.
  void see(const Event& event) override { trace_.events.push_back(event); }
  [[nodiscard]] bool in_real_time() const { return trace_.design.program->real_time; }
  [[nodiscard]] bool is_still(const Actor& actor) const { return actor.paused || actor.dozes_until > now_; }
  [[nodiscard]] Instant due_for(const Actor& actor) const;
  [[nodiscard]] std::optional<Instant> wake_time(ClientId id) const;
  [[nodiscard]] Instant next_due();
  std::optional<Proxy::Place> next_message();
  bool fire_timer();
  void move_to(Instant at);
  void catch_up_with_real_time();
  void settle(ClientId id);
  void wait_for_input(std::chrono::microseconds longest) const;
  void observe(const Observation& observation, ClientId by);
  void violate(const Violation& violation, ClientId by);

  // session_traffic.cpp: what each message does.
  void pass(Message message);
  void hear(ClientId id, const Output& output);
  void enter(ClientId id);
  void leave(ClientId id);
  void dismiss(ClientId id);
  void run_command(Message message);
  void hear_server(NodeId node, Link* asking = nullptr);
  void hear_server_on(Link& link);
  void answer(Link& link, Frame frame);
  KeyWatch::Change look_at(NodeId node, std::optional<RequestId> writer);
  void silence(Link& link, std::optional<Call> missed);
  void sever(Link& link);
  void give_up_waiting(Link& link);

  // session_faults.cpp: what each choice does.
  bool arrive(ClientId id, const Cue& cue);
  bool strike_client(const Choice& choice);
  bool strike_node(const Choice& choice);
  void take_node_move(const Choice& choice);
  bool deliver();
  // The choice that one of the node's faults has made due.
  [[nodiscard]] std::optional<Option> timer_of(const Node& node, NodeId id) const;
  bool run_node_timers();

  Trace trace_;
  const Scenario& scenario_;
  real::ServerPool& pool_;
  EventRecorder recorder_;
  std::vector<ProbedNode> nodes_;
  Proxy proxy_;
  std::vector<Actor> actors_;  // the last is the newcomer
  std::chrono::steady_clock::time_point real_start_;
  Instant now_{};
  Monitors monitors_;
  Properties violated_;
  std::int64_t shuffle_ = 0;
  int entries_ = 0;
  int steps_ = 0;
  std::uint64_t commands_ = 0;
};

}  // namespace locklab::probe
