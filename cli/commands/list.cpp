#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands/all.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/inputs.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string designs_json(const std::vector<Design>& designs) {
  const auto both = [](const Bilingual& text) { return Json{{"en", text.en}, {"zh", text.zh}}; };
  Json rows = Json::array();
  for (const Design& design : designs) {
    rows.push_back({{"name", design.name}, {"title", both(design.title)}, {"lesson", both(design.lesson)}});
  }
  return Json{{"format", 1}, {"designs", rows}}.dump(2) + "\n";
}

std::string designs_text(const std::vector<Design>& designs, Language spoken) {
  std::size_t width = 0;
  for (const Design& design : designs) width = std::max(width, design.name.size());
  std::string text;
  for (const Design& design : designs) {
    text += fmt::format("{:{}}  {}\n", design.name, width, pick(spoken, design.title.en, design.title.zh));
    text += fmt::format("{:{}}  {}\n", "", width, pick(spoken, design.lesson.en, design.lesson.zh));
  }
  return text;
}

ExitCode run_list(const Arguments& arguments) {
  const std::vector<Design> designs = built_in_designs();
  print(arguments.has("--json") ? designs_json(designs) : designs_text(designs, language(arguments)));
  return ExitCode::ok;
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .summary = "Show the built-in designs",
      .details =
          "Each has a name for other commands, a title and a lesson. To read one, copy it with locklab new.",
      .parameters = {json_flag()},
      .examples = {"locklab list", "locklab list --lang zh"},
      .run = run_list,
  };
}

}  // namespace locklab::cli
