// Commands that load and run scripts.
#include <algorithm>
#include <cctype>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/dispatch.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/scripts/open_script.hpp"
#include "model/servers/redis/scripts/scripts.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kTooManyScripts{
    "a Redis node may hold at most {0} scripts: pass what varies in ARGV, not in the text",
    "一个 Redis 节点最多保存 {0} 个脚本：请把会变的部分放进 ARGV，而不是写在脚本里"};

}  // namespace locklab::err

namespace locklab::redis {
namespace {

// The keys and arguments of EVAL or EVALSHA.
lua51::Input script_input(Database& database, const Words& words) {
  const std::int64_t key_count = database.integer(words[2]);
  const auto rest = std::span(words).subspan(3);
  if (key_count > std::ssize(rest)) throw Refusal{"ERR Number of keys can't be greater than number of args"};
  if (key_count < 0) throw Refusal{"ERR Number of keys can't be negative"};
  const auto keys = rest.first(static_cast<std::size_t>(key_count));
  database.begin_atomic_part();
  return {.keys = keys,
          .arguments = rest.subspan(keys.size()),
          .call = [&database](const Words& command) { return dispatch(database, command, Caller::script); },
          .digest =
              [&database](std::string_view text) {
                database.note_spelling(text);
                return sha1_hex(text);
              }};
}

// Throws a Refusal if the script does not compile.
void load_script(CommandContext& context, const std::string& source) {
  Words& loaded = context.memory.scripts;
  if (!context.loads_scripts || std::ranges::find(loaded, source) != loaded.end()) return;
  if (const auto error = context.scripts.compile_error(source)) throw Refusal{error->bytes};
  if (loaded.size() >= kMaxLoadedScripts) {
    throw DesignMistake(err::kTooManyScripts(kMaxLoadedScripts));
  }
  loaded.insert(std::ranges::find_if(loaded, [&](const std::string& other) { return other > source; }),
                source);
}

Reply run_script(Database& database, const std::string& source, const lua51::Input& input) {
  const CommandContext& context = database.context();
  return context.open != nullptr ? run_open_script(database, source, input)
                                 : context.scripts.run(source, input);
}

// The text of the loaded script of this name, or null.
const std::string* script_named(Database& database, const std::string& sha) {
  CommandContext& context = database.context();
  context.named_script = true;
  const auto same_digit = [](unsigned char typed, char digit) { return std::tolower(typed) == digit; };
  for (const std::string& source : context.memory.scripts) {
    if (std::ranges::equal(sha, context.scripts.sha_of(source), same_digit)) return &source;
  }
  return nullptr;
}

}  // namespace

Reply eval(Database& database, const Words& words) {
  const lua51::Input input = script_input(database, words);
  load_script(database.context(), words[1]);
  return run_script(database, words[1], input);
}

Reply evalsha(Database& database, const Words& words) {
  constexpr const char* kNoScript = "NOSCRIPT No matching script. Please use EVAL.";
  constexpr std::size_t kShaDigits = 40;
  if (words[1].size() != kShaDigits) throw Refusal{kNoScript};
  const lua51::Input input = script_input(database, words);
  const std::string* source = script_named(database, words[1]);
  if (source == nullptr) throw Refusal{kNoScript};
  return run_script(database, *source, input);
}

Reply script_load(Database& database, const Words& words) {
  if (const auto error = database.context().scripts.compile_error(words[2])) throw Refusal{error->bytes};
  load_script(database.context(), words[2]);
  database.note_spelling(words[2]);
  return Reply::text(database.context().scripts.sha_of(words[2]));
}

Reply script_exists(Database& database, const Words& words) {
  std::vector<Reply> found;
  for (const std::string& sha : std::span(words).subspan(2)) {
    found.push_back(Reply::integer(script_named(database, sha) != nullptr ? 1 : 0));
  }
  return Reply::array(std::move(found));
}

Reply script_flush(Database& database, const Words& words) {
  if (words.size() > 3 || (words.size() == 3 && !spells(words[2], "SYNC") && !spells(words[2], "ASYNC"))) {
    throw Refusal{"ERR SCRIPT FLUSH only support SYNC|ASYNC option"};
  }
  database.context().memory.scripts.clear();
  return Reply::status("OK");
}

}  // namespace locklab::redis
