#include "model/trace/event_json.hpp"

#include <nlohmann/json.hpp>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

// ---- Values ----

Json json(int number) { return number; }
Json json(bool flag) { return flag; }
Json json(Millis span) { return span.count(); }
Json json(Instant instant) { return json(instant.time_since_epoch()); }
Json json(std::string_view bytes) { return as_utf8(bytes); }
Json json(Property property) { return name(property); }
Json json(NodeId node) { return node_json(node); }
Json json(Drift drift) { return static_cast<int>(drift); }
Json json(std::int64_t number) { return number; }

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
    with("service", info_of(call.service).name);
    if (is_redis(call.server())) with("node", call.node);
    return with("words", call.words);
  }

 private:
  Fields& put(const char* key, Json value) {
    object_[key] = std::move(value);
    return *this;
  }

  Json& object_;
};

}  // namespace

Json node_json(NodeId node) {
  if (is_old_master(node)) return "old-" + std::to_string(index(node_of(node)) + 1);
  return is_redis(node) ? Json(index(node) + 1) : Json(info_of(node).name);
}

Json event_json(const Event& event) {
  Json object;
  Fields out(object);
  out.with("at", event.at).with("event", event.kind().name);
  std::visit([&](const auto& what) { what.write(out); }, event.what);
  return object;
}

}  // namespace locklab
