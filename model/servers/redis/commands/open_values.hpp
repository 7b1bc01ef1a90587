// What Redis needs of an exhaustive search, which keeps times open and may rename tokens.
#pragma once
#include <optional>
#include <string_view>

#include "model/servers/call.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

class OpenValues {
 public:
  virtual ~OpenValues() = default;

  // If the word is a client's clock reading: when a clock that is right shows that.
  [[nodiscard]] virtual std::optional<Moment> reading_in(std::string_view word) const = 0;
  // An integer reply that is left open.
  virtual Reply span(Moment from, Moment to) = 0;
};

}  // namespace locklab
