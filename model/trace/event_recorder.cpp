#include "model/trace/event_recorder.hpp"

#include <algorithm>

#include "model/servers/redis/contents.hpp"

namespace locklab {
namespace {

std::optional<Instant> expiry_of(const Entry& entry) {
  return entry.expires ? std::optional(KnownTimeline::instant(*entry.expires)) : std::nullopt;
}

bool is_alive(const Entry& entry, Instant at) { return expiry_of(entry).value_or(at) >= at; }

std::optional<ClientId> writer_of(const Entry& entry) {
  return entry.writer.is(kNobody) ? std::nullopt : std::optional(entry.writer.client);
}

bool looks_same(const Entry& first, const Entry& second) {
  return first.key == second.key && first.value == second.value && first.type == second.type &&
         items_of(first) == items_of(second) && first.expires == second.expires &&
         writer_of(first) == writer_of(second);
}

}  // namespace

EventRecorder::EventRecorder(const Scenario& scenario, Observer& observer)
    : observer_(observer), live_keys_(scenario.nodes) {
  for (int product = 1; product <= scenario.products; ++product)
    products_.push_back({scenario.stock, 0, product});
}

void EventRecorder::move_to(Instant at) {
  std::vector<Event> expiries;
  for (std::size_t node = 0; node < live_keys_.size(); ++node) {
    std::erase_if(live_keys_[node], [&](const Entry& entry) {
      if (is_alive(entry, at)) return false;
      expiries.push_back({std::max(now_, expiry_of(entry).value_or(at) + Millis{1}),
                          event::KeyExpired{static_cast<NodeId>(node), entry.key, writer_of(entry)}});
      return true;
    });
  }
  std::ranges::stable_sort(expiries, {}, &Event::at);
  for (const Event& expiry : expiries) observer_.see(expiry);
  now_ = at;
}

Reply EventRecorder::tell_answer(event::Answered answered) {
  answered.reply = observer_.answer(now_, answered);
  tell(answered);
  return std::move(answered.reply);
}

void EventRecorder::tell_violation(const event::Violated& violation) {
  if (violated_.has(violation.property)) return;
  violated_.add(violation.property);
  tell(violation);
}

// Keys that the jump kills are told as expired. The others are found changed by the next tell_changes.
void EventRecorder::tell_clock_jump(NodeId node, Millis amount) {
  for (Entry& entry : live_keys_[index(node)]) {
    if (entry.expires && !is_alive(entry, now_ + amount)) entry.expires = *entry.expires - amount;
  }
  move_to(now_);
}

void EventRecorder::tell_changes(const State& state) {
  for (std::size_t node = 0; node < state.nodes.size(); ++node) {
    tell_changes(static_cast<NodeId>(node), state.nodes[node].keys);
  }
  tell_changes(state.shop);
  tell_changes(state.zookeeper);
}

void EventRecorder::tell_changes(const Shop& shop) {
  for (event::ShopChanged& told : products_) {
    const auto product = static_cast<std::uint8_t>(told.product - 1);
    const event::ShopChanged now{static_cast<int>(shop.products[product].stock), shop.orders_for(product),
                                 told.product};
    if (now.stock != told.stock || now.orders != told.orders) tell(told = now);
  }
  for (const LockRow& row : locks_) {
    if (std::ranges::count(shop.locks, row.key, &LockRow::key) == 0) tell(event::LockRowChanged{row.key});
  }
  for (const LockRow& row : shop.locks) {
    const auto is_same = [&](const LockRow& told) {
      return told.key == row.key && told.owner == row.owner && told.writer.is(row.writer);
    };
    if (std::ranges::none_of(locks_, is_same))
      tell(event::LockRowChanged{row.key, row.owner, row.writer.client});
  }
  locks_ = shop.locks;
}

void EventRecorder::tell_changes(const ZooKeeper& keeper) {
  for (const Znode& znode : znodes_) {
    if (std::ranges::count(keeper.znodes, znode.path, &Znode::path) == 0)
      tell(event::ZnodeChanged{znode.path});
  }
  for (const Znode& znode : keeper.znodes) {
    const auto before = std::ranges::find(znodes_, znode.path, &Znode::path);
    if (znode.path != "/" && (before == znodes_.end() || before->data != znode.data))
      tell(event::ZnodeChanged{znode.path, znode.data, znode.owner});
  }
  znodes_ = keeper.znodes;
}

void EventRecorder::tell_changes(NodeId node, const Keyspace& keys) {
  std::vector<Entry> live;
  std::ranges::copy_if(keys.entries, std::back_inserter(live),
                       [&](const Entry& entry) { return is_alive(entry, now_); });
  const std::vector<Entry> told = std::exchange(live_keys_[index(node)], live);
  for (const Entry& entry : told) {
    if (!std::ranges::binary_search(live, entry.key, {}, &Entry::key))
      tell(event::KeyChanged{node, entry.key});
  }
  for (const Entry& entry : live) {
    const auto before = std::ranges::lower_bound(told, entry.key, {}, &Entry::key);
    if (before != told.end() && looks_same(*before, entry)) continue;
    tell(event::KeyChanged{node, entry.key, contents_text(entry), expiry_of(entry), writer_of(entry),
                           entry.type, items_of(entry)});
  }
}

}  // namespace locklab
