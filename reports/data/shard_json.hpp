// What `test` and `matrix` print with --shard. sim/studies/shards/ reads it back.
#pragma once
#include "sim/random/random_search.hpp"
#include "sim/studies/matrix.hpp"

namespace locklab {

// `real` is what servers confirmed of the sweep alone, without the shard's own counterexamples.
std::string test_shard_json(const Result& result, const SearchOptions& options, const Sweep& swept,
                            const std::optional<RealStats>& real);

std::string matrix_shard_json(const Matrix& part, const MatrixOptions& options);

}  // namespace locklab
