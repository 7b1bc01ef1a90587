#include "tests/real/differential/comparison.hpp"

#include <fmt/core.h>
#include <rapidcheck.h>

#include "model/redis/table.hpp"
#include "real/replies.hpp"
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
// under WATCH: Redis misses the deletion of a key that came back to life, and the model does not follow it in
// that.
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
  return twins.memory().sessions.empty() ? at : std::max(at, twins.now());
}

void count_reply(Comparison& tally, const Words& words, const std::optional<Reply>& reply) {
  ++(reply ? tally.commands : tally.unsent);
  if (!reply || reply->bytes == "QUEUED") return;
  ++(reply->kind == Reply::Kind::error ? tally.errors : tally.successes[redis::find_command(words)->name]);
}

// Gives the steps up to the first difference, or nothing.
std::string play(const Sequence& sequence, Twins& twins, Comparison& tally) {
  const redis::Servers kind = twins.server().kind();
  std::string story;
  twins.reset();
  try {
    for (const Dice::Bits& bits : sequence.second) {
      Dice dice(bits);
      if (dice.roll(10) == 0) {
        twins.move_to(next_time(dice, twins));
        story += fmt::format("the time is {} ms\n", twins.now().time_since_epoch().count());
        continue;
      }
      // One connection does the most, so that its transactions come to their ends.
      const std::size_t connection = dice.roll(2) == 0 ? 0 : dice.roll(Twins::kConnections);
      const Words words = make_command(dice, kind.redis7 ? Scope::redis7 : Scope::newer, sequence.first,
                                       wall_reading(twins.now(), {}));
      if ((redis::servers_for(words) & kind) != kind) continue;
      story += fmt::format("{}> {}\n", connection, command_text(words));
      count_reply(tally, words, twins.send(connection, words));
    }
    twins.compare_contents();
  } catch (const Difference& difference) {
    return story + difference.what;
  }
  return {};
}

}  // namespace

Comparison compare_with_server(const std::filesystem::path& program, std::int64_t commands,
                               std::uint64_t seed) {
  Twins twins(program);
  Comparison tally{.server = twins.server().version()};
  const rc::Gen<Sequence> generator = sequences();
  while (tally.commands < commands) {
    const auto number = static_cast<std::uint64_t>(tally.sequences++);
    const auto sequence = generator(rc::Random(rc::Random::Key{seed, number, 0, 0}), rc::kNominalSize);
    tally.difference = play(sequence.value(), twins, tally);
    if (tally.difference.empty()) continue;
    rc::shrinkable::findLocalMin(sequence, [&](const Sequence& shorter) {
      Comparison uncounted;
      const std::string difference = play(shorter, twins, uncounted);
      if (!difference.empty()) tally.difference = difference;
      return !difference.empty();
    });
    break;
  }
  return tally;
}

}  // namespace locklab::real
