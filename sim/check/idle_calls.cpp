#include "sim/check/idle_calls.hpp"

#include "model/support/unrepresentable.hpp"
#include "sim/check/open_timeline.hpp"

namespace locklab::checking {
namespace {

// Its symbols and moments are new ones.
void add_part(World& world, Part part, const Shape& shape, const ModelContext& context,
              std::size_t& instants) {
  std::vector<Symbol> symbols(shape.symbols);
  std::ranges::generate(symbols, [&] { return world.add_symbol(); });
  std::vector<Moment> moments(shape.moments);
  std::ranges::generate(moments, [&] { return OpenTimeline::at_instant(instants++); });
  world.unpack(part, {shape.bytes(), moments, symbols, context.approximation.renames_tokens});
}

// The reply, if the call leaves the node as it is, and gets that one at any time. A null `node` is an empty
// one.
std::optional<Reply> reply_if_idle(ModelContext& context, const Shape& process, ClientId client,
                                   const Shape* node) {
  const Part called = part_of(process.only_calls.value_or(NodeId{}));
  World world(context);
  std::size_t instants = 1;
  add_part(world, part_of(client), process, context, instants);
  if (node != nullptr) add_part(world, called, *node, context, instants);
  OpenTimeline time;
  time.base().assign_unbounded(instants);
  // A call may delete a key that has expired, which nobody can notice.
  const auto without_expired_keys = [&](World copy) {
    copy.canonicalize(time);
    PackedPart packed;
    copy.pack(called, packed, {.tokens = context.approximation.renames_tokens});
    return std::tuple(packed.bytes, packed.moments, packed.symbols);
  };
  std::optional<Reply> reply;
  do {
    time.begin(nullptr);
    World after = world;
    try {
      after.apply({Move::execute, {client}}, time);
    } catch (const DesignMistake&) {
      return std::nullopt;
    } catch (const Unrepresentable&) {
      return std::nullopt;
    }
    const ClientView caller = after.client(client);
    if (caller.wait_of(0) != Wait::receiving || (reply && *reply != caller.reply_of(0))) return std::nullopt;
    reply = caller.reply_of(0);
    if (without_expired_keys(after) != without_expired_keys(world)) return std::nullopt;
  } while (time.next_branch());
  return reply;
}

Action call_of(ModelContext& context, const Shape& process) {
  World world(context);
  std::size_t instants = 1;
  add_part(world, Part::first_process, process, context, instants);
  return context.programs.call(world.client(ClientId{}).program(), 0);
}

// `usual` is its reply from an empty node, which is the same for every client.
bool is_idle_on(ModelContext& context, const Shape& process, const Shape& node,
                const std::optional<Reply>& usual) {
  for (int place = 0; place < context.scenario.clients; ++place) {
    const auto client = static_cast<ClientId>(place);
    if (!node.has(names(client))) return reply_if_idle(context, process, client, &node) == usual;
  }
  return true;
}

}  // namespace

bool sends_idle_call(ModelContext& context, const Shape& process) {
  if (!process.only_calls || !is_redis(*process.only_calls)) return false;
  const Action action = call_of(context, process);
  const auto has_token = [](const std::string& word) {
    const SymbolPlace place = find_symbol(word, 0, true);
    return place && place.kind == SymbolKind::token;
  };
  return action.call.service == Service::redis && std::ranges::any_of(action.call.words, has_token) &&
         reply_if_idle(context, process, ClientId{}, nullptr);
}

std::set<int> IdleCallAudit::find_busy(Shapes& shapes, ModelContext& context) {
  const std::size_t old_callers = callers_.size();
  const std::size_t old_nodes = nodes_.size();
  for (; seen_ < shapes.size(); ++seen_) {
    const Shape& shape = shapes.at(seen_);
    // A call is not taken for idle on a node that is or may become troubled.
    if (shape.kind() == Part::first_server && !shape.has(Trait::troubled)) nodes_.push_back(&shape);
    if (!shape.call_is_idle) continue;
    const Action action = call_of(context, shape);
    if (calls_.emplace(action.line, action.call.words, action.acquiring, action.releasing, action.continues)
            .second)
      callers_.push_back(&shape);
  }
  std::set<int> busy;
  for (std::size_t caller = 0; caller < callers_.size(); ++caller) {
    const Shape& process = *callers_[caller];
    const auto unseen = std::span(nodes_).subspan(caller < old_callers ? old_nodes : 0);
    if (unseen.empty()) continue;
    const std::optional<Reply> usual = reply_if_idle(context, process, ClientId{}, nullptr);
    if (!std::ranges::all_of(unseen,
                             [&](const Shape* node) { return is_idle_on(context, process, *node, usual); }))
      busy.insert(call_of(context, process).line);
  }
  return busy;
}

}  // namespace locklab::checking
