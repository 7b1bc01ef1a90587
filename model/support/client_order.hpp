// What a part of the state needs to take part in the symmetry reduction, which renames clients.
#pragma once
#include <algorithm>
#include <span>
#include <vector>

#include "model/support/ids.hpp"

namespace locklab {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29U);
}

// A hash for each client, of where the state names it. The hashes decide the clients' new order.
class ClientMentions {
 public:
  explicit ClientMentions(std::span<std::uint64_t> hashes) : hashes_(hashes) {}

  // The next place in an order that does not depend on clients' names.
  void add(ClientId client) { add_at(++place_, client); }
  // A member of a set.
  void add_unordered(ClientId client) { add_at(1, client); }

 private:
  void add_at(std::uint64_t place, ClientId client) {
    if (index(client) < hashes_.size()) hashes_[index(client)] = mix(hashes_[index(client)], place);
  }

  std::span<std::uint64_t> hashes_;
  std::uint64_t place_ = 0;
};

// The clients in their new order. A list whose order does not matter is sorted by it.
struct ClientOrder {
  std::span<const ClientId> clients;

  [[nodiscard]] auto place_of(ClientId client) const {
    return std::ranges::find(clients, client) - clients.begin();
  }

  template <class Item, class ClientOf>
  void sort(std::vector<Item>& list, ClientOf client_of) const {
    if (list.size() > 1)
      std::ranges::stable_sort(list, {}, [&](const Item& it) { return place_of(client_of(it)); });
  }
};

}  // namespace locklab
