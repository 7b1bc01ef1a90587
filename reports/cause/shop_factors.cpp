// How two requests came to sell on one reading of the shop.
#include "model/servers/shop/calls.hpp"
#include "reports/cause/factor.hpp"
#include "reports/cause/words.hpp"
#include "reports/story/ahead.hpp"
#include "reports/story/outcome.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

// Only the first overlap is told, and the first reading that misled.
class Sales {
 public:
  explicit Sales(const Trace& run) : run_(run), display_(run.scenario), view_(run.scenario) {}

  Factors factors() && {
    for (; at_ < run_.events.size(); ++at_) {
      std::visit([this](const auto& what) { follow(what); }, run_.events[at_].what);
      view_.apply(run_.events[at_]);
    }
    return std::move(factors_);
  }

 private:
  struct Reading {
    std::int64_t value = 0;
    bool of_orders = false;
    int line = 0;
    bool fenced = false;
    std::optional<ThreadId> overtaken_by;
  };

  void tell(bool& told, const Phrase& clause, int line = 0) {
    if (!clause.empty() && !std::exchange(told, true))
      factors_.push_back({.kind = Factor::Kind::link, .event = at_, .clause = clause, .line = line});
  }

  void follow(const event::Entered& entered) {
    tell(told_overlap_, intrusion_clause(view_.belief_of(entered), view_, run_.scenario));
  }
  void follow(const event::Ended& ended) { readings_.erase(ended.thread); }

  void follow(const event::SnapshotRead& read) {
    const auto sent = last_event(run_.events, at_, &event::Sent::thread, read.thread);
    tell(told_reading_, msg::kReadSnapshot(display_.name(read.thread)),
         sent ? std::get<event::Sent>(run_.events[*sent].what).line : 0);
  }

  void follow(const event::ShopChanged& shop) {
    for (auto& [thread, reading] : readings_) {
      const bool bears_on_it = reading.of_orders
                                   ? view_.purchase_of(thread).user == view_.purchase_of(caller_).user
                                   : view_.purchase_of(thread).product == shop.product;
      if (thread != caller_ && bears_on_it) reading.overtaken_by = caller_;
    }
  }

  void follow(const event::Answered& answered) {
    caller_ = answered.thread;
    if (view_.transactions().contains(caller_) && view_.transactions().at(caller_).unlocked &&
        answered.line > 0)
      release_lines_.try_emplace(caller_, answered.line);
    if (answered.call.service != Service::shop) return;
    if (const auto writer = view_.unseen_writer(answered);
        writer && view_.transactions().at(*writer).unlocked) {
      tell(told_reading_,
           msg::kComma(msg::kUnlockedEarly(display_.name(*writer)),
                       msg::kReadTooEarly(display_.name(caller_), display_.tag(*writer))),
           release_lines_[*writer]);
    }
    const shop::Statement statement = shop::statement_of(answered.call.words);
    if (const auto* sell = std::get_if<shop::Sell>(&statement); sell != nullptr && sell->fence)
      fences_[caller_] = *sell->fence;
    const auto* read = std::get_if<shop::ReadStock>(&statement);
    const bool counts = shop::is_any<shop::CountOrders>(statement);
    const bool bears_on_it =
        run_.property == Property::duplicate_order ? counts : shop::is_any<shop::ReadStock>(statement);
    if (bears_on_it && answered.reply.kind == Reply::Kind::integer)
      readings_[caller_] = {answered.reply.number, counts, answered.line, read != nullptr && read->fence};
    if (writes_to_shop(answered) && readings_.contains(caller_)) act_on(readings_.at(caller_));
  }

  void act_on(const Reading& reading) {
    if (!reading.overtaken_by) return;
    const ThreadId rival = *reading.overtaken_by;
    Phrase clause = (reading.of_orders ? msg::kOrderedAfterCount : msg::kSoldAfterRead)(
        display_.name(rival), display_.tag(caller_), plain(std::to_string(reading.value)));
    if (fences_.contains(caller_) && fences_.contains(rival) && fences_[caller_] == fences_[rival])
      clause = msg::kAside(clause, msg::kSameFence(plain(std::to_string(fences_[rival]))));
    const bool forgot_fence =
        fences_.contains(caller_) && !reading.fenced && !reading.of_orders && !told_reading_;
    tell(told_reading_, forgot_fence ? msg::kAside(clause, msg::kUnfencedRead()) : clause, reading.line);
    if (forgot_fence) factors_.back().is_to_blame = reading.line > 0;
  }

  void follow(const auto& /*other*/) {}

  const Trace& run_;
  DisplayNames display_;
  RunView view_;
  std::size_t at_ = 0;
  ThreadId caller_;
  std::map<ThreadId, Reading> readings_;
  std::map<ThreadId, std::int64_t> fences_;
  std::map<ThreadId, int> release_lines_;
  bool told_overlap_ = false;
  bool told_reading_ = false;
  Factors factors_;
};

}  // namespace

Factors shop_factors(const Trace& run) { return Sales(run).factors(); }

}  // namespace locklab
