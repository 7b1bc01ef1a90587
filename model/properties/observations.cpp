#include "model/properties/observations.hpp"

#include <tuple>

namespace locklab {

void sort_customers(std::vector<Customer>& customers, const ClientOrder& order) {
  std::ranges::sort(customers, {}, [&](const Customer& it) {
    return std::tuple(order.place_of(it.request.client), it.request.serial, it.user, it.product);
  });
}

}  // namespace locklab
