#include "reports/timeline/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "reports/story/ahead.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/cast.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab::chart {
namespace {

constexpr int kDetailRoom = 18;
constexpr LaneId kShopLane{LaneId::Group::shop};

Phrase signed_time(Millis amount) {
  return plain(amount < Millis{0} ? "-" + duration_text(-amount) : "+" + duration_text(amount));
}

class Charter {
 public:
  Charter(const Trace& run, const Story& story) : run_(run), story_(story), cast_(run.scenario) {}

  Chart make() && {
    place_events();
    for (int node = 0; node < run_.scenario.nodes; ++node) lane(static_cast<NodeId>(node));
    chart_.lanes[kShopLane] = msg::kShopLane();
    for (const StoryLine& line : story_) add_line(line);
    add_states();
    give_bars_rows();
    return std::move(chart_);
  }

 private:
  [[nodiscard]] Place end() const { return run_.events.size() + 1; }
  [[nodiscard]] Place place(std::optional<std::size_t> event) const {
    return event ? places_[*event] : end();
  }

  // A server's change stands where its cause does, and all of a repeat in one place.
  void place_events() {
    chart_.times.emplace_back();
    for (const Event& event : run_.events) {
      const bool follows = std::holds_alternative<event::KeyChanged>(event.what) ||
                           std::holds_alternative<event::ShopChanged>(event.what);
      places_.push_back(follows && !places_.empty() ? places_.back() : places_.size() + 1);
      chart_.times.push_back(event.at);
    }
    chart_.times.push_back(chart_.times.back());
    for (const StoryLine& line : story_) {
      for (Place& folded : places_) {
        if (folded > line.event && folded <= line.last_event + 1) folded = line.event + 1;
      }
    }
  }

  LaneId lane(ThreadId thread) {
    const LaneId id{LaneId::Group::client, index(thread.client), thread.slot};
    chart_.lanes[id] =
        cast_.serves_requests(thread) ? capitalised(cast_.name(thread)) : msg::kBackgroundLane();
    return id;
  }

  LaneId lane(NodeId node, std::optional<int> replica = {}) {
    const LaneId id{LaneId::Group::node, index(node), replica ? *replica + 1 : 0};
    chart_.lanes[id] = replica ? msg::kReplicaLane(*replica + 1) : cast_.name(node);
    return id;
  }

  LaneId lane(const Call& call) { return call.service == Service::shop ? kShopLane : lane(call.node); }

  void add_line(const StoryLine& line) {
    line_ = &line;
    chart_.lines.push_back(here());
    if (line.kind == StoryLine::Kind::repeat) {
      chart_.banners.push_back({here(), msg::kRepeatMark(line.repeats), "repeat"});
    } else {
      std::visit([this](const auto& what) { draw(what); }, run_.events[line.event].what);
    }
  }

  [[nodiscard]] Place here() const { return places_[line_->event]; }

  template <class Kind, class Field>
  [[nodiscard]] Place until(Field Kind::* field, Field value) const {
    return place(next_event(run_.events, line_->event, field, value));
  }

  // A crash ends whatever its client was doing.
  template <class Kind>
  void activity(ThreadId thread, const Phrase& label, std::string_view style) {
    const Place over = std::min(until(&Kind::thread, thread), until(&event::Crashed::client, thread.client));
    if (thread.client != kSetupClient)
      chart_.bars.push_back({lane(thread), here(), over, label, style, thread.client});
  }

  void fault(LaneId id, const Phrase& title, const Phrase& detail = {}) {
    chart_.marks.push_back({id, here(), line_->number, title, detail, "fault"});
  }

  void call(ThreadId thread, const Call& call, const Phrase& detail, std::string_view style) {
    if (thread.client == kSetupClient) return;
    const LaneId server = lane(call);
    chart_.marks.push_back(
        {server, here(), line_->number, plain(call_label(call)), detail, style, thread.client});
    Exchange exchange{thread, lane(thread), server, sent_place(thread), here()};
    if (const auto received = next_event(run_.events, line_->event, &event::Received::thread, thread)) {
      exchange.received = apart_or_here(*received);
    }
    chart_.exchanges.push_back(exchange);
  }

