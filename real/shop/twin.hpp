// The twin of the shop, on SQLite.
#pragma once
#include <map>

#include "model/spec/scenario.hpp"
#include "real/replay/server_pool.hpp"
#include "real/replay/twin.hpp"
#include "real/shop/sql_shop.hpp"

namespace locklab::real {

class ShopTwin final : public Twin {
 public:
  explicit ShopTwin(ServerPool& pool) : pool_(pool) {}

  [[nodiscard]] bool stands_for(NodeId server) const override { return server == kShop; }
  [[nodiscard]] std::string name(NodeId /*server*/) const override { return "the shop"; }
  void begin(const Scenario& scenario) override;
  void move_to(Instant at) override { at_ = at; }
  void see(const Event& event) override;
  std::optional<Reply> call(ThreadId connection, const Call& call, bool again) override;
  std::optional<Disagreement> compare() override;
  void end() override;

 private:
  ServerPool& pool_;
  Instant at_{};
  bool unchecked_ = false;
  SqlShop shop_;
  std::map<ThreadId, Buyer> buyers_;
  std::int64_t connections_ = 0;

  // As the model has them.
  std::vector<event::ShopChanged> products_;
  std::map<std::string, std::string> locks_;
};

}  // namespace locklab::real
