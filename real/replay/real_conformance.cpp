#include "real/replay/real_conformance.hpp"

#include <fmt/core.h>

#include "model/support/error.hpp"
#include "real/replay/replies.hpp"
#include "real/shop/twin.hpp"
#include "real/zookeeper/twin.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNoTwin{"there is no real server for {0}: leave out --real",
                                  "{0} 没有对应的真实服务器：请去掉 --real"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

constexpr const char* kNoReply = "no reply yet: the call blocks";

}  // namespace

RealConformance::RealConformance(std::shared_ptr<ServerPool> pool, Scenario scenario)
    : pool_(std::move(pool)),
      scenario_(std::move(scenario)),
      redis_(std::make_shared<RedisTwin>(*pool_)),
      twins_{redis_, std::make_shared<ShopTwin>(*pool_), std::make_shared<ZooKeeperTwin>(*pool_)} {}

void RealConformance::begin(int stock) {
  scenario_.stock = stock;
  at_ = {};
  steps_ = 0;
  for (const auto& twin : twins_) twin->begin(scenario_);
}

Reply RealConformance::answer(Instant at, const event::Answered& modelled) {
  move_to(at);
  const Call& call = modelled.call;
  Twin& twin = twin_of(call);
  if (!modelled.was_blocked) compare_servers();
  std::optional<Reply> real =
      twin.call(modelled.message ? abandoned_connection(*modelled.message) : modelled.thread, call,
                modelled.was_blocked);
  heard_ = modelled.message ? std::nullopt : real;  // nobody hears the reply to an abandoned call
  if (modelled.message && !real) return modelled.reply;
  if (!real) real = twin.reply_when_late(call);
  if (real && agree(modelled.reply, *real)) return std::move(*real);
  if (real && twin.is_as_good(modelled, *real)) return modelled.reply;
  twin.require_support(call);
  reject(modelled.thread, call, reply_text(modelled.reply), real ? reply_text(*real) : kNoReply);
}

void RealConformance::see(const Event& event) {
  move_to(event.at);
  if (const auto* blocked = std::get_if<event::Blocked>(&event.what)) {
    compare_servers();
    twin_of(blocked->call).expect_wait(blocked->thread);
    if (const auto real = twin_of(blocked->call).call(blocked->thread, blocked->call, false))
      reject(blocked->thread, blocked->call, kNoReply, reply_text(*real));
  }
  // A fault could wipe out a difference. After a reply or an expiry, the model's changes are yet to be told.
  const bool is_told_in_part = std::holds_alternative<event::Answered>(event.what) ||
                               std::holds_alternative<event::KeyExpired>(event.what);
  if (is_step(event) && !is_told_in_part) compare_servers();
  if (const std::optional<Fault> fault = fault_of(event)) require_faults(Driver::real_replay, {*fault});
  for (const auto& twin : twins_) twin->see(event);
  if (is_step(event)) ++steps_;
}

// The design's code ran on real replies, and the keys were as the model said, so `violated` stands as it is.
void RealConformance::end(Instant at, Properties /*violated*/) {
  move_to(at);
  redis_->distrust_all();
  compare_servers();
  for (const auto& twin : twins_) twin->end();
  pool_->count({.runs = 1});
}

Twin& RealConformance::twin_of(const Call& call) {
  for (const auto& twin : twins_) {
    if (twin->stands_for(call.server())) return *twin;
  }
  throw InputError(err::kNoTwin(info_of(call.service).name));
}

void RealConformance::move_to(Instant at) {
  if (at == at_) return;
  compare_servers();
  at_ = at;
  for (const auto& twin : twins_) twin->move_to(at);
}

void RealConformance::compare_servers() {
  for (const auto& twin : twins_) {
    std::optional<Disagreement> found = twin->compare();
    if (!found) continue;
    found->step = steps_;
    found->at = at_;
    reject(std::move(*found));
  }
}

void RealConformance::reject(ThreadId thread, const Call& call, std::string modelled, std::string real) {
  const bool setup = thread.client == kSetupClient;
  const std::string sender = setup ? "setup()" : fmt::format("client {}", letter(thread.client));
  reject({.step = setup ? 0 : steps_ + 1,
          .at = at_,
          .subject = fmt::format("{} asks {}: {}", sender, twin_of(call).name(call.server()),
                                 command_text(call.words)),
          .modelled = std::move(modelled),
          .real = std::move(real)});
}

void RealConformance::reject(Disagreement found) {
  pool_->count({.runs = 1, .mismatches = 1});
  throw Mismatch(std::move(found));
}

}  // namespace locklab::real
