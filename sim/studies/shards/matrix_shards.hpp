// The shards of `matrix`. Each has whole cells, with the choices of their counterexamples, which merging
// replays.
#pragma once
#include <string>
#include <vector>

#include "sim/studies/matrix.hpp"
#include "sim/studies/shards/shard_file.hpp"

namespace locklab {

Matrix merge_matrix_shards(const std::vector<ShardFile>& files);

// The whole search that a shard is a part of.
std::pair<MatrixPlan, MatrixOptions> matrix_search_of(const ShardFile& file);

}  // namespace locklab
