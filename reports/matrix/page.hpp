// A whole matrix on a page. Its links lead to files beside it, named by counterexample_name().
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "sim/studies/matrix.hpp"

namespace locklab {

// The table and its notes, for a page that has matrix.css and a heading of its own.
std::string matrix_html(const Matrix& matrix);

std::string matrix_page(const Matrix& matrix, Language language);

}  // namespace locklab
