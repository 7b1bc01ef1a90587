#include "model/support/language.hpp"

#include <fmt/format.h>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab {

Language parse_language(std::string_view text) {
  if (folded(text) == "en") return Language::en;
  if (folded(text) == "zh") return Language::zh;
  throw InputError(fmt::format("--lang {} is not a language of locklab: choose from en, zh", excerpt(text)));
}

}  // namespace locklab
