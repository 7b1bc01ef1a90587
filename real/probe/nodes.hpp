// The real nodes of one run, with their keys and their faults.
//
// The model says what a fault means, and the real node does what the model tells. An id may be that of a
// node's old master, for as long as its brain is split.
#pragma once
#include <map>
#include <memory>

#include "model/servers/redis/node.hpp"
#include "model/trace/event_recorder.hpp"
#include "real/probe/key_watch.hpp"
#include "real/replay/server_pool.hpp"

namespace locklab::probe {

class Nodes {
 public:
  Nodes(const Scenario& scenario, const std::optional<Words>& lock_keys, real::ServerPool& pool,
        EventRecorder& recorder);
  void give_back();

  void move_to(Instant at);
  void jump_clocks(Millis amount);
  // Returns once each server has dealt with all that it was sent.
  void settle();
  real::Server& server(NodeId master) { return real_node(master).master(); }
  [[nodiscard]] std::vector<NodeId> masters() const;

  // Makes ready for a client's command.
  void expect(NodeId master, const Words& command);
  void bring_replicas(NodeId master) { real_node(master).bring_replicas(); }
  // Finds and tells what has changed.
  KeyWatch::Change look(NodeId master, std::optional<RequestId> writer = {});
  void remove_keys(const Words& patterns);

  [[nodiscard]] std::vector<Entry> live_keys() const;
  [[nodiscard]] bool has_key_of(ClientId client, std::optional<std::uint32_t> lane = {}) const;
  // When a key of that master is next gone by its TTL, or was since the last look.
  [[nodiscard]] Instant next_expiry(NodeId master) const;

  // A schedule is made without a look at the run, so a choice may not be open.
  [[nodiscard]] bool is_open(const Choice& choice) const;
  Struck take(const Choice& choice);
  [[nodiscard]] bool is_down(NodeId node) const { return nodes_[index(node)].modelled.back_at.has_value(); }
  // The next choice that a fault has made due, with its time as the latest.
  [[nodiscard]] std::optional<Option> timer() const;
  // One that leads a fault toward its end.
  [[nodiscard]] std::optional<Choice> next_ending() const;

 private:
  struct Probed {
    std::unique_ptr<real::Node> real;
    Node modelled;           // it has no keys: it only says how its faults stand
    bool is_spoilt = false;  // for other runs
  };

  real::Node& real_node(NodeId master);

  const Scenario& scenario_;
  real::ServerPool& pool_;
  EventRecorder& recorder_;
  std::vector<Probed> nodes_;
  std::map<NodeId, KeyWatch> watches_;  // of each master
  Instant now_{};
};

}  // namespace locklab::probe
