// What the timeline of a run shows, before it has a size: lanes, and things on them at places.
#pragma once
#include <compare>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "reports/story/story.hpp"

namespace locklab::chart {

// Places keep the order of events: 0 is the start, i + 1 is event i, and the last is the end.
using Place = std::size_t;

// Lanes stand in this order from the top.
struct LaneId {
  enum class Group : std::uint8_t { client, server };
  Group group{};
  std::size_t owner = 0;  // the index of a ClientId or a NodeId
  int part = 0;           // a thread's slot; 0 for a master, and from 1 for its replicas
  auto operator<=>(const LaneId&) const = default;
};

// Each `style` is a class of timeline.css. `client` gives the colour, which is never the only sign.
struct Mark {
  LaneId lane;
  Place place = 0;
  int number = 0;  // 0 if it is no step
  Phrase title;
  Phrase detail;
  std::string_view style;
  std::optional<ClientId> client;
};

struct Bar {
  LaneId lane;
  Place from = 0;
  Place to = 0;
  Phrase label;
  std::string_view style;
  std::optional<ClientId> client;
  int row = 0;  // bars that overlap in a lane have different rows
};

// A stretch in which a client does not run.
struct Stop {
  ClientId client{};
  Place from = 0;
  Place to = 0;
};

struct Exchange {
  ThreadId thread;
  LaneId client;
  LaneId server;
  Place sent = 0;
  Place answered = 0;
  std::optional<Place> received;
};

// A place that has a label across all lanes: a repeat or a violation.
struct Banner {
  Place place = 0;
  Phrase label;
  std::string_view style;
};

struct Chart {
  std::map<LaneId, Phrase> lanes;
  std::vector<Mark> marks;
  std::vector<Bar> bars;
  std::vector<Stop> stops;
  std::vector<Exchange> exchanges;
  std::vector<Banner> banners;
  std::vector<Place> lines;    // the place of each line of the story
  std::vector<Instant> times;  // of each place
};

Chart make_chart(const Trace& run, const Story& story);

}  // namespace locklab::chart
