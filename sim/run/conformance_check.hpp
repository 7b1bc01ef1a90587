// A second opinion on whole runs, such as real servers give.
#pragma once
#include <functional>
#include <memory>

#include "model/trace/event.hpp"

namespace locklab {

// It sees each run's events between begin() and end(), and throws if it disagrees.
class ConformanceCheck : public Observer {
 public:
  virtual void begin(int stock) = 0;
  // What its server really said to the call that it answered last; none if it said nothing.
  [[nodiscard]] virtual std::optional<Reply> last_heard() const { return std::nullopt; }
  // `at` is when the run ended, and `violated` is what the model found in it.
  virtual void end(Instant at, Properties violated) = 0;
};

// Called once by each worker thread, and once for each counterexample.
using ConformanceFactory = std::function<std::unique_ptr<ConformanceCheck>()>;

}  // namespace locklab
