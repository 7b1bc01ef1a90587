#include "sim/check/shapes.hpp"

#include "model/support/unrepresentable.hpp"
#include "sim/check/idle_calls.hpp"
#include "sim/check/zone.hpp"

namespace locklab::checking {
namespace {

// All processes are of one kind, and so are all nodes.
Part kind_of(Part part) {
  if (is_process(part)) return Part::first_process;
  return is_server(part) && is_redis(server_in(part)) ? Part::first_server : part;
}

void drop_if_in_order(std::vector<std::uint8_t>& places) {
  if (std::ranges::is_sorted(places)) places.clear();
}

}  // namespace

const Shape* Shapes::find(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  const auto known = by_key_.find(key);
  return known == by_key_.end() ? nullptr : known->second;
}

const Shape& Shapes::add(Shape shape) {
  constexpr std::size_t kOverhead = 128;
  const std::scoped_lock lock(mutex_);
  if (const auto known = by_key_.find(shape.key); known != by_key_.end()) return *known->second;
  shape.number = static_cast<std::uint32_t>(shapes_.size());
  shape.code_size = static_cast<std::uint8_t>((std::bit_width(shape.number) + 2 + 7) / 8);
  shape.code = shape.number << 2U | (shape.code_size - 1U);
  const Shape& added = shapes_.emplace_back(std::move(shape));
  by_key_.emplace(added.key, &added);
  bytes_ += sizeof added + kOverhead + added.key.size();
  return added;
}

const Shape& Shapes::at(std::uint32_t number) {
  const std::scoped_lock lock(mutex_);
  return shapes_[number];
}

const Shape& ShapeCache::fetch(std::uint32_t number) {
  if (by_number_.size() <= number) by_number_.resize(number + 1);
  return *(by_number_[number] = &shapes_.at(number));
}

const Shape& ShapeCache::intern(Part part, const PackedPart& packed) {
  key_.assign(1, static_cast<char>(kind_of(part)));
  key_ += packed.bytes;
  if (const Shape* known = shapes_.find(key_)) return *known;
  if (packed.moments.size() > kMostMoments) throw Unrepresentable{.obstacle = Obstacle::too_many_timers};
  if (packed.symbols.size() > kMostLiveSymbols)
    throw Unrepresentable{.obstacle = Obstacle::ever_more_symbols};
  Shape shape{.symbols = static_cast<std::uint8_t>(packed.symbols.size()),
              .moments = static_cast<std::uint8_t>(packed.moments.size()),
              .traits = packed.traits,
              .key = key_};
  for (const StoredMoment& stored : packed.moments) shape.timings.push_back(stored.timing);
  describe(kind_of(part), shape);
  return shapes_.add(std::move(shape));
}

// A moment's anchor is its place.
void ShapeCache::unpack(Part part, const Shape& shape) {
  std::vector<Moment> moments(shape.moments);
  for (std::uint32_t place = 0; place < moments.size(); ++place) moments[place].anchor = place;
  world_.load_with(nullptr);
  world_.unpack(part, {shape.bytes(), moments});
}

// From the bytes, and not from the world that first had them, which depends on the threads.
void ShapeCache::describe(Part part, Shape& shape) {
  unpack(part, shape);
  shape.traits |= world_.traits_of(part);
  if (part == Part::head) shape.clients = static_cast<std::uint8_t>(world_.clients());
  if (!is_process(part)) {
    std::vector<std::uint64_t> hashes(world_.scenario().clients);
    ClientMentions mentions(hashes);
    world_.mention_clients(part, mentions);
    for (std::size_t client = 0; client < hashes.size(); ++client) {
      shape.mentions.at(client) = static_cast<std::uint16_t>(hashes[client] >> 48U);
      if (shape.has(names(static_cast<ClientId>(client))))
        shape.named = shape.named == Shape::kNamesNone ? client : Shape::kNamesSeveral;
    }
    return;
  }
  const ClientView client = world_.client(client_in(part));
  shape.program = client.program().node;
  shape.hash = world_.hash_of(client_in(part), programs_.hash(shape.program));
  if (client.slots() == 1 && client.wait_of(0) == Wait::sending) shape.only_calls = client.server_of(0);
  shape.call_is_idle = precision_.reductions.idle_calls && shape.only_calls &&
                       !precision_.busy_calls.contains(programs_.call(client.program(), 0).line) &&
                       sends_idle_call(context_, shape);
  shape.has_request_under_way = client.any_slot([&](std::size_t slot) {
    const Wait wait = client.wait_of(slot);
    return std::cmp_less(slot, world_.scenario().threads) && wait != Wait::nothing && wait != Wait::sibling &&
           wait != Wait::blocked_for_ever;
  });
}

// The result depends only on the new places of the clients that the shape names.
const ShapeCache::Renamed& ShapeCache::rename(Part part, const Shape& shape,
                                              std::span<const ClientId> order) {
  constexpr unsigned kPlaceBits = 4;
  static_assert(kMaxClients <= 1U << kPlaceBits && kMaxClients * kPlaceBits <= 64);
  std::uint64_t places = 0;
  for (std::uint64_t place = 0; place < order.size(); ++place)
    places |= shape.has(names(order[place])) ? place << (kPlaceBits * index(order[place])) : 0;
  if (const auto known = renamed_.find({shape.number, places}); known != renamed_.end()) return known->second;
  const Renamed& result =
      renamed_.emplace(std::pair(shape.number, places), repack(part, shape, order)).first->second;
  if (shape.named < Shape::kNamesNone && result.symbols.empty() && result.moments.empty()) {
    moved_.resize(std::max(moved_.size(), (shape.number + 1) * clients_));
    moved_[shape.number * clients_ + (places >> (kPlaceBits * shape.named))] = result.shape;
  }
  return result;
}

ShapeCache::Renamed ShapeCache::repack(Part part, const Shape& shape, std::span<const ClientId> order) {
  unpack(part, shape);
  world_.sort_clients(part, {order});
  world_.pack(part, packed_, {order, tokens_});
  Renamed result{.symbols = {packed_.symbols.begin(), packed_.symbols.end()}};
  for (const StoredMoment& stored : packed_.moments)
    result.moments.push_back(static_cast<std::uint8_t>(stored.moment.anchor));
  drop_if_in_order(result.symbols);
  drop_if_in_order(result.moments);
  result.shape = &intern(part, packed_);
  return result;
}

std::size_t ShapeCache::bytes() const {
  return (by_number_.size() + moved_.size()) * sizeof(void*) +
         renamed_.bucket_count() * sizeof(decltype(renamed_)::value_type);
}

}  // namespace locklab::checking
