#include "reports/pages/navigation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/web/markup.hpp"
#include "reports/words/page_messages.hpp"

namespace locklab {

std::string site_links(const Design& design, const Mends& mends, std::span<const Rung> ladder) {
  std::string links;
  const auto add = [&](const std::string& url, const Phrase& text) {
    links += fmt::format(R"(<a href="{}">{}</a> )", url, html(text));
  };
  const auto rung =
      std::ranges::find_if(ladder, [&](const Rung& it) { return it.result.design.name == design.name; });
  if (rung != ladder.end()) add("index.html#rung-" + url_of_file(design.name), msg::kToLadder());
  add("index.html#matrix", msg::kToMatrix());
  if (!mends.empty()) add("#mend", msg::kToMend());
  if (rung != ladder.end() && rung + 1 != ladder.end()) {
    const Design& next = rung[1].result.design;
    add(rung[1].page.empty() ? "index.html#rung-" + url_of_file(next.name) : url_of_file(rung[1].page),
        msg::kToNextRung(plain(next.title)));
  }
  return fmt::format("<nav>{}</nav>\n", links);
}

}  // namespace locklab
