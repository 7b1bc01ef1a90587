#include "model/redis/scripts.hpp"

#include <fmt/core.h>

#include <boost/uuid/detail/sha1.hpp>
#include <map>

#include "model/error.hpp"
#include "model/lua/arena.hpp"
#include "model/redis/arguments.hpp"
#include "model/redis/database.hpp"
#include "model/redis/handlers.hpp"
#include "model/redis/limits.hpp"

namespace locklab {
namespace {

// Text that is built around a token makes a new script each time, so the cache needs a bound.
constexpr std::size_t kMaxCached = 64;

std::string sha1_hex(const std::string& text) {
  boost::uuids::detail::sha1 hash;
  hash.process_bytes(text.data(), text.size());
  boost::uuids::detail::sha1::digest_type digest;
  hash.get_digest(digest);
  std::string hex;
  for (const auto part : digest) hex += fmt::format("{:0{}x}", part, 2 * sizeof part);
  return hex;
}

// Each script has a Lua state of its own, which is put back before every run. So no run, however it ended,
// leaves a trace in the next, not even in how much memory is free.
class CachedScript {
 public:
  explicit CachedScript(const std::string& source)
      : script_(Arena::allocate, &arena_, source, sha1_hex(source)) {
    arena_.save();
  }

  Reply run(const lua51::Input& input) {
    arena_.restore();
    return script_.run(input);
  }

 private:
  Arena arena_{redis::kMaxScriptBytes};
  lua51::Script script_;
};

}  // namespace

struct Scripts::State {
  std::map<std::string, CachedScript> by_source;
};

Scripts::Scripts() : state_(std::make_unique<State>()) {}
Scripts::~Scripts() = default;

Reply Scripts::run(const std::string& source, const lua51::Input& input) {
  auto& cache = state_->by_source;
  if (cache.size() > kMaxCached) cache.clear();
  try {
    return cache.try_emplace(source, source).first->second.run(input);
  } catch (const Arena::Full&) {
    throw DesignMistake(
        fmt::format("an EVAL script needs more than {} KiB of memory: look for a table, a string or a "
                    "recursion that grows without end",
                    redis::kMaxScriptBytes / 1024));
  }
}

Reply redis::eval(Database& database, const Words& words) {
  const std::int64_t key_count = integer(words[2]);
  const auto rest = std::span(words).subspan(3);
  if (key_count > std::ssize(rest)) throw Refusal{"ERR Number of keys can't be greater than number of args"};
  if (key_count < 0) throw Refusal{"ERR Number of keys can't be negative"};
  const auto keys = rest.first(static_cast<std::size_t>(key_count));
  const auto call = [&database](const Words& command) { return dispatch(database, command, Caller::script); };
  return database.scripts().run(words[1],
                                {.keys = keys, .arguments = rest.subspan(keys.size()), .call = call});
}

}  // namespace locklab
