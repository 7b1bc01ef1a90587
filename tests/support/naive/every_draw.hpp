// A timeline at known times that takes one step again and again, until it has had every value of every draw.
#pragma once
#include <cstdint>
#include <vector>

#include "model/support/timeline.hpp"

namespace locklab::testing::naive {

class EveryDraw final : public KnownTimeline {
 public:
  // What the world leaves to chance, such as which key is evicted. It may fall badly every time.
  std::int64_t draw(std::int64_t low, std::int64_t high) override { return next_value(low, high, false); }
  // A design's random().
  std::int64_t fair_draw(std::int64_t low, std::int64_t high) { return next_value(low, high, true); }

  // Moves on to other values. Once there are none it gives false, and is ready for another step.
  bool again();

  // Of the step that was just taken.
  [[nodiscard]] std::vector<std::int64_t> values() const;
  [[nodiscard]] std::vector<std::int64_t> unfair_values() const;
  [[nodiscard]] bool sampled() const;  // a draw is so wide that only a few of its values are tried

 private:
  struct Draw {
    std::int64_t value = 0;
    std::int64_t high = 0;
    std::int64_t stride = 1;
    bool fair = false;
  };

  std::int64_t next_value(std::int64_t low, std::int64_t high, bool fair);

  std::vector<Draw> draws_;
  std::size_t used_ = 0;
};

}  // namespace locklab::testing::naive
