// A whole matrix as a table for a terminal, with its legend and its bounds.
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "sim/studies/matrix.hpp"

namespace locklab {

std::string matrix_text(const Matrix& matrix, Language language);

}  // namespace locklab
