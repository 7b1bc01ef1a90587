#include "real/probe/key_watch.hpp"

#include <algorithm>

#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/contents.hpp"
#include "model/support/error.hpp"
#include "model/support/timeline.hpp"
#include "real/probe/lock_keys.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kProgramKeepsTooManyKeys{"the program keeps over {0} keys: probe its lock alone",
                                                   "程序保存的键超过 {0} 个：请单独探测它的锁"};

}  // namespace locklab::err

namespace locklab::probe {
namespace {

// One call gives {name, type, TTL, contents} of every live key. A stream shows as its length.
constexpr const char* kLook = R"(
local READ = {string = {'GETRANGE', 0, 4095}, hash = {'HGETALL'}, list = {'LRANGE', 0, -1}, set = {'SMEMBERS'},
              zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, stream = {'XLEN'}}
local found = {}
for _, database in ipairs(ARGV) do
  for _, key in ipairs(redis.pcall('SELECT', database).ok and redis.call('SCAN', 0, 'COUNT', 1e6)[2] or {}) do
    local kind = redis.call('TYPE', key).ok
    local read = READ[kind] or {'EXISTS'}
    local contents = redis.call(read[1], key, unpack(read, 2))
    found[#found + 1] = {database == '0' and key or 'db' .. database .. '/' .. key, kind, redis.call('PTTL', key),
                         type(contents) == 'table' and contents or {tostring(contents)}}
  end
end
return found)";

Entry entry_of(const Reply& found, Instant now) {
  Entry entry{.key = found.items.at(0).bytes};
  entry.type = type_named(found.items.at(1).bytes);
  if (const std::int64_t left = found.items.at(2).number; left >= 0)
    entry.expires = Moment{0, now.time_since_epoch() + Millis{left}};
  const std::vector<Reply>& items = found.items.at(3).items;
  if (entry.type == KeyType::string) {
    entry.value = items.at(0).bytes;
    return entry;
  }
  const std::size_t stride = entry.type == KeyType::hash || entry.type == KeyType::zset ? 2 : 1;
  for (std::size_t at = 0; at < items.size(); at += stride)
    entry.members.push_back({items[at].bytes, stride == 2 ? items.at(at + 1).bytes : ""});
  return entry;
}

}  // namespace

bool is_live(const Entry& entry, Instant now) {
  return !entry.expires || KnownTimeline::instant(*entry.expires) >= now;
}

std::map<KeyWatch::Part, RequestId> KeyWatch::parts_of(const Keyspace& keys, Instant now) {
  std::map<Part, RequestId> parts;
  for (const Entry& entry : keys.entries) {
    if (!is_live(entry, now)) continue;
    if (entry.type == KeyType::string) parts[{entry.key, entry.value}] = entry.writer;
    for (const Member& member : entry.members) parts[{entry.key, member.name}] = member.writer;
  }
  return parts;
}

KeyWatch::Change KeyWatch::look(real::Server& server, Instant now, std::optional<RequestId> writer) {
  Words command{"EVAL", kLook, "0"};
  command.insert(command.end(), databases_.begin(), databases_.end());
  const Reply found = server.order(command);
  if (found.items.size() > redis::kMaxKeys) throw InputError(err::kProgramKeepsTooManyKeys(redis::kMaxKeys));

  Change change;
  const std::map<Part, RequestId> before = parts_of(keys_, now);
  const auto writer_of = [&](const Part& part) {
    if (!is_lock_key(lock_keys_, part.first)) return kNobody;
    if (const auto old = before.find(part); old != before.end()) return old->second;
    RequestId& last = last_writers_.try_emplace(part, kNobody).first->second;
    return last = writer.value_or(last);
  };
  Keyspace fresh;
  for (const Reply& item : found.items) {
    Entry& entry = fresh.entries.emplace_back(entry_of(item, now));
    if (entry.type == KeyType::string) entry.writer = writer_of({entry.key, entry.value});
    for (Member& member : entry.members) entry.writer = member.writer = writer_of({entry.key, member.name});
  }
  std::ranges::sort(fresh.entries, {}, &Entry::key);

  for (const auto& [part, owner] : before) {
    if (owner != kNobody && std::ranges::count(fresh.entries, part.first, &Entry::key) == 0)
      change.deleted.push_back(owner);
  }
  std::erase_if(keys_.entries, [&](const Entry& entry) { return !is_live(entry, now); });
  change.of_lock = lock_in(keys_) != lock_in(fresh);
  change.any = std::exchange(keys_, fresh) != fresh;
  return change;
}

std::vector<Entry> KeyWatch::lock_in(const Keyspace& keys) const {
  std::vector<Entry> lock;
  std::ranges::copy_if(keys.entries, std::back_inserter(lock),
                       [&](const Entry& it) { return is_lock_key(lock_keys_, it.key); });
  return lock;
}

bool KeyWatch::has_key_of(ClientId client, std::optional<std::uint32_t> lane, Instant now) const {
  return std::ranges::any_of(parts_of(keys_, now), [&](const auto& part) {
    return part.second.client == client && part.second.serial == lane.value_or(part.second.serial);
  });
}

}  // namespace locklab::probe
