#include "model/support/advice.hpp"

namespace locklab {

std::string_view advice_in_chinese(std::string_view message) {
  using namespace advice;
  for (const Advice& cure : {kFullWidth, kForeignLetter, kNotEqual, kLogic, kComment, kUpdate, kUnsetGlobal,
                             kNeverCalled, kZeroIsTrue, kSealed, kEndless}) {
    if (message.find(cure.en) != std::string_view::npos) return cure.zh;
  }
  return {};
}

}  // namespace locklab
