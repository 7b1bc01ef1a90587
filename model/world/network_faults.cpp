// When the faults of the network may strike, and what they do.
#include "model/servers/redis/commands/commands.hpp"
#include "model/world/faults.hpp"

namespace locklab {
namespace {

void doom_reply(Transition& step, ThreadId id, ReplyFate fate) {
  step.spend_fault();
  step.thread(id).fate = fate;
  step.execute(id);
}

void delay_request(Transition& step, ThreadId id) {
  step.spend_fault();
  const std::optional<Moment> ends = step.end_of_fault(
      step.process(id.client).paused ? step.time().now() + step.scenario().latency : step.thread(id).due);
  step.wait_for(id, Wait::request_delayed, step.scenario().timeout);
  step.thread(id).fault_ends = ends;
  const Action& action = step.call_of(id);
  step.tell<event::RequestDelayed>(id, action.call, action.line);
}

// Gives false if its pipeline has no more.
bool advance(RequestInFlight& late) {
  if (late.rest.empty()) return false;
  const auto end = late.rest.begin() + 1 + number_in(late.rest.front());
  late.call.words.assign(late.rest.begin() + 1, end);
  late.rest.erase(late.rest.begin(), end);
  return true;
}

void deliver(Transition& step, std::uint8_t message) {
  std::vector<RequestInFlight>& in_flight = step.state().in_flight;
  const auto place = std::ranges::find(in_flight, message, &RequestInFlight::message);
  const RequestInFlight late = *place;  // NOLINT(performance-unnecessary-copy-*): its place changes below
  const Sender sender{.thread = late.thread,
                      .connection = late.connection(),
                      .request = late.request,
                      .releasing = late.releasing};
  const bool refused =
      step.ask(late.call.server(),
               [&](auto& server, auto& context) { return server.turn_away(late.call, sender, context); })
          .has_value();
  // A server reads nothing more from a closed connection once it has blocked.
  const bool is_last = refused || may_block(late.call.words) || !advance(*place);
  if (is_last) in_flight.erase(place);
  if (!refused) {
    const Served served = step.serve(sender, late.call, late.line);
    if (step.recorder() != nullptr)
      step.recorder()->tell_answer({late.thread, as_served(late.call, served), served.reply.value_or(Reply{}),
                                    late.line, false, message});
    step.tell_changes();
    step.judge_call(late.thread, served);
  }
  if (is_last) step.close_connections(late.connection());
}

RequestInFlight in_flight_of(Transition& step, ThreadId id, const Action& action) {
  return {0,           id,           step.sender_of(id, action).request,
          action.call, action.shown, action.releasing,
          action.line, std::nullopt, step.thread(id).fault_ends};
}

void send_off(Transition& step, RequestInFlight late) {
  std::vector<RequestInFlight>& in_flight = step.state().in_flight;
  while (std::ranges::count(in_flight, late.message, &RequestInFlight::message) > 0) ++late.message;
  step.ask(late.call.server(),
           [&](auto& server, auto&) { server.on_call_abandoned(late.thread, late.connection()); });
  step.tell<event::Abandoned>(late.thread, late.call.server(), int{late.message});
  in_flight.push_back(std::move(late));
}

}  // namespace

void list_call_faults(const Listing& listing, ThreadId id) {
  const Process& process = listing.process(id.client);
  const Thread& thread = process.threads[id.slot];
  if (thread.wait != Wait::sending || !process.reaches(thread.server)) return;
  if (listing.may_strike(Fault::lost_reply)) offer(listing.options, {Move::lose_reply, id});
  if (listing.may_strike(Fault::delay) && info_of(thread.server).delays) {
    offer(listing.options, {Move::delay_request, id});
    offer(listing.options, {Move::delay_reply, id});
  }
  if (listing.state.may_cut_off(process, listing.scenario)) offer(listing.options, {Move::cut_reply, id});
}

void list_partitions(const Listing& listing, ClientId client) {
  const Process& process = listing.process(client);
  if (!listing.state.may_cut_off(process, listing.scenario)) return;
  if (process.cut_off != 0) offer(listing.options, {Move::heal, {client}}).latest = process.heals_by;
  // Most designs never call a server that is no Redis node, so it is hidden only from a client that is using
  // it.
  const Servers& servers = listing.state.servers;
  servers.each_id([&](NodeId id) {
    const bool matters =
        is_redis(id) ? process.running()
                     : !process.finished() && (servers.any_has_session(client, set_of(part_of(id))) ||
                                               std::ranges::count(process.threads, id, &Thread::server) > 0);
    if (matters && process.reaches(id)) offer(listing.options, {Move::partition, {client}, id});
  });
}

void take_network_fault(Transition& step, const Choice& choice) {
  const ClientId client = choice.thread.client;
  switch (choice.move) {
    case Move::lose_reply:
      return doom_reply(step, choice.thread, ReplyFate::lost);
    case Move::delay_reply:
      return doom_reply(step, choice.thread, ReplyFate::delayed);
    case Move::delay_request:
      return delay_request(step, choice.thread);
    case Move::deliver:
      return deliver(step, choice.message);
    case Move::partition:
      return cut_off(step, client, choice.node);
    case Move::cut_reply:
      return step.execute(choice.thread, true);
    case Move::heal:
      step.process(client).cut_off = 0;
      step.process(client).heals_by.reset();
      step.tell_servers_of_silence(client);
      return step.tell<event::Healed>(client);
    default:
      broken("every fault of the network has a rule");
  }
}

void cut_off(Transition& step, ClientId client, NodeId server) {
  Process& process = step.process(client);
  if (process.cut_off == 0) {
    step.spend_fault();
    process.heals_by = step.end_of_fault(step.time().now());
  }
  process.cut_off |= 1U << index(server);
  step.tell_servers_of_silence(client);
  step.tell<event::Partitioned>(client, server);
}

void abandon_call(Transition& step, ThreadId id) {
  if (step.thread(id).wait != Wait::request_delayed) return;
  const Action& action = step.call_of(id);
  if (!info_of(action.call.service).runs_abandoned || step.thread(id).orphaned) return;
  send_off(step, in_flight_of(step, id, action));
}

void leave_call_running(Transition& step, ThreadId id) {
  const Thread& caller = step.thread(id);
  if (caller.wait == Wait::request_delayed) return abandon_call(step, id);
  RequestInFlight late = in_flight_of(step, id, step.call_of(id));
  const bool has_run = caller.wait == Wait::receiving && caller.reply.kind != Reply::Kind::failure;
  if (caller.wait != Wait::sending && !(has_run && advance(late))) return;
  late.due = caller.wait == Wait::sending ? caller.due : step.time().now() + step.scenario().latency;
  send_off(step, std::move(late));
}

}  // namespace locklab
