// Puts an invented design to `check` and to every second opinion, and tallies how they compare.
#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/support/laws.hpp"

namespace locklab::testing {

enum class Opinion : std::uint8_t {
  replay,
  naive_checker,
  random_runs,
  fewer_reductions,
  wider_bounds,
  more_clients,
  views
};
std::string_view name(Opinion opinion);

struct CrossCheck {
  std::map<Verdict, int> verdicts;  // of `check`, counted over the properties
  std::map<Opinion, Comparison> comparisons;
  std::vector<std::string> missed;  // violations that the naive checker found, where `check` has no verdict

  [[nodiscard]] std::vector<std::string> conflicts() const;
  CrossCheck& operator+=(const CrossCheck& other);
};

struct Limits {
  SearchSize check{.states = 10'000, .instructions = 10'000'000};
  SearchSize law{.states = 2'000, .instructions = 500'000};
  std::uint64_t naive_states = 20'000;
  std::uint64_t runs = 200;
  int most_clients = 3;
};

// Throws an InputError if a search meets a mistake in the design. `seed` picks the wider bounds.
CrossCheck cross_check(const Invention& invention, std::uint64_t seed, Limits limits = {});

struct CrossChecked {
  Invention invention;
  CrossCheck outcome;
};

// Of the seed's first variant in which no search meets a mistake.
CrossChecked cross_check_seed(std::uint64_t seed, Limits limits = {});

}  // namespace locklab::testing
