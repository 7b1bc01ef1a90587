// The values that the parts of a world take at known times (model/world/parts.hpp), each without its moments.
#pragma once
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "model/world/world.hpp"

namespace locklab {

// A time has a fixed anchor. The spare ones are the start of the run, now, and what the
// queries of one step have given.
constexpr std::uint32_t anchor_of(Part part, std::size_t place) {
  return static_cast<std::uint32_t>(place * (kMostParts + 1) + index(part) + 1);
}
constexpr std::uint32_t spare_anchor(std::size_t place) {
  return static_cast<std::uint32_t>(place * (kMostParts + 1));
}

struct ExactShape {
  std::uint32_t number = 0;
  Traits traits = 0;
  std::vector<Moment> moments;  // one at each of its anchors
  std::string key;
  std::size_t start = 0;  // of its packed bytes in `key`

  // What a driver may ask of the head, of the monitors and of a node; see World.
  std::size_t clients = 0;
  Phase phase{};
  std::optional<Property> awaited;
  bool has_faults_left = false;
  std::uint32_t holders = 0;  // a bit for each client
  std::vector<std::optional<Moment>> key_expiries;

  [[nodiscard]] StoredPart stored() const { return {std::string_view(key).substr(start), moments}; }
};

class ExactShapes {
 public:
  // `packed` is that part of `world`, which must have no loader. The part may get other moments there.
  const ExactShape& intern(Part part, const PackedPart& packed, World& world);
  void clear();
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::deque<ExactShape> shapes_;
  boost::unordered_flat_map<std::string_view, const ExactShape*, std::hash<std::string_view>> by_key_;
  std::size_t bytes_ = 0;
  std::string key_;
};

}  // namespace locklab
