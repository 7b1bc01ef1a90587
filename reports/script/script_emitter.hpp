// Turns a run's events into calls of the functions in tools.sh.
//
// A script cannot set a server's clock. So it keeps real time from expiring any key, and ages a key when the
// run says so. Commands go out unchanged, which no scaling of TTLs could promise for every design.
#pragma once
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/servers/redis/commands/commands.hpp"
#include "model/spec/scenario.hpp"
#include "model/trace/event.hpp"

namespace locklab {

class ScriptEmitter {
 public:
  explicit ScriptEmitter(Scenario scenario) : scenario_(std::move(scenario)) {}

  // Each gives whole lines, or none. They throw an InputError for what a script cannot express.
  std::string begin();
  std::string lines_for(const Event& event);

 private:
  using Expiries = std::map<std::string, Instant>;  // the last instant of each key that has a TTL

  struct ReplicaPlan {
    std::string server;              // empty until the run needs it
    std::optional<Expiries> behind;  // what it had when it was cut off
  };
  struct NodePlan {
    std::string server;
    Expiries keys;
    std::vector<ReplicaPlan> replicas;
    std::optional<Expiries> disk;  // what a lagging disk has
    std::string saved_by;          // the server in whose folder that is
  };

  void act_on(const Event::What& what);
  void write(std::initializer_list<std::string_view> words);
  std::string fresh_name(const std::string& base);
  std::string server_name(std::string_view role, NodeId node);
  std::string connection_name(ThreadId thread, NodeId node);
  std::string connection(const event::Answered& answered);

  void call_redis(const event::Answered& answered);
  void call_shop(const event::Answered& answered);
  void prepare_wait(const event::Answered& answered, const WaitRequest& wait);
  void age_keys(const event::Answered& answered);
  void check_key(const event::KeyChanged& change);

  void attach_replicas(NodeId node);
  void lag(NodeId node, int replica);
  void promote(NodeId node, int replica);
  void restart(NodeId node);
  void jump_clock(NodeId node, Millis amount);
  void take_over(NodePlan& node, std::string server, const Expiries& kept);

  Scenario scenario_;
  Instant now_{};
  std::string lines_;
  std::map<std::string, int> names_;  // how often each has been given
  int named_ = 0;
  std::vector<NodePlan> nodes_;
  std::map<std::pair<ThreadId, NodeId>, std::string> connections_;
  std::map<int, std::string> abandoned_;            // connections, by message
  std::map<ThreadId, std::pair<int, int>> buyers_;  // product and user
  int requests_ = 0;
  std::string scripts_;  // the text of all that EVALSHA may name
  bool has_transactions_ = false;
  bool after_call_ = false;
};

}  // namespace locklab
