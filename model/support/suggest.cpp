#include "model/support/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "model/support/common_errors.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kChooseFrom{"choose from {0}", "可选的有 {0}"};

}  // namespace locklab::err

namespace locklab {
namespace {

// The fewest insertions, deletions, changes and swaps of neighbours that turn one text into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::vector<std::size_t>> cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

}  // namespace

std::string_view nearest(std::string_view typed, std::span<const std::string_view> names) {
  const std::string wanted = folded(excerpt(typed));
  // Near means that at most a third of the letters are wrong.
  std::size_t least = std::max<std::size_t>(wanted.size() / 3, 1) + 1;
  std::string_view found;
  for (const std::string_view candidate : names) {
    const std::size_t distance = edit_distance(wanted, folded(excerpt(candidate)));
    if (distance < least) {
      least = distance;
      found = candidate;
    }
  }
  return found;
}

Diagnostic suggest(std::string_view typed, std::span<const std::string_view> names) {
  const std::string_view near = nearest(typed, names);
  if (near.empty()) return err::kChooseFrom(fmt::to_string(fmt::join(names, ", ")));
  return err::kDidYouMean(near);
}

}  // namespace locklab
