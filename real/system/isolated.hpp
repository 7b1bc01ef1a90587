// Runs jobs in processes of their own, so that no job's crash or memory touches another.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace locklab {

// What job(0) to job(count - 1) gave, and nothing for one that died. `done` is told how many have ended.
// The program must have no other thread or child.
std::vector<std::optional<std::string>> run_isolated(std::size_t count, int at_once,
                                                     const std::function<std::string(std::size_t)>& job,
                                                     const std::function<void(std::size_t)>& done);

}  // namespace locklab
