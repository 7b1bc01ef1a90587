// An error as a value: which message it is, and its arguments. It is put into words only where it is shown.
#pragma once
#include <concepts>
#include <string>
#include <vector>

#include "model/support/wording.hpp"

namespace locklab {

class Diagnostic {
 public:
  Diagnostic() = default;
  Diagnostic(const Wording& wording, std::vector<Diagnostic> arguments)
      : wording_(&wording), arguments_(std::move(arguments)) {}

  // Text that is the same in every language: a name, a number, or what Lua or the system said.
  static Diagnostic verbatim(std::string_view text) {
    Diagnostic made;
    made.text_ = text;
    return made;
  }

  [[nodiscard]] std::string in(Language language) const {
    if (wording_ == nullptr) return text_;
    const std::string_view wording = wording_->in(language);
    std::string text;
    for (std::size_t at = 0; at < wording.size(); ++at) {
      const int slot = slot_at(wording, at);
      if (slot < 0) {
        text += wording[at];
      } else {
        text += arguments_[slot].in(language);
        at += 2;
      }
    }
    return text;
  }

  // The number of the {0} to {9} that begins there, or -1. Any other brace is itself.
  static constexpr int slot_at(std::string_view wording, std::size_t at) {
    const std::string_view slot = wording.substr(at, 3);
    return slot.size() == 3 && slot[0] == '{' && slot[1] >= '0' && slot[1] <= '9' && slot[2] == '}'
               ? slot[1] - '0'
               : -1;
  }

 private:
  const Wording* wording_ = nullptr;
  std::vector<Diagnostic> arguments_;
  std::string text_;
};

// The identifier of a message. It does not compile unless it has its Chinese, and both languages use every
// argument.
template <std::size_t kArguments = 0>
class DiagnosticId {
 public:
  consteval DiagnosticId(std::string_view en, std::string_view zh) : wording_{en, zh} {
    if (!uses_its_arguments(en) || !uses_its_arguments(zh)) reject_message();
  }

  template <class... Arguments>
    requires(sizeof...(Arguments) == kArguments)
  Diagnostic operator()(const Arguments&... arguments) const {
    return {wording_, {argument(arguments)...}};
  }

 private:
  static void reject_message() {}  // not constexpr, so that a call stops the compiler

  static consteval bool uses_its_arguments(std::string_view wording) {
    unsigned used = 0;
    for (std::size_t at = 0; at < wording.size(); ++at) {
      if (const int slot = Diagnostic::slot_at(wording, at); slot >= 0)
        used |= 1U << static_cast<unsigned>(slot);
    }
    return !wording.empty() && used == (1U << kArguments) - 1;
  }

  static Diagnostic argument(const Diagnostic& inner) { return inner; }
  static Diagnostic argument(std::string_view text) { return Diagnostic::verbatim(text); }
  static Diagnostic argument(char letter) { return Diagnostic::verbatim({&letter, 1}); }
  static Diagnostic argument(std::integral auto number) {
    return Diagnostic::verbatim(std::to_string(number));
  }

  Wording wording_;
};

}  // namespace locklab
