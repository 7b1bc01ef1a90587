// The shop of a sale, on SQLite, and the monitors that judge the sale.
#pragma once
#include <functional>
#include <list>
#include <map>

#include "model/properties/monitors.hpp"
#include "real/shop/sql_shop.hpp"
#include "real/stress/message.hpp"
#include "sim/studies/stress_result.hpp"

namespace locklab::real::stress {

class SaleChecker {
 public:
  using Answer = std::function<void(const Message::Head& caller, const Reply& reply)>;

  // A call that waits for a row is answered later.
  SaleChecker(const Scenario& scenario, Answer answer);

  // These take the messages of the same names.
  void shop(const Message& message, Micros now);
  void entered(const Message& message);
  void left(const Message& message);
  void ended(const Message& message, Micros now);

  void client_died(int client, Micros now);

  [[nodiscard]] const std::vector<Micros>& order_times() const { return order_times_; }
  // Fills in the products, the shop's file and the judgements.
  void close(StressResult& result);

 private:
  bool try_call(const Message& message, Micros now);
  void retry_calls(Micros now);
  bool roll_back(TransactionId transaction);
  void observe_statement(const shop::Statement& statement, const Reply& reply, const Customer& by,
                         TransactionId in, Micros now);
  void observe(const Observation& observation);

  const Scenario& scenario_;
  Answer answer_;
  SqlShop sql_;
  Monitors monitors_;
  std::list<Message> blocked_;
  std::map<TransactionId, int> uncommitted_orders_;
  std::vector<Micros> order_times_;
  std::map<Property, std::int64_t> violations_;
};

}  // namespace locklab::real::stress
