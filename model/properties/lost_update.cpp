#include "model/properties/lost_update.hpp"

namespace locklab {

bool LostUpdate::is_up_to_date(const Customer& customer) const {
  return std::ranges::count(up_to_date, customer) > 0;
}

// A request goes by the last stock that it read.
void LostUpdate::see(const observed::ReadStock& read) {
  if (read.stale) {
    std::erase(up_to_date, read.by);
    return;
  }
  if (const auto own = std::ranges::find(changes, read.in, &Change::in); own != changes.end())
    own->informed = true;
  if (!is_up_to_date(read.by)) up_to_date.push_back(read.by);
}

void LostUpdate::see(const observed::WroteStock& write) {
  const std::size_t product = write.by.product;
  const std::optional<RequestId> last_writer =
      product < last_writers.size() ? last_writers[product] : std::nullopt;
  auto own = std::ranges::lower_bound(changes, write.in, {}, &Change::in);
  if (own == changes.end() || own->in != write.in)
    own = changes.insert(own, {write.in, write.by, !last_writer || is_up_to_date(write.by)});
  if (write.relative || own->informed) return;
  own->overwrote = last_writer;
  own->informed = true;
}

std::optional<Violation> LostUpdate::see(const observed::Committed& commit) {
  const auto own = std::ranges::find(changes, commit.transaction, &Change::in);
  if (own == changes.end()) return std::nullopt;
  const Change change = *own;
  changes.erase(own);
  const std::size_t product = change.by.product;
  if (last_writers.size() <= product) last_writers.resize(product + 1);
  last_writers[product] = change.by.request;
  std::erase_if(up_to_date, [&](const Customer& reader) { return reader.product == product; });
  if (change.informed) up_to_date.push_back(change.by);
  if (!change.overwrote) return std::nullopt;
  return Violation{Property::lost_update, change.overwrote->client};
}

void LostUpdate::see(const observed::RolledBack& undone) {
  std::erase_if(changes, [&](const Change& change) { return change.in == undone.transaction; });
}

void LostUpdate::forget_reader(RequestId request) {
  std::erase_if(up_to_date, [&](const Customer& reader) { return reader.request == request; });
}

void LostUpdate::canonicalize(const Canonicalizer& canonicalizer) {
  std::erase_if(up_to_date, [&](const Customer& reader) { return canonicalizer.has_ended(reader.request); });
  const auto forget_who = [](std::optional<RequestId>& writer) {
    if (writer) writer = kNobody;
  };
  std::ranges::for_each(last_writers, forget_who);
  std::ranges::for_each(changes, forget_who, &Change::overwrote);
}

void LostUpdate::mention_clients(ClientMentions& mentions) const {
  for (const Customer& reader : up_to_date) mentions.add_unordered(reader.request.client);
}

void LostUpdate::sort_clients(const ClientOrder& order) {
  sort_customers(up_to_date, order);
  order.sort(changes, [](const Change& change) { return change.in.client; });
}

}  // namespace locklab
