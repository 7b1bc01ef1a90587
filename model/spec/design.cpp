#include "model/spec/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <lua.hpp>

#include "model/lua/source/misspellings.hpp"
#include "model/lua/vm.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kDesignFieldType{"design.{0} is a {1}: give a string or a number",
                                           "design.{0} 是 {1}：请给出字符串或数字"};
constexpr DiagnosticId<2> kClaimShape{"design.{0} must be a table of named values, as in claims = {{1}}",
                                      "design.{0} 必须是带名字的值组成的表，例如 claims = {{1}}"};
constexpr DiagnosticId<2> kClaimList{"design.{0} must be a list, as in {1}",
                                     "design.{0} 必须是列表，例如 {1}"};
constexpr DiagnosticId<> kClaimHasProperty{
    "a claim names its properties in violated and holds: remove property",
    "断言在 violated 和 holds 里写出性质：请去掉 property"};
constexpr DiagnosticId<2> kNoSuchClaimField{"a claim has no field {0}: {1}", "断言没有 {0} 这个字段：{1}"};
constexpr DiagnosticId<1> kEmptyClaim{"it claims nothing: give violated or holds, as in {0}",
                                      "它什么也没有断言：请给出 violated 或 holds，例如 {0}"};
constexpr DiagnosticId<1> kClaimedBoth{"{0} is in both violated and holds: keep one",
                                       "{0} 同时出现在 violated 和 holds 里：请只留一个"};
constexpr DiagnosticId<1> kClaimsList{"design.claims must be a list of tables, as in claims = {{0}}",
                                      "design.claims 必须是表的列表，例如 claims = {{0}}"};
constexpr DiagnosticId<2> kInDesignField{"in design.{0}: {1}", "在 design.{0} 中：{1}"};
constexpr DiagnosticId<> kDesignIsNoTable{"design must be a table, as in design = {title = 'My lock'}",
                                          "design 必须是表，例如 design = {title = 'My lock'}"};
constexpr DiagnosticId<> kDesignValueUnnamed{
    "every value in the design table needs a name, as in design = {nodes = 3}",
    "design 表里的每个值都需要名字，例如 design = {nodes = 3}"};
constexpr DiagnosticId<> kNeedsSharedUser{"duplicate-order needs requests that share a user: add --users 1",
                                          "duplicate-order 需要多个请求属于同一个用户：请加上 --users 1"};
constexpr DiagnosticId<1> kNoInvariant{
    "{0} has no invariant to judge: write a global function invariant(world)",
    "{0} 没有可检查的不变式：请写一个全局函数 invariant(world)"};
constexpr DiagnosticId<> kUtf16{"the file is saved as UTF-16: save it as UTF-8",
                                "文件是以 UTF-16 保存的：请另存为 UTF-8"};
constexpr DiagnosticId<> kCompiledLua{"the file is compiled Lua: give the source text in its place",
                                      "这个文件是编译后的 Lua：请改用源代码"};
constexpr DiagnosticId<> kEmptyDesign{"the file is empty: save it, or start from `locklab new FILE`",
                                      "文件是空的：请先保存，或用 `locklab new FILE` 生成一个"};
constexpr DiagnosticId<2> kInDesignTable{"{0}: in the design table: {1}", "{0}：在 design 表中：{1}"};
constexpr DiagnosticId<1> kTopLevelRaised{"the top level raised an error: {0}", "顶层代码抛出了错误：{0}"};
constexpr DiagnosticId<3> kAtLine{"{0}:{1}: {2}", "{0}:{1}：{2}"};

}  // namespace locklab::err

