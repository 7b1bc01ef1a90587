#include "real/stress/masters.hpp"

#include <fcntl.h>

namespace locklab::real::stress {

Masters::Masters(Program program, const Scenario& scenario)
    : program_(std::move(program)), replicas_(scenario.replicas), groups_(scenario.nodes) {
  for (Group& group : groups_) install(group, start());
}

std::unique_ptr<Server> Masters::start() const {
  return std::make_unique<Server>(program_, Launch{.real_time = true});
}

void Masters::install(Group& group, std::unique_ptr<Server> master) {
  group.replicas.clear();
  group.master = std::move(master);
  folders_.emplace_back(open(group.master->folder().c_str(), O_PATH | O_CLOEXEC), "open a server's folder");
  group.address = folders_.back().path() + '/' + kSocket;
  for (int number = 0; number < replicas_; ++number)
    group.replicas.emplace_back(std::make_unique<Replica>(start(), *group.master, number + 1))->catch_up();
}

void Masters::fail_over(NodeId node) {
  Group& group = groups_[index(node)];
  group.master.reset();
  install(group, group.replicas.front()->detach());
}

void Masters::check() {
  for (Group& group : groups_) group.master->order({"PING"});
}

}  // namespace locklab::real::stress
