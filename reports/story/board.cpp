#include "reports/story/board.hpp"

#include <algorithm>
#include <tuple>

#include "reports/words/cast.hpp"

namespace locklab {

std::optional<Loss> Board::apply(const Event& event) {
  const Event::What& what = event.what;
  if (is_step(event)) actor_.reset();
  if (const auto* answered = std::get_if<event::Answered>(&what)) {
    actor_ = answered->thread.client;
  } else if (const auto* entered = std::get_if<event::Entered>(&what)) {
    beliefs_.push_back({entered->thread, entered->key});
  } else if (const auto* left = std::get_if<event::Left>(&what)) {
    leave(*left);
  } else if (const auto* refused = std::get_if<event::Refused>(&what)) {
    stop_counting(refused->thread.client);
  } else if (const auto* ended = std::get_if<event::Ended>(&what)) {
    if (ended->thread.slot < threads_) stop_counting(ended->thread.client);
  } else if (const auto* crashed = std::get_if<event::Crashed>(&what)) {
    std::erase_if(beliefs_, [&](const Belief& belief) { return belief.thread.client == crashed->client; });
    stop_counting(crashed->client);
  } else if (const auto* shop = std::get_if<event::ShopChanged>(&what)) {
    stock_ = shop->stock;
    orders_ = shop->orders;
  } else if (const auto* changed = std::get_if<event::KeyChanged>(&what)) {
    return change(*changed);
  } else if (const auto* expired = std::get_if<event::KeyExpired>(&what)) {
    return remove(expired->node, expired->key, Loss::Kind::expired);
  }
  return std::nullopt;
}

const StoredKey* Board::find(NodeId node, const std::string& key) const {
  const auto found =
      std::ranges::find_if(keys_, [&](const auto& at) { return at.node == node && at.key == key; });
  return found == keys_.end() ? nullptr : &*found;
}

bool Board::is_misled(ClientId client) const { return std::ranges::count(losses_, client, &Loss::owner) > 0; }

// A spawned thread may release what its request acquired.
void Board::leave(const event::Left& left) {
  auto held = std::ranges::find_if(
      beliefs_, [&](const auto& at) { return at.thread == left.thread && at.key == left.key; });
  if (held == beliefs_.end()) {
    held = std::ranges::find_if(beliefs_, [&](const auto& at) {
      return at.thread.client == left.thread.client && at.key == left.key;
    });
  }
  if (held != beliefs_.end()) beliefs_.erase(held);
}

// Events name a key's writer by its client alone, so its keys count while any of its threads is inside.
void Board::stop_counting(ClientId client) {
  if (std::ranges::any_of(beliefs_, [&](const Belief& belief) { return belief.thread.client == client; }))
    return;
  for (StoredKey& stored : keys_) {
    if (stored.writer == client) stored.counted_on = false;
  }
  std::erase_if(losses_, [&](const Loss& loss) { return loss.owner == client; });
}

std::optional<Loss> Board::change(const event::KeyChanged& changed) {
  const StoredKey* old = find(changed.node, changed.key);
  if (old != nullptr && old->value == changed.value && old->writer == changed.writer) {
    keys_[old - keys_.data()].expires = changed.expires;
    return std::nullopt;
  }
  const auto by_command = changed.value ? Loss::Kind::overwritten : Loss::Kind::deleted;
  auto loss = remove(changed.node, changed.key, actor_ ? by_command : Loss::Kind::vanished);
  if (changed.value) {
    keys_.push_back({changed.node, changed.key, *changed.value, changed.expires, changed.writer,
                     is_client(actor_) && changed.writer == actor_});
    std::ranges::sort(keys_, {}, [](const StoredKey& stored) { return std::tie(stored.node, stored.key); });
    std::erase_if(losses_, [&](const Loss& made_good) {
      return made_good.owner == changed.writer && made_good.node == changed.node &&
             made_good.key == changed.key;
    });
  }
  return loss;
}

std::optional<Loss> Board::remove(NodeId node, const std::string& key, Loss::Kind kind) {
  const StoredKey* old = find(node, key);
  if (old == nullptr) return std::nullopt;
  std::optional<Loss> loss;
  if (old->counted_on && old->writer && old->writer != actor_) {
    loss = losses_.emplace_back(Loss{kind, *old->writer, node, key, actor_.value_or(ClientId{})});
  }
  keys_.erase(keys_.begin() + (old - keys_.data()));
  return loss;
}

}  // namespace locklab
