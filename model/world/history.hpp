// How each request has fared. A world keeps this only for an invariant that asks.
#pragma once
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "model/support/ids.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

struct RequestRecord {
  enum class Stage : std::uint8_t { running, returned, raised, crashed };

  RequestId id;
  std::uint16_t deal = 0;
  Stage stage{};
  bool entered = false;
  std::string error;
  std::optional<Moment> ended_at;  // for as long as a thread outlives it

  static void layout(auto& self, auto& way) {
    way(self.id, self.deal, self.stage, self.entered, self.error);
    way.moment(self.ended_at, Timing::measured);
  }
  bool operator==(const RequestRecord&) const = default;
};

struct RequestHistory {
  std::vector<RequestRecord> requests;  // by id

  void add(RequestId id, std::uint16_t deal) {
    requests.insert(std::ranges::upper_bound(requests, id, {}, &RequestRecord::id), {id, deal});
  }
  // From 1, or 0 if it has no record.
  [[nodiscard]] int number_of(RequestId id) const {
    const auto found = std::ranges::find_if(requests, [&](const RequestRecord& it) { return it.id.is(id); });
    return found == requests.end() ? 0 : static_cast<int>(found - requests.begin()) + 1;
  }
  RequestRecord* find(RequestId id) { return number_of(id) > 0 ? &requests[number_of(id) - 1] : nullptr; }

  static void layout(auto& self, auto& way) { way(self.requests); }
  bool operator==(const RequestHistory&) const = default;
};

}  // namespace locklab
