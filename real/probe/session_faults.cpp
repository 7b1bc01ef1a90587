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

bool Session::strike_node(const Choice& choice) {
  const NodeId node = choice.node;
  ProbedNode& probed = nodes_[index(node)];
  if (probed.back_at || (form_of(choice.move).replica && choice.replica >= scenario_.replicas)) return false;
  switch (choice.move) {
    case Move::lag:
      if (probed.lagging) return false;
      probed.lagging = choice.replica;
      probed.node->lag(choice.replica);
      recorder_.tell(event::ReplicaLagged{node, choice.replica});
      return true;
    case Move::lag_disk:
      if (probed.restart_by || scenario_.persistence != Persistence::everysec) return false;
      probed.restart_by = now_ + Millis{1'000};
      probed.node->lag_disk();
      recorder_.tell(event::DiskLagged{node});
      return true;
    case Move::promote:
      probed.lagging.reset();
      probed.node->promote(choice.replica);
      recorder_.tell(event::Promoted{node, choice.replica});
      break;
    case Move::restart:
      probed.node->restart();
      if (scenario_.downtime > Millis{0}) probed.back_at = now_ + scenario_.downtime;
      recorder_.tell(event::Restarted{node});
      break;
    default:
      return false;
  }
  probed.restart_by.reset();
  look_at(node, std::nullopt);
  for (Link& link : proxy_.links()) {
    if (link.node == node && link.state == Link::State::live) sever(link);
  }
  return true;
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
    if (const std::optional<int> replica = nodes_[place].lagging)
      strike_node({Move::promote, {}, static_cast<NodeId>(place), static_cast<std::uint8_t>(*replica)});
  }
}

bool Session::run_node_timers() {
  for (std::size_t place = 0; place < nodes_.size(); ++place) {
    const auto node = static_cast<NodeId>(place);
    if (nodes_[place].restart_by.value_or(Instant::max()) <= now_)
      return strike_node({Move::restart, {}, node});
    if (nodes_[place].back_at.value_or(Instant::max()) > now_) continue;
    nodes_[place].back_at.reset();
    recorder_.tell(event::Recovered{node});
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
