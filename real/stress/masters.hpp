// The Redis servers of a sale: a master and its replicas for each node, on the real clock.
#pragma once
#include <memory>
#include <vector>

#include "model/spec/scenario.hpp"
#include "real/redis/replica.hpp"

namespace locklab::real::stress {

class Masters {
 public:
  Masters(Program program, const Scenario& scenario);

  [[nodiscard]] const Server& first() const { return *groups_.front().master; }
  // Of the node's master. It never comes to mean another server.
  [[nodiscard]] const std::string& address(NodeId node) const { return groups_[index(node)].address; }

  // The replica that fail_over() will promote gets no more writes.
  void lag(NodeId node) { groups_[index(node)].replicas.front()->lag(); }
  // Kills the master, promotes that replica, and gives it fresh ones.
  void fail_over(NodeId node);

  // Throws an InputError if a master has died or hangs.
  void check();

 private:
  struct Group {
    std::unique_ptr<Server> master;
    std::vector<std::unique_ptr<Replica>> replicas;
    std::string address;
  };

  [[nodiscard]] std::unique_ptr<Server> start() const;
  void install(Group& group, std::unique_ptr<Server> master);

  Program program_;
  int replicas_;
  std::vector<Descriptor> folders_;  // of every master there has been
  std::vector<Group> groups_;
};

}  // namespace locklab::real::stress
