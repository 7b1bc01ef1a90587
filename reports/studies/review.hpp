// A review as text, as a page and as JSON.
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "sim/studies/review.hpp"

namespace locklab {

std::string review_text(const Review& review, Language language);
std::string review_page(const Review& review, Language language);
// One JSON object and a newline.
std::string review_json(const Review& review);

}  // namespace locklab
