// What monitors are fed: facts about a run, with no word of who saw them.
//
// A monitor is a small value with a see() for each observation that bears on its property. One that can end
// in a violation gives it.
#pragma once
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/spec/properties.hpp"
#include "model/support/client_order.hpp"

namespace locklab {

struct Violation {
  Property property{};
  std::optional<ClientId>
      other;  // who was still inside, whose sale was overwritten, or whose key was deleted
};

// A request's stay in the critical section of one lock.
struct Hold {
  RequestId holder;
  bool shared = false;
  std::string key;
  std::vector<std::string> shown;  // for an invariant: the lock's token and fence

  static void layout(auto& self, auto& way) { way(self.holder, self.shared, self.key, self.shown); }
  bool operator==(const Hold&) const = default;
};

// A request as the shop knows it.
struct Customer {
  RequestId request;
  std::uint8_t user = 0;     // zero: one that no other request has
  std::uint8_t product = 0;  // counted from 0

  static void layout(auto& self, auto& way) { way(self.request, self.user, self.product); }
  bool operator==(const Customer&) const = default;
};

// For a list whose order does not matter.
void sort_customers(std::vector<Customer>& customers, const ClientOrder& order);

// No two open transactions have the same. A statement outside one is a transaction of its own.
struct TransactionId {
  ClientId client{};
  std::uint16_t number = 0;

  static void layout(auto& self, auto& way) { way(self.client, self.number); }
  auto operator<=>(const TransactionId&) const = default;
};

namespace observed {

// ---- Locks ----

struct Entered {
  Hold hold;
};
struct Left {
  RequestId holder;
  std::string key;
};
// The process has ended or crashed.
struct Exited {
  ClientId client{};
};
// A live key, member, row or znode is gone by a call of `by`.
struct Deleted {
  RequestId by;
  bool releasing = false;  // the call was made from release()
  RequestId writer;
};

// ---- The shop ----

struct ReadStock {
  Customer by;
  TransactionId in;
  bool stale = false;  // it saw a snapshot, and the stock is another by now
};
struct WroteStock {
  Customer by;
  TransactionId in;
  bool relative = false;  // as `stock = stock - 1` is
};
struct Committed {
  TransactionId transaction;
};
struct RolledBack {
  TransactionId transaction;
};
// It counts from the commit.
struct Ordered {
  Customer by;
};

// ---- Getting the lock. Only a test of liveness feeds these, of the requests that it follows. ----

struct Granted {};
struct Refused {
  bool first_try = false;
};
// A request got past a key only because the key had expired.
struct Outwaited {};

// What a step did that leaves no mark on the state.
struct Step {
  bool progress = false;  // a holder has done its work, or has left after it got all that it asked for
  bool refusal = false;   // an acquire() has failed
  bool release = false;   // a request has begun to release
};

}  // namespace observed

// Those that bear on safety.
using Observation =
    std::variant<observed::Entered, observed::Left, observed::Exited, observed::Deleted, observed::ReadStock,
                 observed::WroteStock, observed::Committed, observed::RolledBack, observed::Ordered>;

}  // namespace locklab
