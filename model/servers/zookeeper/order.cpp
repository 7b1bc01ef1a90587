#include "model/servers/zookeeper/order.hpp"

namespace locklab::zk {
namespace {

// The set begins with 8 buckets, and doubles once it is over three quarters full. It never shrinks, so a
// parent that once had more children may have more.
std::uint32_t buckets_for(std::size_t names) {
  std::uint32_t buckets = 8;
  while (4 * names > std::size_t{3} * buckets) buckets *= 2;
  return buckets;
}

// String.hashCode(), as a HashMap spreads it.
std::uint32_t java_hash(const std::string& name) {
  std::uint32_t hash = 0;
  for (const char letter : name) hash = 31 * hash + static_cast<unsigned char>(letter);
  return hash ^ (hash >> 16U);
}

}  // namespace

Words in_some_order(Words names, Timeline& time) {
  const auto bucket = [buckets = buckets_for(names.size())](const std::string& name) {
    return java_hash(name) % buckets;
  };
  for (auto place = names.begin(); names.end() - place > 1; ++place) {
    const auto usual = std::ranges::min_element(place, names.end(), {}, bucket);
    const auto picked = place + time.pick(names.end() - place, usual - place);
    std::rotate(place, picked, picked + 1);
  }
  return names;
}

}  // namespace locklab::zk
