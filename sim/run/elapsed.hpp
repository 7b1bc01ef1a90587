// The real time that a search took, for its statistics.
#pragma once
#include <chrono>

namespace locklab {

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace locklab
