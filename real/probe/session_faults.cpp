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
  } else if (form_of(choice.move).node && nodes_.is_open(choice)) {
    take_node_move(choice);
    taken = true;
  }
  if (taken) trace_.choices.push_back({now_, choice, cue.draws()});
  return taken;
}

bool Session::arrive(ClientId id, const Cue& cue) {
  Actor& actor = actors_.at(index(id));
  const bool newcomer = &actor == &actors_.back();
  if (actor.client || (actor.arrived && !newcomer)) return false;
  if (cue.pace > Cue::slow) shuffle_ = cue.pace;
  if (cue.order != 0) thread_order_ = cue.order;
  const Start start{id, now_, proxy_.admit(id, scenario_.nodes), folders_.back().folder(),
                    subject_.names_tasks};
  actor = {.client = std::make_unique<Client>(subject_.program(), start),
           .arrived = true,
           .pace = cue.pace,
           .lanes = actor.lanes.for_successor()};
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
      actor.resumed_at = now_;
      actor.client->go_on();
      recorder_.tell(event::Resumed{id});
      return true;
    case Move::lose_reply:
    case Move::delay_reply:
    case Move::delay_request:
      actor.armed = choice.move;
      return true;
    case Move::partition:
      if (std::cmp_greater_equal(index(choice.node), scenario_.nodes)) return false;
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

// In a split brain, the clients that have arrived stay with the old master until it is demoted.
void Session::take_node_move(const Choice& choice) {
  const Struck struck = nodes_.take(choice);
  const bool splits = choice.move == Move::split;
  for (Link& link : proxy_.links()) {
    if (link.node != choice.node) continue;
    const bool is_lost = struck.died || (struck.broke_connections && link.on_old_master);
    if (is_lost && link.state == Link::State::live) sever(link);
    if (splits || struck.broke_connections) link.on_old_master = splits;
  }
  if (!splits && !struck.broke_connections) return;
  const unsigned bit = 1U << index(choice.node);
  for (Actor& actor : actors_)
    actor.on_old_master = splits && actor.arrived ? actor.on_old_master | bit : actor.on_old_master & ~bit;
  // Each master has other replicas now, for a WAIT that has blocked.
  for (const NodeId master : nodes_.masters()) {
    if (std::ranges::any_of(proxy_.links(),
                            [&](const Link& it) { return it.master() == master && it.asked; })) {
      nodes_.bring_replicas(master);
      hear_server(master);
    }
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
  while (const std::optional<Choice> ending = nodes_.next_ending()) take_node_move(*ending);
}

bool Session::run_node_timers() {
  if (const std::optional<Option> timer = nodes_.timer();
      timer && KnownTimeline::instant(timer->latest.value_or(Moment{})) <= now_) {
    take_node_move(timer->choice);
    return true;
  }
  // Subscribers hear of an expiry, though no command touches the key.
  for (const NodeId master : nodes_.masters()) {
    if (nodes_.next_expiry(master) > now_) continue;
    last_expiry_ = now_;
    nodes_.look(master);
    hear_server(master);
    return true;
  }
  for (Link& link : proxy_.links()) {
    if (link.held == Link::Held::requests && !link.near.is_open() && link.missed) {
      link.abandoned = true;
      recorder_.tell(event::Abandoned{thread_id(link.client, link.lane), link.node});
      if (actors_[index(link.client)].client) give_up_waiting(link);
      link.missed.reset();
    }
    if (link.unblocks.value_or(Instant::max()) > now_) continue;
    link.unblocks.reset();
    hear_server(link.master());
    return true;
  }
  return false;
}

}  // namespace locklab::probe
