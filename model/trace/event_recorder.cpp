#include "model/trace/event_recorder.hpp"

namespace locklab {

void EventRecorder::move_to(Instant at) {
  for (const Event& expiry : keys_.take_expiries(now_, at)) observer_.see(expiry);
  now_ = at;
}

Reply EventRecorder::tell_answer(event::Answered answered) {
  answered.reply = observer_.answer(now_, answered);
  tell(answered);
  return std::move(answered.reply);
}

void EventRecorder::tell_violation(const event::Violated& violation) {
  if (violated_.has(violation.property)) return;
  violated_.add(violation.property);
  tell(violation);
}

void EventRecorder::tell_clock_jump(NodeId node, Millis amount) {
  for (const NodeId master : {node, old_master_of(node)}) keys_.jump_clock(master, amount, now_);
  move_to(now_);
}

void EventRecorder::tell_changes(const Servers& servers) {
  for (std::size_t place = 0; place < servers.nodes().size(); ++place) {
    const auto id = static_cast<NodeId>(place);
    const Node& node = servers.nodes()[place];
    tell_changes(id, node.keys);
    tell_changes(old_master_of(id), node.old_master ? node.old_master->keys : Keyspace{});
  }
  const auto tell_changes_of = [this]<class Server>(const Server& server) {
    server.tell_changes(std::get<Server>(told_), *this);
  };
  std::apply([&](const auto&... server) { (tell_changes_of(server), ...); }, servers.singles());
  told_ = servers.singles();
}

}  // namespace locklab
