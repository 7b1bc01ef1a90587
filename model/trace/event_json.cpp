#include "model/trace/event_json.hpp"

#include <nlohmann/json.hpp>

#include "model/servers/redis/contents.hpp"
#include "model/support/error.hpp"
#include "model/support/overloaded.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

// ---- Values ----

Json json(int number) { return number; }
Json json(bool flag) { return flag; }
Json json(Millis span) { return span.count(); }
Json json(Instant instant) { return json(instant.time_since_epoch()); }
Json json(const std::string& bytes) { return as_utf8(bytes); }
Json json(Property property) { return name(property); }
Json json(NodeId node) { return node_json(node); }
Json json(Drift drift) { return static_cast<int>(drift); }
Json json(KeyType type) { return type_name(type); }

Json json(ClientId client) {
  if (client == kNobody.client) return nullptr;
  return client == kSetupClient ? std::string("setup") : std::string(1, letter(client));
}

Json json(const Reply& reply);

template <class Value>
Json json(const std::optional<Value>& value) {
  return value ? json(*value) : Json();
}

template <class Value>
Json json(const std::vector<Value>& values) {
  Json array = Json::array();
  for (const Value& value : values) array.push_back(json(value));
  return array;
}

Json json(const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return nullptr;
    case Reply::Kind::integer:
      return reply.number;
    case Reply::Kind::text:
      return json(reply.bytes);
    case Reply::Kind::array:
      return json(reply.items);
    case Reply::Kind::status:
      return {{"status", json(reply.bytes)}};
    case Reply::Kind::error:
      return {{"error", json(reply.bytes)}};
    case Reply::Kind::failure:
      return {{"failure", json(reply.bytes)}};
  }
  broken("every kind of reply has a JSON form");
}

// ---- Events ----

// Adds fields to an object, in order.
class Fields {
 public:
  explicit Fields(Json& object) : object_(object) {}

  Fields& kind(const char* kind) { return put("event", kind); }

  template <class Value>
  Fields& with(const char* key, const Value& value) {
    return put(key, json(value));
  }

  // For what most runs have no use of.
  template <class Value>
  Fields& unless(const Value& usual, const char* key, const Value& value) {
    return value == usual ? *this : with(key, value);
  }

  Fields& by(ThreadId thread) { return with("client", thread.client).with("thread", thread.slot + 1); }

  Fields& replica(NodeId node, int replica) { return with("node", node).with("replica", replica + 1); }

  Fields& call(const Call& call) {
    switch (call.service) {
      case Service::redis:
        return put("service", "redis").with("node", call.node).with("words", call.words);
      case Service::shop:
        return put("service", "shop").with("words", call.words);
      case Service::channel:
        return put("service", "channel").with("node", call.node).with("words", call.words);
      case Service::zookeeper:
        return put("service", "zookeeper").with("words", call.words);
    }
    broken("every service has a JSON form");
  }

 private:
  Fields& put(const char* key, Json value) {
    object_[key] = std::move(value);
    return *this;
  }

  Json& object_;
};

}  // namespace

Json node_json(NodeId node) { return node == kZooKeeper ? Json("zookeeper") : Json(index(node) + 1); }

