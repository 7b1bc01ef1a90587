#include "reports/pages/mend_section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/pages/listing.hpp"
#include "reports/text/command.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/page_messages.hpp"

namespace locklab {
namespace {

// Without the `design` table, whose title and claims always differ and explain nothing.
std::vector<std::string> code_lines(const Design& design) {
  std::vector<std::string> lines;
  for (ListedLine& line : lock_lines(design)) lines.push_back(std::move(line.markup));
  return lines;
}

// By their longest common subsequence. The table is small, since a built-in design is short.
std::string diff_lines(const Design& broken, const Design& mended) {
  const std::vector<std::string> old = code_lines(broken);
  const std::vector<std::string> fresh = code_lines(mended);
  std::vector common(old.size() + 1, std::vector<int>(fresh.size() + 1));  // from these lines to the ends
  for (std::size_t i = old.size(); i-- > 0;) {
    for (std::size_t j = fresh.size(); j-- > 0;)
      common[i][j] =
          old[i] == fresh[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
  }
  std::string markup;
  for (std::size_t i = 0, j = 0; i < old.size() || j < fresh.size();) {
    const bool both = i < old.size() && j < fresh.size();
    if (both && old[i] == fresh[j]) {
      markup += "<span>" + old[i++] + "</span>";
      ++j;
    } else if (both ? common[i + 1][j] >= common[i][j + 1] : i < old.size()) {
      markup += "<del>" + old[i++] + "</del>";
    } else {
      markup += "<ins>" + fresh[j++] + "</ins>";
    }
  }
  return markup;
}

Phrase mend_claim(const Mend& mend) {
  const Phrase faults = fault_names(mend.scenario);
  return msg::kMendHolds(
      code(mend.design.name), property_names(mend.scenario.properties), mend.scenario.clients,
      faults.empty() ? msg::kWithoutFaults() : msg::kWithFaults(faults, mend.scenario.budget));
}

}  // namespace

std::string mend_section(const Trace& run, const Mends& mends) {
  if (mends.empty()) return "";
  std::vector<Phrase> sentences;
  for (const Mend& mend : mends) {
    if (mend.verdict == Verdict::holds) break;
    const auto& says = mend.verdict == Verdict::violated ? msg::kMendFails : msg::kMendUnsettled;
    sentences.push_back(says(code(mend.design.name)));
  }
  const Mend& last = mends.back();
  const bool mended = last.verdict == Verdict::holds;
  sentences.push_back(mended ? mend_claim(last) : msg::kNoMend());
  const std::string proof =
      !mended
          ? ""
          : fill_template("run-mend.html",
                          {{"command", html(plain(scenario_command("check", last.design, last.scenario)))},
                           {"caveat", last.avoids_redis ? html(msg::kMendAvoidsRedis()) : ""},
                           {"help", html(msg::kDiffHelp(code(run.design.name), code(last.design.name)))},
                           {"lines", diff_lines(run.design, last.design)}});
  return fmt::format("<section id=\"mend\">\n<h2>{}</h2>\n<p>{}</p>\n{}</section>", html(msg::kMendHeading()),
                     html(join(sentences, msg::kNextSentence)), proof);
}

}  // namespace locklab
