#include "reports/timeline/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "model/support/overloaded.hpp"
#include "reports/story/ahead.hpp"
#include "reports/story/incidents.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab::chart {
namespace {

class ChartBuilder {
 public:
  ChartBuilder(const Trace& run, const Story& story) : run_(run), story_(story), display_(run.scenario) {}

  Chart make() && {
    place_events();
    if (calls_redis()) {
      for (int node = 0; node < run_.scenario.nodes; ++node) lane(static_cast<NodeId>(node));
    }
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

  [[nodiscard]] bool calls_redis() const {
    return std::ranges::any_of(run_.events, [](const Event& event) {
      const auto* sent = std::get_if<event::Sent>(&event.what);
      return sent != nullptr && is_redis(sent->call.server());
    });
  }

  // A server's change stands where its cause does, and all of a repeat in one place.
  void place_events() {
    chart_.times.emplace_back();
    for (const Event& event : run_.events) {
      const bool follows = event.kind().role == event::Role::change;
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
        display_.serves_requests(thread) ? capitalised(display_.name(thread)) : msg::kBackgroundLane();
    return id;
  }

  LaneId lane(NodeId node, std::optional<int> replica = {}) {
    const LaneId id{LaneId::Group::server, index(node_of(node)),
                    is_old_master(node) ? kMaxReplicas + 1 : replica.value_or(-1) + 1};
    chart_.lanes[id] = replica ? msg::kReplicaLane(*replica + 1) : display_.heading(node);
    return id;
  }

  void add_line(const StoryLine& line) {
    line_ = &line;
    chart_.lines.push_back(here());
    if (line.kind == StoryLine::Kind::repeat) {
      chart_.banners.push_back({here(), msg::kRepeatMark(line.repeats), "repeat"});
    } else {
      if (const auto incident = incident_at({run_, line.event, line.after})) add_mark(*incident);
      std::visit([this](const auto& what) { draw(what); }, run_.events[line.event].what);
    }
  }

  [[nodiscard]] Place here() const { return places_[line_->event]; }

  template <class Kind, class Field>
  [[nodiscard]] Place until(Field Kind::* field, Field value) const {
    return place(next_event(run_.events, line_->event, field, value));
  }

  // It lasts until the first of these events. A crash or a cancel ends whatever was going on.
  template <class... Ends>
  void activity(ThreadId thread, const Phrase& label, std::string_view style) {
    const Place over =
        std::min({until(&Ends::thread, thread)..., until(&event::Crashed::client, thread.client),
                  until(&event::Cancelled::thread, thread)});
    if (thread.client != kSetupClient)
      chart_.bars.push_back({lane(thread), here(), over, label, style, thread.client});
  }

  void mark(LaneId id, const Phrase& title, const Phrase& detail, std::string_view style,
            std::optional<ClientId> client = {}) {
    chart_.marks.push_back({id, here(), line_->number, title, detail, style, client});
  }

  void add_mark(const Incident& incident) {
    if (incident.mark.empty()) return;
    const LaneId id = std::visit(Overloaded{[this](Incident::Replica it) { return lane(it.node, it.number); },
                                            [this](auto it) { return lane(it); }},
                                 incident.where);
    mark(id, incident.mark, incident.detail, incident.is_fault ? "fault" : "expiry");
  }

  // `message` is set if the sender had given up on the call.
  void call(ThreadId thread, const Call& call, const Phrase& detail, std::string_view style,
            std::optional<int> message = {}) {
    if (thread.client == kSetupClient) return;
    const LaneId server = lane(call.server());
    mark(server, plain(call_label(call)), detail, style, thread.client);
    Exchange exchange{thread, lane(thread), server, message ? here() : sent_place(thread), here()};
    const auto received = next_event(run_.events, line_->event, &event::Received::thread, thread);
    if (received && !message && places_[*received] <= until(&event::TimedOut::thread, thread))
      exchange.received = apart_or_here(*received);
    chart_.exchanges.push_back(exchange);
  }

  // A call that a pause held up had not left its process, so it is drawn as sent afterwards. One that the
  // network held up has a bar until it arrives.
  [[nodiscard]] Place sent_place(ThreadId thread) const {
    const auto sent = last_event(run_.events, line_->event, &event::Sent::thread, thread);
    if (!sent || last_event(run_.events, line_->event, &event::Resumed::client, thread.client) > sent ||
        last_event(run_.events, line_->event, &event::RequestDelayed::thread, thread) > sent)
      return here();
    return apart_or_here(*sent);
  }

  // Where the request that has just been delayed runs, or is known never to.
  [[nodiscard]] Place arrival(ThreadId thread) const {
    const auto abandoned = next_event(run_.events, line_->event, &event::Abandoned::thread, thread);
    const Place settled =
        std::min({until(&event::Answered::thread, thread), until(&event::Blocked::thread, thread),
                  until(&event::Failed::thread, thread), until(&event::TimedOut::thread, thread)});
    if (!abandoned || places_[*abandoned] > settled) return settled;
    const std::optional<int> message = std::get<event::Abandoned>(run_.events[*abandoned].what).message;
    return place(next_event(run_.events, *abandoned, &event::Answered::message, message));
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
    const std::string answer = answer_text(answered.call, answered.reply);
    const Phrase whole = with_errors_translated(plain(answer));
    const auto cut = [](const std::string& text) {
      return text.empty() ? "" : "→ " + shortened(text, kDetailRoom);
    };
    const Phrase detail{cut(whole.en), cut(whole.zh)};
    call(answered.thread, answered.call, detail, "call", answered.message);
  }
  void draw(const event::Failed& failed) { call(failed.thread, failed.call, msg::kFailsMark(), "failed"); }
  void draw(const event::Blocked& blocked) {
    activity<event::Answered, event::Failed>(blocked.thread, msg::kWaitBar(), "sleep");
  }
  void draw(const event::TimedOut& late) {
    mark(lane(late.thread), msg::kTimeOutMark(), {}, "expiry", late.thread.client);
  }
  void draw(const event::RequestLost& lost) {
    call(lost.thread, lost.call, msg::kUnreachedMark(), "failed");
    activity<event::TimedOut>(lost.thread, msg::kInVainBar(), "sleep");
  }
  void draw(const event::ReplyLost& lost) {
    activity<event::TimedOut>(lost.thread, msg::kInVainBar(), "sleep");
  }
  void draw(const event::ReplyDelayed& held) {
    activity<event::Received, event::TimedOut>(held.thread, msg::kReplyTravelBar(), "trouble");
  }
  void draw(const event::RequestDelayed& held) {
    chart_.bars.push_back({lane(held.thread), here(), arrival(held.thread),
                           msg::kTravelBar(plain(call_name(held.call))), "trouble"});
  }
  void draw(const event::Partitioned& cut) {
    const LaneId id = lane(ThreadId{cut.client});
    chart_.bars.push_back({id, here(), until(&event::Healed::client, cut.client),
                           msg::kCutBar(display_.name(cut.node)), "trouble"});
  }
  void draw(const event::KeyExpired& expired) {
    mark(lane(expired.node), msg::kExpiresMark(), short_word(expired.key), "expiry");
  }
  void draw(const event::RolledBack& undone) {
    mark(lane(kShop), msg::kRollbackMark(), {}, "expiry", undone.thread.client);
  }
  void draw(const event::WorkBegan& began) {
    activity<event::WorkEnded, event::WorkRaised>(began.thread, msg::kWorkBar(), "work");
  }
  void draw(const event::Slept& slept) { activity<event::Woke>(slept.thread, msg::kSleepBar(), "sleep"); }
  void draw(const event::Crashed& crashed) { chart_.stops.push_back({crashed.client, here(), end()}); }
  void draw(const event::Paused& paused) {
    chart_.stops.push_back({paused.client, here(), until(&event::Resumed::client, paused.client)});
  }
  void draw(const event::ReplicaLagged& lag) {
    const LaneId id = lane(lag.node, lag.replica);
    const Place end =
        lag.before_split ? until(&event::Split::node, lag.node) : until(&event::Promoted::node, lag.node);
    chart_.bars.push_back({id, here(), end, msg::kLagBar(), "lag"});
  }
  void draw(const event::DiskLagged& lag) {
    if (run_.scenario.persistence == Persistence::snapshot) return;
    chart_.bars.push_back(
        {lane(lag.node), here(), until(&event::Restarted::node, lag.node), msg::kDiskBar(), "trouble"});
  }
  void draw(const event::Restarted& restarted) {
    const LaneId id = lane(restarted.node);
    if (run_.scenario.downtime > Millis{0})
      chart_.bars.push_back(
          {id, here(), until(&event::Recovered::node, restarted.node), msg::kAwayBar(), "trouble"});
  }
  void draw(const event::Violated& violated) {
    chart_.banners.push_back({here(), msg::kCrossed(locklab::label(violated.property)), "violation"});
  }
  // The others are a mark alone, or end a bar, or add_states() draws what they change.
  void draw(const auto& /*event*/) {}

  // The bars that `view` calls for, each under a name that changes whenever the bar must begin anew.
  std::map<std::string, Bar> states(const RunView& view, Place from, Instant now) {
    std::map<std::string, Bar> bars;
    const auto add = [&](const std::string& more, LaneId id, const Phrase& label, std::string_view style,
                         std::optional<ClientId> client = {}) {
      bars[fmt::format("{} {} {} {}", style, id.owner, id.part, more)] = {id,    from,  end(),
                                                                          label, style, client};
    };
    for (const auto& [thread, key, shared, asked] : view.beliefs()) {
      const bool stale = view.is_misled(thread.client);
      const auto& sound = shared ? msg::kSharedBar : msg::kBeliefBar;
      add(fmt::format("{} {}", shared, key), lane(thread),
          stale ? msg::kStaleBar(display_.tag(thread), view.kind_lost_by(thread.client))
                : sound(display_.tag(thread)),
          stale ? "stale" : "belief", thread.client);
    }
    for (const StoredKey& key : view.keys()) {
      const Instant expires = key.expires.value_or(Instant::max());
      const Phrase life = key.expires ? msg::kTtl(std::max(Millis{0}, expires - now)) : msg::kNoTtl();
      const Phrase whose = view.describe(key.node, key.key);
      add(fmt::format("{} {} {}", expires.time_since_epoch().count(), whose.en, key.value), lane(key.node),
          is_redis(key.node) ? msg::kComma(whose, life) : whose, "key", key.only_writer());
    }
    for (const auto& [thread, transaction] : view.transactions()) {
      if (thread.client == kSetupClient) continue;
      const Phrase label = (transaction.wrote ? msg::kUncommittedBar : msg::kTransactionBar)();
      add(label.en, lane(thread), label, transaction.wrote ? "trouble" : "transaction", thread.client);
    }
    if (run_.design.program) return bars;  // a probe has no shop
    for (const auto& [stock, orders, product] : view.products()) {
      Phrase label = msg::kShopBar(plain(std::to_string(stock)), orders);
      if (run_.scenario.products > 1) label = msg::kColon(msg::kProduct(product), label);
      add(label.en, lane(kShop), label, "shop");
    }
    return bars;
  }

  void add_states() {
    RunView view(run_.scenario, story_.empty() ? std::set<std::string>() : story_.front().after.harmless());
    std::map<std::string, Bar> open = states(view, 0, Instant{});
    for (std::size_t i = 0; i < run_.events.size(); ++i) {
      view.apply(run_.events[i]);
      std::map<std::string, Bar> wanted = states(view, places_[i], run_.events[i].at);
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
  DisplayNames display_;
  Chart chart_;
  std::vector<Place> places_;  // of each event
  const StoryLine* line_ = nullptr;
};

}  // namespace

Chart make_chart(const Trace& run, const Story& story) { return ChartBuilder(run, story).make(); }

}  // namespace locklab::chart
