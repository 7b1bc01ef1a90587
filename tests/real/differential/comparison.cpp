#include "tests/real/differential/comparison.hpp"

#include <fmt/core.h>
#include <rapidcheck.h>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/table.hpp"
#include "real/replay/replies.hpp"
#include "tests/real/differential/grammar.hpp"
#include "tests/real/differential/twins.hpp"

namespace locklab::real {
namespace {

// Its theme, and its steps. Shrinking only drops steps, since changed dice make an unrelated command.
using Sequence = std::pair<std::uint16_t, std::vector<Dice::Bits>>;

rc::Gen<Sequence> sequences() {
  return rc::gen::pair(
      rc::gen::noShrink(rc::gen::arbitrary<std::uint16_t>()),
      rc::gen::container<std::vector<Dice::Bits>>(rc::gen::noShrink(rc::gen::arbitrary<Dice::Bits>())));
}

// Mostly to an edge of a key's TTL, or to where TTL rounds the other way. The clock may go back, but not
// under WATCH, since the model makes no promise about a watched key that comes back to life.
Instant next_time(Dice& dice, const Twins& twins) {
  constexpr std::array kOffsets{0, 1, 1, -1, -499, -500, -501, 2000};
  constexpr Millis kFarthest = std::chrono::hours{24};
  const Millis offset{kOffsets.at(dice.roll(kOffsets.size()))};
  std::vector<Instant> edges;
  for (const Entry& entry : twins.keys().entries) {
    if (!entry.expires) continue;
    const Instant edge = KnownTimeline::instant(*entry.expires);
    if (abs(edge - twins.now()) < kFarthest) edges.push_back(edge);
  }
  const Instant at = (edges.empty() ? twins.now() : edges[dice.roll(edges.size())]) + offset;
  return twins.memory().sessions.empty() && twins.expiry() == Expiry::on_touch ? at
                                                                               : std::max(at, twins.now());
}

// One sequence as it is played.
class Playing {
 public:
  Playing(Twins& twins, Comparison& tally) : twins_(twins), tally_(tally) {}

  // Gives the steps up to the first difference, or nothing.
  std::string play(const Sequence& sequence) {
    twins_.reset();
    try {
      for (const Dice::Bits& bits : sequence.second) step(Dice(bits), sequence.first);
      twins_.compare_contents();
    } catch (const Difference& difference) {
      return story_ + difference.what;
    }
    return {};
  }

 private:
  void step(Dice dice, std::size_t theme) {
    const bool watched = theme % 3 == 0;
    if (dice.roll(10) == 0) {
      twins_.move_to(next_time(dice, twins_));
      story_ += fmt::format("the time is {} ms\n", twins_.now().time_since_epoch().count());
    } else if (watched && dice.roll(3) == 0) {
      // This shows whether the few steps since the last time count as a change.
      for (const Words& words : {Words{"MULTI"}, {"EXEC"}, watch_all_keys()})
        send(Twins::kConnections - 1, words);
    } else {
      // One connection does the most, so that its transactions come to their ends.
      const std::size_t connection = dice.roll(2) == 0 ? 0 : dice.roll(Twins::kConnections);
      const Scope scope = twins_.server().kind().redis7 ? Scope::redis7 : Scope::newer;
      send(connection, make_command(dice, scope, theme / 3, wall_reading(twins_.now(), {})));
    }
  }

  void send(std::size_t connection, const Words& words) {
    const redis::Servers kind = twins_.server().kind();
    if ((redis::servers_for(words) & kind) != kind) return;
    // Redis 7.0 refuses WAIT in a script, and servers_for() cannot see one that is relayed from ARGV.
    const bool runs_script = redis::spells(words[0], "EVAL") || redis::spells(words[0], "EVALSHA");
    if (kind.redis7 && runs_script && words.size() > 3 && redis::spells(words[3], "WAIT")) return;
    story_ += fmt::format("{}> {}\n", connection, command_text(words));
    const std::optional<Reply> reply = twins_.send(connection, words);
    ++(reply ? tally_.commands : tally_.unsent);
    if (!reply || reply->bytes == "QUEUED") return;
    ++(reply->kind == Reply::Kind::error ? tally_.errors
                                         : tally_.successes[redis::find_command(words)->name]);
  }

  Twins& twins_;
  Comparison& tally_;
  std::string story_;
};

}  // namespace

Comparison compare_with_server(const std::filesystem::path& program, std::int64_t commands,
                               std::uint64_t seed, Expiry expiry) {
  Twins twins(program, expiry);
  Comparison tally{.server = twins.server().version()};
  const rc::Gen<Sequence> generator = sequences();
  while (tally.commands < commands) {
    const auto number = static_cast<std::uint64_t>(tally.sequences++);
    const auto sequence = generator(rc::Random(rc::Random::Key{seed, number, 0, 0}), rc::kNominalSize);
    tally.difference = Playing(twins, tally).play(sequence.value());
    if (tally.difference.empty()) continue;
    rc::shrinkable::findLocalMin(sequence, [&](const Sequence& shorter) {
      Comparison uncounted;
      const std::string difference = Playing(twins, uncounted).play(shorter);
      if (!difference.empty()) tally.difference = difference;
      return !difference.empty();
    });
    break;
  }
  return tally;
}

}  // namespace locklab::real
