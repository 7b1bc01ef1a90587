#include "model/servers/redis/scripts/open_script.hpp"

#include "model/servers/redis/scripts/scripts.hpp"
#include "model/support/symbols.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab::redis {
namespace {

// The script sees an open time left as this plus a count, which is exact as a Lua 5.1 number.
constexpr std::int64_t kFirstStandIn = 987'659'876'500'000;

class Guard {
 public:
  Guard(Database& database, ScriptAnalysis analysis) : database_(database), habits_(analysis) {}

  void vet(std::string_view text) const {
    if (habits_.computes && has_open_time(text))
      throw Unrepresentable{.obstacle = Obstacle::script_arithmetic};
    if (habits_.looks_in_text) database_.note_spelling(text);
  }

  void let_in(Reply& reply) {
    if (reply.is_span()) {
      spans_.push_back(reply);
      reply = Reply::integer(kFirstStandIn + std::ssize(spans_) - 1);
    }
    vet(reply.bytes);
    for (Reply& item : reply.items) let_in(item);
  }

  [[nodiscard]] Reply let_out(Reply reply) const {
    const bool stands_in = reply.number >= kFirstStandIn && reply.number < kFirstStandIn + std::ssize(spans_);
    vet_all(reply);
    return stands_in ? spans_[reply.number - kFirstStandIn] : std::move(reply);
  }

 private:
  // What a script gives may be a look-alike that it has made itself.
  void vet_all(const Reply& reply) const {
    vet(reply.bytes);
    for (const Reply& item : reply.items) vet_all(item);
  }

  Database& database_;
  ScriptAnalysis habits_;
  std::vector<Reply> spans_;
};

Reply run_guarded(Database& database, const std::string& source, const lua51::Input& input) {
  Scripts& scripts = database.context().scripts;
  const ScriptAnalysis analysis = scripts.analysis(source);
  if (analysis.reads_time_left) database.need_exact_times();
  if (!analysis.computes && analysis.reads_time_left) return scripts.run(source, input);
  Guard guard(database, analysis);
  guard.vet(source);
  for (const std::string& word : input.keys) guard.vet(word);
  for (const std::string& word : input.arguments) guard.vet(word);
  lua51::Input guarded = input;
  guarded.call = [&](const Words& command) {
    for (const std::string& word : command) guard.vet(word);
    Reply reply = input.call(command);
    guard.let_in(reply);
    return reply;
  };
  return guard.let_out(scripts.run(source, guarded));
}

}  // namespace

Reply run_open_script(Database& database, const std::string& source, const lua51::Input& input) {
  Reply reply = run_guarded(database, source, input);
  if (reply.kind == Reply::Kind::error) database.note_spelling(source);  // it names the script by its hash
  return reply;
}

}  // namespace locklab::redis
