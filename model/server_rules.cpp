// What happens when a call reaches Redis or the shop, or cannot.
#include <algorithm>

#include "model/redis/arguments.hpp"
#include "model/transition.hpp"
#include "model/unrepresentable.hpp"

namespace locklab {
namespace {

constexpr const char* kConnectionLost = "the connection to Redis was lost";

// A script sees an open time as plain digits. It may copy them and test them for equality, and no more.
void refuse_script_on_open_times(const Words& words, const Keyspace& keys) {
  if (words.size() < 2 || !redis::spells(words[0], "EVAL")) return;
  const auto stores_one = [](const Entry& entry) { return has_open_time(entry.value); };
  if (std::ranges::none_of(words, has_open_time) && std::ranges::none_of(keys.entries, stores_one)) return;
  const std::string& script = words[1];
  const auto mentions = [&](std::string_view name) { return script.find(name) != std::string::npos; };
  if (script.find_first_of("<>+-*/%^:") != std::string::npos ||
      std::ranges::any_of(std::array{"tonumber", "string", "math", "cjson", "sort"}, mentions)) {
    throw Unrepresentable{.what = "computes with a client's clock reading inside a server script"};
  }
}

}  // namespace

void Transition::execute(ThreadId id) {
  const Action& action = stage_.programs.call(process(id.client).program, id.slot);
  try {
    switch (action.call.service) {
      case Service::redis:
        return run_redis(id, action);
      case Service::shop:
        return run_shop(id, action);
    }
  } catch (DesignMistake& mistake) {
    mistake.line = action.line;
    throw;
  } catch (Unrepresentable& refusal) {
    refusal.line = action.line;
    throw;
  }
}

void Transition::run_redis(ThreadId id, const Action& action) {
  // It was on the wire and is lost, or it had not left yet and reaches the new server.
  if (std::exchange(thread(id).orphaned, false) && time_.draw(0, 1) == 0)
    return fail(id, action, kConnectionLost);
  if (const auto wait = as_wait(action.call.words)) return run_wait(id, action, *wait);
  Node& node = state_.nodes[index(action.call.node)];
  if (!state_.stamps.empty()) refuse_script_on_open_times(action.call.words, node.keys);
  CommandContext context{.time = time_,
                         .scripts = stage_.scripts,
                         .memory = node.memory,
                         .clock = {node.skew},
                         .sender = request_of(id),
                         .connection = id,
                         .waiting = state_.phase == Phase::turns && action.acquiring};
  Reply reply = run_command(node.keys, action.call.words, context);
  if (context.wrote) node.note_write(thread(id).connections.at(index(action.call.node)));
  answer(id, action, std::move(reply));
  if (context.deleted_foreign && action.releasing && context.deleted_foreign->client != kSetupClient) {
    violate(Property::foreign_release, id, context.deleted_foreign->client);
  }
  if (context.outwaited && context.waiting) violate(Property::no_progress, id);
}

// A replica that has fallen behind never catches up, so a WAIT that blocks does so until its limit.
void Transition::run_wait(ThreadId id, const Action& action, const WaitRequest& request) {
  Thread& caller = thread(id);
  Connection& connection = caller.connections.at(index(action.call.node));
  if (std::exchange(connection.lost, false)) return fail(id, action, kConnectionLost);
  const int acknowledgements = connection.acknowledgements(scenario_.replicas);
  if (acknowledgements >= request.replicas || caller.wait == Wait::blocked) {
    return answer(id, action, Reply::integer(acknowledgements));
  }
  tell<event::Blocked>(id, action.call, action.line);
  const bool limited = request.limit > Millis{0};
  caller.wait = limited ? Wait::blocked : Wait::blocked_for_ever;
  caller.due = limited ? time_.now() + request.limit + Millis{1} : Moment{};
}

void Transition::run_shop(ThreadId id, const Action& action) {
  Shop::Outcome outcome = state_.shop.run(action.call.words, request_of(id));
  answer(id, action, std::move(outcome.reply));
  if (outcome.ordered && std::ssize(state_.shop.orders) > scenario_.stock) violate(Property::oversell, id);
  if (outcome.overwrote) violate(Property::lost_update, id, outcome.overwrote->client);
}

void Transition::answer(ThreadId id, const Action& action, Reply reply) {
  Thread& caller = thread(id);
  if (narrator_ != nullptr) {
    reply = narrator_->tell_answer(
        {id, action.call, std::move(reply), action.line, caller.wait == Wait::blocked});
  }
  caller.reply = std::move(reply);
  caller.wait = Wait::receiving;
  caller.due = time_.now() + scenario_.latency;
  tell_changes();
}

void Transition::fail(ThreadId id, const Action& action, const std::string& cause) {
  tell<event::Failed>(id, action.call, cause, action.line);
  Thread& caller = thread(id);
  caller.reply = Reply::failure(cause);
  caller.wait = Wait::receiving;
  caller.due = time_.now() + scenario_.latency;
}

// The node has died. A reply that it has sent still arrives.
void Transition::drop_connections(NodeId node) {
  for (std::size_t client = 0; client < state_.processes.size(); ++client) {
    Process& owner = state_.processes[client];
    for (std::size_t slot = 0; slot < owner.threads.size(); ++slot) {
      Thread& caller = owner.threads[slot];
      caller.connections.at(index(node)).lose();
      if (caller.wait != Wait::sending && caller.wait != Wait::blocked &&
          caller.wait != Wait::blocked_for_ever) {
        continue;
      }
      const Action& action = stage_.programs.call(owner.program, static_cast<int>(slot));
      if (action.call.service != Service::redis || action.call.node != node) continue;
      caller.orphaned = caller.wait == Wait::sending;
      if (!caller.orphaned)
        fail({static_cast<ClientId>(client), static_cast<std::uint8_t>(slot)}, action, kConnectionLost);
    }
  }
}

}  // namespace locklab
