#include "sim/check/local_world.hpp"

#include <algorithm>

namespace locklab::checking {
namespace {

constexpr Moment kNow{1, {}};

}  // namespace

LocalWorld::LocalWorld(ModelContext& context, const StateVector& state, StepMemo& memo, ShapeCache& shapes)
    : world_(context),
      state_(state),
      memo_(memo),
      shapes_(shapes),
      tokens_(context.approximation.renames_tokens) {
  world_.pack(Part::first_server, empty_node_, {});
}

World& LocalWorld::begin() {
  forbids_branches_ = false;
  now_ = kNow;
  timings_.assign(kNow.anchor + 1, Timing::none);
  draws_ = 0;
  symbols_read_.clear();

  world_.load_with(this);
  start(state_.parts());
  load(Part::head);
  return world_;
}

void LocalWorld::need(PartSet parts) { PartAccess{this}.need(parts); }

void LocalWorld::pretend_empty(NodeId node) {
  ensure((missing & set_of(part_of(node))) != 0, "only a node that has not been read is taken to be empty");
  missing &= ~set_of(part_of(node));
  world_.unpack(part_of(node), {empty_node_.bytes});
}

void LocalWorld::load(Part part) {
  memo_.ask({Query::Kind::read, static_cast<std::uint8_t>(part)});
  missing &= ~set_of(part);
  const Shape& shape = state_.shape(part);
  Loaded& loaded = as_loaded_[index(part)];
  loaded.symbols.clear();
  for (const SymbolName name : state_.symbols(part)) {
    const std::size_t number = memo_.number_of(name);
    if (number == symbols_read_.size()) symbols_read_.push_back(world_.add_symbol());
    loaded.symbols.push_back(symbols_read_[number]);
  }
  loaded.moments.clear();
  for (const Timing timing : shape.timings) loaded.moments.push_back(anchor_with(timing));
  world_.unpack(part, {shape.bytes(), loaded.moments, loaded.symbols, tokens_});
}

bool LocalWorld::is_unchanged(Part part, const Shape& shape) const {
  const Loaded& loaded = as_loaded_[index(part)];
  return (state_.parts() & set_of(part)) != 0 && &shape == &state_.shape(part) &&
         packed_.symbols == loaded.symbols &&
         std::ranges::equal(packed_.moments, loaded.moments, {}, &StoredMoment::moment);
}

Changes LocalWorld::changes(std::pmr::memory_resource& memory) {
  std::vector<Changes::Changed> parts;
  std::vector<Symbol> symbols;
  std::vector<Changes::Written> moments;
  std::vector<Symbol> fresh;
  const auto number_of = [&](Symbol name) -> std::ptrdiff_t {
    if (const auto read = std::ranges::find(symbols_read_, name); read != symbols_read_.end())
      return read - symbols_read_.begin();
    return Changes::kFresh + place_among(fresh, name);
  };
  each_part(loaded(), [&](Part part) {
    world_.pack(part, packed_, {.tokens = tokens_});
    const Shape& shape = shapes_.intern(part, packed_);
    if (is_unchanged(part, shape)) return;
    parts.push_back({&shape, part});
    for (const Symbol name : packed_.symbols) {
      const bool was_read = symbols.emplace_back(static_cast<Symbol>(number_of(name))) < Changes::kFresh;
      has_leaked_ |=
          is_process(part) && was_read && std::ranges::count(as_loaded_[index(part)].symbols, name) == 0;
    }
    for (const auto& [moment, timing] : packed_.moments)
      moments.push_back({moment.offset, moment.anchor, timing,
                         moment.offset == Millis{0} && timings_[moment.anchor] == timing});
  });
  return {copy_to(memory, parts).data(), copy_to(memory, symbols).data(), copy_to(memory, moments).data(),
          static_cast<std::uint8_t>(parts.size()), static_cast<Symbol>(fresh.size())};
}

std::int64_t LocalWorld::put(const Query& query) {
  if (query.kind == Query::Kind::draw || query.kind == Query::Kind::pick ||
      query.kind == Query::Kind::somewhere)
    ++draws_;
  if (forbids_branches_ && query.kind > Query::Kind::which_have && query.kind < Query::Kind::look_ahead)
    throw WouldBranch{};
  return memo_.ask(query);
}

void LocalWorld::look_ahead(Moment earliest, Moment latest) {
  put_about(Query::Kind::look_ahead, {earliest, latest});
  now_ = new_anchor();
}

void LocalWorld::come_back() {
  memo_.ask({Query::Kind::come_back});
  now_ = kNow;
}

// The audit of idle calls tries every way.
std::int64_t LocalWorld::pick(std::int64_t count, std::int64_t usual) {
  return forbids_branches_ ? usual : Querier::pick(count, usual);
}

}  // namespace locklab::checking
