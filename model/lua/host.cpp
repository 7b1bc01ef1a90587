#include "model/lua/host.hpp"

#include <array>
#include <charconv>
#include <lua.hpp>

#include "model/lua/meters.hpp"
#include "model/lua/open_host.hpp"
#include "model/lua/source/misspellings.hpp"
#include "model/lua/source/syntax_hints.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kTextTooLong{"a text of {0} bytes is too long to send or log: the limit is {1}",
                                       "{0} 字节的文本太长，不能发送或记录：上限是 {1}"};
constexpr DiagnosticId<1> kTooManyArguments{"a command may have at most {0} arguments",
                                            "一条命令最多有 {0} 个参数"};
constexpr DiagnosticId<> kEndlessActing{
    "an endless loop: the code keeps logging or locking, and never waits",
    "这是一个死循环：代码一直在写日志或加锁，从不等待。循环里需要有 sleep() 或一条命令，并且要能退出。"};
constexpr DiagnosticId<> kEndlessAsking{
    "an endless loop: time passes only while a thread waits, so put a sleep() or a command in it",
    "这是一个死循环：只有线程等待时，时间才会流逝。循环里需要有 sleep() 或一条命令，并且要能退出。"};
constexpr DiagnosticId<1> kSealed{
    "{0}: a design has no files, processes, modules or real clock. It has now(), sleep() and spawn()",
    "{0}：设计里不能使用文件、进程、模块和真实时钟。请改用 now()、sleep() 和 spawn()。"};
constexpr DiagnosticId<> kZeroIsTrue{
    "acquire returned 0: in Lua 0 is true, so the request would go in. Compare the reply, as in "
    "redis.call('SETNX', ...) == 1",
    "acquire 返回了 0：在 Lua 里 0 是真值，请求会被当作已经拿到锁。请比较返回值，例如 redis.call('SETNX', "
    "...) == 1。"};
constexpr DiagnosticId<3> kNoSuchSight{"{0} has no field {1}: {2}", "{0} 没有 {1} 这个字段：{2}"};
constexpr DiagnosticId<> kCountKeys{
    ". After its script, EVAL takes the number of keys, as in redis.call('EVAL', script, 1, lock.key, "
    "lock.token)",
    "。EVAL 在脚本之后要先写键的个数，例如 redis.call('EVAL', script, 1, lock.key, lock.token)"};
constexpr DiagnosticId<> kGiveAWord{
    ": give a string or a number",
    "：这里需要字符串或数字。如果它是 nil，请检查拼写，以及之前是否给它赋过值"};
