#include "sim/check/state_vector.hpp"

#include "model/support/unrepresentable.hpp"
#include "sim/check/open_timeline.hpp"

namespace locklab::checking {
namespace {

// A part is decoded, and may then be changed by a step, each idle call, each sweep of a server, and a
// renaming.
constexpr std::size_t kMostWrites = kMostParts * (3 + kMaxNodes + kMostServers);

}  // namespace

StateVector::StateVector(const World& world)
    : fixed_(set_of(Part::monitors)),
      refs_(kMostWrites * 2 * kMostRefs + kOverrun),
      bytes_(2 * kLongestList),
      symbol_list_(kLongestList),
      moment_list_(kLongestList) {
  world.each_lister(0, [&](Part part) {
    fixed_ |= set_of(part);
    if (!world.follows_clients(part)) server_half_ |= set_of(part);
  });
}

void StateVector::refuse_symbols() { throw Unrepresentable{.obstacle = Obstacle::ever_more_symbols}; }

void StateVector::refuse_moments() { throw Unrepresentable{.obstacle = Obstacle::too_many_timers}; }

void StateVector::clear() {
  used_ = {};
  add_moment(OpenTimeline::at_instant(0), Timing::none);
}

void StateVector::decode(const StateBytes& state, ShapeCache& shapes) {
  const ZoneView zone(state.zone);
  used_ = {.refs = static_cast<std::uint32_t>(zone.instants().size()),
           .moments = static_cast<std::uint32_t>(zone.size())};
  std::ranges::copy(zone.instants(), refs_.begin());
  for (std::size_t instant = 0; instant < zone.size(); ++instant) {
    moments_[instant].moment = OpenTimeline::at_instant(instant);
    moments_[instant].timing = zone.timing(instant);
  }
  std::uint32_t moments_at = 0;
  decode_half(state.clients, (fixed_ & ~server_half_) | kProcessParts, shapes, moments_at);
  decode_half(state.servers, server_half_, shapes, moments_at);
  used_.symbols = used_.refs - moments_at;  // no fewer than there are
  if (used_.symbols > kOverrun) used_.symbols = 1 + *std::max_element(&refs_[moments_at], &refs_[used_.refs]);
  used_.values = static_cast<std::uint32_t>(index(Part::first_process) + clients());
  std::copy_n(values_.begin(), used_.values, first_values_.begin());
  first_ = used_;
}

void StateVector::decode_half(std::string_view bytes, PartSet half, ShapeCache& shapes,
                              std::uint32_t& moments_at) {
  const char* next = bytes.data();
  const char* names = next + bytes.size();  // they fill the rest
  std::uint32_t symbols_at = used_.refs;
  std::uint32_t moment = moments_at;
  Traits traits = 0;
  for (; next != names; half &= half - 1) {
    std::uint32_t code = 0;
    std::memcpy(&code, next, sizeof code);
    const std::uint32_t size = (code & 3U) + 1;
    const Shape& shape = shapes[(code & UINT32_MAX >> (32 - 8 * size)) >> 2U];
    values_[std::countr_zero(half)] = {&shape, symbols_at, moment};
    next += size;
    names -= shape.symbols;
    symbols_at += shape.symbols;
    moment += shape.moments;
    traits |= shape.traits;
  }
  std::memcpy(&refs_[used_.refs], names, symbols_at - used_.refs);
  used_.refs = symbols_at;
  used_.traits |= traits;
  moments_at = moment;
}

void StateVector::encode(StateBytes& state) {
  std::fill_n(new_names_.begin(), kOverrun, 0);
  if (used_.symbols > kOverrun) new_names_.fill(0);
  moment_count_ = 0;
  std::size_t named = 0;
  const auto* start = reinterpret_cast<const char*>(bytes_.data());
  std::uint8_t* const middle = encode_half(bytes_.data(), parts() & ~server_half_, named);
  std::uint8_t* const end = encode_half(middle, server_half_, named);
  if (named > kMostLiveSymbols) refuse_symbols();
  if (moment_count_ > kMostMoments) refuse_moments();
  state.clients = {start, static_cast<std::size_t>(middle - bytes_.data())};
  state.servers = {start + state.clients.size(), static_cast<std::size_t>(end - middle)};
}

[[gnu::always_inline]] inline std::uint8_t* StateVector::encode_half(std::uint8_t* out, PartSet half,
                                                                     std::size_t& named) {
  const std::uint8_t* const refs = refs_.data();
  SymbolName* const first_symbol = symbol_list_.data();
  SymbolName* symbols = first_symbol;
  MomentRef* moments = &moment_list_[moment_count_];
  for (; half != 0; half &= half - 1) {
    const auto [shape, symbols_at, moments_at] = values_[std::countr_zero(half)];
    const std::size_t code_size = shape->code_size;
    const std::size_t symbol_count = shape->symbols;
    const std::size_t moment_count = shape->moments;
    std::memcpy(out, &shape->code, sizeof shape->code);
    out += code_size;
    symbols = copy_with_overrun(refs + symbols_at, symbol_count, symbols);
    moments = copy_with_overrun(refs + moments_at, moment_count, moments);
  }
  moment_count_ = moments - moment_list_.data();
  for (const SymbolName* symbol = first_symbol; symbol != symbols; ++symbol) {
    const std::size_t known = new_names_[*symbol];
    named += static_cast<std::size_t>(known == 0);
    const std::size_t name = known | (named & -static_cast<std::size_t>(known == 0));
    new_names_[*symbol] = static_cast<std::uint16_t>(name);
    *out++ = static_cast<SymbolName>(name - 1);
  }
  return out;
}

std::size_t StateVector::size_of_servers() const {
  std::size_t size = 0;
  each_part(server_half_, [&](Part part) { size += shape(part).key.size(); });
  return size;
}

void StateVector::rename_clients(std::span<const ClientId> order, ShapeCache& shapes) {
  // NOLINTBEGIN(*-member-init): only those of the clients are read
  std::array<std::array<std::byte, sizeof(Value)>, kMaxClients> processes;
  std::array<std::uint8_t, kMaxClients> places;
  // NOLINTEND(*-member-init)
  for (std::size_t place = 0; place < order.size(); ++place) {
    processes[place] =
        std::bit_cast<std::array<std::byte, sizeof(Value)>>(values_[index(part_of(order[place]))]);
    places[index(order[place])] = static_cast<std::uint8_t>(place);
  }
  for (std::size_t place = 0; place < order.size(); ++place)
    values_[index(Part::first_process) + place] = std::bit_cast<Value>(processes[place]);
  used_.traits |= set_of(Trait::first_serial) - set_of(Trait::first_name);
  PartSet naming = 0;
  for (PartSet rest = fixed_; rest != 0; rest &= rest - 1)
    naming |= static_cast<PartSet>(values_[std::countr_zero(rest)].shape->named != Shape::kNamesNone)
              << std::countr_zero(rest);
  for (; naming != 0; naming &= naming - 1) {
    const Shape*& shape = values_[std::countr_zero(naming)].shape;
    if (const Shape* moved =
            shape->named == Shape::kNamesSeveral ? nullptr : shapes.moved(*shape, places[shape->named])) {
      shape = moved;
    } else {
      rename_in(static_cast<Part>(std::countr_zero(naming)), order, shapes);
    }
  }
}

void StateVector::rename_in(Part part, std::span<const ClientId> order, ShapeCache& shapes) {
  const ShapeCache::Renamed& renamed = shapes.rename(part, shape(part), order);
  values_[index(part)].shape = renamed.shape;
  if (renamed.symbols.empty() && renamed.moments.empty()) return;
  const auto reorder = [](std::span<const std::uint8_t> old, const std::vector<std::uint8_t>& was,
                          std::uint8_t* out) {
    for (std::size_t place = 0; place < old.size(); ++place) *out++ = old[was.empty() ? place : was[place]];
    return out;
  };
  const std::span<const SymbolName> old_symbols = symbols(part);
  const std::span<const MomentRef> old_moments = moments(part);
  reorder(old_moments, renamed.moments, reorder(old_symbols, renamed.symbols, set(part, *renamed.shape)));
}

}  // namespace locklab::checking
