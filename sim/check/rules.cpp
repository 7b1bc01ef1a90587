#include "sim/check/rules.hpp"

#include <bitset>
#include "model/support/unrepresentable.hpp"
#include "sim/run/run.hpp"

namespace locklab::checking {
namespace {

using Job = SharedMemo::Job;

std::array<std::int64_t, 3> key_of(const Option& option) {
  const auto& [move, thread, node, replica, message, drift, amount] = option.choice;
  const std::array<std::uint8_t, 8> small{static_cast<std::uint8_t>(move),
                                          static_cast<std::uint8_t>(thread.client),
                                          thread.slot,
                                          static_cast<std::uint8_t>(node),
                                          replica,
                                          message,
                                          option.latest.has_value()};
  return {std::bit_cast<std::int64_t>(small), static_cast<std::int64_t>(drift), amount.count()};
}

// Progress before any newcomer has left a mark leads to a state that is tested from a root of its own.
bool rejoins_open_states(const World& world) {
  return world.phase() == Phase::aftermath && world.makes_progress() && world.is_untouched_by_newcomers();
}

}  // namespace

MemoizedRules::MemoizedRules(ModelContext& context, const Reductions& reductions, StateVector& state,
                             OpenTimeline& time, ShapeCache& shapes, SharedMemo& shared)
    : context_(context),
      reductions_(reductions),
      state_(state),
      time_(time),
      shapes_(shapes),
      shared_(shared),
      memory_(shared.add_memory()),
      memo_(shared.trees(), state, time),
      local_(context, state, memo_, shapes) {
  World(context).each_lister(0, [this](Part part) {
    if (is_server(part)) servers_.push_back(part);
  });
  for (int client = 0; client < context.scenario.clients; ++client)
    clients_.push_back(static_cast<ClientId>(client));
}

template <class Outcome>
const Outcome* MemoizedRules::learn(const Outcome& outcome, std::size_t more_bytes) {
  static_assert(std::is_trivially_destructible_v<Outcome>);
  const Outcome* kept = std::pmr::polymorphic_allocator<>(&memory_.outcomes).new_object<Outcome>(outcome);
  memo_.learn(kept);
  memory_.bytes += sizeof outcome + more_bytes;
  return kept;
}

const Taken& MemoizedRules::recall_or(StepMemo::Root root, const auto& run) {
  const auto* known = static_cast<const Taken*>(memo_.recall(root));
  const Taken& taken = known != nullptr ? *known : *run();
  memo_.apply(taken.changes);
  return taken;
}

void MemoizedRules::canonicalize(World& world, Timeline& time, PartSet parts) const {
  if (reductions_.symmetry && world.tells_clients_apart())
    throw Unrepresentable{Unrepresentable::Cause::users};
  world.canonicalize(time);
  if (reductions_.symmetry) each_part(parts, [&](Part part) { world.sort_clients(part, {clients_}); });
}

void MemoizedRules::set_up() {
  World world(context_, time_);
  PartSet parts = set_of(Part::monitors);
  world.each_lister(world.clients(), [&](Part part) { parts |= set_of(part); });
  canonicalize(world, time_, parts);
  state_.clear();
  state_.add_symbols(world.symbols().made);
  PackedPart packed;
  each_part(parts, [&](Part part) {
    world.pack(part, packed, {.tokens = reductions_.tokens});
    std::uint8_t* out = std::ranges::copy(packed.symbols, state_.set(part, shapes_.intern(part, packed))).out;
    for (const auto& [moment, timing] : packed.moments) *out++ = state_.add_moment(moment, timing);
  });
}

std::uint64_t& MemoizedRules::idle_bits(Part part) {
  const std::uint32_t number = state_.shape(part).number;
  if (idle_bits_.size() <= number) idle_bits_.resize(number + 1);
  return idle_bits_[number];
}

World& MemoizedRules::begin_run() {
  World& world = local_.begin();
  if (!reductions_.memo) local_.need(kAllParts);
  return world;
}

std::optional<Property> MemoizedRules::list(std::vector<OpenChoice>& open) {
  shared_.trim();
  open.clear();
  faults_.clear();
  each_part(first_processes(state_.clients()), [&](Part part) { list_part(part, open); });
  std::uint64_t& head_bit = idle_bits(Part::head);
  if (head_bit == 0 && state_.shape(Part::head).symbols == 0)
    head_bit = std::exchange(next_head_bit_, next_head_bit_ << 1U);
  for (const std::uint64_t head = head_bit; const Part server : servers_) {
    if ((idle_bits(server) & head) != 0) continue;
    const std::size_t before = open.size() + faults_.size();
    list_part(server, open);
    // If it has read only the head and the server, it would list the same in any state that has their shapes.
    if (open.size() + faults_.size() == before && memo_.queries() == 2) idle_bits(server) |= head;
  }
  const std::optional<Property> at_stake = list_part(Part::head, open).at_stake;
  open.insert(open.end(), faults_.begin(), faults_.end());
  return at_stake;
}

const MemoizedRules::Listed& MemoizedRules::list_part(Part part, std::vector<OpenChoice>& open) {
  const auto* known = static_cast<const Listed*>(memo_.recall(SharedMemo::root_of(Job::listing, part)));
  const Listed& listed = known != nullptr ? *known : *run_listing(part);
  for (std::size_t place = 0; place < listed.offers.size(); ++place) {
    const Offer& offer = listed.offers[place];
    OpenChoice& choice = (place < listed.first_fault ? open : faults_).emplace_back();
    choice.offer = &offer;
    if (offer.option.earliest) choice.earliest = memo_.actual(*offer.option.earliest);
    if (offer.option.latest) choice.latest = memo_.actual(*offer.option.latest);
  }
  return listed;
}

const MemoizedRules::Listed* MemoizedRules::run_listing(Part part) {
  const World& world = begin_run();
  local_.need(set_of(part));
  std::vector<Option> options;
  world.list(World::Stage::steps, part, options);
  Listed listed{.first_fault = options.size()};
  world.list(World::Stage::faults, part, options);
  std::vector<Offer> offers;
  for (const Option& option : options) offers.push_back(offer_of(option, world));
  listed.offers = copy_to(memory_.outcomes, offers);
  if (part == Part::head && world.must_move()) listed.at_stake = world.awaited();
  return learn(listed, listed.offers.size_bytes());
}

Offer MemoizedRules::offer_of(const Option& option, const World& world) {
  DecisionTrees& trees = shared_.trees();
  StepMemo::Root roots = SharedMemo::root_of(Job::step);
  for (const std::int64_t key : key_of(option)) roots = trees.root_in(roots, key);
  return {option, can_wait(option.choice, world, context_, reductions_), trees.root_in(roots, 0),
          trees.root_in(roots, 1)};
}

const Taken& MemoizedRules::take(const Offer& offer, bool deliver_reply) {
  const Taken& taken = recall_or(deliver_reply ? offer.with_reply : offer.without_reply,
                                 [&] { return run_step(offer, deliver_reply); });
  read_by_step_ = memo_.parts_read();
  return taken;
}

const Taken* MemoizedRules::take_idle_call(ClientId client) {
  const Shape& process = state_.shape(part_of(client));
  if (!process.call_is_idle) return nullptr;
  const Part node = part_of(process.only_calls.value_or(NodeId{}));
  const std::span<const SymbolName> own = state_.symbols(part_of(client));
  if (state_.shape(node).has(names(client)) ||
      std::ranges::find_first_of(own, state_.symbols(node)) != own.end())
    return nullptr;
  const Taken& taken =
      recall_or(SharedMemo::root_of(Job::idle_call, part_of(client)), [&] { return run_idle_call(client); });
  return taken.hides_runs ? nullptr : &taken;
}

const Taken* MemoizedRules::run_idle_call(ClientId client) {
  World& world = local_.begin();
  const MergedStep merged = checking::take_idle_call(client, world, local_, context_, reductions_);
  if (!merged.hides_runs) canonicalize(world, local_, local_.loaded());
  return learn_step(merged, {});
}

const Taken* MemoizedRules::run_step(const Offer& offer, bool deliver_reply) {
  const Option& option = offer.option;
  World& world = begin_run();
  const std::size_t on_record = world.requests_on_record();
  const bool is_awaited = world.awaited().has_value();
  const bool had_faults = world.has_faults_left();
  const MergedStep merged = take_merged(option.choice, option.latest.has_value(), deliver_reply, world,
                                        local_, context_, reductions_);
  if (merged.mistaken || merged.hides_runs) return learn_step(merged, {});

  // These let parts forget something that the step itself has not looked at.
  if (world.requests_on_record() < on_record) local_.need(kAllParts);
  if (had_faults && !world.has_faults_left() && context_.approximation.tracks_writes)
    local_.need(kServerParts);
  canonicalize(world, local_, local_.loaded());
  Taken taken;
  taken.served = world.phase() == Phase::served || rejoins_open_states(world);
  taken.may_loop = !taken.served && is_awaited && !world.makes_progress();
  taken.waits = taken.may_loop && world.keeps_waiting();
  // Only with no latency are two calls at one instant, so that either order has the same times.
  taken.may_commute = reductions_.partial_order && is_thread_move(option.choice.move) &&
                      context_.scenario.latency == Millis{0} && world.phase() == Phase::open;
  return learn_step(merged, taken);
}

const Taken* MemoizedRules::learn_step(const MergedStep& merged, Taken taken) {
  constexpr std::size_t kBytesOfAChange = 48;
  static_cast<StepEffects&>(taken) = static_cast<const StepEffects&>(merged);
  if (!merged.mistaken && !merged.hides_runs) taken.changes = local_.changes(memory_.outcomes);
  taken.steps = copy_to(memory_.steps, merged.steps);
  return learn(taken, taken.steps.size_bytes() + taken.changes.count * kBytesOfAChange);
}

void MemoizedRules::drop_expired_keys() {
  const auto has_passed = [this](MomentRef ref) {
    const auto& [moment, timing] = state_.moment(ref);
    return timing == Timing::compared && time_.lead(moment, time_.now()) < 0;
  };
  bool any = false;
  for (std::size_t ref = 1; ref < state_.moment_refs(); ++ref) any |= has_passed(static_cast<MomentRef>(ref));
  if (!any) return;
  each_part(state_.parts() & kServerParts & ~read_by_step_, [&](Part server) {
    if (std::ranges::none_of(state_.moments(server), has_passed)) return;
    recall_or(SharedMemo::root_of(Job::tidying, server), [&] { return run_tidying(server); });
  });
}

void MemoizedRules::leave_keys_to_outsiders() {
  const PartSet nodes =
      set_of(part_of(static_cast<NodeId>(context_.scenario.nodes))) - set_of(Part::first_server);
  std::bitset<StateVector::kMostRefs> known;
  each_part(state_.parts() & ~nodes, [&](Part part) {
    for (const SymbolName name : state_.symbols(part)) known[name] = true;
  });
  each_part(nodes, [&](Part node) {
    const std::span<const SymbolName> tokens = state_.symbols(node);
    if (!tokens.empty() && std::ranges::none_of(tokens, [&](SymbolName name) { return known.test(name); }))
      recall_or(SharedMemo::root_of(Job::leaving, node), [&] { return run_leaving(node); });
  });
}

const Taken* MemoizedRules::run_leaving(Part node) {
  begin_run().leave_to_outsiders(server_in(node));
  return learn_step(MergedStep{}, {});
}

const Taken* MemoizedRules::run_tidying(Part part) {
  World& world = begin_run();
  local_.need(set_of(part));
  world.canonicalize(local_);
  return learn_step(MergedStep{}, {});
}

}  // namespace locklab::checking
