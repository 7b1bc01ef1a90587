// The twin of the shop, on SQLite or MariaDB.
#pragma once
#include <map>

#include "model/spec/scenario.hpp"
#include "real/replay/server_pool.hpp"
#include "real/replay/twin.hpp"
#include "real/shop/database.hpp"

namespace locklab::real {

class ShopTwin final : public Twin {
 public:
  explicit ShopTwin(ServerPool& pool) : pool_(pool) {}
  ~ShopTwin() override;
  ShopTwin(const ShopTwin&) = delete;
  ShopTwin& operator=(const ShopTwin&) = delete;

  [[nodiscard]] bool stands_for(NodeId server) const override { return server == kShop; }
  [[nodiscard]] std::string name(NodeId /*server*/) const override { return "the shop"; }
  void begin(const Scenario& scenario) override;
  void move_to(Instant at) override { at_ = at; }
  void see(const Event& event) override;
  void expect_wait(ThreadId connection) override;
  std::optional<Reply> call(ThreadId connection, const Call& call, bool again) override;
  std::optional<Disagreement> compare() override;
  void end() override;

 private:
  void connect(ThreadId thread, Buyer buyer);
  void close(ThreadId thread);
  void crash(ClientId client);
  void time_out(ThreadId thread, const Call& call);
  std::optional<Reply> take_reply(std::int64_t connection);

  ServerPool& pool_;
  Instant at_{};
  bool unchecked_ = false;
  bool ended_ = false;
  std::unique_ptr<Database> shop_;
  std::map<std::int64_t, std::optional<Reply>> calls_;  // that the model has yet to answer, by connection
  std::optional<std::int64_t> victim_;                  // of the deadlock that the next call brings about
  std::map<ThreadId, Buyer> buyers_;
  std::int64_t connections_ = 0;

  // As the model has them.
  std::vector<event::ShopChanged> products_;
  std::map<std::string, std::string> locks_;
};

}  // namespace locklab::real
