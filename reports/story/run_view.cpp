#include "reports/story/run_view.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "model/servers/shop/calls.hpp"
#include "reports/words/display_names.hpp"

namespace locklab {

std::vector<ClientId> StoredKey::writers() const {
  std::set<ClientId> all;
  for (const Ownership& ownership : ownerships) {
    if (ownership.writer && is_client(ownership.writer)) all.insert(*ownership.writer);
  }
  return {all.begin(), all.end()};
}

std::optional<ClientId> StoredKey::only_writer() const {
  const std::vector<ClientId> all = writers();
  return all.size() == 1 ? std::optional(all.front()) : std::nullopt;
}

bool writes_to_shop(const event::Answered& answered) {
  return answered.call.service == Service::shop &&
         shop::has_written(shop::statement_of(answered.call.words), answered.reply);
}

RunView::RunView(const Scenario& scenario, std::set<std::string> harmless)
    : threads_(scenario.threads), harmless_(std::move(harmless)) {
  for (int product = 1; product <= scenario.products; ++product)
    products_.push_back({scenario.stock, 0, product});
}

std::vector<Loss> RunView::apply(const Event& event) {
  if (is_step(event)) {
    actor_.reset();
    abandoned_ = false;
  }
  std::visit([this](const auto& what) { note(what); }, event.what);
  return std::exchange(just_lost_, {});
}

std::vector<Belief> RunView::company_of(const Belief& belief) const {
  std::vector<Belief> others;
  std::ranges::copy_if(beliefs_, std::back_inserter(others), [&](const Belief& other) {
    return other.key == belief.key && other.thread != belief.thread;
  });
  return others;
}

// Events name no request, so each thread counts as one.
bool RunView::is_one_too_many(const Belief& entrant, const Scenario& scenario) const {
  const auto entry_of = [](const Belief& belief) {
    return observed::Entered{{{belief.thread.client, belief.thread.slot}, belief.shared, belief.key}};
  };
  DoubleHold monitor;
  for (const Belief& belief : beliefs_) monitor.see(entry_of(belief), scenario);
  return monitor.see(entry_of(entrant), scenario).has_value();
}

bool RunView::is_misled(ClientId client) const {
  return std::ranges::count(losses_, client, &Loss::owner) > 0;
}

Phrase RunView::kind_lost_by(ClientId client) const {
  return DisplayNames::kind_of_key(std::ranges::find(losses_, client, &Loss::owner)->node);
}

const StoredKey* RunView::find(NodeId node, const std::string& key) const {
  const auto found =
      std::ranges::find_if(keys_, [&](const auto& at) { return at.node == node && at.key == key; });
  return found == keys_.end() ? nullptr : &*found;
}

bool RunView::outlives_old_master(const StoredKey& stored) const {
  const StoredKey* copy = is_old_master(stored.node) ? find(node_of(stored.node), stored.key) : nullptr;
  return copy != nullptr && copy->value == stored.value;
}

Phrase RunView::describe(NodeId node, const std::string& key) const {
  const StoredKey* stored = find(node, key);
  return DisplayNames::key(node, key, stored != nullptr ? stored->writers() : std::vector<ClientId>{});
}

Purchase RunView::purchase_of(ThreadId thread) const {
  const auto found = purchases_.find(thread);
  return found == purchases_.end() ? Purchase{} : found->second;
}

std::optional<ThreadId> RunView::unseen_writer(const event::Answered& read) const {
  if (read.call.service != Service::shop || read.reply.kind != Reply::Kind::integer) return std::nullopt;
  const shop::Statement statement = shop::statement_of(read.call.words);
  const Purchase own = purchase_of(read.thread);
  for (const auto& [thread, transaction] : transactions_) {
    const Purchase other = purchase_of(thread);
    const bool bears_on_it =
        (shop::is_any<shop::ReadStock>(statement) && other.product == own.product) ||
        (shop::is_any<shop::CountOrders>(statement) && own.user > 0 && other.user == own.user);
    if (thread != read.thread && transaction.sold && bears_on_it) return thread;
  }
  return std::nullopt;
}

// ---- Clients ----

void RunView::note(const event::Arrived& arrived) {
  purchases_[arrived.thread] = {arrived.user, arrived.product};
  yet_to_ask_.insert(arrived.thread);
}

// A library may send a thread's call from another thread.
void RunView::note(const event::Sent& sent) {
  std::erase_if(yet_to_ask_, [&](ThreadId thread) { return thread.client == sent.thread.client; });
}

Belief RunView::belief_of(const event::Entered& entered) const {
  return {entered.thread, entered.key, entered.shared, !yet_to_ask_.contains(entered.thread)};
}

void RunView::note(const event::Spawned& spawned) {
  purchases_[spawned.thread] = purchase_of(spawned.parent);
  if (yet_to_ask_.contains(spawned.parent)) yet_to_ask_.insert(spawned.thread);
}

void RunView::note(const event::Entered& entered) {
  std::erase_if(beliefs_,
                [&](const Belief& at) { return at.thread == entered.thread && at.key == entered.key; });
  beliefs_.push_back(belief_of(entered));
}

// A spawned thread may release what its request acquired.
void RunView::note(const event::Left& left) {
  auto held = std::ranges::find_if(
      beliefs_, [&](const auto& at) { return at.thread == left.thread && at.key == left.key; });
  if (held == beliefs_.end()) {
    held = std::ranges::find_if(beliefs_, [&](const auto& at) {
      return at.thread.client == left.thread.client && at.key == left.key;
    });
  }
  if (held != beliefs_.end()) beliefs_.erase(held);
  if (const auto open = transactions_.find(left.thread); open != transactions_.end())
    open->second.unlocked = true;
}

void RunView::note(const event::Ended& ended) {
  if (ended.thread.slot < threads_) stop_counting(ended.thread.client);
}

void RunView::note(const event::Crashed& crashed) {
  std::erase_if(beliefs_, [&](const Belief& belief) { return belief.thread.client == crashed.client; });
  stop_counting(crashed.client);
}

// Events name a key's writer by its client alone, so its keys count while any of its threads is inside.
void RunView::stop_counting(ClientId client) {
  if (std::ranges::any_of(beliefs_, [&](const Belief& belief) { return belief.thread.client == client; }))
    return;
  for (StoredKey& stored : keys_) {
    for (Ownership& ownership : stored.ownerships)
      ownership.counted_on = ownership.counted_on && ownership.writer != client;
  }
  std::erase_if(losses_, [&](const Loss& loss) { return loss.owner == client; });
}

// ---- Servers ----

void RunView::note(const event::Answered& answered) {
  actor_ = answered.thread.client;
  abandoned_ = answered.message.has_value();
  last_reply_ = answered.reply.bytes;
  if (answered.call.service != Service::shop) return;
  const shop::Statement statement = shop::statement_of(answered.call.words);
  if (answered.message) return;
  if (shop::is_any<shop::Begin>(statement) && answered.reply.kind == Reply::Kind::status)
    transactions_.try_emplace(answered.thread);
  if (shop::is_any<shop::Commit, shop::Rollback>(statement)) transactions_.erase(answered.thread);
  const auto open = transactions_.find(answered.thread);
  if (open == transactions_.end() || !writes_to_shop(answered)) return;
  open->second.wrote = true;
  if (!shop::is_any<shop::InsertLock, shop::DeleteLock>(statement)) open->second.sold = true;
}

void RunView::note(const event::ServerClockJumped& jump) {
  for (StoredKey& stored : keys_) {
    if (stored.expires && node_of(stored.node) == jump.node) *stored.expires -= jump.amount;
  }
}

void RunView::note(const event::KeyExpired& expired) {
  remove(expired.node, expired.key, Loss::Kind::expired);
}

// What was only made on the way, as a znode's parent is, is nobody's lock and is left out.
void RunView::note(const event::Stored& stored) {
  const StoredKey* old = find(stored.server, stored.key);
  if (old != nullptr && stored.value && stored.owned_for_life) {
    keys_[old - keys_.data()].value = *stored.value;
  } else if (old != nullptr || stored.writer || stored.key == last_reply_) {
    note(event::KeyChanged{stored.server, stored.key, stored.value, std::nullopt,
                           stored.writer ? stored.writer : actor_});
  }
}

void RunView::note(const event::KeyChanged& changed) {
  std::vector<Ownership> ownerships = ownerships_after(changed);
  const bool overwritten = changed.value && changed.type == KeyType::string;
  const auto by_command = overwritten ? Loss::Kind::overwritten : Loss::Kind::deleted;
  remove(changed.node, changed.key, actor_ ? by_command : Loss::Kind::vanished, ownerships);
  if (!changed.value) return;
  std::erase_if(losses_, [&](const Loss& made_good) {
    return made_good.node == changed.node && made_good.key == changed.key &&
           std::ranges::count(ownerships, made_good.owner, &Ownership::writer) > 0;
  });
  keys_.push_back({changed.node, changed.key, *changed.value, changed.expires, std::move(ownerships)});
  std::ranges::sort(keys_, {}, [](const StoredKey& stored) { return std::tie(stored.node, stored.key); });
}

// An element of a collection belongs to the client whose command added it.
std::vector<Ownership> RunView::ownerships_after(const event::KeyChanged& changed) const {
  if (!changed.value) return {};
  const bool whole = changed.type == KeyType::string;
  const Words items = whole ? Words{*changed.value} : changed.items;
  const std::optional<ClientId> writer = whole || !actor_ ? changed.writer : actor_;
  const StoredKey* old = find(changed.node, changed.key);
  const std::vector<Ownership> before = old != nullptr ? old->ownerships : std::vector<Ownership>{};
  std::vector<Ownership> ownerships;
  const std::size_t stride = changed.type == KeyType::hash || changed.type == KeyType::zset ? 2 : 1;
  for (std::size_t i = 0; i < items.size(); i += stride) {
    const auto same = std::ranges::find(before, items[i], &Ownership::element);
    const bool stays = same != before.end() && (!whole || same->writer == writer);
    ownerships.push_back(
        stays ? *same : Ownership{items[i], writer, is_client(actor_) && writer == actor_ && !abandoned_});
  }
  return ownerships;
}

void RunView::remove(NodeId node, const std::string& key, Loss::Kind kind,
                     const std::vector<Ownership>& kept) {
  const StoredKey* old = find(node, key);
  if (old == nullptr) return;
  for (const ClientId owner : old->writers()) {
    const auto is_lost = [&](const Ownership& ownership) {
      return ownership.writer == owner && ownership.counted_on &&
             std::ranges::none_of(kept, [&](const Ownership& now) {
               return now.writer == owner && now.element == ownership.element;
             });
    };
    if (harmless_.contains(key) || (kind == Loss::Kind::vanished && outlives_old_master(*old))) continue;
    if ((owner == actor_ && !abandoned_) || std::ranges::none_of(old->ownerships, is_lost)) continue;
    just_lost_.push_back(losses_.emplace_back(Loss{kind, owner, node, key, actor_.value_or(ClientId{})}));
  }
  keys_.erase(keys_.begin() + (old - keys_.data()));
}

}  // namespace locklab
