#include "reports/words/phrase.hpp"

#include <cctype>
#include <cstdlib>
#include <vector>

#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

bool is_han(char32_t point) { return point >= 0x4E00 && point <= 0x9FFF; }
bool is_latin(char32_t point) { return point != ' ' && point < 0x80; }

void append_spaced(std::string& text, std::string_view more) {
  if (!text.empty() && !more.empty()) {
    const char32_t before = last_character(text).point;
    const char32_t after = first_character(more).point;
    if ((is_han(before) && is_latin(after)) || (is_latin(before) && is_han(after))) text += ' ';
  }
  text += more;
}

std::string fill_in(Language language, std::string_view wording, std::span<const Phrase> values) {
  std::string text;
  const auto append = [&](std::string_view more) {
    if (language == Language::zh) return append_spaced(text, more);
    text += more;
  };
  for (std::size_t open = wording.find('{'); open != std::string_view::npos; open = wording.find('{')) {
    append(wording.substr(0, open));
    const std::string& value = values[wording[open + 1] - '0'].in(language);
    const bool plural_ending = wording[open + 2] == 's';
    if (!plural_ending) append(value);
    if (plural_ending && value != "1") append("s");
    wording.remove_prefix(wording.find('}', open) + 1);
  }
  append(wording);
  return text;
}

}  // namespace

Phrase plain(std::string_view bytes) {
  const std::string text = printable(bytes);
  return {text, text};
}

Phrase plain(const Bilingual& text) { return {printable(one_line(text.en)), printable(one_line(text.zh))}; }

Phrase plain(const Diagnostic& error) {
  return plain(Bilingual{error.in(Language::en), error.in(Language::zh)});
}

Phrase code(std::string_view bytes) {
  const std::string text = kCodeBegins + printable(bytes) + kCodeEnds;
  return {text, text};
}

Phrase capitalised(Phrase phrase) {
  if (!phrase.empty())
    phrase.en[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(phrase.en[0])));
  return phrase;
}

Phrase sentence(const Phrase& clause) { return capitalised(msg::kFullStop(clause)); }

Phrase fill_slots(Wording wording, std::span<const Phrase> values) {
  return {fill_in(Language::en, wording.en, values), fill_in(Language::zh, wording.zh, values)};
}

Phrase as_phrase(Millis duration) { return plain(duration_text(duration)); }

Phrase as_phrase(Instant at) { return as_phrase(at.time_since_epoch()); }

Phrase as_phrase(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return plain(digits);
}

Phrase as_phrase(Drift drift) {
  return plain(drift_text(static_cast<Drift>(std::abs(static_cast<int>(drift)))));
}

Phrase signed_time(Millis amount) {
  return plain((amount < Millis{0} ? "-" : "+") + duration_text(abs(amount)));
}

Phrase join(std::span<const Phrase> parts, const Message<2>& pair, const Message<2>& last) {
  std::vector<Phrase> said(parts.begin(), parts.end());
  std::erase_if(said, [](const Phrase& part) { return part.empty(); });
  if (said.empty()) return {};
  Phrase whole = said.front();
  for (std::size_t i = 1; i < said.size(); ++i) whole = (i + 1 == said.size() ? last : pair)(whole, said[i]);
  return whole;
}

std::string unmarked(const Phrase& phrase, Language language) {
  std::string text = phrase.in(language);
  for (char& byte : text) byte = byte == kCodeBegins || byte == kCodeEnds ? '`' : byte;
  return text;
}

}  // namespace locklab
