// How things stand at one point of a run, as its events tell it: who believes that they hold the lock,
// against whose keys Redis has. It judges nothing.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/event.hpp"
#include "model/scenario.hpp"

namespace locklab {

struct Belief {
  ThreadId thread;
  std::string key;
};

struct StoredKey {
  NodeId node{};
  std::string key;
  std::string value;
  std::optional<Instant> expires;
  std::optional<ClientId> writer;
  bool counted_on = false;  // the try that wrote it has not failed, and its request has not ended
};

// A key went while its writer still counted on it, and not by the writer's own command.
struct Loss {
  enum class Kind : std::uint8_t { expired, vanished, deleted, overwritten };
  Kind kind{};
  ClientId owner{};
  NodeId node{};
  std::string key;
  ClientId by{};  // who deleted or overwrote it
};

class Board {
 public:
  explicit Board(const Scenario& scenario) : stock_(scenario.stock), threads_(scenario.threads) {}

  std::optional<Loss> apply(const Event& event);

  [[nodiscard]] const std::vector<Belief>& beliefs() const { return beliefs_; }
  [[nodiscard]] const std::vector<StoredKey>& keys() const { return keys_; }
  [[nodiscard]] const StoredKey* find(NodeId node, const std::string& key) const;
  [[nodiscard]] int stock() const { return stock_; }
  [[nodiscard]] int orders() const { return orders_; }
  // It has lost a key that it still counts on.
  [[nodiscard]] bool is_misled(ClientId client) const;
  // Whose command makes the changes that follow; none if a fault makes them.
  [[nodiscard]] std::optional<ClientId> actor() const { return actor_; }

 private:
  void leave(const event::Left& left);
  void stop_counting(ClientId client);
  std::optional<Loss> change(const event::KeyChanged& changed);
  std::optional<Loss> remove(NodeId node, const std::string& key, Loss::Kind kind);

  std::vector<Belief> beliefs_;
  std::vector<StoredKey> keys_;  // by node, then key
  std::vector<Loss> losses_;
  std::optional<ClientId> actor_;
  int stock_;
  int orders_ = 0;
  int threads_;
};

}  // namespace locklab
