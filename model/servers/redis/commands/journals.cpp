#include "model/servers/redis/commands/journals.hpp"

#include <algorithm>
#include <span>

#include "model/servers/redis/commands/arguments.hpp"

namespace locklab::redis {
namespace {

// It is stored as a string: this mark, and the seal of a range from its type to the most members that it has.
constexpr std::string_view kJournalMark = "journal\x7F";

struct Journal {
  KeyType type{};
  double length = 0;  // only where trims are to be judged, since one may delete another's member
  Estimate estimate;

  static std::optional<Journal> in(const Entry& entry) {
    if (!entry.value.starts_with(kJournalMark) || find_seal(entry.value).empty()) return std::nullopt;
    const Number kept = unseal(find_seal(entry.value));
    return Journal{static_cast<KeyType>(kept.low), kept.high, kept.estimate};
  }
  [[nodiscard]] std::string text() const {
    return std::string(kJournalMark) + seal({.form = Number::Form::unread,
                                             .low = static_cast<double>(type),
                                             .high = length,
                                             .estimate = estimate});
  }
  [[nodiscard]] Estimate of_length() const { return {Estimate::Kind::range, estimate.line}; }
};

struct JournalUse {
  KeyType type{};
  std::span<const std::string> added;
  std::int64_t kept = 0;  // by a trim
};

std::optional<JournalUse> use_of(const Database& database, std::string_view command, const Words& words) {
  const std::span all(words);
  if (command == "RPUSH" || command == "LPUSH") return JournalUse{KeyType::list, all.subspan(2)};
  if (command == "SADD") return JournalUse{KeyType::set, all.subspan(2)};
  if (command == "ZADD" && words.size() == 4 && (database.open_number(words[2]) || as_integer(words[2])))
    return JournalUse{KeyType::zset, all.subspan(3)};
  if (command != "LTRIM" && command != "ZREMRANGEBYRANK") return std::nullopt;

  constexpr std::int64_t kLongest = 1'000'000'000;
  const std::int64_t first = as_integer(words[2]).value_or(kLongest);
  const std::int64_t last = as_integer(words[3]).value_or(kLongest);
  if (std::clamp(first, 1 - kLongest, kLongest - 1) != first ||
      std::clamp(last, 1 - kLongest, kLongest - 1) != last)
    return std::nullopt;
  if (command != "LTRIM")
    return first == 0 && last < -1 ? std::optional(JournalUse{KeyType::zset, {}, -last - 1}) : std::nullopt;
  if (first == 0 && last >= 0) return JournalUse{KeyType::list, {}, last + 1};
  return first < 0 && last == -1 ? std::optional(JournalUse{KeyType::list, {}, -first}) : std::nullopt;
}

}  // namespace

void require_no_journal(const Entry& entry) {
  if (const std::optional<Journal> journal = Journal::in(entry)) refine(journal->estimate);
}

std::optional<Reply> run_on_journal(Database& database, std::string_view command, const Words& words) {
  const OpenValues& open = *database.context().open;
  const Estimates& estimates = open.arithmetic.estimates();
  // A script's own commands come here too.
  if (estimates.level != Estimates::Level::all || command == "EVAL" || command == "EVALSHA")
    return std::nullopt;
  const std::optional<JournalUse> use = use_of(database, command, words);
  const Entry* stored = nullptr;
  for (const Entry& entry : database.entries()) {
    if (use && entry.key == words[1]) {
      stored = &entry;
    } else if (!use && entry.value.starts_with(kJournalMark) && std::ranges::count(words, entry.key) > 0) {
      require_no_journal(entry);
    }
  }
  if (!use) return std::nullopt;

  std::optional<Journal> journal = stored != nullptr ? Journal::in(*stored) : std::nullopt;
  const Estimate fresh = open.arithmetic.here(Estimate::Kind::count);
  const auto has_time = [](const std::string& member) { return !find_seal(member).empty(); };
  if (stored == nullptr && estimates.allow(fresh) && std::ranges::any_of(use->added, has_time) &&
      find_seal(words[1]).empty())
    journal = {.type = use->type, .estimate = fresh};
  if (!journal) return std::nullopt;
  if (journal->type != use->type) refine(journal->estimate);

  const bool is_counted = !estimates.allow(journal->of_length());
  Reply unread = Reply::open(seal(Number::unread(journal->estimate)));
  if (use->added.empty()) {
    if (!is_counted) refine(journal->of_length());
    if (journal->length > static_cast<double>(use->kept)) refine(journal->estimate);
    return command == "LTRIM" ? Reply::status("OK") : unread;
  }
  // A test of liveness judges no deletion.
  if (is_counted && !open.tests_liveness) journal->length += static_cast<double>(use->added.size());
  database.put(words[1], journal->text());
  return unread;
}

}  // namespace locklab::redis