Json event_json(const Event& event) {
  using namespace event;
  Json object;
  Fields out(object);
  out.with("at", event.at);
  std::visit(
      Overloaded{
          [&](const Arrived& e) {
            out.kind("arrived").by(e.thread).with("newcomer", e.newcomer);
            out.unless(0, "user", e.user).unless(1, "product", e.product);
          },
          [&](const Spawned& e) {
            out.kind("spawned").by(e.thread).with("parent", e.parent.slot + 1).with("line", e.line);
          },
          [&](const Ended& e) { out.kind("ended").by(e.thread).with("error", e.error); },
          [&](const Entered& e) {
            out.kind("entered").by(e.thread).with("key", e.key).unless(false, "shared", e.shared);
          },
          [&](const Refused& e) { out.kind("refused").by(e.thread); },
          [&](const Left& e) { out.kind("left").by(e.thread).with("key", e.key); },
          [&](const Slept& e) {
            out.kind("slept").by(e.thread).with("duration", e.duration).with("line", e.line);
          },
          [&](const Woke& e) { out.kind("woke").by(e.thread); },
          [&](const WorkBegan& e) { out.kind("work-began").by(e.thread).with("line", e.line); },
          [&](const WorkEnded& e) { out.kind("work-ended").by(e.thread); },
          [&](const Logged& e) { out.kind("logged").by(e.thread).with("text", e.text).with("line", e.line); },
          [&](const Sent& e) { out.kind("sent").by(e.thread).call(e.call).with("line", e.line); },
          [&](const Blocked& e) { out.kind("blocked").by(e.thread).call(e.call).with("line", e.line); },
          [&](const Answered& e) {
            out.kind("answered").by(e.thread).call(e.call).with("reply", e.reply);
            out.with("was_blocked", e.was_blocked).with("line", e.line);
            if (e.message) out.with("message", *e.message + 1);
          },
          [&](const Failed& e) {
            out.kind("failed").by(e.thread).call(e.call).with("cause", e.cause).with("line", e.line);
          },
          [&](const Received& e) { out.kind("received").by(e.thread).with("reply", e.reply); },
          [&](const KeyChanged& e) {
            out.kind("key-changed").with("node", e.node).with("key", e.key).with("value", e.value);
            out.with("expires", e.expires).with("writer", e.writer);
            if (e.type != KeyType::string) out.with("type", e.type).with("items", e.items);
          },
          [&](const KeyExpired& e) {
            out.kind("key-expired").with("node", e.node).with("key", e.key).with("writer", e.writer);
          },
          [&](const ShopChanged& e) {
            out.kind("shop-changed")
                .with("stock", e.stock)
                .with("orders", e.orders)
                .unless(1, "product", e.product);
          },
          [&](const WorkSlowed& e) { out.kind("work-slowed").by(e.thread); },
          [&](const Crashed& e) { out.kind("crashed").with("client", e.client); },
          [&](const Paused& e) { out.kind("paused").with("client", e.client); },
          [&](const Resumed& e) { out.kind("resumed").with("client", e.client); },
          [&](const ReplicaLagged& e) { out.kind("replica-lagged").replica(e.node, e.replica); },
          [&](const Promoted& e) { out.kind("promoted").replica(e.node, e.replica); },
          [&](const Restarted& e) { out.kind("restarted").with("node", e.node); },
          [&](const ClientClockJumped& e) {
            out.kind("client-clock-jumped").with("client", e.client).with("amount", e.amount);
          },
          [&](const ServerClockJumped& e) {
            out.kind("server-clock-jumped").with("node", e.node).with("amount", e.amount);
          },
          [&](const TimedOut& e) { out.kind("timed-out").by(e.thread).call(e.call).with("line", e.line); },
          [&](const Unsubscribed& e) {
            out.kind("unsubscribed").by(e.thread).with("node", e.node).with("channel", e.channel);
          },
          [&](const Abandoned& e) {
            out.kind("abandoned").by(e.thread).with("node", e.node).with("message", e.message + 1);
          },
          [&](const LockRowChanged& e) {
            out.kind("lock-row-changed").with("key", e.key).with("owner", e.owner).with("writer", e.writer);
          },
          [&](const RolledBack& e) { out.kind("rolled-back").by(e.thread); },
          [&](const ZnodeChanged& e) {
            out.kind("znode-changed").with("path", e.path).with("data", e.data).with("owner", e.owner);
          },
          [&](const SessionExpired& e) { out.kind("session-expired").with("client", e.client); },
          [&](const WorkRaised& e) { out.kind("work-raised").by(e.thread); },
          [&](const DiskLagged& e) { out.kind("disk-lagged").with("node", e.node); },
          [&](const Recovered& e) { out.kind("recovered").with("node", e.node); },
          [&](const Evicted& e) { out.kind("evicted").with("node", e.node).with("key", e.key); },
          [&](const ClientClockDrifted& e) {
            out.kind("client-clock-drifted").with("client", e.client).with("drift", e.drift);
          },
          [&](const ServerClockDrifted& e) {
            out.kind("server-clock-drifted").with("node", e.node).with("drift", e.drift);
          },
          [&](const ReplyLost& e) {
            out.kind("reply-lost").by(e.thread).with("by_partition", e.by_partition);
          },
          [&](const ReplyDelayed& e) { out.kind("reply-delayed").by(e.thread); },
          [&](const RequestDelayed& e) {
            out.kind("request-delayed").by(e.thread).call(e.call).with("line", e.line);
          },
          [&](const RequestLost& e) {
            out.kind("request-lost").by(e.thread).call(e.call).with("line", e.line);
          },
          [&](const Partitioned& e) {
            out.kind("partitioned").with("client", e.client).with("node", e.node);
          },
          [&](const Healed& e) { out.kind("healed").with("client", e.client); },
          [&](const Violated& e) {
            out.kind("violated").by(e.thread).with("property", e.property).with("other", e.other);
            out.unless(std::string(), "message", e.message).unless(false, "late", e.late);
          },
      },
      event.what);
  return object;
}

}  // namespace locklab
