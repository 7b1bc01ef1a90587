// What Redis, the shop and ZooKeeper make of a call that has reached them.
#include <algorithm>

#include "model/support/unrepresentable.hpp"
#include "model/world/answers.hpp"
#include "model/world/transition.hpp"

namespace locklab {
namespace {

class SymbolicTimes final : public OpenValues {
 public:
  explicit SymbolicTimes(State& state) : state_(state) {}

  [[nodiscard]] std::optional<Moment> reading_in(std::string_view word) const override {
    const SymbolPlace place = find_symbol(word, 0, false);
    if (place.offset != 0 || place.end() != word.size()) return std::nullopt;
    return moment_of(state_, place.symbol);
  }

  Reply span(Moment from, Moment to) override {
    const std::string later = time_text(new_symbolic_time(state_, to));
    return Reply::span(later + time_text(new_symbolic_time(state_, from)));
  }

 private:
  State& state_;
};

Moment give_up_after(Millis limit, const Node& server, const Timeline& time) {
  return time.now() + real_time_for(limit, server.clock.drift) + Millis{1};
}

bool is_queuing(const ServerMemory& memory, ThreadId connection) {
  const auto session = std::ranges::find(memory.sessions, connection, &Session::owner);
  return session != memory.sessions.end() && session->queuing;
}

}  // namespace

void Transition::Served::note_deletion(const Sender& sender, std::optional<RequestId> other_writer) {
  if (!sender.releasing || !other_writer || other_writer->client == kSetupClient) return;
  if (other_writer->is(sender.request) || other_writer->released) return;
  violated.add(Property::foreign_release);
  victim = other_writer->client;
}

Transition::Served Transition::serve_redis(const Sender& sender, const Call& call, bool time_is_up) {
  Node& server = node(call.node);
  const bool abandoned = sender.connection != sender.thread;
  if (const auto wait = as_wait(call.words);
      wait && !abandoned && !is_queuing(server.memory, sender.connection))
    return serve_wait(sender, call.node, *wait, time_is_up);
  const Approximation& approximation = context_.approximation;
  const bool is_timed =
      state_.phase == Phase::turns || (state_.phase == Phase::recovery && is_newcomer(sender.thread.client));
  SymbolicTimes symbolic_times(state_);
  CommandContext context{
      .time = time_,
      .scripts = context_.scripts,
      .memory = server.memory,
      .clock = server.clock,
      .sender = sender.request,
      .connection = sender.connection,
      .waiting = is_timed && (sender.acquiring || thread(sender.thread).want == Want::looked),
      .open = approximation.open_times ? &symbolic_times : nullptr,
      .loads_scripts = approximation.loads_scripts,
      .makes_locks = sender.acquiring && context_.several_locks};
  Served served{run_command(server.keys, call.words, context)};
  if (context.named_script && !approximation.loads_scripts)
    throw Unrepresentable{Unrepresentable::Cause::scripts};
  if (context.spelled_token && approximation.renames_tokens)
    throw Unrepresentable{Unrepresentable::Cause::tokens};
  if (context.wrote && !abandoned && approximation.tracks_writes)
    server.note_write(thread(sender.thread).connections.at(index(call.node)));
  served.note_deletion(sender, context.deleted_foreign);
  served.wrote = context.wrote;
  served.met_lock = context.met_lock;
  served.outwaited = context.outwaited && context.waiting;
  if (context.blocks_for && !time_is_up && !abandoned) {
    served.reply.reset();
    if (*context.blocks_for > Millis{0}) served.until = give_up_after(*context.blocks_for, server, time_);
  }
  return served;
}

// A replica that has fallen behind never catches up, so a WAIT that blocks does so until its limit.
Transition::Served Transition::serve_wait(const Sender& sender, NodeId server, const WaitRequest& request,
                                          bool time_is_up) {
  if (!context_.approximation.tracks_writes) throw Unrepresentable{Unrepresentable::Cause::waits};
  const int acknowledgements =
      thread(sender.thread).connections.at(index(server)).acknowledgements(scenario_.replicas);
  if (acknowledgements >= request.replicas || time_is_up) return {Reply::integer(acknowledgements)};
  Served served{.awaits_call = false};
  if (request.limit > Millis{0}) served.until = give_up_after(request.limit, node(server), time_);
  return served;
}

// `timeout` is empty, or has the ms that the caller will wait, and perhaps an open span to add to them.
Transition::Served Transition::hold_back(std::span<const std::string> timeout, Reply if_late,
                                         bool time_is_up) {
  if (timeout.empty()) return {};
  if (time_is_up || (timeout.size() == 1 && timeout[0] == "0")) return {std::move(if_late)};
  Moment until = time_.now() + Millis{std::stoll(timeout[0])};
  if (timeout.size() > 1) until = later_by(until, open_span(timeout[1]), state_, time_);
  return {.until = until};
}

// The words are a verb, the channel, the subscriber's thread and, for `next`, its patience.
Transition::Served Transition::serve_channel(const Sender& sender, const Call& call, bool time_is_up) {
  const std::string_view verb = call.words[0];
  const ThreadId owner{sender.thread.client, static_cast<std::uint8_t>(std::stoi(call.words[2]) - 1)};
  std::vector<Subscription>& all = node(call.node).memory.subscriptions;
  const auto is_this = [&](const Subscription& it) {
    return it.owner == owner && it.channel == call.words[1];
  };
  if (verb != "next") std::erase_if(all, is_this);
  if (verb == "unsubscribe") return {Reply::status("OK")};
  // A subscription that was lost with its connection is made again.
  if (std::ranges::none_of(all, is_this)) all.push_back({owner, call.words[1]});
  if (verb == "subscribe") return {Reply::status("OK")};
  Words& inbox = std::ranges::find_if(all, is_this)->inbox;
  if (inbox.empty()) return hold_back(std::span(call.words).subspan(3), {}, time_is_up);
  Served served{Reply::text(std::move(inbox.front()))};
  inbox.erase(inbox.begin());
  return served;
}

Transition::Served Transition::serve_shop(const Sender& sender, const Call& call) {
  const Thread& caller = thread(sender.thread);
  const Customer customer{request_of(sender.thread), static_cast<std::uint8_t>(user_of(caller, scenario_)),
                          static_cast<std::uint8_t>(product_of(caller, scenario_))};
  const std::vector<LockRow> rows = state_.shop.locks;
  Shop::Outcome outcome = state_.shop.run(call.words, sender.thread, customer);
  Served served{.reply = std::move(outcome.reply), .wrote = rows != state_.shop.locks};
  if (outcome.ordered) context_.exercised |= {Property::oversell, Property::duplicate_order};
  if (call.words[0] == "sell") context_.exercised.add(Property::lost_update);
  if (outcome.ordered && state_.shop.orders_for(customer.product) > scenario_.stock)
    served.violated.add(Property::oversell);
  if (outcome.ordered && state_.shop.orders_by(customer) > 1) served.violated.add(Property::duplicate_order);
  if (outcome.overwrote) {
    served.violated.add(Property::lost_update);
    served.victim = outcome.overwrote->client;
  }
  served.note_deletion(sender, outcome.deleted_foreign);
  return served;
}

Transition::Served Transition::serve_zookeeper(const Sender& sender, const Call& call, bool time_is_up) {
  constexpr std::size_t kTimeoutAt = 4;  // after the verb, the path, the kind of watch and its thread
  ZooKeeper::Outcome outcome = state_.zookeeper.run(call.words, sender.thread, sender.request);
  listen_for_heartbeats(sender.thread.client);
  if (!outcome.reply)
    return hold_back(std::span(call.words).subspan(kTimeoutAt), Reply::integer(0), time_is_up);
  Served served{.reply = std::move(outcome.reply),
                .wrote = call.words[0] == "create" || call.words[0] == "set"};
  served.met_lock =
      !served.wrote && served.reply &&
      (served.reply->number == 1 || served.reply->kind == Reply::Kind::text || !served.reply->items.empty());
  served.note_deletion(sender, outcome.deleted_foreign);
  return served;
}

}  // namespace locklab
