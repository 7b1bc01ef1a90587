#include "model/support/language.hpp"

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNoSuchLanguage{"--lang {0} is not a language of locklab: choose from en, zh",
                                          "--lang {0} 不是 locklab 支持的语言：可选的有 en、zh"};

}  // namespace locklab::err

namespace locklab {

Language parse_language(std::string_view text) {
  if (folded(text) == "en") return Language::en;
  if (folded(text) == "zh") return Language::zh;
  throw InputError(err::kNoSuchLanguage(excerpt(text)));
}

}  // namespace locklab
