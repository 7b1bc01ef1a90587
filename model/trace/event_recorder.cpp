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
  keys_.jump_clock(node, amount, now_);
  move_to(now_);
}

void EventRecorder::tell_changes(const Servers& servers) {
  for (std::size_t node = 0; node < servers.nodes.size(); ++node)
    tell_changes(static_cast<NodeId>(node), servers.nodes[node].keys);
  servers.each_single([this]<class Server>(NodeId /*id*/, const Server& server) {
    server.tell_changes(std::get<Server>(told_), *this);
  });
  told_ = servers.singles;
}

}  // namespace locklab
