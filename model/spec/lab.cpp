#include "model/spec/lab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "model/support/embedded.hpp"
#include "model/support/error.hpp"
#include "model/support/json_file.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kMustBeObject{"{0} must be an object", "{0} 必须是对象"};
constexpr DiagnosticId<2> kNoSuchField{"there is no field named {0}: {1}", "没有名为 {0} 的字段：{1}"};
constexpr DiagnosticId<1> kMustBeStrings{"{0} must be a string or a list of strings",
                                         "{0} 必须是字符串或字符串列表"};
constexpr DiagnosticId<1> kMustBeFlag{"{0} must be true or false", "{0} 必须是 true 或 false"};
constexpr DiagnosticId<> kBadCheckId{"id must be a name of small letters, digits and dashes",
                                     "id 只能由小写字母、数字和连字符组成"};
constexpr DiagnosticId<1> kBadPoints{"points must be a whole number from 0 to {0}",
                                     "points 必须是 0 到 {0} 之间的整数"};
constexpr DiagnosticId<> kHoldsOrReaches{"give either holds or reaches", "holds 和 reaches 必须且只能给一个"};
constexpr DiagnosticId<1> kBadChecks{"checks must be a list of 1 to {0} checks",
                                     "checks 必须是含 1 到 {0} 项检查的列表"};
constexpr DiagnosticId<> kRepeatedCheckId{"an earlier check has this id", "前面已有一项检查用了这个 id"};
constexpr DiagnosticId<2> kInCheck{"in checks[{0}]: {1}", "在 checks[{0}] 中：{1}"};
constexpr DiagnosticId<2> kCannotReadLab{"cannot read the lab {0}: {1}", "无法读取实验 {0}：{1}"};
constexpr DiagnosticId<2> kNoSuchLab{"there is no lab named {0}: {1}", "没有名为 {0} 的实验：{1}"};

}  // namespace locklab::err

namespace locklab {

std::span<const EmbeddedFile> lab_files();

namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostChecks = 50;
constexpr int kMostPoints = 1'000;

void require_fields(const Json& object, std::initializer_list<std::string_view> known) {
  if (!object.is_object()) throw InputError(err::kMustBeObject(excerpt(object.dump())));
  for (const auto& field : object.items()) {
    if (std::ranges::count(known, field.key()) == 0)
      throw InputError(err::kNoSuchField(excerpt(field.key()), suggest(field.key(), known)));
  }
}

// One string, or a list of them to be joined.
std::string text_in(const Json& object, const char* key, std::string_view joint = "") {
  const Json value = object.value(key, Json(""));
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string))
    throw InputError(err::kMustBeStrings(key));
  return fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), joint));
}

bool flag_in(const Json& object, const char* key) {
  const Json value = object.value(key, Json(false));
  if (!value.is_boolean()) throw InputError(err::kMustBeFlag(key));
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
  require_fields(check,
                 {"id", "name", "hint", "points", "required", "scenario", "holds", "reaches", "harness"});
  LabCheck read{.id = text_in(check, "id"),
                .required = flag_in(check, "required"),
                .reaches = check.contains("reaches")};
  if (read.id.empty() ||
      read.id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    throw InputError(err::kBadCheckId());
  read.name = wording_in(check, "name", read.id);
  read.hint = wording_in(check, "hint", "");
  const Json points = check.value("points", Json());
  if (!points.is_number_integer() || points < 0 || points > kMostPoints)
    throw InputError(err::kBadPoints(kMostPoints));
  read.points = points.get<int>();
  if (read.reaches == check.contains("holds")) throw InputError(err::kHoldsOrReaches());

  Settings settings = settings_from_json(check.value("scenario", Json::object()));
  settings.merge(settings_from_json(lab.value("scenario", Json::object())));
  settings["property"] = read.reaches ? "invariant" : text_in(check, "holds", ",");
  read.harness = text_in(lab, "harness", "\n") + '\n' + text_in(check, "harness", "\n");
  if (read.reaches)
    read.harness += fmt::format("\nfunction invariant(world) return not ({}) end", text_in(check, "reaches"));
  const std::string no_lock = "\nfunction acquire() end function release() end";
  load_design("", "its harness", read.harness + no_lock);  // as a design, it has its spelling checked
  const Design idle = load_design("", "its harness", no_lock, read.harness);
  read.scenario = scenario_for(idle, settings);
  // What is to be reached is written for one stock: with none, `world.stock == 0` would ask nothing.
  if (read.reaches) read.scenario = read.scenario.with_stock(read.scenario.stock);
  return read;
}

Lab read_lab(std::string name, const Json& root) {
  require_fields(root, {"title", "handout", "scenario", "harness", "starter", "checks"});
  Lab lab{.title = wording_in(root, "title", name)};
  lab.name = std::move(name);
  lab.handout = wording_in(root, "handout", "");
  lab.starter = text_in(root, "starter", "\n");
  const Json checks = root.value("checks", Json());
  if (!checks.is_array() || checks.empty() || checks.size() > kMostChecks)
    throw InputError(err::kBadChecks(kMostChecks));
  for (const Json& check : checks) {
    try {
      LabCheck read = read_check(check, root);
      if (std::ranges::count(lab.checks, read.id, &LabCheck::id) > 0)
        throw InputError(err::kRepeatedCheckId());
      lab.checks.push_back(std::move(read));
    } catch (const InputError& error) {
      throw InputError(err::kInCheck(lab.checks.size(), error.cause));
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
    Lab lab = read_lab(std::move(name), parse_json_file(text));
    lab.file = file;
    return lab;
  } catch (const InputError& error) {
    throw InputError(err::kCannotReadLab(file, error.cause));
  }
}

std::span<const BuiltInLab> built_in_labs() {
  static const auto labs = [] {
    std::vector<BuiltInLab> all;
    for (const char* name : {"first-steps", "expiry", "ownership", "renewal", "failover", "fencing",
                             "one-order", "cancellation", "split-brain", "isolation"})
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
  throw InputError(err::kNoSuchLab(excerpt(name), suggest(name, names)));
}

}  // namespace locklab