  // A call that a pause held up had not left its process, so it is drawn as sent afterwards.
  [[nodiscard]] Place sent_place(ThreadId thread) const {
    for (std::size_t i = line_->event; i-- > 0;) {
      const auto* resumed = std::get_if<event::Resumed>(&run_.events[i].what);
      if (resumed != nullptr && resumed->client == thread.client) break;
      const auto* sent = std::get_if<event::Sent>(&run_.events[i].what);
      if (sent != nullptr && sent->thread == thread) return apart_or_here(i);
    }
    return here();
  }

  // A message is drawn in its step's own column, unless something that the story tells came between.
  [[nodiscard]] Place apart_or_here(std::size_t event) const {
    const auto [first, last] = std::minmax(event, line_->event);
    const bool apart = std::ranges::any_of(story_, [&, low = first, high = last](const StoryLine& other) {
      return other.event > low && other.event < high;
    });
    return apart ? places_[event] : here();
  }

  void draw(const event::Answered& answered) {
    const bool silent = answered.call.service == Service::shop && answered.reply.kind == Reply::Kind::nil;
    const Phrase reply = plain("→ " + shortened(reply_text(answered.reply), kDetailRoom));
    call(answered.thread, answered.call, silent ? Phrase{} : reply, "call");
  }
  void draw(const event::Failed& failed) { call(failed.thread, failed.call, msg::kFailsMark(), "failed"); }
  void draw(const event::KeyExpired& expired) {
    chart_.marks.push_back({lane(expired.node), here(), line_->number, msg::kExpiresMark(),
                            plain(shortened(word_text(expired.key), kDetailRoom)), "expiry"});
  }
  void draw(const event::WorkBegan& began) {
    activity<event::WorkEnded>(began.thread, msg::kWorkBar(), "work");
  }
  void draw(const event::Slept& slept) { activity<event::Woke>(slept.thread, msg::kSleepBar(), "sleep"); }
  void draw(const event::WorkSlowed& slowed) { fault(lane(slowed.thread), msg::kSlowMark()); }
  void draw(const event::Crashed& crashed) {
    fault(lane(ThreadId{crashed.client}), msg::kCrashMark());
    chart_.stops.push_back({crashed.client, here(), end()});
  }
  void draw(const event::Paused& paused) {
    const auto length = time_until(run_.events, line_->event, &event::Resumed::client, paused.client);
    fault(lane(ThreadId{paused.client}), msg::kPauseMark(), length ? as_phrase(*length) : Phrase{});
    chart_.stops.push_back({paused.client, here(), until(&event::Resumed::client, paused.client)});
  }
  void draw(const event::ReplicaLagged& lag) {
    const LaneId id = lane(lag.node, lag.replica);
    fault(id, msg::kLagMark());
    chart_.bars.push_back({id, here(), until(&event::Promoted::node, lag.node), msg::kLagBar(), "lag"});
  }
  void draw(const event::Promoted& promoted) { fault(lane(promoted.node), msg::kFailoverMark()); }
  void draw(const event::Restarted& restarted) { fault(lane(restarted.node), msg::kRestartMark()); }
  void draw(const event::ClientClockJumped& jumped) {
    fault(lane(ThreadId{jumped.client}), msg::kClockMark(), signed_time(jumped.amount));
  }
  void draw(const event::ServerClockJumped& jumped) {
    fault(lane(jumped.node), msg::kClockMark(), signed_time(jumped.amount));
  }
  void draw(const event::Violated& violated) {
    chart_.banners.push_back({here(), plain("✗ " + std::string(name(violated.property))), "violation"});
  }
  // The story tells these, and add_states() draws what they change.
  void draw(const event::Arrived& /*arrived*/) {}
  void draw(const event::Spawned& /*spawned*/) {}
  void draw(const event::Ended& /*ended*/) {}
  void draw(const event::Entered& /*entered*/) {}
  void draw(const event::Refused& /*refused*/) {}
  void draw(const event::Left& /*left*/) {}
  void draw(const event::Woke& /*woke*/) {}
  void draw(const event::WorkEnded& /*ended*/) {}
  void draw(const event::Logged& /*logged*/) {}
  void draw(const event::Sent& /*sent*/) {}
  void draw(const event::Blocked& /*blocked*/) {}
  void draw(const event::Received& /*received*/) {}
  void draw(const event::KeyChanged& /*changed*/) {}
  void draw(const event::ShopChanged& /*changed*/) {}
  void draw(const auto& /*other*/) {}