constexpr DiagnosticId<2> kFollowedBy{"{0}{1}", "{0}{1}"};
constexpr DiagnosticId<2> kScriptHint{". In line {0} of the script, {1}", "。在脚本的第 {0} 行，{1}"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr std::size_t kMostActions = 1'000;
constexpr std::size_t kLongestText = 64 << 10;
constexpr std::size_t kMostWords = 1'000;

std::string text_at(lua_State* lua, int at) {
  const std::size_t size = view_at(lua, at).size();
  if (size > kLongestText) {
    throw DesignMistake(err::kTextTooLong(size, kLongestText));
  }
  return std::string(view_at(lua, at));
}

Words words_at(lua_State* lua, int at) {
  const std::size_t count = lua_rawlen(lua, at);
  if (count > kMostWords) throw DesignMistake(err::kTooManyArguments(kMostWords));
  Words words(count);
  for (std::size_t i = 0; i < count; ++i) {
    lua_rawgeti(lua, at, static_cast<lua_Integer>(i) + 1);
    words[i] = text_at(lua, -1);
    lua_pop(lua, 1);
  }
  return words;
}

Service service_named(std::string_view name) {
  const auto known = std::ranges::find(kServices, name, &ServiceInfo::name);
  ensure(known != kServices.end(), "the runtime calls only the services of the table");
  return static_cast<Service>(known - kServices.begin());
}

// Only the runtime can reach these, so their arguments are not checked.

int act(lua_State* lua) {
  static constexpr std::array<const char*, 15> kKinds{"call",  "sleep", "work",  "ready",  "spawn",
                                                      "end",   "ask",   "grant", "refuse", "release",
                                                      "enter", "leave", "log",   "breach", nullptr};
  Host& host = Host::of(lua);
  if (host.actions.size() == kMostActions) {
    throw DesignMistake(err::kEndlessActing());
  }
  const auto kind = static_cast<Action::Kind>(luaL_checkoption(lua, 1, nullptr, kKinds.data()));
  Action& action = host.actions.emplace_back(
      Action{.kind = kind, .slot = static_cast<std::uint16_t>(lua_tointeger(lua, 2)), .line = host.line});
  switch (kind) {
    case Action::Kind::call:
      action.call = {.service = service_named(view_at(lua, 3)),
                     .node = static_cast<NodeId>(lua_tointeger(lua, 4)),
                     .words = words_at(lua, 5)};
      action.acquiring = lua_toboolean(lua, 6) != 0;
      action.releasing = lua_toboolean(lua, 7) != 0;
      action.continues = lua_toboolean(lua, 8) != 0;
      if (lua_istable(lua, 9)) action.shown = words_at(lua, 9);
      // Only Redis knows which of its words it compares.
      if (host.design.opens_times() && action.call.service != Service::redis)
        std::ranges::for_each(action.call.words, require_no_seal);
      break;
    case Action::Kind::sleep:
      action.duration = Millis{lua_tointeger(lua, 3)};
      action.has_mutex = lua_toboolean(lua, 4) != 0;
      if (lua_isinteger(lua, 5) != 0) {
        action.span = {static_cast<Symbol>(lua_tointeger(lua, 5)),
                       static_cast<Symbol>(lua_tointeger(lua, 6))};
      }
      break;
    case Action::Kind::spawn:
      action.parent = static_cast<std::uint16_t>(lua_tointeger(lua, 3));
      break;
    case Action::Kind::refuse:
      action.first_try = lua_toboolean(lua, 3) != 0;
      break;
    case Action::Kind::grant:
      action.lacks_another = lua_toboolean(lua, 3) != 0;
      break;
    case Action::Kind::enter:
      action.shared = lua_toboolean(lua, 4) != 0;
      action.shown = words_at(lua, 5);
      [[fallthrough]];
    case Action::Kind::end:
    case Action::Kind::breach:
    case Action::Kind::leave:
    case Action::Kind::log:
      action.text = text_at(lua, 3);
      if (host.design.opens_times() && kind == Action::Kind::enter) require_no_seal(action.text);
      break;
    case Action::Kind::work:
    case Action::Kind::ready:
    case Action::Kind::ask:
    case Action::Kind::release:
      break;
  }
  return 0;
}

int ask(lua_State* lua) {
  static constexpr std::array<const char*, 7> kKinds{
      "token", "wall_clock", "monotonic_clock", "random", "user", "product", nullptr};
  Host& host = Host::of(lua);

  auto kind = static_cast<Question::Kind>(luaL_checkoption(lua, 1, nullptr, kKinds.data()));
  if (kind == Question::Kind::token && host.design.renames_tokens()) kind = Question::Kind::symbol;
  return push_integer(lua, host.answer({kind, lua_tointeger(lua, 2), lua_tointeger(lua, 3)}));
}

// The source line of an address, or of the design's last instruction.
int line(lua_State* lua) {
  const Host& host = Host::of(lua);
  const std::vector<Instruction>& instructions = host.design.code.instructions;
  const auto address = static_cast<std::size_t>(lua_tointeger(lua, 1));
  return push_integer(lua,
                      address > 0 && address < instructions.size() ? instructions[address].line : host.line);
}

// What follows is done by the runtime, and by no line of the design.
int own_line(lua_State* lua) {
  Host::of(lua).line = 0;
  return 0;
}

Diagnostic& last_advice() {
  thread_local Diagnostic hint;
  return hint;
}

// The runtime writes "line N: cause", perhaps inside a longer text of the design's.
int mistake(lua_State* lua) {
  std::string_view message = view_at(lua, 1).substr(0, kLongestText);
  constexpr std::string_view kMark = "line ";
  int line = 0;
  if (const std::size_t at = message.find(kMark); at != std::string_view::npos) {
    std::from_chars(message.data() + at + kMark.size(), message.data() + message.size(), line);
    if (at == 0 && line > 0) message.remove_prefix(message.find(": ") + 2);
  }
  constexpr std::string_view kGlobal = "a nil value (global '";
  const std::size_t name = std::min(message.find(kGlobal), message.size()) + kGlobal.size();
  if (name < message.size() && is_withheld(message.substr(name, message.find('\'', name) - name)))
    throw DesignMistake(err::kSealed(message), line);
  // A hint has been through the design's code as English text, and may have been caught or rethrown there.
  const std::string hint = last_advice().in(Language::en);
  const Diagnostic cause =
      hint.empty() || !message.ends_with(hint)
          ? Diagnostic::verbatim(message)
          : err::kFollowedBy(message.substr(0, message.size() - hint.size()), last_advice());
  if (lua_toboolean(lua, 2) != 0) throw HarnessMistake(cause);
  throw DesignMistake(cause, line);
}

// The end of a mistake's message, in English. mistake() knows it again, and so has its Chinese.
int advice(lua_State* lua) {
  const std::string_view kind = view_at(lua, 1);
  if (kind == "field") {
    std::vector<std::string_view> fields;
    for (int at = 4; at <= lua_gettop(lua); ++at) fields.push_back(view_at(lua, at));
    last_advice() =
        err::kNoSuchSight(view_at(lua, 2), excerpt(view_at(lua, 3)), suggest(view_at(lua, 3), fields));
  } else {
    last_advice() = kind == "keys" ? err::kCountKeys() : err::kGiveAWord();
  }
  return push_text(lua, last_advice().in(Language::en));
}

int zero_granted(lua_State* lua) {
  throw DesignMistake(err::kZeroIsTrue(), static_cast<int>(lua_tointeger(lua, 1)));
}

// What to add to Redis's complaint about a script that does not compile, given the script and the line.
int script_hint(lua_State* lua) {
  const auto hint = syntax_hint(view_at(lua, 1), static_cast<int>(lua_tointeger(lua, 2)));
  last_advice() = hint ? err::kScriptHint(hint->line, hint->cause) : Diagnostic{};
  return push_text(lua, last_advice().in(Language::en));
}

// A top level, as a function whose globals are the first argument.
int push_chunk(lua_State* lua, const std::string& chunk) {
  ensure(luaL_loadbufferx(lua, chunk.data(), chunk.size(), "", "b") == LUA_OK, "a compiled design loads");
  lua_pushvalue(lua, 1);
  lua_setupvalue(lua, -2, 1);
  return 1;
}

int design(lua_State* lua) {
  const CompiledDesign& compiled = Host::of(lua).design;
  if (compiled.opens_times()) {
    for (const std::string& text : compiled.texts) compiled.guards.require_no_look_alike(text);
  }
  return push_chunk(lua, compiled.design_chunk);
}

int harness(lua_State* lua) {
  const std::optional<std::string>& chunk = Host::of(lua).design.harness_chunk;
  return chunk ? push_chunk(lua, *chunk) : 0;
}

constexpr auto kFunctions = std::to_array<luaL_Reg>({
    {"act", act},
    {"ask", ask},
    {"line", line},
    {"own_line", own_line},
    {"mistake", mistake},
    {"zero_granted", zero_granted},
    {"script_hint", script_hint},
    {"advice", advice},
    {"meter_libraries",
     [](lua_State* lua) {
       meter_libraries(lua);
       return 0;
     }},

    {"design", design},
    {"harness", harness},
    {"length", [](lua_State* lua) { return push_integer(lua, first_border(lua, 1)); }},
    {"token", [](lua_State* lua) { return push_text(lua, token_text(lua_tointeger(lua, 1))); }},
    {nullptr, nullptr},
});

}  // namespace

