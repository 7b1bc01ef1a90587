// lost-update: nobody commits a stock that they worked out before somebody else's change.
//
// It assumes row locks: at most one open transaction has changed a product's stock.
#pragma once
#include "model/properties/observations.hpp"
#include "model/support/canonicalizer.hpp"

namespace locklab {

struct LostUpdate {
  // A change of the stock that is not committed yet.
  struct Change {
    TransactionId in;
    Customer by;
    bool informed = false;  // its author knows the stock that it leaves
    std::optional<RequestId> overwrote;

    static void layout(auto& self, auto& way) { way(self.in, self.by, self.informed, self.overwrote); }
    bool operator==(const Change&) const = default;
  };

  std::vector<std::optional<RequestId>> last_writers;  // by product, up to the last that has one
  std::vector<Customer> up_to_date;  // they have read their product's stock since it last changed
  std::vector<Change> changes;       // by transaction

  void see(const observed::ReadStock& read);
  void see(const observed::WroteStock& write);
  std::optional<Violation> see(const observed::Committed& commit);
  void see(const observed::RolledBack& undone);

  // The request will never write again.
  void forget_reader(RequestId request);
  void canonicalize(const Canonicalizer& canonicalizer);
  void mention_clients(ClientMentions& mentions) const;
  void sort_clients(const ClientOrder& order);
  static void layout(auto& self, auto& way) { way(self.last_writers, self.up_to_date, self.changes); }
  bool operator==(const LostUpdate&) const = default;

 private:
  [[nodiscard]] bool is_up_to_date(const Customer& customer) const;
};

}  // namespace locklab
