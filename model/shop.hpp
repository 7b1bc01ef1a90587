// The shop that the lock protects: a stock, its orders, and the highest fence that it has seen.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "model/call.hpp"

namespace locklab {

struct Shop {
  std::int64_t stock = 0;
  std::vector<RequestId> orders;
  std::optional<std::int64_t> fence;
  std::optional<RequestId> last_writer;
  std::vector<RequestId> up_to_date;  // the requests that have read the stock since it last changed

  struct Outcome {
    Reply reply;
    bool ordered = false;
    std::optional<RequestId> overwrote;  // the writer of a change that the sender had not read
  };
  Outcome run(const Words& words, RequestId sender);

  bool operator==(const Shop&) const = default;
};

}  // namespace locklab
