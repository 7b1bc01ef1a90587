// Does on the SQLite shop what a run's events tell, and compares its rows with the model's.
#pragma once
#include <map>

#include "model/spec/scenario.hpp"
#include "real/replay/mismatch.hpp"
#include "real/shop/sql_shop.hpp"

namespace locklab::real {

class ShopTwin {
 public:
  void begin(const Scenario& scenario);
  std::optional<Reply> call(ThreadId thread, const Words& words, Instant at);
  void see(const Event& event);

  // With no step.
  std::optional<Disagreement> compare(Instant at);
  [[nodiscard]] std::string file() const { return shop_.file(); }

 private:
  SqlShop shop_;
  std::map<ThreadId, Buyer> buyers_;
  std::int64_t connections_ = 0;

  // As the model has them.
  std::vector<event::ShopChanged> products_;
  std::map<std::string, std::string> locks_;
};

}  // namespace locklab::real
