#include "sim/check/store.hpp"

#include "model/support/error.hpp"

namespace locklab::checking {

Store::Key Store::find(const StateBytes& state) const {
  const Hashes hashes = Hashes::of(state);
  return {clients_.find(state.clients, hashes.clients), servers_.find(state.servers, hashes.servers)};
}

StateId Store::cover(StateId latest, std::string_view zone, bool deferred, Match match) const {
  const ZoneView wanted(zone);
  for (StateId id = latest; id != kNone; id = next(id)) {
    if ((!deferred && status(id) == Status::deferred) || !may_merge(id, zone)) continue;
    if (match == Match::equal ? zone_of(id) == zone : ZoneView(zone_of(id)).includes(wanted)) return id;
  }
  return kNone;
}

StateId Store::heir(StateId id) const {
  if (status(id) != Status::superseded) return id;
  StateId wider = cover(latest(key_of(id)), zone_of(id), true, Match::replace);
  // Widening may since have changed how its heir ages.
  for (StateId other = latest(key_of(id)); wider == kNone && other != kNone; other = next(other)) {
    if (ZoneView(zone_of(other)).includes(ZoneView(zone_of(id)))) wider = other;
  }
  ensure(wider != kNone, "a state is superseded only by one that covers it");
  return wider;
}

std::string_view Store::hull(std::string_view zone, StateId other, bool widened) {
  const ZoneView earlier(zone_of(other));
  hull_.assign_hull(ZoneView(zone), earlier, hull_instants_, hull_timings_);
  if (widened) hull_.widen(earlier, hull_instants_, is_gentle_);
  return hull_.store(hull_instants_, hull_timings_, hull_bytes_);
}

// Takes those that the zone includes out of the chain, and gives the first that is left.
StateId Store::supersede(StateId latest, std::string_view zone, bool deferred) {
  const ZoneView timings(zone);
  StateId first = kNone;
  StateId last = kNone;
  for (StateId id = latest; id != kNone; id = next(id)) {
    if ((deferred && status(id) == Status::due) || !timings.includes(ZoneView(zone_of(id))) ||
        !may_merge(id, zone)) {
      if (first == kNone) first = id;
      last = id;
    } else {
      set_status(id, Status::superseded);
      if (last != kNone) rows_.set(last, kNext, next(id) + 1);
    }
  }
  return first;
}

StateId Store::add(Key key, StateId latest, std::string_view zone, StateId parent, bool deferred,
                   Match match) {
  const Status status = deferred ? Status::deferred : Status::due;
  const StateId id = size();
  StateId partner = match >= Match::hull ? latest : kNone;
  while (partner != kNone && !may_merge(partner, zone)) partner = next(partner);
  std::uint32_t growths = 0;
  if (partner != kNone) {
    constexpr std::uint32_t kSoon = 6;
    constexpr std::uint32_t kLate = 14;
    zone = hull(zone, partner, get(partner, kGrowths) >= (match == Match::widen ? kSoon : kLate));
    if (this->status(partner) == status) {
      rows_.set(partner, kZone, intern_zone(zone));
      return partner;
    }
    if (match > Match::hull) growths = std::min(get(partner, kGrowths) + 1, kLate);
  }
  const StateId earlier = match >= Match::replace ? supersede(latest, zone, deferred) : latest;
  if (latest_.is_too_small_for(id)) make_room();
  rows_.push_back({key.clients, key.servers, intern_zone(zone), static_cast<std::uint32_t>(status), 1,
                   earlier + 1, parent + 1, growths});
  if (latest != kNone) rows_.set(latest, kIsLatest, 0);
  latest_.insert(hash(key), id, latest);
  return id;
}

void Store::make_room() {
  Index::Refill refill(latest_, size());
  for (StateId id = 0; id < size(); ++id) {
    if (get(id, kIsLatest) != 0) refill.add(hash(key_of(id)), id);
  }
}

std::size_t Store::bytes() const {
  return clients_.bytes() + servers_.bytes() + zones_.bytes() + latest_.bytes() + rows_.bytes();
}

}  // namespace locklab::checking
