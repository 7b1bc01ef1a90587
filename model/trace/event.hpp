// What happened in a run, in order. Events are made only when a run is recorded, never during a search.
#pragma once
#include <variant>
#include <vector>

#include "model/servers/redis/events.hpp"
#include "model/servers/shop/events.hpp"
#include "model/servers/zookeeper/events.hpp"
#include "model/trace/call_events.hpp"
#include "model/trace/client_events.hpp"
#include "model/trace/fault_events.hpp"

namespace locklab {
namespace event {

template <class... Kinds>
std::variant<Kinds...> one_of(std::tuple<Kinds...>);

using Any =
    decltype(one_of(std::tuple_cat(OfClients(), OfCalls(), OfFaults(), OfRedis(), OfShop(), OfZooKeeper())));

}  // namespace event

struct Event {
  using What = event::Any;
  Instant at{};
  What what;

  [[nodiscard]] event::Kind kind() const;
};

// Whether a reader counts the event as a step. The calls of setup() are none.
bool is_step(const Event& event);
int count_steps(const std::vector<Event>& events);

// The fault that struck, if the event is a stroke of one.
std::optional<Fault> fault_of(const Event& event);

// Takes what happens, as it happens.
class EventSink {
 public:
  virtual ~EventSink() = default;
  virtual void tell(Event::What what) = 0;
};

// Watches a run as it is recorded, and may stand in for its servers.
class Observer {
 public:
  virtual ~Observer() = default;

  // The reply that the design's code will get. It is asked just before the Answered event is seen.
  virtual Reply answer(Instant /*at*/, const event::Answered& modelled) { return modelled.reply; }
  virtual void see(const Event& event) = 0;
};

}  // namespace locklab
