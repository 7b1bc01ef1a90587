// Compares the model's Redis with a real server. Usage: differential_benchmark [COMMANDS [SEED [SERVER]]]
#include <fmt/core.h>

#include <span>

#include "real/redis/program.hpp"
#include "tests/real/differential/comparison.hpp"

int main(int argc, char** argv) try {
  using namespace locklab::real;
  const std::span arguments(argv, argc);
  const std::int64_t commands = argc > 1 ? std::stoll(arguments[1]) : 1'000'000;
  const std::uint64_t seed = argc > 2 ? std::stoull(arguments[2]) : 1;
  const Comparison result = compare_with_server(find_server(argc > 3 ? arguments[3] : ""), commands, seed);
  fmt::print("server {}: {} commands of {} kinds in {} sequences, {} of them errors; {} more not sent\n{}\n",
             result.server, result.commands, result.successes.size(), result.sequences, result.errors,
             result.unsent, result.difference.empty() ? "no difference" : result.difference);
  return result.difference.empty() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "differential_benchmark: {}\n", error.what());
  return 2;
}
