// What a server's own faults and timers mean for the calls that are under way.
#include "model/world/faults.hpp"

namespace locklab {
namespace {

// A reply that the server has sent still arrives.
void lose_calls(Transition& step, NodeId dead) {
  std::erase_if(step.state().in_flight,
                [&](const RequestInFlight& late) { return late.call.server() == dead; });
  step.each_thread([&](ThreadId id) {
    Thread& caller = step.thread(id);
    if (!caller.calling() || caller.server != dead) return;
    caller.orphaned = caller.wait == Wait::sending;
    if (caller.orphaned) return;
    const Action& action = step.call_of(id);
    step.ask(dead, [&](auto& server, auto&) { server.on_call_lost(id, action.call); });
    step.fail(id, action, kConnectionLost);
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

void list_server_faults(const Listing& listing) {
  const State& state = listing.state;
  const auto is_new = [](const Process& process) { return process.program.node == 0 && !process.finished(); };
  const FaultScope scope{listing.scenario, state.faults_left > 0 ? listing.scenario.faults : Faults{},
                         std::ranges::all_of(state.processes, is_new)};
  state.servers.each([&](NodeId id, const auto& server) { server.list_faults(id, scope, listing.options); });
}

void take_server_choice(Transition& step, const Choice& choice) {
  std::optional<Struck> struck;
  NodeId taker{};
  step.ask_all([&](auto& server, ServerContext& context) {
    if (struck) return;
    struck = server.take(choice, context);
    taker = context.id;
  });
  if (!struck) broken("some server takes each choice that one has offered");
  if (struck->new_fault) step.spend_fault();
  if (struck->clock_gained != Millis{0}) shift_blocked_calls(step, taker, struck->clock_gained);
  step.tell_changes();
  if (struck->died) lose_calls(step, taker);
}

}  // namespace locklab
