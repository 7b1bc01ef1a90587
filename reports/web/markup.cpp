#include "reports/web/markup.hpp"

#include <fmt/format.h>

#include <cctype>

#include <algorithm>
#include "model/support/embedded.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {

std::span<const EmbeddedFile> web_files();

namespace {

constexpr std::size_t kColours = 6;  // as in colours.css

std::string escaped(std::string_view text, std::string_view code_begins = "",
                    std::string_view code_ends = "") {
  std::string markup;
  for (const char byte : text) {
    switch (byte) {
      case '<':
        markup += "&lt;";
        break;
      case '>':
        markup += "&gt;";
        break;
      case '&':
        markup += "&amp;";
        break;
      case '"':
        markup += "&quot;";
        break;
      case kCodeBegins:
        markup += code_begins;
        break;
      case kCodeEnds:
        markup += code_ends;
        break;
      default:
        markup += byte;
    }
  }
  return markup;
}

// Without indentation and the lines that are only a comment, since every page carries it.
std::string bare_script(std::string_view script) {
  std::string bare;
  for (std::string_view line : split(script, '\n')) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    const bool is_comment = line.starts_with("//") || line.starts_with('*') || line == "/**" ||
                            (line.starts_with("/**") && line.find("*/") + 2 == line.size());
    if (!is_comment && !line.empty()) bare.append(line) += '\n';
  }
  return bare;
}

std::string in_both(std::string_view element, const std::string& en, const std::string& zh) {
  if (en == zh) return en;
  return fmt::format(R"(<{0} class="en">{1}</{0}><{0} class="zh">{2}</{0}>)", element, en, zh);
}

}  // namespace

std::string_view web_file(std::string_view name) {
  for (const EmbeddedFile& file : web_files()) {
    if (file.name == name) return file.text;
  }
  broken("every file of a page is embedded");
}

std::string html(const Phrase& phrase) {
  return in_both("span", escaped(phrase.en, "<code>", "</code>"), escaped(phrase.zh, "<code>", "</code>"));
}

std::string svg_text(const Phrase& phrase, std::optional<Language> only) {
  if (only) return escaped(phrase.in(*only), "‘", "’");
  return in_both("tspan", escaped(phrase.en, "‘", "’"), escaped(phrase.zh, "‘", "’"));
}

std::string url_of_file(std::string_view name) {
  std::string url;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool as_it_is = std::isalnum(byte) != 0 || letter == '.' || letter == '-' || letter == '_';
    url += as_it_is ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return url;
}

std::string with_plain_colours(std::string_view style) {
  constexpr std::string_view kUse = "var(";
  const std::string_view colours = web_file("colours.css");
  std::string plain_style;
  for (std::size_t at = style.find(kUse); at != std::string_view::npos; at = style.find(kUse)) {
    const std::size_t end = style.find(')', at);
    const std::string definition =
        fmt::format("{}: ", style.substr(at + kUse.size(), end - at - kUse.size()));
    const std::string_view colour = colours.substr(colours.find(definition) + definition.size());
    plain_style.append(style.substr(0, at)).append(colour.substr(0, colour.find(';')));
    style.remove_prefix(end + 1);
  }
  return plain_style.append(style);
}

std::string colour_class(std::optional<ClientId> client) {
  return client && is_client(client) ? fmt::format("c{}", index(*client) % kColours) : "";
}

std::string chip(std::optional<ClientId> client, const Phrase& label) {
  return fmt::format(R"(<span class="chip {}">{}</span> )", colour_class(client), html(label));
}

std::string verbatim(std::string_view text) {
  std::string markup;
  for (const char byte : text) markup += byte == '"' ? std::string(1, byte) : escaped({&byte, 1});
  return markup;
}

std::string real_badge(const Result& result, const Trace& run) {
  const bool called = std::ranges::any_of(
      run.events, [](const Event& event) { return std::holds_alternative<event::Answered>(event.what); });
  return fmt::format(R"(<span class="badge{}">{}</span>)", is_confirmed(result) && called ? " confirmed" : "",
                     html(capitalised(real_status(result, &run))));
}

std::string fact_items(const std::vector<Fact>& facts) {
  std::string items;
  for (const Fact& fact : facts)
    items += fmt::format("<dt>{}</dt><dd>{}</dd>\n", html(fact.label), html(fact.text));
  return items;
}

std::string fill_template(std::string_view name, const Slots& slots) {
  std::string markup;
  std::string_view rest = web_file(name);
  for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    const auto slot = slots.find(rest.substr(open + 2, close - open - 2));
    ensure(slot != slots.end(), "every slot of a template is filled");
    markup.append(rest.substr(0, open)).append(slot->second);
    rest.remove_prefix(close + 2);
  }
  return markup.append(rest);
}

std::string page_html(const Page& page, Language language) {
  std::string style = fmt::format("{}{}", web_file("colours.css"), web_file("page.css"));
  for (const std::string_view file : page.styles) style += web_file(file);
  std::string scripts;
  const auto add_script = [&](std::string_view file) {
    scripts += fmt::format("<script type=\"module\">\n{}</script>\n", bare_script(web_file(file)));
  };
  add_script("page.js");
  std::ranges::for_each(page.scripts, add_script);
  return fill_template("page.html", {{"language", language == Language::zh ? "zh" : "en"},
                                     {"title", escaped(page.title.in(language))},
                                     {"title_en", escaped(page.title.en)},
                                     {"title_zh", escaped(page.title.zh)},
                                     {"style", style},
                                     {"other_language", html(msg::kOtherLanguage())},
                                     {"body", page.body},
                                     {"scripts", scripts}});
}

}  // namespace locklab
