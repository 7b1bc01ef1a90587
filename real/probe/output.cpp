#include "real/probe/output.hpp"

#include "model/support/text.hpp"

namespace locklab::probe {
namespace {

constexpr std::string_view kSpace = " \t";

std::string_view without_space(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace

Output output_of(PrintedLine line, bool names_tasks) {
  using enum Output::Kind;
  const std::string_view text = without_space(line.text);
  const auto made = [&](Output::Kind kind, std::string_view rest) {
    return Output{kind, std::string(without_space(rest)), line.thread, line.by_event_loop};
  };
  for (const std::string_view colon : {":", "："}) {
    const std::size_t at = text.find(colon);
    if (at != std::string_view::npos && folded(text.substr(0, at)) == "violated")
      return made(violated, text.substr(at + colon.size()));
  }
  const std::size_t end = names_tasks ? std::min(text.size(), text.find_first_of(kSpace)) : text.size();
  const std::string word = folded(text.substr(0, end));
  if (word == "enter" || word == "leave") return made(word == "enter" ? enter : leave, text.substr(end));
  return word == "violated" && end == text.size() ? made(violated, "")
                                                  : Output{other, std::move(line.text), line.thread};
}

}  // namespace locklab::probe
