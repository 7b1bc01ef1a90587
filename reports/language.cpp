#include "reports/language.hpp"

#include <fmt/format.h>

#include "model/error.hpp"

namespace locklab {

Language parse_language(std::string_view text) {
  if (text == "en") return Language::en;
  if (text == "zh") return Language::zh;
  throw InputError(fmt::format("--lang {} is not a language of locklab: choose from en, zh", text));
}

}  // namespace locklab
