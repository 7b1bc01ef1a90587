// A flash sale on real servers, in real time: what was asked for, and what came of it (docs/stress.md).
#pragma once
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec/design.hpp"

namespace locklab {

using Micros = std::chrono::microseconds;

// The others have no meaning in real time.
inline constexpr auto kStressSettings = std::to_array<std::string_view>(
    {"clients", "attempts", "nodes", "replicas", "stock", "users", "products", "holders", "lease", "work",
     "isolation", "budget", "faults", "property"});

struct Load {
  std::int64_t requests = 10'000;
  int concurrency = 100;
  Millis retry{10};
};

// From the moment a request is handed to a client until the client says that it has ended.
struct Latency {
  Micros p50{};
  Micros p90{};
  Micros p99{};
  Micros most{};
};

struct StressResult {
  struct Judgement {
    Property property{};
    std::int64_t violations = 0;  // of oversell: the orders beyond the stock

    [[nodiscard]] Verdict verdict() const { return violations > 0 ? Verdict::violated : Verdict::not_found; }
  };
  struct Product {
    std::int64_t orders = 0;
    std::int64_t stock = 0;
  };
  struct Strike {
    Fault fault{};
    Millis at{};
    std::optional<ClientId> client;  // or else
    std::optional<NodeId> node;
  };
  struct Interval {
    std::int64_t requests = 0;  // that ended in it
    std::int64_t orders = 0;
    std::optional<Latency> latency;
  };
  // `ended`, `lost` and `unfinished` add up to the load's requests.
  struct Requests {
    std::int64_t ended = 0;
    std::int64_t granted = 0;     // of those that ended: they got a lock
    std::int64_t failed = 0;      // of those that ended: by an error
    std::int64_t lost = 0;        // their client crashed
    std::int64_t unfinished = 0;  // the sale stood still, and was stopped
  };

  Design design;
  Scenario scenario;
  Load load;
  Millis lifetime{};  // of the design's lock, which sizes the faults
  std::string server_name;
  std::string server_version;
  std::string database = "SQLite";
  std::string zookeeper_version;  // empty if none was needed

  std::vector<Judgement> judgements;
  Properties not_judged;
  std::vector<Strike> strikes;
  std::vector<Product> products;  // as the database has them at the end
  std::string shop_file;          // the bytes of that database
  Requests requests;
  std::int64_t jammed = 0;  // requests that could not get the lock, since it was blocked for good
  Micros duration{};
  std::optional<Latency> latency;
  std::vector<Micros> order_times;
  std::optional<Micros> oversold_at;
  Millis interval{};
  std::vector<Interval> series;  // one after another, from the start of the sale

  [[nodiscard]] bool violated() const {
    bool any = false;
    for (const Judgement& judgement : judgements) any = any || judgement.violations > 0;
    return any;
  }
  [[nodiscard]] Product total() const {
    Product sum;
    for (const Product& product : products) sum = {sum.orders + product.orders, sum.stock + product.stock};
    return sum;
  }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(duration).count(); }
  // Requests that ended in a second.
  [[nodiscard]] double throughput() const { return static_cast<double>(requests.ended) / seconds(); }
};

// The scenario in which `test` searches for what the sale cannot show: its servers, users and products, at
// the model's own size and times.
Scenario scenario_to_search(const Design& design, const Scenario& sale);

}  // namespace locklab
