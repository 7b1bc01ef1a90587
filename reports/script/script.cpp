#include "reports/script/script.hpp"

#include <fmt/core.h>

#include "model/support/embedded.hpp"
#include "model/support/text.hpp"
#include "reports/cause/cause.hpp"
#include "reports/script/script_emitter.hpp"
#include "reports/story/story.hpp"
#include "reports/text/console.hpp"
#include "reports/text/summary.hpp"
#include "reports/words/messages.hpp"

namespace locklab {

std::span<const EmbeddedFile> script_tools();

namespace {

// Each line begins with `mark`, so that no text of a design can end a comment or a here-document. A story's
// mark is "##", after which shellcheck reads no directive.
std::string marked_lines(std::string_view mark, std::string_view margin, const Phrase& phrase,
                         Language language) {
  Console console(language);
  console.write(margin, phrase);
  std::string text;
  for (const std::string_view line : split(console.text(), '\n')) {
    if (!line.empty()) text += fmt::format("{} {}\n", mark, line);
  }
  return text;
}

// A line of tools.sh that begins or ends with a language's tag is for that language alone.
std::string tools_in(Language language) {
  const std::string_view own = language == Language::zh ? "#zh" : "#en";
  const std::string_view other = language == Language::zh ? "#en" : "#zh";
  const std::string_view file = script_tools().front().text;
  std::string text;
  for (std::string_view line : split(file.substr(file.find("set -u")), '\n')) {
    if (line.starts_with(other) || line.ends_with(other)) continue;
    if (line.ends_with(own)) line.remove_suffix(own.size() + 1);
    text += line.starts_with(own) ? fmt::format("#{}\n", line.substr(own.size())) : fmt::format("{}\n", line);
  }
  return text;
}

std::string opening(const Trace& run, Language language) {
  std::string text = "#!/usr/bin/env bash\n";
  for (const Phrase& paragraph : {design_heading(run.design), cause_of(run).sentence, msg::kScriptDoes(),
                                  msg::kScriptTime(), msg::kScriptEnds()}) {
    if (!paragraph.empty()) text += marked_lines("##", "", paragraph, language) + "##\n";
  }
  return text;
}

std::string comment_on(const StoryLine& line, Language language) {
  const std::string number = line.number > 0 ? fmt::format("{}. ", line.number) : "";
  const Phrase label = label_of(line);
  return marked_lines("##", fmt::format("{}[{}] ", number, as_phrase(line.at).en),
                      label.empty() ? line.text : msg::kTagged(label, line.text), language);
}

std::string closing(const Story& story, Language language) {
  std::string text = "\ncat <<'END'\n\n" + marked_lines(" ", "", msg::kScriptAgreed(), language);
  for (const StoryLine& line : story) {
    if (line.kind == StoryLine::Kind::violation)
      text += marked_lines(" ", "", msg::kTagged(label_of(line), line.text), language);
  }
  return text + "END\n";
}

}  // namespace

std::string script_text(const Trace& run, Language language) {
  require_faults(Driver::script, faults_in(run));
  const Story story = tell(run);
  ScriptEmitter emitter(run.scenario);
  std::string text = opening(run, language) + tools_in(language) +
                     marked_lines("##", "", msg::kScriptRun(), language) + emitter.begin();
  auto line = story.begin();
  for (std::size_t index = 0; index < run.events.size(); ++index) {
    for (; line != story.end() && line->event <= index; ++line) text += '\n' + comment_on(*line, language);
    text += emitter.lines_for(run.events[index]);
  }
  return text + closing(story, language);
}

}  // namespace locklab
