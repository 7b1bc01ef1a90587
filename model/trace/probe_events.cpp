#include "model/trace/probe_events.hpp"

#include "model/servers/redis/contents.hpp"
#include "model/support/error.hpp"
#include "model/trace/event_json.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kTooManyEvents{"it has over {0} events, which is the limit",
                                         "它的事件超过了 {0} 个的上限"};
constexpr DiagnosticId<1> kEventsDoNotViolate{
    "it claims to violate {0}, but its events do not end so: save it again",
    "它声称违反了 {0}，但它的事件并非如此结束：请重新保存"};
constexpr DiagnosticId<> kAProbesEvent{"an event that a probe can have", "探测中可能出现的事件"};
constexpr DiagnosticId<> kACommand{"a command", "一条命令"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr std::size_t kMostProbeEvents = 25'000;

Reply read_reply(const Field& field) {
  if (field.json().is_null()) return {};
  if (field.json().is_number()) return Reply::integer(field.integer());
  if (field.has("status")) return Reply::status(field["status"].text());
  if (field.has("error")) return Reply::error(field["error"].text());
  if (field.has("failure")) return Reply::failure(field["failure"].text());
  if (!field.json().is_array()) return Reply::text(field.text());
  Reply list = Reply::array({});
  field.each([&](const Field& item) { list.items.push_back(read_reply(item)); });
  return list;
}

class EventReader {
 public:
  EventReader(const Field& event, const Scenario& scenario) : event_(event), scenario_(scenario) {}

  [[nodiscard]] Event::What read() const {
    const std::string kind = event_["event"].text();
    if (auto what = of_client(kind)) return *what;
    if (auto what = of_call(kind)) return *what;
    if (auto what = of_node(kind)) return *what;
    event_["event"].refuse(err::kAProbesEvent());
  }

 private:
  [[nodiscard]] std::optional<Event::What> of_client(const std::string& kind) const {
    using namespace event;
    if (kind == "arrived") return Arrived{thread(), event_["newcomer"].flag()};
    if (kind == "ended") return Ended{thread(), event_["error"].text()};
    if (kind == "entered") return Entered{thread(), event_["key"].text(), false, text_if_any("task")};
    if (kind == "left") return Left{thread(), event_["key"].text()};
    if (kind == "work-began") return WorkBegan{thread()};
    if (kind == "work-ended") return WorkEnded{thread()};
    if (kind == "logged") return Logged{thread(), event_["text"].text()};
    if (kind == "crashed") return Crashed{thread().client};
    if (kind == "paused") return Paused{thread().client};
    if (kind == "resumed") return Resumed{thread().client};
    if (kind == "partitioned") return Partitioned{thread().client, node()};
    if (kind == "healed") return Healed{thread().client};
    if (kind == "violated")
      return Violated{parse_property(event_["property"].text()), thread(), client("other"),
                      text_if_any("message")};
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Event::What> of_call(const std::string& kind) const {
    using namespace event;
    if (kind == "sent") return Sent{thread(), call()};
    if (kind == "blocked") return Blocked{thread(), call()};
    if (kind == "answered") {
      return Answered{thread(),
                      call(),
                      read_reply(event_["reply"]),
                      0,
                      event_["was_blocked"].flag(),
                      event_.has("message") ? std::optional(0) : std::nullopt};
    }
    if (kind == "failed") return Failed{thread(), call(), event_["cause"].text()};
    if (kind == "received") return Received{thread(), read_reply(event_["reply"])};
    if (kind == "timed-out") return TimedOut{thread(), call()};
    if (kind == "abandoned") return Abandoned{thread(), node()};
    if (kind == "reply-lost") return ReplyLost{thread(), event_["by_partition"].flag()};
    if (kind == "reply-delayed") return ReplyDelayed{thread()};
    if (kind == "request-delayed") return RequestDelayed{thread(), call()};
    if (kind == "request-lost") return RequestLost{thread(), call()};
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Event::What> of_node(const std::string& kind) const {
    using namespace event;
    if (kind == "key-changed") return changed_key();
    if (kind == "key-expired") return KeyExpired{node(), event_["key"].text(), client("writer")};
    if (kind == "replica-lagged") return ReplicaLagged{node(), replica(), event_.has("before_split")};
    if (kind == "promoted") return Promoted{node(), replica()};
    if (kind == "split") return Split{node(), replica()};
    if (kind == "demoted") return Demoted{node()};
    if (kind == "disk-lagged") return DiskLagged{node()};
    if (kind == "restarted") return Restarted{node()};
    if (kind == "recovered") return Recovered{node()};
    return std::nullopt;
  }

  [[nodiscard]] event::KeyChanged changed_key() const {
    event::KeyChanged changed{.node = node(), .key = event_["key"].text(), .writer = client("writer")};
    if (is_given("value")) changed.value = event_["value"].text();
    if (is_given("expires"))
      changed.expires = Instant{Millis{event_["expires"].integer(0, 1000 * kMostMillis)}};
    if (!event_.has("type")) return changed;
    changed.type = type_named(event_["type"].text());
    changed.items = words("items");
    return changed;
  }

  [[nodiscard]] bool is_given(const char* key) const { return !event_[key].json().is_null(); }
  [[nodiscard]] std::string text_if_any(const char* key) const {
    return event_.has(key) ? event_[key].text() : "";
  }
  [[nodiscard]] int replica() const { return event_["replica"].ordinal(scenario_.replicas); }

  [[nodiscard]] ThreadId thread() const {
    constexpr int kSlots = 256;
    const std::uint8_t slot = event_.has("thread") ? event_["thread"].ordinal(kSlots) : 0;
    return {read_client(event_["client"], scenario_), slot};
  }

  [[nodiscard]] NodeId node() const {
    for (int place = 0; place < scenario_.nodes; ++place) {
      const NodeId old = old_master_of(static_cast<NodeId>(place));
      if (event_["node"].json() == node_json(old)) return old;
    }
    return NodeId{event_["node"].ordinal(scenario_.nodes)};
  }

  [[nodiscard]] std::optional<ClientId> client(const char* key) const {
    return is_given(key) ? std::optional(read_client(event_[key], scenario_)) : std::nullopt;
  }

  [[nodiscard]] Words words(const char* key) const {
    Words all;
    event_[key].each([&](const Field& word) { all.push_back(word.text()); });
    return all;
  }

  [[nodiscard]] Call call() const {
    Call made{Service::redis, node(), words("words")};
    if (made.words.empty()) event_["words"].refuse(err::kACommand());
    return made;
  }

  const Field& event_;
  const Scenario& scenario_;
};

}  // namespace

std::vector<Event> read_probe_events(const Field& list, const Scenario& scenario,
                                     std::optional<Property> property) {
  if (list.json().size() > kMostProbeEvents) throw InputError(err::kTooManyEvents(kMostProbeEvents));
  std::vector<Event> events;
  list.each([&](const Field& event) {
    const std::int64_t earliest = events.empty() ? 0 : events.back().at.time_since_epoch().count();
    events.push_back(
        {Instant{Millis{event["at"].integer(earliest, kMostMillis)}}, EventReader(event, scenario).read()});
  });
  const auto* last = events.empty() ? nullptr : std::get_if<event::Violated>(&events.back().what);
  if (property && (last == nullptr || last->property != property))
    throw InputError(err::kEventsDoNotViolate(name(*property)));
  return events;
}

}  // namespace locklab
