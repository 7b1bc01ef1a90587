// The settings that are numbers, and so can be turned up and down. They come from the table of settings.
#pragma once
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec/scenario.hpp"

namespace locklab {

// A duration's values are milliseconds.
struct NumericSetting {
  std::string_view name;
  bool is_duration = false;
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::function<std::int64_t(const Scenario&)> read;

  // As it is typed after the flag.
  [[nodiscard]] std::string text(std::int64_t value) const {
    return is_duration ? duration_text(Millis{value}) : std::to_string(value);
  }
};

std::vector<NumericSetting> numeric_settings();

}  // namespace locklab
