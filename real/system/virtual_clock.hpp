// A wall clock for another process, which stands still until it is set.
//
// The clock and the library that reads it are files in memory, so they need no folder from which code may
// be loaded, and vanish with their users.
#pragma once
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "real/system/descriptor.hpp"

namespace locklab::real {

class VirtualClock {
 public:
  VirtualClock();
  ~VirtualClock();
  VirtualClock(const VirtualClock&) = delete;
  VirtualClock& operator=(const VirtualClock&) = delete;

  // The NAME=VALUE settings that put a dynamically linked program on this clock.
  [[nodiscard]] std::vector<std::string> environment() const;

  void set(WallInstant reading) { millis_->store(reading.time_since_epoch().count()); }

 private:
  Descriptor file_;
  std::atomic<std::int64_t>* millis_;  // the file, mapped
};

}  // namespace locklab::real
