#include "sim/memo/exact_shapes.hpp"
#include "model/support/bytes.hpp"

namespace locklab {
namespace {

void describe_exact(Part part, const World& world, ExactShape& shape) {
  shape.traits |= world.traits_of(part);
  if (part == Part::head) {
    shape.clients = world.clients();
    shape.phase = world.phase();
    shape.awaited = world.awaited();
    shape.has_faults_left = world.has_faults_left();
  } else if (part == Part::monitors) {
    for (std::size_t place = 0; place < world.clients(); ++place)
      shape.holders |= world.client(static_cast<ClientId>(place)).holds().empty() ? 0 : 1U << place;
  } else if (is_server(part) && is_redis(server_in(part))) {
    shape.key_expiries = world.key_expiries(server_in(part));
  }
}

}  // namespace

const ExactShape& ExactShapes::intern(Part part, const PackedPart& packed, World& world) {
  // A rule looks at the scenario's stock only in a step that has loaded the shop. So all stocks share the
  // rest.
  key_.assign(1, static_cast<char>(part));
  put_number(key_, part == part_of(kShop) ? world.scenario().stock : 0);
  const std::size_t start = key_.size();
  key_ += packed.bytes;
  if (const auto known = by_key_.find(key_); known != by_key_.end()) return *known->second;
  ExactShape& shape = shapes_.emplace_back(ExactShape{.number = static_cast<std::uint32_t>(shapes_.size()),
                                                      .traits = packed.traits,
                                                      .key = key_,
                                                      .start = start});
  for (std::size_t place = 0; place < packed.moments.size(); ++place)
    shape.moments.push_back({anchor_of(part, place)});
  if (is_server(part)) world.unpack(part, shape.stored());
  describe_exact(part, world, shape);
  by_key_.emplace(shape.key, &shape);
  bytes_ += sizeof shape + shape.key.size() + shape.moments.size() * sizeof(Moment);
  return shape;
}

void ExactShapes::clear() {
  by_key_.clear();
  shapes_.clear();
  bytes_ = 0;
}

}  // namespace locklab
