// How things stand at one point of a run, as its events tell it: who believes that they hold the lock,
// against whose keys the servers have.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <set>
#include "model/properties/double_hold.hpp"
#include "model/spec/scenario.hpp"
#include "model/trace/event.hpp"
#include "reports/words/phrase.hpp"

namespace locklab {

struct Belief {
  ThreadId thread;
  std::string key;
  bool shared = false;
  bool asked = true;  // its client has called a server since the request began
};

// A client's part in a key: a string's value, or one element of a collection.
struct Ownership {
  std::string element;
  std::optional<ClientId> writer;
  bool counted_on = false;  // the try that wrote it has not failed, and its request has not ended
};

// A key of Redis. On another server it is what that has in a key's place, such as a row or a znode.
struct StoredKey {
  NodeId node{};
  std::string key;
  std::string value;
  std::optional<Instant> expires;
  std::vector<Ownership> ownerships;

  // Those that are clients, in order.
  [[nodiscard]] std::vector<ClientId> writers() const;
  [[nodiscard]] std::optional<ClientId> only_writer() const;
};

// A share went while its writer still counted on it, and not by a command that the writer knew of.
struct Loss {
  enum class Kind : std::uint8_t { expired, vanished, deleted, overwritten };
  Kind kind{};
  ClientId owner{};
  NodeId node{};
  std::string key;
  ClientId by{};  // who deleted or overwrote it
};

struct Purchase {
  int user = 0;
  int product = 1;
};

struct OpenTransaction {
  bool wrote = false;
  bool sold = false;      // and not only to the table of locks
  bool unlocked = false;  // its thread has left the critical section
};

// Whether a call that the shop has answered changed something.
bool writes_to_shop(const event::Answered& answered);

class RunView {
 public:
  // To lose one of the `harmless` keys is no Loss.
  explicit RunView(const Scenario& scenario, std::set<std::string> harmless = {});
  [[nodiscard]] const std::set<std::string>& harmless() const { return harmless_; }

  std::vector<Loss> apply(const Event& event);

  // That which the event would add.
  [[nodiscard]] Belief belief_of(const event::Entered& entered) const;
  [[nodiscard]] const std::vector<Belief>& beliefs() const { return beliefs_; }
  // The others who are inside with the same key.
  [[nodiscard]] std::vector<Belief> company_of(const Belief& belief) const;
  // Whether that would be a double hold.
  [[nodiscard]] bool is_one_too_many(const Belief& entrant, const Scenario& scenario) const;
  // It has lost a key that it still counts on.
  [[nodiscard]] bool is_misled(ClientId client) const;
  // What it has lost first: "key", "lock row" or "znode". It must be misled.
  [[nodiscard]] Phrase kind_lost_by(ClientId client) const;

  [[nodiscard]] const std::vector<StoredKey>& keys() const { return keys_; }
  [[nodiscard]] const StoredKey* find(NodeId node, const std::string& key) const;
  // It is an old master's, and the new one has it too.
  [[nodiscard]] bool outlives_old_master(const StoredKey& stored) const;
  // As in "A's key `lock`".
  [[nodiscard]] Phrase describe(NodeId node, const std::string& key) const;
  // Whose command makes the changes that follow; none if a fault makes them.
  [[nodiscard]] std::optional<ClientId> actor() const { return actor_; }

  // What has been committed.
  [[nodiscard]] const std::vector<event::ShopChanged>& products() const { return products_; }
  [[nodiscard]] Purchase purchase_of(ThreadId thread) const;
  [[nodiscard]] const std::map<ThreadId, OpenTransaction>& transactions() const { return transactions_; }
  // Another thread whose uncommitted write this read of the shop would otherwise have shown.
  [[nodiscard]] std::optional<ThreadId> unseen_writer(const event::Answered& read) const;

 private:
  void note(const event::Arrived& arrived);
  void note(const event::Spawned& spawned);
  void note(const event::Sent& sent);
  void note(const event::ServerClockJumped& jump);
  void note(const event::Entered& entered);
  void note(const event::Left& left);
  void note(const event::Refused& refused) { stop_counting(refused.thread.client); }
  void note(const event::Ended& ended);
  void note(const event::Crashed& crashed);
  void note(const event::Blocked& blocked) { actor_ = blocked.thread.client; }
  void note(const event::Answered& answered);
  void note(const event::RolledBack& undone) { transactions_.erase(undone.thread); }
  void note(const event::Deadlocked& victim) { transactions_.erase(victim.thread); }
  void note(const event::Abandoned& late) {
    if (late.node == kShop) transactions_.erase(late.thread);
  }
  void note(const event::ShopChanged& shop) { products_.at(shop.product - 1) = shop; }
  void note(const event::KeyChanged& changed);
  void note(const event::KeyExpired& expired);
  void note(const event::Stored& stored);
  void note(const auto& other) {
    if constexpr (requires { other.stored(); }) note(other.stored());
  }

  void stop_counting(ClientId client);
  [[nodiscard]] std::vector<Ownership> ownerships_after(const event::KeyChanged& changed) const;
  void remove(NodeId node, const std::string& key, Loss::Kind kind, const std::vector<Ownership>& kept = {});

  std::vector<Belief> beliefs_;  // in the order of entry
  std::vector<StoredKey> keys_;  // by node, then key
  std::set<ThreadId> yet_to_ask_;
  std::vector<Loss> losses_;
  std::vector<Loss> just_lost_;
  std::optional<ClientId> actor_;
  bool abandoned_ = false;  // the actor had given up on its command
  std::string last_reply_;
  std::vector<event::ShopChanged> products_;
  std::map<ThreadId, Purchase> purchases_;
  std::map<ThreadId, OpenTransaction> transactions_;
  int threads_;
  std::set<std::string> harmless_;
};

}  // namespace locklab
