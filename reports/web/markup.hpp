// Turns phrases into markup, and joins the embedded files of this folder into pages. Text reaches a page
// only through a Phrase, and never inside a script, a style or an attribute that is not escaped.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/support/ids.hpp"
#include "reports/text/summary.hpp"
#include "reports/words/phrase.hpp"
#include "sim/run/result.hpp"

namespace locklab {

std::string_view web_file(std::string_view name);

// Both languages, of which the page's style shows one.
std::string html(const Phrase& phrase);
std::string svg_text(const Phrase& phrase, std::optional<Language> only = {});

// For a relative link to a file beside the page.
std::string url_of_file(std::string_view name);

// A style sheet with the light colours in place of its variables, for a program that is no browser.
std::string with_plain_colours(std::string_view style);

// The style class that gives a client its colour.
std::string colour_class(std::optional<ClientId> client);

// A label in a client's colour, and a space.
std::string chip(std::optional<ClientId> client, const Phrase& label);

// Valid UTF-8 as the text of an element, from which a script gets it back byte for byte.
std::string verbatim(std::string_view text);

// Says whether real servers confirmed the run, which the result gave.
std::string real_badge(const Result& result, const Trace& run);

// The items of a <dl>.
std::string fact_items(const std::vector<Fact>& facts);

// The embedded file `name`, with each {{slot}} replaced by its markup.
using Slots = std::map<std::string_view, std::string>;
std::string fill_template(std::string_view name, const Slots& slots);

struct Page {
  Phrase title;
  std::string body;
  std::vector<std::string_view> styles;   // embedded files, added to page.css
  std::vector<std::string_view> scripts;  // the same, to page.js
};
std::string page_html(const Page& page, Language language);

}  // namespace locklab
