// A matrix, or one shard's cells of it, for programs (docs/matrix.md).
#pragma once
#include <nlohmann/json_fwd.hpp>

#include "sim/studies/matrix.hpp"

namespace locklab {

// `with_pages` names each counterexample's page and trace.
nlohmann::ordered_json matrix_object(const Matrix& matrix, bool with_pages);

}  // namespace locklab
