// What each choice of a Session does.
#include <algorithm>

#include "real/probe/session.hpp"

namespace locklab::probe {

bool Session::take(const Choice& choice, const Cue& cue) {
  if (in_real_time()) catch_up_with_real_time();
  bool taken = choice.move == Move::look;
  if (choice.move == Move::arrive) {
    taken = arrive(choice.thread.client, cue);
  } else if (choice.move == Move::deliver) {
    taken = deliver();
  } else if (names_client(choice.move)) {
    taken = strike_client(choice);
  } else if (form_of(choice.move).node && index(choice.node) < nodes_.size()) {
    taken = strike_node(choice);
  }
  if (taken) trace_.choices.push_back({now_, choice, cue.draws()});
  return taken;
}

bool Session::arrive(ClientId id, const Cue& cue) {
  Actor& actor = actors_.at(index(id));
  const bool newcomer = &actor == &actors_.back();
  if (actor.client || (actor.arrived && !newcomer)) return false;
  if (cue.pace > Cue::slow) shuffle_ = cue.pace;
  const std::string addresses = proxy_.admit(id, scenario_.nodes);
  actor = {.client = std::make_unique<Client>(*trace_.design.program, id, addresses, now_),
           .arrived = true,
           .pace = cue.pace};
  recorder_.tell(event::Arrived{{id}, newcomer});
  settle(id);
  return true;
}

bool Session::strike_client(const Choice& choice) {
  const ClientId id = choice.thread.client;
  Actor& actor = actors_.at(index(id));
  if (!actor.client) return false;
  switch (choice.move) {
    case Move::crash:
      recorder_.tell(event::Crashed{id});
      dismiss(id);
      return true;
    case Move::pause:
      if (std::exchange(actor.paused, true)) return false;
      actor.client->stop();
      recorder_.tell(event::Paused{id});
      return true;
    case Move::resume:
      if (!std::exchange(actor.paused, false)) return false;
      actor.client->go_on();
      recorder_.tell(event::Resumed{id});
      return true;
    case Move::lose_reply:
    case Move::delay_reply:
    case Move::delay_request:
      actor.armed = choice.move;
      return true;
    case Move::partition:
      if (index(choice.node) >= nodes_.size()) return false;
      actor.cut_off |= 1U << index(choice.node);
      recorder_.tell(event::Partitioned{id, choice.node});
      return true;
    case Move::heal:
      if (std::exchange(actor.cut_off, 0) == 0) return false;
      recorder_.tell(event::Healed{id});
      return true;
    default:
      return false;
  }
}

// A schedule is made without a look at the run, so a choice may not be open. One replica lags at most.
bool Session::strike_node(const Choice& choice) {
  const Node& node = nodes_[index(choice.node)].modelled;
  const std::optional<Fault> fault = fault_of(choice.move);
  if (!fault || !faults_of(Driver::probe).has(*fault) || !is_stroke(choice.move) || node.back_at)
    return false;
  if (form_of(choice.move).replica && choice.replica >= scenario_.replicas) return false;
  if (choice.move == Move::lag && !node.lagging.empty()) return false;
  if (choice.move == Move::lag_disk && (node.disk || scenario_.persistence != Persistence::everysec))
    return false;
  take_node_move(choice);
  return true;
}

// The model says what the move means, and the real node does what the model tells.
void Session::take_node_move(const Choice& choice) {
  const NodeId node = choice.node;
  ProbedNode& probed = nodes_[index(node)];
  KnownTimeline time;
  time.move_to(now_);
  ServerContext context{scenario_, time, &recorder_, node};
  const Struck struck = probed.modelled.take(choice, context).value_or(Struck{});
  probed.node->undergo(trace_.events.back().what);
  if (!struck.died) return;
  look_at(node, std::nullopt);
  for (Link& link : proxy_.links()) {
    if (link.node == node && link.state == Link::State::live) sever(link);
  }
}

// It ends every delay, also one that has not yet found its command.
bool Session::deliver() {
  bool any = false;
  for (Actor& actor : actors_) {
    if (actor.armed != Move::lose_reply && std::exchange(actor.armed, std::nullopt)) any = true;
  }
  for (Link& link : proxy_.links())
    any = std::exchange(link.held, Link::Held::nothing) != Link::Held::nothing || any;
  return any;
}

void Session::end_faults() {
  deliver();
  for (std::size_t place = 0; place < actors_.size(); ++place) {
    for (const Move end : {Move::resume, Move::heal}) strike_client({end, {static_cast<ClientId>(place)}});
  }
  for (std::size_t place = 0; place < nodes_.size(); ++place) {
    if (const std::vector<LaggingReplica>& lagging = nodes_[place].modelled.lagging; !lagging.empty())
      strike_node({Move::promote,
                   {},
                   static_cast<NodeId>(place),
                   static_cast<std::uint8_t>(lagging.front().replica)});
  }
}

std::optional<Option> Session::timer_of(const Node& node, NodeId id) const {
  std::vector<Option> options;
  node.list_faults(id, {scenario_}, options);
  const auto due =
      std::ranges::find_if(options, [](const Option& option) { return option.latest.has_value(); });
  return due == options.end() ? std::nullopt : std::optional(*due);
}

bool Session::run_node_timers() {
  for (std::size_t place = 0; place < nodes_.size(); ++place) {
    const std::optional<Option> timer = timer_of(nodes_[place].modelled, static_cast<NodeId>(place));
    if (!timer || KnownTimeline::instant(timer->latest.value_or(Moment{})) > now_) continue;
    take_node_move(timer->choice);
    return true;
  }
  for (Link& link : proxy_.links()) {
    if (link.held == Link::Held::requests && !link.near.is_open() && link.missed) {
      link.abandoned = true;
      recorder_.tell(event::Abandoned{{link.client}, link.node});
      if (actors_[index(link.client)].client) give_up_waiting(link);
      link.missed.reset();
    }
    if (link.unblocks.value_or(Instant::max()) > now_) continue;
    link.unblocks.reset();
    hear_server(link.node);
    return true;
  }
  return false;
}

}  // namespace locklab::probe
