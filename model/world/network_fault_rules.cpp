// What the faults of the network do. World::enabled says when they may strike.
#include <algorithm>

#include "model/world/transition.hpp"

namespace locklab {

void Transition::doom_reply(ThreadId id, Fate fate) {
  --state_.faults_left;
  thread(id).fate = fate;
  execute(id);
}

void Transition::delay_request(ThreadId id) {
  --state_.faults_left;
  wait_for(id, Wait::request_delayed, scenario_.timeout);
  const Action& action = call_of(id);
  tell<event::RequestDelayed>(id, action.call, action.line);
}

void Transition::time_out(ThreadId id) {
  abandon(id);
  const Action& action = call_of(id);
  tell<event::TimedOut>(id, action.call, action.line);
  Thread& caller = thread(id);
  caller.reply = {};
  caller.orphaned = false;
  if (action.call.service == Service::redis) {
    Connection& connection = caller.connections.at(index(caller.server));
    connection.lose();
    connection.severed = false;
    std::erase_if(node(caller.server).memory.sessions,
                  [&](const Session& session) { return session.owner == id; });
  }
  resume(id, Reply::failure("the call timed out"));
}

// Only a Redis command outlives its connection. ZooKeeper drops what comes on one that a session has left.
void Transition::abandon(ThreadId id) {
  if (thread(id).wait != Wait::request_delayed) return;
  const Action& action = call_of(id);
  if (action.call.service != Service::redis || thread(id).orphaned) return;
  Stray stray{
      0,          id, sender_of(id, action).request, action.call.node, action.call.words, action.releasing,
      action.line};
  while (std::ranges::count(state_.strays, stray.message, &Stray::message) > 0) ++stray.message;
  for (Session& session : node(stray.node).memory.sessions) {
    if (session.owner == id) session.owner = stray.connection();
  }
  tell<event::Abandoned>(id, stray.node, stray.message);
  state_.strays.push_back(std::move(stray));
}

void Transition::deliver(std::uint8_t message) {
  const auto place = std::ranges::find(state_.strays, message, &Stray::message);
  const Stray stray = std::move(*place);
  state_.strays.erase(place);
  if (node(stray.node).back_at) return;
  const Call call{Service::redis, stray.node, stray.words};
  const Sender sender{stray.thread, stray.connection(), stray.request, false, stray.releasing};
  const Served served = serve(sender, call, stray.line, false);
  if (narrator_ != nullptr)
    narrator_->tell_answer({stray.thread, call, served.reply.value_or(Reply{}), stray.line, false, message});
  close_connections(stray.connection());
  tell_changes();
  judge(stray.thread, served);
}

void Transition::partition(ClientId client, NodeId server) {
  Process& loner = process(client);
  if (loner.cut_off == 0) --state_.faults_left;
  loner.cut_off |= 1U << index(server);
  listen_for_heartbeats(client);
  tell<event::Partitioned>(client, server);
}

void Transition::heal(ClientId client) {
  process(client).cut_off = 0;
  listen_for_heartbeats(client);
  tell<event::Healed>(client);
}

}  // namespace locklab
