// A wall clock for a server, which stands still until it is set.
#pragma once
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "real/system/memory_file.hpp"

namespace locklab::real {

class VirtualClock {
 public:
  explicit VirtualClock(WallInstant reading) { set(reading); }

  // The NAME=VALUE settings that put a dynamically linked program on this clock.
  [[nodiscard]] std::vector<std::string> environment() const;

  void set(WallInstant reading) { millis_->store(reading.time_since_epoch().count()); }
  [[nodiscard]] WallInstant reading() const { return WallInstant{Millis{millis_->load()}}; }

 private:
  SharedValue<std::atomic<std::int64_t>> millis_;
};

}  // namespace locklab::real
