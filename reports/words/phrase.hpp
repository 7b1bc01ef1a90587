// Text for people, in every language at once, so that one story serves the terminal and the pages.
//
// A Phrase is made only of messages, numbers and text that went through plain() or code(). It is therefore
// valid UTF-8 with no control character, but for the two marks that enclose code.
#pragma once
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/spec/design.hpp"
#include "model/support/time.hpp"
#include "model/support/wording.hpp"

namespace locklab {

inline constexpr char kCodeBegins = '\x02';
inline constexpr char kCodeEnds = '\x03';

struct Phrase {
  std::string en;
  std::string zh;

  [[nodiscard]] const std::string& in(Language language) const { return language == Language::zh ? zh : en; }
  [[nodiscard]] bool empty() const { return en.empty(); }
  bool operator==(const Phrase&) const = default;
};

Phrase plain(std::string_view bytes);
Phrase plain(const Bilingual& text);
Phrase plain(const Diagnostic& error);
Phrase code(std::string_view bytes);

// In one language, with backquotes round its code.
std::string unmarked(const Phrase& phrase, Language language);

// Begins with a capital, and ends with a full stop.
Phrase sentence(const Phrase& clause);
Phrase capitalised(Phrase phrase);

// Fills a message's slots. A space goes between a Chinese character and a value that is not Chinese.
Phrase fill_slots(Wording wording, std::span<const Phrase> values = {});

inline Phrase as_phrase(Phrase phrase) { return phrase; }
Phrase as_phrase(Millis duration);
Phrase as_phrase(Instant at);
Phrase as_phrase(std::uint64_t count);
Phrase as_phrase(Drift drift);  // its size, with no sign
// "+30s" or "-30s".
Phrase signed_time(Millis amount);

// Wording with `Slots` values: {0} is the first, and {0s} is an "s" unless that value is 1.
// A message does not compile unless it has its Chinese, and both languages use every value.
template <std::size_t Slots = 0>
class Message {
 public:
  consteval Message(std::string_view en, std::string_view zh) : en_(en), zh_(zh) {
    if (!uses_its_slots(en) || !uses_its_slots(zh)) reject_message();
  }

  template <class... Values>
    requires(sizeof...(Values) == Slots)
  Phrase operator()(const Values&... values) const {
    return fill_slots({en_, zh_}, std::array<Phrase, Slots>{as_phrase(values)...});
  }

 private:
  static void reject_message() {}  // not constexpr, so that a call stops the compiler

  static consteval bool uses_its_slots(std::string_view text) {
    unsigned used = 0;
    for (std::size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
      used |= 1U << static_cast<unsigned>(text.at(at + 1) - '0');
    }
    return !text.empty() && used == (1U << Slots) - 1;
  }

  std::string_view en_;
  std::string_view zh_;
};

// The parts that are not empty, with `pair` between neighbours and `last` before the last.
Phrase join(std::span<const Phrase> parts, const Message<2>& pair, const Message<2>& last);
inline Phrase join(std::span<const Phrase> parts, const Message<2>& pair) { return join(parts, pair, pair); }

}  // namespace locklab
