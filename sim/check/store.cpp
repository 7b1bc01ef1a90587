#include "sim/check/store.hpp"

#include <xxhash.h>

#include <bit>
#include <cstring>
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kStateTooLarge{"one state of this design is over 32 MiB: store less in Redis",
                                        "这个设计的单个状态超过 32 MiB：请在 Redis 里少存一些"};

}  // namespace locklab::err

namespace locklab::checking {
namespace {

constexpr std::size_t kBlockWords = std::size_t{1} << 22U;

}  // namespace

std::size_t Parts::hash(std::string_view part) { return XXH3_64bits(part.data(), part.size()); }

std::string_view Parts::key_of(std::uint32_t number) const {
  const Bound* start = &blocks_[number / kBlockWords][number % kBlockWords];
  return {reinterpret_cast<const char*>(start + 1), static_cast<std::size_t>(*start)};
}

std::uint32_t Parts::add(std::string_view part) {
  if (const std::uint32_t known = find(part); known != kNone) return known;
  const std::size_t words = 1 + (part.size() + sizeof(Bound) - 1) / sizeof(Bound);
  if (words > kBlockWords) throw InputError(err::kStateTooLarge());
  if (words_ + words > blocks_.size() * kBlockWords) {
    words_ = blocks_.size() * kBlockWords;
    blocks_.emplace_back(new Bound[kBlockWords]);
  }
  ensure(words_ + words < kNone, "the memory limit keeps parts under 32 GiB");
  const auto number = static_cast<std::uint32_t>(std::exchange(words_, words_ + words));
  Bound* start = &blocks_.back()[number % kBlockWords];
  *start = std::ssize(part);
  std::memcpy(start + 1, part.data(), part.size());
  index_.set(number);
  return number;
}

Store::Key Store::find(const StateBytes& state) const {
  return {clients_.find(state.clients), servers_.find(state.servers)};
}

Store::Key Store::complete(Key key, const StateBytes& state) {
  if (key.clients == kNone) key.clients = clients_.add(state.clients);
  if (key.servers == kNone) key.servers = servers_.add(state.servers);
  return key;
}

std::size_t Store::hash(Key key) {
  std::uint64_t bits = std::bit_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
  return bits ^ (bits >> 32U);
}

StateId Store::cover(Key key, std::string_view zone, bool deferred, Match match) const {
  if (key.clients == kNone || key.servers == kNone) return kNone;
  const ZoneView wanted(zone);
  for (StateId id = latest_.find(key); id != kNone; id = records_[id].next) {
    const std::string_view stored = zones_[records_[id].zone];
    if (match == Match::equal ? stored != zone : !ZoneView(stored).includes(wanted)) continue;
    if (deferred || statuses_[id] != Status::deferred) return id;
  }
  return kNone;
}

StateId Store::heir(StateId id) const {
  if (statuses_[id] != Status::superseded) return id;
  const StateId wider = cover(records_[id].key, zones_[records_[id].zone], true, Match::replace);
  ensure(wider != kNone, "a state is superseded only by one that covers it");
  return wider;
}

std::string_view Store::hull(std::string_view zone, StateId other, bool widened) {
  const ZoneView earlier(zones_[records_[other].zone]);
  hull_.assign_hull(ZoneView(zone), earlier, hull_instants_);
  if (widened) hull_.widen(earlier, hull_instants_);
  hull_.store(hull_instants_, hull_words_);
  return bytes_of(hull_words_);
}

StateId Store::add(Key key, std::string_view zone, StateId parent, bool deferred, Match match) {
  const StateId latest = latest_.find(key);
  const Status status = deferred ? Status::deferred : Status::due;
  const StateId id = size();
  if (match >= Match::hull && latest != kNone) {
    constexpr int kGrowthsBeforeWidening = 6;
    const int growths = match == Match::widen ? growths_[latest] : 0;
    zone = hull(zone, latest, growths >= kGrowthsBeforeWidening);
    if (statuses_[latest] == status) {
      records_[latest].zone = zones_.add(zone);
      return latest;
    }
    if (match == Match::widen) growths_[id] = growths + 1;
  }
  Record& record = records_.emplace_back(Record{key, zones_.add(zone), parent, latest});
  statuses_.push_back(status);
  const ZoneView timings(zone);
  for (StateId* link = &record.next; match >= Match::replace && *link != kNone;) {
    Record& old = records_[*link];
    if ((deferred && statuses_[*link] == Status::due) || !timings.includes(ZoneView(zones_[old.zone]))) {
      link = &old.next;
    } else {
      statuses_[*link] = Status::superseded;
      *link = old.next;
    }
  }
  latest_.set(id);
  return id;
}

StateBytes Store::operator[](StateId id) const {
  const Record& record = records_[id];
  return {clients_[record.key.clients], servers_[record.key.servers], zones_[record.zone]};
}

std::size_t Store::bytes() const {
  return clients_.bytes() + servers_.bytes() + zones_.bytes() + latest_.bytes() + statuses_.capacity() +
         records_.size() * sizeof(Record);
}

}  // namespace locklab::checking
