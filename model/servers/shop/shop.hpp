// The shop that the lock protects: a database with a row for each product, orders, and a table of locks.
//
// Transactions are read committed. A statement outside one is a transaction of its own.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/servers/call.hpp"

namespace locklab {

// A request as the shop knows it.
struct Customer {
  RequestId request;
  std::uint8_t user = 0;     // zero: one that no other request has
  std::uint8_t product = 0;  // counted from 0
  bool operator==(const Customer&) const = default;
};

struct ProductRow {
  std::int64_t stock = 0;
  std::optional<std::int64_t> fence;  // the highest seen
  std::optional<RequestId> last_writer;
  bool operator==(const ProductRow&) const = default;
};

struct LockRow {
  std::string key;
  std::optional<std::string> owner;  // none only in a transaction, which deletes the row
  RequestId writer;
  bool operator==(const LockRow&) const = default;
};

// What a thread has written and not committed. Others wait if they would write the same rows.
struct Transaction {
  ThreadId thread;
  Customer customer;
  std::optional<ProductRow> row;
  bool changed_stock = false;
  bool knows_stock = false;  // of its own change
  int orders = 0;
  std::optional<RequestId> overwrote;
  std::vector<LockRow> locks;
  bool operator==(const Transaction&) const = default;
};

struct Shop {
  std::vector<ProductRow> products;
  std::vector<Customer> orders;
  std::vector<Customer> up_to_date;  // they have read their product's stock since it last changed
  std::vector<LockRow> locks;
  std::vector<Transaction> transactions;

  struct Outcome {
    std::optional<Reply> reply;                // none: a row that it needs is locked, and nothing was done
    bool ordered = false;                      // this and the next count from the commit
    std::optional<RequestId> overwrote;        // the writer of a change that the sender had not read
    std::optional<RequestId> deleted_foreign;  // the writer of a lock row that it deleted
  };
  Outcome run(const Words& words, ThreadId thread, Customer customer);

  // Gives whether the thread had a transaction.
  bool roll_back(ThreadId thread);

  [[nodiscard]] int orders_for(std::uint8_t product) const;
  [[nodiscard]] int orders_by(const Customer& customer) const;

  bool operator==(const Shop&) const = default;
};

}  // namespace locklab