Host& Host::of(lua_State* lua) { return **static_cast<Host**>(lua_getextraspace(lua)); }

std::int64_t Host::answer(const Question& question) {
  if (--questions_left < 0) throw DesignMistake(err::kEndlessAsking());
  return answerer->answer(question);
}

void push_host_table(lua_State* lua, const Scenario& scenario, const Tuning& tuning) {
  lua_newtable(lua);
  luaL_setfuncs(lua, kFunctions.data(), 0);
  if (Host::of(lua).design.opens_times()) add_open_functions(lua);
  lua_newtable(lua);
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, lua_Integer>>{

           {"threads", scenario.threads},
           {"most_threads", tuning.most_threads},
           {"nodes", scenario.nodes},
           {"replicas", scenario.replicas},
           {"products", scenario.products},
           {"holders", scenario.holders},
           {"users", scenario.users},
           {"attempts", scenario.attempts},
           {"lease", scenario.lease.count()},
           {"retry", tuning.retry.value_or(scenario.retry()).count()},
           {"work", scenario.work.count()}}) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, name);
  }
  lua_setfield(lua, -2, "scenario");
}

std::string_view view_at(lua_State* lua, int at) {
  std::size_t size = 0;
  const char* bytes = lua_tolstring(lua, at, &size);
  return {bytes, size};
}

int push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
  return 1;
}

int push_integer(lua_State* lua, std::int64_t number) {
  lua_pushinteger(lua, number);
  return 1;
}

std::int64_t first_border(lua_State* lua, int at) {
  constexpr lua_Integer kLongestScan = 256;  // appending to a long list must not cost its length each time
  const auto some_border = static_cast<lua_Integer>(lua_rawlen(lua, at));
  for (lua_Integer place = 1; place <= std::min(some_border, kLongestScan); ++place) {
    const bool hole = lua_rawgeti(lua, at, place) == LUA_TNIL;
    lua_pop(lua, 1);
    if (hole) return place - 1;
  }
  return some_border;
}

}  // namespace locklab