namespace locklab {
namespace {

// The top level runs here only to fill in the `design` table, so any answer will do.
class AnyAnswer final : public Answerer {
  std::int64_t answer(const Question& question) override { return question.first; }
};

int push_field(lua_State* lua, const char* name) {
  lua_pushstring(lua, name);
  return lua_rawget(lua, -2);
}

std::string pop_text(lua_State* lua, std::string_view what) {
  if (!lua_isnil(lua, -1) && lua_isstring(lua, -1) == 0) {
    throw DesignMistake(err::kDesignFieldType(what, luaL_typename(lua, -1)));
  }
  if (int whole = 0; lua_type(lua, -1) == LUA_TNUMBER) {
    const lua_Integer number = lua_tointegerx(lua, -1, &whole);
    if (whole != 0) {
      lua_pop(lua, 1);
      return std::to_string(number);
    }
  }
  std::size_t size = 0;
  const char* bytes = lua_tolstring(lua, -1, &size);
  std::string text = bytes == nullptr ? std::string() : std::string(bytes, size);
  lua_pop(lua, 1);
  return text;
}

Bilingual pop_bilingual(lua_State* lua, std::string_view what) {
  if (!lua_istable(lua, -1)) {
    const std::string text = pop_text(lua, what);
    return {text, text};
  }
  push_field(lua, "en");
  const std::string en = pop_text(lua, what);
  push_field(lua, "zh");
  const std::string zh = pop_text(lua, what);
  lua_pop(lua, 1);
  return {en.empty() ? zh : en, zh.empty() ? en : zh};
}

// A list, such as faults = {'crash', 'pause'}, reads as the flag's "crash,pause".
std::string pop_setting(lua_State* lua, std::string_view what) {
  if (!lua_istable(lua, -1)) return pop_text(lua, what);
  std::string list;
  for (lua_Integer place = 1; lua_rawgeti(lua, -1, place) != LUA_TNIL; ++place) {
    list += (place > 1 ? "," : "") + pop_text(lua, what);
  }
  lua_pop(lua, 2);
  return list;
}

constexpr std::string_view kClaimExample = "{faults = 'crash', violated = {'stuck'}, holds = {'oversell'}}";

lua_Integer count_fields(lua_State* lua) {
  lua_Integer count = 0;
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) ++count;
  return count;
}

// Whether the value on top is a table whose keys are 1, 2, 3 and so on.
bool is_list(lua_State* lua) {
  if (!lua_istable(lua, -1)) return false;
  lua_Integer length = 0;
  for (; lua_rawgeti(lua, -1, length + 1) != LUA_TNIL; lua_pop(lua, 1)) ++length;
  lua_pop(lua, 1);
  return length == count_fields(lua);
}

// The names and values of the claim on top, which stays there. `claim` is "claims[2]".
Settings claim_fields(lua_State* lua, const std::string& claim) {
  const auto misshapen = [&] { return DesignMistake(err::kClaimShape(claim, kClaimExample)); };
  if (!lua_istable(lua, -1)) throw misshapen();
  Settings fields;
  for (lua_pushnil(lua); lua_next(lua, -2) != 0;) {
    if (lua_type(lua, -2) != LUA_TSTRING) throw misshapen();
    const std::string name = lua_tostring(lua, -2);
    const std::string what = fmt::format("{}.{}", claim, excerpt(name));
    if (lua_istable(lua, -1) && !is_list(lua)) {
      throw DesignMistake(err::kClaimList(what, kClaimExample));
    }
    fields[name] = pop_setting(lua, what);
  }
  return fields;
}

Properties take_properties(Settings& fields, const std::string& verdict) {
  const auto field = fields.extract(verdict);
  if (field.empty() || field.mapped().empty()) return {};
  if (folded(field.mapped()) == "all") return Properties(kProperties);
  Properties named;
  for (const std::string_view word : split(field.mapped(), ',')) named.add(parse_property(word));
  return named;
}

Claim make_claim(Settings fields) {
  std::vector<std::string_view> names{"violated", "holds"};
  for (const SettingInfo& setting : setting_infos()) names.push_back(setting.name);
  for (const auto& [field, value] : fields) {
    if (field == "property") throw InputError(err::kClaimHasProperty());
    if (std::ranges::count(names, field) == 0) {
      throw InputError(err::kNoSuchClaimField(excerpt(field), suggest(field, names)));
    }
  }
  Claim claim{.violated = take_properties(fields, "violated"), .holds = take_properties(fields, "holds")};
  claim.settings = std::move(fields);
  make_scenario(claim.settings);
  if (claim.violated.empty() && claim.holds.empty()) {
    throw InputError(err::kEmptyClaim(kClaimExample));
  }
  for (const Property property : kProperties) {
    if (claim.violated.has(property) && claim.holds.has(property)) {
      throw InputError(err::kClaimedBoth(name(property)));
    }
  }
  return claim;
}

std::vector<Claim> pop_claims(lua_State* lua) {
  if (!is_list(lua)) {
    throw DesignMistake(err::kClaimsList(kClaimExample));
  }
  std::vector<Claim> claims;
  for (lua_Integer place = 1; lua_rawgeti(lua, -1, place) != LUA_TNIL; lua_pop(lua, 1), ++place) {
    const std::string claim = fmt::format("claims[{}]", place);
    Settings fields = claim_fields(lua, claim);
    try {
      claims.push_back(make_claim(std::move(fields)));
    } catch (const InputError& error) {
      throw DesignMistake(err::kInDesignField(claim, error.cause));
    }
  }
  lua_pop(lua, 2);
  return claims;
}

void read_design_table(lua_State* lua, Design& design) {
  const int type = push_field(lua, "design");
  if (type == LUA_TNIL) return;
  if (type != LUA_TTABLE) throw DesignMistake(err::kDesignIsNoTable());
  lua_pushnil(lua);
  while (lua_next(lua, -2) != 0) {
    if (lua_type(lua, -2) != LUA_TSTRING) {
      throw DesignMistake(err::kDesignValueUnnamed());
    }
    const std::string name = lua_tostring(lua, -2);
    if (name == "title") {
      design.title = pop_bilingual(lua, name);
    } else if (name == "lesson") {
      design.lesson = pop_bilingual(lua, name);
    } else if (name == "source") {
      design.origin = pop_text(lua, name);
    } else if (name == "mended_by") {
      design.mended_by = pop_text(lua, name);
    } else if (name == "claims") {
      design.claims = pop_claims(lua);
    } else {
      design.defaults[name] = pop_setting(lua, name);
    }
  }
}

// A verdict on these would be an empty "holds".
void require_meaning(const Scenario& scenario, const Design& design) {
  if (scenario.properties.has(Property::duplicate_order) && scenario.users == 0)
    throw InputError(err::kNeedsSharedUser());
  if (scenario.properties.has(Property::invariant) && !design.has_invariant) {
    throw InputError(err::kNoInvariant(design.file));
  }
}

Sights sights_named_in(std::string_view code) {
  Sights named;
  for (std::size_t place = 0; place < kSightNames.size(); ++place) {
    for (const char* before : {".", "'", "\""}) {
      if (code.find(before + std::string(kSightNames[place])) != std::string_view::npos)
        named.add(static_cast<Sight>(place));
    }
  }
  if (code.find(".request") != std::string_view::npos) named.add(Sight::requests);  // as a hold's
  return named;
}

}  // namespace

