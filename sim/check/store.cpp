#include "sim/check/store.hpp"

#include <xxhash.h>

#include <bit>
#include <cstring>

namespace locklab::checking {
namespace {

constexpr std::size_t kBlockWords = std::size_t{1} << 22U;

std::uint32_t hash_of_part(std::string_view part) {
  return static_cast<std::uint32_t>(XXH3_64bits(part.data(), part.size()));
}

std::uint64_t hash_of_key(Store::Key key) {
  const std::uint64_t bits = std::bit_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15U;
  return (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U >> 32U;
}

}  // namespace

const Bound* Parts::word(std::uint32_t number) const {
  return &blocks_[number / kBlockWords][number % kBlockWords];
}

Parts::Header Parts::header(std::uint32_t number) const { return std::bit_cast<Header>(*word(number)); }

std::string_view Parts::operator[](std::uint32_t number) const {
  return {reinterpret_cast<const char*>(word(number) + 1), header(number).size};
}

std::size_t Parts::slot_of(std::string_view part, std::uint32_t hash) const {
  return slots_.find(
      hash, [&](std::uint32_t number) { return header(number).hash == hash && (*this)[number] == part; });
}

std::uint32_t Parts::find(std::string_view part) const { return slots_[slot_of(part, hash_of_part(part))]; }

std::uint32_t Parts::add(std::string_view part) {
  const std::uint32_t hash = hash_of_part(part);
  const std::size_t slot = slot_of(part, hash);
  if (slots_[slot] != kNone) return slots_[slot];
  const std::size_t words = 1 + (part.size() + sizeof(Bound) - 1) / sizeof(Bound);
  if (words > kBlockWords) throw InputError("one state of this design is over 32 MiB: store less in Redis");
  if (words_ + words > blocks_.size() * kBlockWords) {
    words_ = blocks_.size() * kBlockWords;
    blocks_.emplace_back(new Bound[kBlockWords]);
  }
  ensure(words_ + words < kNone, "the memory limit keeps parts under 32 GiB");
  const auto number = static_cast<std::uint32_t>(std::exchange(words_, words_ + words));
  Bound* start = &blocks_.back()[number % kBlockWords];
  *start = std::bit_cast<Bound>(Header{static_cast<std::uint32_t>(part.size()), hash});
  std::memcpy(start + 1, part.data(), part.size());
  slots_.set(slot, number, [this](std::uint32_t old) { return header(old).hash; });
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

std::size_t Store::slot_of(Key key) const {
  return slots_.find(hash_of_key(key), [&](StateId id) { return records_[id].key == key; });
}

StateId Store::cover(Key key, std::string_view zone, bool deferred, Match match) const {
  if (key.clients == kNone || key.servers == kNone) return kNone;
  const ZoneView wanted(zone);
  for (StateId id = slots_[slot_of(key)]; id != kNone; id = records_[id].next) {
    const std::string_view stored = zones_[records_[id].zone];
    if (match == Match::equal ? stored != zone : !ZoneView(stored).includes(wanted)) continue;
    if (deferred || statuses_[id] != Status::deferred) return id;
  }
  return kNone;
}

std::string_view Store::hull(std::string_view zone, StateId other) {
  hull_.assign_hull(ZoneView(zone), ZoneView(zones_[records_[other].zone]), hull_instants_);
  hull_.store(hull_instants_, hull_words_);
  return bytes_of(hull_words_);
}

StateId Store::add(Key key, std::string_view zone, StateId parent, bool deferred, Match match) {
  const std::size_t slot = slot_of(key);
  const Status status = deferred ? Status::deferred : Status::due;
  if (const StateId latest = slots_[slot]; match == Match::hull && latest != kNone) {
    zone = hull(zone, latest);
    if (statuses_[latest] == status) {
      records_[latest].zone = zones_.add(zone);
      return kNone;
    }
  }
  const StateId id = size();
  Record& record = records_.emplace_back(Record{key, zones_.add(zone), parent, slots_[slot]});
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
  slots_.set(slot, id, [this](StateId old) { return hash_of_key(records_[old].key); });
  return id;
}

StateBytes Store::operator[](StateId id) const {
  const Record& record = records_[id];
  return {clients_[record.key.clients], servers_[record.key.servers], zones_[record.zone]};
}

std::size_t Store::bytes() const {
  return clients_.bytes() + servers_.bytes() + zones_.bytes() + slots_.bytes() + statuses_.capacity() +
         records_.size() * sizeof(Record);
}

}  // namespace locklab::checking