  // The bars that `board` calls for, each under a name that changes whenever the bar must begin anew.
  std::map<std::string, Bar> states(const Board& board, Place from, Instant now) {
    std::map<std::string, Bar> bars;
    for (const auto& [thread, key] : board.beliefs()) {
      const bool stale = board.is_misled(thread.client);
      bars[fmt::format("belief {} {} {} {}", index(thread.client), thread.slot, stale, key)] = {
          lane(thread),
          from,
          end(),
          (stale ? msg::kStaleBar : msg::kBeliefBar)(cast_.tag(thread)),
          stale ? "stale" : "belief",
          thread.client};
    }
    for (const StoredKey& key : board.keys()) {
      const Instant expires = key.expires.value_or(Instant::max());
      const Phrase life = key.expires ? msg::kTtl(std::max(Millis{0}, expires - now)) : msg::kNoTtl();
      const Phrase whose = Cast::key(key.key, key.writer);
      bars[fmt::format("key {} {} {} {}", index(key.node), expires.time_since_epoch().count(), whose.en,
                       key.value)] = {lane(key.node),           from,  end(),
                                      msg::kComma(whose, life), "key", key.writer};
    }
    const Phrase shop = msg::kShopBar(plain(std::to_string(board.stock())), board.orders());
    bars[shop.en] = {kShopLane, from, end(), shop, "shop"};
    return bars;
  }

  void add_states() {
    Board board(run_.scenario);
    std::map<std::string, Bar> open = states(board, 0, Instant{});
    for (std::size_t i = 0; i < run_.events.size(); ++i) {
      board.apply(run_.events[i]);
      std::map<std::string, Bar> wanted = states(board, places_[i], run_.events[i].at);
      for (auto& [identity, bar] : open) {
        if (const auto same = wanted.find(identity); same != wanted.end()) {
          same->second = bar;
        } else {
          bar.to = places_[i];
          chart_.bars.push_back(bar);
        }
      }
      open = std::move(wanted);
    }
    for (const auto& [identity, bar] : open) chart_.bars.push_back(bar);
  }

  // In the order of their beginnings, each takes the first row that is free.
  void give_bars_rows() {
    std::erase_if(chart_.bars, [](const Bar& bar) { return bar.from >= bar.to; });
    std::ranges::sort(chart_.bars, {}, [](const Bar& bar) {
      return std::tie(bar.from, bar.lane, bar.style, bar.label.en, bar.to);
    });
    std::map<LaneId, std::vector<Place>> row_ends;
    for (Bar& bar : chart_.bars) {
      std::vector<Place>& ends = row_ends[bar.lane];
      const auto free =
          std::ranges::find_if(ends, [&](Place taken_until) { return taken_until <= bar.from; });
      bar.row = static_cast<int>(free - ends.begin());
      if (free == ends.end()) ends.push_back(0);
      ends[bar.row] = bar.to;
    }
  }

  const Trace& run_;
  const Story& story_;
  Cast cast_;
  Chart chart_;
  std::vector<Place> places_;  // of each event
  const StoryLine* line_ = nullptr;
};

}  // namespace

Chart make_chart(const Trace& run, const Story& story) { return Charter(run, story).make(); }

}  // namespace locklab::chart