Scenario scenario_for(const Design& design, Settings settings, AnyClients any) {
  settings.insert(design.defaults.begin(), design.defaults.end());
  Scenario scenario = make_scenario(settings, any);
  if (design.has_invariant && asks_all_properties(settings) && !scenario.any_clients)
    scenario.properties.add(Property::invariant);
  require_meaning(scenario, design);
  return scenario;
}

Scenario claimed_scenario(const Design& design, const Claim& claim) {
  Settings settings = claim.settings;
  settings["property"] = "all";
  Scenario scenario = scenario_for(design, settings);
  if (claim.violated == Properties(kProperties) || claim.holds == Properties(kProperties)) return scenario;
  scenario.properties = claim.violated;
  scenario.properties |= claim.holds;
  require_meaning(scenario, design);
  return scenario;
}

Design design_of_program(ClientProgram program) {
  const std::string name = fmt::format("{}", fmt::join(program.command, " "));
  return {.name = excerpt(name), .file = name, .program = std::move(program)};
}

Diagnostic describe(const DesignMistake& mistake, const Design& design) {
  if (mistake.line == 0) return err::kInFile(design.file, mistake.cause);
  return err::kAtLine(design.file, mistake.line, mistake.cause);
}

Design load_design(std::string name, std::string file, std::string source,
                   std::optional<std::string> harness) {
  Design design{.name = std::move(name),
                .file = std::move(file),
                .source = std::move(source),
                .harness = std::move(harness)};
  try {
    if (design.source.starts_with("\xFF\xFE") || design.source.starts_with("\xFE\xFF")) {
      throw DesignMistake(err::kUtf16());
    }
    if (design.source.starts_with('\x1B')) throw DesignMistake(err::kCompiledLua());
    if (design.source.find_first_not_of(" \t\r\n") == std::string::npos)
      throw DesignMistake(err::kEmptyDesign());
    // The top level may name any node that a scenario could have.
    const CompiledDesign compiled(design, Values::exact);
    Vm vm(compiled, Scenario{.nodes = kMaxNodes});
    refuse_misspellings(compiled, design.source, vm.global_names());
    AnyAnswer answerer;
    for (const Action& action : vm.resume(0, Reply::status("load"), answerer)) {
      if (action.kind == Action::Kind::end && action.slot == 0 && !action.text.empty()) {
        throw DesignMistake(err::kTopLevelRaised(action.text));
      }
    }
    design.has_invariant = vm.has_invariant();
    design.sights = sights_named_in(design.harness.value_or(design.source));
    read_design_table(vm.push_globals(), design);
  } catch (const DesignMistake& mistake) {
    throw InputError(describe(mistake, design));
  }
  try {
    make_scenario(design.defaults);
  } catch (const InputError& error) {
    throw InputError(err::kInDesignTable(design.file, error.cause));
  }
  return design;
}

}  // namespace locklab
