#include "sim/check/local_world.hpp"

#include <algorithm>

namespace locklab::checking {
namespace {

constexpr Moment kNow{1, {}};

Query about_parts(Query::Kind kind, Trait trait, PartSet parts) {
  return {.kind = kind,
          .subject = static_cast<std::uint8_t>(trait),
          .values = {static_cast<std::int64_t>(parts)}};
}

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
  answered_.clear();
  world_.load_with(this);
  missing = state_.parts();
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
  for (const Timing timing : shape.timings) loaded.moments.push_back(new_anchor(timing));
  world_.unpack(part, {shape.bytes(), loaded.moments, loaded.symbols, tokens_});
}

// A query whose answer follows from an earlier one would only make the tree deeper.
bool LocalWorld::any_has(Trait trait, PartSet parts) {
  for (const Answered& earlier : answered_) {
    if (earlier.trait == trait && (earlier.any ? earlier.among & ~parts : parts & ~earlier.among) == 0)
      return earlier.any;
  }
  const bool any = memo_.ask(about_parts(Query::Kind::any_has, trait, parts)) != 0;
  answered_.push_back({trait, parts, any});
  return any;
}

PartSet LocalWorld::which_have(Trait trait, PartSet parts) {
  for (const Answered& earlier : answered_)
    parts &= earlier.trait == trait && !earlier.any ? ~earlier.among : kAllParts;
  if (parts == 0) return 0;
  const auto found = static_cast<PartSet>(memo_.ask(about_parts(Query::Kind::which_have, trait, parts)));
  answered_.push_back({trait, parts & ~found, false});
  return found;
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
  const auto number_of = [&](Symbol name) {
    if (const auto read = std::ranges::find(symbols_read_, name); read != symbols_read_.end())
      return read - symbols_read_.begin();
    if (std::ranges::count(fresh, name) == 0) fresh.push_back(name);
    return Changes::kFresh + (std::ranges::find(fresh, name) - fresh.begin());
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
  return {copy_to(memory, parts), copy_to(memory, symbols), copy_to(memory, moments),
          static_cast<std::uint8_t>(parts.size()), static_cast<Symbol>(fresh.size())};
}

std::int64_t LocalWorld::ask(const Query& query) {
  if (forbids_branches_ && query.kind != Query::Kind::look_ahead) throw WouldBranch{};
  return memo_.ask(query);
}

std::int64_t LocalWorld::ask(Query::Kind kind, std::initializer_list<Moment> moments) {
  Query query{kind};
  for (std::size_t place = 0; const Moment moment : moments) {
    query.anchors.at(place) = moment.anchor;
    query.values.at(place++) = moment.offset.count();
  }
  return ask(query);
}

void LocalWorld::look_ahead(Moment earliest, Moment latest) {
  ask(Query::Kind::look_ahead, {earliest, latest});
  now_ = new_anchor();
}

void LocalWorld::come_back() {
  memo_.ask({Query::Kind::come_back});
  now_ = kNow;
}

bool LocalWorld::in_order(Moment first, Moment second) { return in_order_or_apart(first, second, Millis{1}); }

bool LocalWorld::in_order_or_apart(Moment first, Moment second, Millis gap) {
  return ask(Query::Kind::in_order, {first, second, {0, gap}}) != 0;
}

Millis LocalWorld::longest(Moment from, Moment to) { return Millis{ask(Query::Kind::longest, {from, to})}; }

bool LocalWorld::guess() { return ask({.kind = Query::Kind::guess}) != 0; }

Moment LocalWorld::anywhere(Moment earliest, Moment latest, Millis grid) {
  ask(Query::Kind::anywhere, {earliest, latest, {0, grid}});
  return new_anchor();
}

Millis LocalWorld::between(Moment from, Moment to) { return Millis{ask(Query::Kind::between, {from, to})}; }

bool LocalWorld::surely_passed(Moment moment) { return ask(Query::Kind::surely_passed, {moment}) != 0; }

std::int64_t LocalWorld::draw(std::int64_t low, std::int64_t high) {
  ++draws_;
  return ask({.kind = Query::Kind::draw, .values = {low, high}});
}

std::int64_t LocalWorld::pick(std::int64_t count, std::int64_t usual) {
  if (forbids_branches_) return usual;  // the audit of idle calls tries every way
  ++draws_;
  return ask({.kind = Query::Kind::pick, .values = {count, usual}});
}

Moment LocalWorld::somewhere(Moment earliest, Moment latest) {
  ++draws_;
  ask(Query::Kind::somewhere, {earliest, latest});
  return new_anchor();
}

Moment LocalWorld::later_by(Moment base, Moment from, Moment to) {
  ask(Query::Kind::later_by, {base, from, to});
  return new_anchor();
}

}  // namespace locklab::checking
