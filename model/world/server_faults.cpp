// What a server's own faults and timers mean for the calls that are under way.
#include "model/world/faults.hpp"

namespace locklab {
namespace {

// A reply that the server has sent still arrives.
void break_connections(Transition& step, NodeId dead) {
  // Only the server changes for a lone thread that is not calling it.
  const PartAccess& access = step.state().access();
  access.need_those_that_have(Trait::has_other_threads, kProcessParts);
  access.need_those_that_have(calls(dead), kProcessParts);
  each_part(access.missing_that_have(Trait::running, kProcessParts), [&](Part lone) {
    step.ask(dead, [&](auto& server, auto&) { return server.break_connection({client_in(lone)}); });
  });
  step.each_loaded_thread([&](ThreadId id) {
    Thread& caller = step.thread(id);
    if (!step.ask(dead, [&](auto& server, auto&) { return server.break_connection(id); })) return;
    if (!caller.calling() || caller.server != dead) return;
    caller.orphaned = caller.wait == Wait::sending;
    if (caller.orphaned) return;
    const Action& action = step.call_of(id);
    step.ask(dead, [&](auto& server, auto&) { server.on_call_lost(id, action.call); });
    step.fail(id, action, kConnectionLost);
  });
}

// A call that has yet to run meets the lost connection when it does.
void lose_connection(Transition& step, ClientId client, NodeId to) {
  step.each_thread([&](ThreadId id) {
    const Thread& caller = step.thread(id);
    const bool answered = caller.wait == Wait::receiving && caller.reply.kind != Reply::Kind::failure;
    const bool blocked = caller.blocked();
    if (id.client != client || caller.server != to || !(answered || blocked)) return;
    const Action& action = step.call_of(id);
    const auto cause = step.ask(to, [&](auto& server, ServerContext& context) {
      return server.fails_with_connection(id, action.call, answered, context);
    });
    if (cause) step.fail(id, action, *cause);
  });
}

void shift_blocked_calls(Transition& step, NodeId server, Millis gained) {
  Timeline& time = step.time();
  step.each_thread([&](ThreadId id) {
    Thread& caller = step.thread(id);
    if (caller.server != server || !step.is_timed_by_server(id) || step.has_given_up(id)) return;
    caller.due = time.passed(caller.due - gained) ? time.now() : caller.due - gained;
  });
  if (step.recorder() != nullptr) step.recorder()->tell_clock_jump(server, gained);
}

}  // namespace

void list_server_faults(const Listing& listing, NodeId id) {
  const State& state = listing.state;
  if (is_redis(id) && state.faults_left == 0 &&
      !state.servers.visit(id, [](const auto& node) { return node.is_troubled(); }))
    return;
  const FaultScope scope{listing.scenario, state.faults_left > 0 ? listing.scenario.faults : Faults{},
                         listing.may_strike(Fault::server_clock) && !state.any_process(Trait::visited),
                         listing.approximation.tracks_writes};
  state.servers.visit(id, [&](const auto& server) { server.list_faults(id, scope, listing.options); });
}

void take_server_choice(Transition& step, const Choice& choice) {
  std::optional<Struck> struck;
  NodeId taker{};
  const auto offer_it = [&](auto& server, ServerContext& context) {
    if (struck) return;
    struck = server.take(choice, context);
    taker = context.id;
  };
  form_of(choice.move).node ? step.ask(choice.node, offer_it) : step.ask_singles(offer_it);
  if (!struck) broken("some server takes each choice that one has offered");
  if (struck->new_fault) step.spend_fault();
  if (struck->clock_gained != Millis{0}) shift_blocked_calls(step, taker, struck->clock_gained);
  step.tell_changes();
  if (struck->died)
    std::erase_if(step.state().in_flight,
                  [&](const RequestInFlight& late) { return late.call.server() == taker; });
  if (struck->died || struck->broke_connections) break_connections(step, taker);
  if (struck->disconnected) lose_connection(step, *struck->disconnected, taker);
}

}  // namespace locklab
