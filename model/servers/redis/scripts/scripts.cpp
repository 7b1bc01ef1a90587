#include "model/servers/redis/scripts/scripts.hpp"

#include <fmt/core.h>

#include <boost/uuid/detail/sha1.hpp>
#include <map>

#include "model/lua/arena.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/scripts/script_memo.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kScriptOutOfMemory{
    "an EVAL script needs more than {0} KiB of memory, or goes through {1} times that: look for a table, a "
    "string or a recursion that grows without end",
    "EVAL 脚本需要超过 {0} KiB 的内存，或累计分配了它的 {1} 倍：请检查是否有不断变大的表、字符串或递归"};

}  // namespace locklab::err

namespace locklab {

std::span<const EmbeddedFile> script_guard_files();

namespace {

// Text that is built around a token makes a new script each time, so the cache needs a bound.
constexpr std::size_t kMaxCached = 64;

// Each script has a Lua state of its own, which is put back before every run. So no run, however it ended,
// leaves a trace in the next, not even in how much memory is free.
class CachedScript {
 public:
  CachedScript(const std::string& source, bool is_open)
      : script_(Arena::allocate, &arena_, source, sha1_hex(source),
                is_open ? script_guard_files() : std::span<const EmbeddedFile>()) {
    arena_.save();
  }

  Reply run(const lua51::Input& input, const Allowance& allowance) {
    ScriptMemo::Outcome outcome = memo_.run(input, [this](const lua51::Input& it) { return interpret(it); });
    spend(allowance, outcome.instructions);
    return std::move(outcome.reply);
  }

  [[nodiscard]] const std::optional<Reply>& compile_error() const { return script_.compile_error(); }
  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }

 private:
  ScriptMemo::Outcome interpret(const lua51::Input& input) {
    arena_.restore();
    Reply reply = script_.run(input);
    // One instruction may compare all the text that the script has made.
    return {std::move(reply), script_.effort() * (1 + arena_.effort() / 256) + arena_.effort()};
  }

  Arena arena_{redis::kMaxScriptBytes};
  lua51::Script script_;
  std::vector<std::string> texts_ = script_.texts();
  ScriptMemo memo_;
};

using ScriptCache = std::map<std::string, CachedScript>;

template <class Use>
auto with_script(ScriptCache& cache, const std::string& source, bool is_open, Use use) {
  if (cache.size() > kMaxCached) cache.clear();
  try {
    return use(cache.try_emplace(source, source, is_open).first->second);
  } catch (const Arena::Full&) {
    throw DesignMistake(err::kScriptOutOfMemory(redis::kMaxScriptBytes / 1024, Arena::kMostTurns));
  }
}

}  // namespace

std::string sha1_hex(std::string_view text) {
  boost::uuids::detail::sha1 hash;
  hash.process_bytes(text.data(), text.size());
  boost::uuids::detail::sha1::digest_type digest;
  hash.get_digest(digest);
  std::string hex;
  for (const auto part : digest) hex += fmt::format("{:0{}x}", part, 2 * sizeof part);
  return hex;
}

struct Scripts::State {
  Allowance allowance;
  ScriptCache by_source;
  ScriptCache open_by_source;
  std::map<std::string, std::string> shas;
};

Scripts::Scripts(Allowance allowance) : state_(std::make_unique<State>(State{std::move(allowance)})) {}
Scripts::~Scripts() = default;

Reply Scripts::run(const std::string& source, const lua51::Input& input) {
  const bool is_open = input.open != nullptr;
  return with_script(is_open ? state_->open_by_source : state_->by_source, source, is_open,
                     [&](CachedScript& script) {
                       for (const std::string& text : script.texts())
                         input.open->require_no_look_alike(text, source);
                       return script.run(input, state_->allowance);
                     });
}

std::optional<Reply> Scripts::compile_error(const std::string& source) {
  return with_script(state_->by_source, source, false,
                     [](CachedScript& script) { return script.compile_error(); });
}

const std::string& Scripts::sha_of(const std::string& source) {
  if (state_->shas.size() > redis::kMaxLoadedScripts) state_->shas.clear();
  const auto [place, added] = state_->shas.try_emplace(source);
  if (added) place->second = sha1_hex(source);
  return place->second;
}

}  // namespace locklab
