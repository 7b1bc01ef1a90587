#include "reports/story/run_view.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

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
  if (answered.call.service != Service::shop) return false;
  const std::string& verb = answered.call.words.front();
  if (verb == "sell" || verb == "add_order") return answered.reply.kind == Reply::Kind::status;
  return verb != "stock" && verb != "orders" && answered.reply == Reply::integer(1);
}

RunView::RunView(const Scenario& scenario) : threads_(scenario.threads) {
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

Phrase RunView::describe(NodeId node, const std::string& key) const {
  const StoredKey* stored = find(node, key);
  return DisplayNames::key(node, key, stored != nullptr ? stored->writers() : std::vector<ClientId>{});
}

Purchase RunView::purchase_of(ThreadId thread) const {
  const auto found = purchases_.find(thread);
  return found == purchases_.end() ? Purchase{} : found->second;
}

std::optional<ThreadId> RunView::unseen_writer(const event::Answered& read) const {
  if (read.call.service != Service::shop) return std::nullopt;
  const std::string& verb = read.call.words.front();
  const Purchase own = purchase_of(read.thread);
  for (const auto& [thread, transaction] : transactions_) {
    const Purchase other = purchase_of(thread);
    const bool bears_on_it = (verb == "stock" && other.product == own.product) ||
                             (verb == "orders" && own.user > 0 && other.user == own.user);
    if (thread != read.thread && transaction.wrote && bears_on_it) return thread;
  }
  return std::nullopt;
}

// ---- Clients ----

void RunView::note(const event::Arrived& arrived) {
  purchases_[arrived.thread] = {arrived.user, arrived.product};
}

void RunView::note(const event::Spawned& spawned) {
  purchases_[spawned.thread] = purchase_of(spawned.parent);
}

void RunView::note(const event::Entered& entered) {
  std::erase_if(beliefs_,
                [&](const Belief& at) { return at.thread == entered.thread && at.key == entered.key; });
  beliefs_.push_back({entered.thread, entered.key, entered.shared});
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
  created_ = answered.call.service == Service::zookeeper ? answered.reply.bytes : "";
  if (answered.call.service != Service::shop) return;
  const std::string& verb = answered.call.words.front();
  if (verb == "begin") transactions_.try_emplace(answered.thread);
  if (verb == "commit" || verb == "rollback") transactions_.erase(answered.thread);
  const auto open = transactions_.find(answered.thread);
  if (open != transactions_.end() && writes_to_shop(answered)) open->second.wrote = true;
}

void RunView::note(const event::KeyExpired& expired) {
  remove(expired.node, expired.key, Loss::Kind::expired);
}

void RunView::note(const event::LockRowChanged& row) {
  note(event::KeyChanged{kShop, row.key, row.owner, std::nullopt, row.writer});
}

// A parent that was made on the way to a znode is nobody's lock, and is left out.
void RunView::note(const event::ZnodeChanged& znode) {
  const StoredKey* old = find(kZooKeeper, znode.path);
  if (old != nullptr && znode.data && znode.owner) {
    keys_[old - keys_.data()].value = *znode.data;
  } else if (old != nullptr || znode.owner || znode.path == created_) {
    note(event::KeyChanged{kZooKeeper, znode.path, znode.data, std::nullopt,
                           znode.owner ? znode.owner : actor_});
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
    if ((owner == actor_ && !abandoned_) || std::ranges::none_of(old->ownerships, is_lost)) continue;
    just_lost_.push_back(losses_.emplace_back(Loss{kind, owner, node, key, actor_.value_or(ClientId{})}));
  }
  keys_.erase(keys_.begin() + (old - keys_.data()));
}

}  // namespace locklab
