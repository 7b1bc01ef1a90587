// Turns a run at known times into events for an Observer.
//
// It remembers what it has told of the servers, and finds their changes and expiries by comparison, so that
// the rules of the world need not report them.
#pragma once
#include <vector>

#include "model/trace/event.hpp"
#include "model/world/state.hpp"

namespace locklab {

class EventRecorder {
 public:
  EventRecorder(const Scenario& scenario, Observer& observer);

  // Tells of the keys that expire on the way.
  void move_to(Instant at);

  void tell(Event::What what) { observer_.see({now_, std::move(what)}); }
  // Gives the reply that the client is to get.
  Reply tell_answer(event::Answered answered);
  void tell_violation(const event::Violated& violation);
  void tell_clock_jump(NodeId node, Millis amount);
  void tell_changes(const State& state);
  void tell_changes(NodeId node, const Keyspace& keys);

 private:
  void tell_changes(const Shop& shop);
  void tell_changes(const ZooKeeper& keeper);

  Observer& observer_;
  Instant now_{};
  std::vector<std::vector<Entry>> live_keys_;  // by node
  std::vector<event::ShopChanged> products_;
  std::vector<LockRow> locks_;
  std::vector<Znode> znodes_;
  Properties violated_;
};

}  // namespace locklab
