#include "model/spec/lab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "model/support/embedded.hpp"
#include "model/support/json_file.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab {

std::span<const EmbeddedFile> lab_files();

namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostChecks = 50;
constexpr int kMostPoints = 1'000;

void require_fields(const Json& object, std::initializer_list<std::string_view> known) {
  if (!object.is_object()) throw InputError(fmt::format("{} must be an object", excerpt(object.dump())));
  for (const auto& field : object.items()) {
    if (std::ranges::count(known, field.key()) == 0)
      throw InputError(
          fmt::format("there is no field named {}: {}", excerpt(field.key()), suggest(field.key(), known)));
  }
}

// One string, or a list of them to be joined.
std::string text_in(const Json& object, const char* key, std::string_view joint = "") {
  const Json value = object.value(key, Json(""));
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string))
    throw InputError(fmt::format("{} must be a string or a list of strings", key));
  return fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), joint));
}

bool flag_in(const Json& object, const char* key) {
  const Json value = object.value(key, Json(false));
  if (!value.is_boolean()) throw InputError(fmt::format("{} must be true or false", key));
  return value.get<bool>();
}

Bilingual wording_in(const Json& object, const char* key, const std::string& otherwise) {
  if (!object.contains(key)) return {otherwise, otherwise};
  if (!object[key].is_object()) return {text_in(object, key), text_in(object, key)};
  require_fields(object[key], {"en", "zh"});
  const std::string en = text_in(object[key], "en");
  const std::string zh = text_in(object[key], "zh");
  return {en.empty() ? zh : en, zh.empty() ? en : zh};
}

LabCheck read_check(const Json& check, const Json& lab) {
  require_fields(check, {"id", "name", "points", "required", "scenario", "holds", "reaches", "harness"});
  LabCheck read{.id = text_in(check, "id"),
                .required = flag_in(check, "required"),
                .reaches = check.contains("reaches")};
  if (read.id.empty() ||
      read.id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    throw InputError("id must be a name of small letters, digits and dashes");
  read.name = wording_in(check, "name", read.id);
  const Json points = check.value("points", Json());
  if (!points.is_number_integer() || points < 0 || points > kMostPoints)
    throw InputError(fmt::format("points must be a whole number from 0 to {}", kMostPoints));
  read.points = points.get<int>();
  if (read.reaches == check.contains("holds")) throw InputError("give either holds or reaches");

  Settings settings = settings_from_json(check.value("scenario", Json::object()));
  settings.merge(settings_from_json(lab.value("scenario", Json::object())));
  settings["property"] = read.reaches ? "invariant" : text_in(check, "holds", ",");
  read.harness = text_in(lab, "harness", "\n") + '\n' + text_in(check, "harness", "\n");
  if (read.reaches)
    read.harness += fmt::format("\nfunction invariant(world) return not ({}) end", text_in(check, "reaches"));
  const Design idle =
      load_design("", "its harness", "function acquire() end function release() end", read.harness);
  read.scenario = scenario_for(idle, settings);
  // What is to be reached is written for one stock: with none, `world.stock == 0` would ask nothing.
  if (read.reaches) read.scenario = read.scenario.with_stock(read.scenario.stock);
  return read;
}

Lab read_lab(std::string name, const Json& root) {
  require_fields(root, {"title", "scenario", "harness", "checks"});
  Lab lab{.title = wording_in(root, "title", name)};
  lab.name = std::move(name);
  const Json checks = root.value("checks", Json());
  if (!checks.is_array() || checks.empty() || checks.size() > kMostChecks)
    throw InputError(fmt::format("checks must be a list of 1 to {} checks", kMostChecks));
  for (const Json& check : checks) {
    try {
      LabCheck read = read_check(check, root);
      if (std::ranges::count(lab.checks, read.id, &LabCheck::id) > 0)
        throw InputError("an earlier check has this id");
      lab.checks.push_back(std::move(read));
    } catch (const InputError& error) {
      throw InputError(fmt::format("in checks[{}]: {}", lab.checks.size(), error.what()));
    }
  }
  return lab;
}

std::string_view lab_file(std::string_view name, std::string_view ending) {
  const auto files = lab_files();
  const auto file = std::ranges::find(files, fmt::format("{}{}", name, ending), &EmbeddedFile::name);
  ensure(file != files.end(), "every lab has its checks and its starter");
  return file->text;
}

}  // namespace

int Lab::points() const {
  return std::transform_reduce(checks.begin(), checks.end(), 0, std::plus(), std::mem_fn(&LabCheck::points));
}

Lab parse_lab(std::string name, std::string_view text, std::string_view file) {
  try {
    return read_lab(std::move(name), parse_json_file(text));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read the lab {}: {}", file, error.what()));
  }
}

std::span<const BuiltInLab> built_in_labs() {
  static const auto labs = [] {
    std::vector<BuiltInLab> all;
    for (const char* name : {"expiry", "ownership", "renewal", "failover", "fencing", "one-order"})
      all.push_back({name, lab_file(name, ".json"), lab_file(name, ".lua")});
    return all;
  }();
  return labs;
}

const BuiltInLab& find_lab(std::string_view name) {
  std::vector<std::string_view> names;
  for (const BuiltInLab& lab : built_in_labs()) {
    if (lab.name == folded(name)) return lab;
    names.push_back(lab.name);
  }
  throw InputError(fmt::format("there is no lab named {}: {}", excerpt(name), suggest(name, names)));
}

}  // namespace locklab
