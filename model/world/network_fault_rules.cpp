// What the faults of the network do. World::enabled says when they may strike.
#include <algorithm>

#include "model/world/transition.hpp"

namespace locklab {

void Transition::doom_reply(ThreadId id, ReplyFate fate) {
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
  RequestInFlight request_in_flight{
      0,          id, sender_of(id, action).request, action.call.node, action.call.words, action.releasing,
      action.line};
  while (std::ranges::count(state_.in_flight, request_in_flight.message, &RequestInFlight::message) > 0)
    ++request_in_flight.message;
  for (Session& session : node(request_in_flight.node).memory.sessions) {
    if (session.owner == id) session.owner = request_in_flight.connection();
  }
  tell<event::Abandoned>(id, request_in_flight.node, request_in_flight.message);
  state_.in_flight.push_back(std::move(request_in_flight));
}

void Transition::deliver(std::uint8_t message) {
  const auto place = std::ranges::find(state_.in_flight, message, &RequestInFlight::message);
  const RequestInFlight request_in_flight = std::move(*place);
  state_.in_flight.erase(place);
  if (node(request_in_flight.node).back_at) return;
  const Call call{Service::redis, request_in_flight.node, request_in_flight.words};
  const Sender sender{request_in_flight.thread, request_in_flight.connection(), request_in_flight.request,
                      false, request_in_flight.releasing};
  const Served served = serve(sender, call, request_in_flight.line, false);
  if (recorder_ != nullptr)
    recorder_->tell_answer({request_in_flight.thread, call, served.reply.value_or(Reply{}),
                            request_in_flight.line, false, message});
  close_connections(request_in_flight.connection());
  tell_changes();
  judge(request_in_flight.thread, served);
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
