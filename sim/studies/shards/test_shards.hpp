// The shards of `test`. Each names its first violating runs, and merging makes those runs again and shrinks
// them.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "sim/random/random_search.hpp"
#include "sim/studies/shards/shard_file.hpp"

namespace locklab {

// A whole search, up to the point where it is explained.
struct MergedSweep {
  Design design;
  Scenario scenario;
  SearchOptions options;
  Sweep swept;
  std::optional<RealStats> real;
};
// Of outdated shards nothing is swept, and `real` is empty, if set.
MergedSweep merge_test_shards(const std::vector<ShardFile>& files);

// Servers of several versions are all named.
RealStats sum_of(RealStats one, const RealStats& other);

}  // namespace locklab
