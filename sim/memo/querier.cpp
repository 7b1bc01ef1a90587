#include "sim/memo/querier.hpp"

namespace locklab {
namespace {

Query about_parts(Query::Kind kind, Trait trait, PartSet parts) {
  return {.kind = kind,
          .subject = static_cast<std::uint8_t>(trait),
          .values = {static_cast<std::int64_t>(parts)}};
}

}  // namespace

void Querier::start(PartSet parts) {
  missing = parts;
  answered_.clear();
}

// A query whose answer follows from an earlier one would only make the tree deeper.
bool Querier::any_has(Trait trait, PartSet parts) {
  for (const Answered& earlier : answered_) {
    if (earlier.trait == trait && (earlier.any ? earlier.among & ~parts : parts & ~earlier.among) == 0)
      return earlier.any;
  }
  const bool any = put(about_parts(Query::Kind::any_has, trait, parts)) != 0;
  answered_.push_back({trait, parts, any});
  return any;
}

PartSet Querier::which_have(Trait trait, PartSet parts) {
  for (const Answered& earlier : answered_)
    parts &= earlier.trait == trait && !earlier.any ? ~earlier.among : kAllParts;
  if (parts == 0) return 0;
  const auto found = static_cast<PartSet>(put(about_parts(Query::Kind::which_have, trait, parts)));
  answered_.push_back({trait, parts & ~found, false});
  return found;
}

std::int64_t Querier::put_about(Query::Kind kind, std::initializer_list<Moment> moments) {
  Query query{kind};
  for (std::size_t place = 0; const Moment moment : moments) {
    query.anchors.at(place) = moment.anchor;
    query.values.at(place++) = moment.offset.count();
  }
  return put(query);
}

bool Querier::in_order(Moment first, Moment second) { return in_order_or_apart(first, second, Millis{1}); }

bool Querier::in_order_or_apart(Moment first, Moment second, Millis gap) {
  return put_about(Query::Kind::in_order, {first, second, {0, gap}}) != 0;
}

Millis Querier::between(Moment from, Moment to) {
  return Millis{put_about(Query::Kind::between, {from, to})};
}

Millis Querier::longest(Moment from, Moment to) {
  return Millis{put_about(Query::Kind::longest, {from, to})};
}

bool Querier::surely_passed(Moment moment) { return put_about(Query::Kind::surely_passed, {moment}) != 0; }

bool Querier::guess() { return put({.kind = Query::Kind::guess}) != 0; }

std::int64_t Querier::draw(std::int64_t low, std::int64_t high) {
  return put({.kind = Query::Kind::draw, .values = {low, high}});
}

std::int64_t Querier::pick(std::int64_t count, std::int64_t usual) {
  return put({.kind = Query::Kind::pick, .values = {count, usual}});
}

Moment Querier::anywhere(Moment earliest, Moment latest, Millis grid) {
  put_about(Query::Kind::anywhere, {earliest, latest, {0, grid}});
  return new_anchor();
}

Moment Querier::somewhere(Moment earliest, Moment latest) {
  put_about(Query::Kind::somewhere, {earliest, latest});
  return new_anchor();
}

Moment Querier::later_by(Moment base, Moment from, Moment to) {
  put_about(Query::Kind::later_by, {base, from, to});
  return new_anchor();
}

}  // namespace locklab
