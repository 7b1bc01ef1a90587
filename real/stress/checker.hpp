// The shop of a sale, and the monitors that judge the sale.
#pragma once
#include <functional>
#include <map>

#include "model/properties/monitors.hpp"
#include "real/shop/database.hpp"
#include "real/stress/message.hpp"
#include "sim/studies/stress_result.hpp"

namespace locklab::real::stress {

class SaleChecker {
 public:
  using Answer = std::function<void(const Message::Head& caller, const Reply& reply)>;

  // A call that waits for a lock is answered later.
  SaleChecker(const Scenario& scenario, DatabaseKind database, Answer answer);

  // These take the messages of the same names.
  void shop(const Message& message, Micros now);
  void entered(const Message& message);
  void left(const Message& message);
  void ended(const Message& message, Micros now);

  void client_died(int client, Micros now);
  // Ends the waits for named locks whose limits are reached.
  void end_waits(Micros now);

  [[nodiscard]] bool is_anybody_inside() const { return !monitors_.double_hold.holds.empty(); }
  [[nodiscard]] const std::vector<Micros>& order_times() const { return order_times_; }
  // Fills in the products, the shop's file and the judgements.
  void close(StressResult& result);

 private:
  struct Waiting {
    Message::Head caller;
    Database::Request request;
    std::optional<Micros> until;
  };
  // What a transaction has done that counts only if it commits.
  struct Uncommitted {
    int orders = 0;
    bool wrote_stock = false;
  };

  void take_answers(Micros now, std::int64_t first = -1);
  void disconnect(TransactionId transaction);
  void observe_statement(const Waiting& call, const Reply& reply, Micros now);
  void observe(const Observation& observation);

  const Scenario& scenario_;
  Answer answer_;
  std::unique_ptr<Database> shop_;
  Monitors monitors_;
  std::map<std::int64_t, Waiting> waiting_;  // by connection
  std::map<TransactionId, Uncommitted> uncommitted_;
  std::vector<Micros> order_times_;
  std::optional<Micros> oversold_at_;
  std::map<Property, std::int64_t> violations_;
};

}  // namespace locklab::real::stress
