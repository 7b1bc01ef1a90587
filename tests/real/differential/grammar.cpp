#include "tests/real/differential/grammar.hpp"

#include <map>
#include <optional>
#include <string_view>

#include "model/servers/redis/scripts/scripts.hpp"
#include "model/support/text.hpp"

namespace locklab::real {
namespace {

// A rule is alternatives between bars, and each is words between spaces. A word in angle brackets names a
// rule, and with a question mark it is left out half the time. '' is the empty word. @5 is the time 5 ms from
// now, and
// @@5 the same in seconds.
const std::map<std::string_view, std::string_view> kRules{
    {"<key>", "s|s|t|h|l|m|e|z|y"},
    {"<string>", "s|s|s|t|t|<key>"},
    {"<hash>", "h|h|h|h|<key>"},
    {"<list>", "l|l|l|m|m|<key>"},
    {"<set>", "e|e|e|e|<key>"},
    {"<zset>", "z|z|z|y|y|<key>"},
    {"<name>", "a|b|c|a|b|1|2|10|A01-uuid|''|é"},
    {"<value>", "a|b|<name>|<integer>"},
    {"<integer>", "1|0|2|-1|1|7|-3|<edge>"},
    {"<edge>", "9223372036854775807|-9223372036854775808|9223372036854775808|01|+1|-0|1.0|x|''"},
    {"<index>", "0|0|1|2|-1|-1|-2|-3|5|-9|<edge>"},
    {"<score>", "1|2|3|0|1|2|-1|1.5|0.1|1800000000123|<odd-score>"},
    {"<odd-score>", "inf|-inf|+inf|nan|-0|1e17|1e308|1e999|1e-999|5e-324|0x10|.5|\t1|<edge>"},
    {"<bound>", "<score>|<score>|-inf|+inf|(1|(2|(3|(inf|("},
    {"<span>", "1|2|5|499|500|1000|1500|30000|0|-1|<edge>"},
    {"<date>", "@1|@2|@0|@-1|@500|@30000|1|0|-1|x|-9223372036854775808"},
    {"<day>", "@@1|@@2|@@0|@@-1|@@30|1|0|<edge>"},
    {"<expiry>", "PX <span>|PX <span>|EX <span>|PXAT <date>|EXAT <day>"},
    {"<set-option>", "NX|XX|GET|KEEPTTL|<expiry>|<expiry>|nx"},
    {"<getex-option>", "<expiry>|<expiry>|PERSIST"},
    {"<when>", "NX|XX|GT|LT|gt"},
    {"<end>", "LEFT|RIGHT|left"},
    {"<patience>", "1|0|0.5|0.001|0.0004|0.0015|0.007|1.001|2|-1|-0.0001|1e30|inf|x|''"},
    {"<zadd-option>", "NX|XX|GT|LT|CH|INCR"},
    {"<scored>", "<score> <name>"},
    {"<field>", "<name> <value>"},
    {"<pair>", "<string> <value>"},
    {"<limit>", "LIMIT <index> <index>"},
    {"<scores>", "WITHSCORES"},
    {"<aggregate>", "AGGREGATE SUM|AGGREGATE MIN|AGGREGATE max"},
    {"<weights>", "WEIGHTS <score> <score>|WEIGHTS 1 0"},
    {"<comparison>", "IFEQ <value>|ifeq a|IFNE <value>"},
    {"<junk>", "x|''|0|1|-1|NX|GET|PX|WITHSCORES|LIMIT|REV|<key>|<edge>"},

    {"<strings>",
     "SET <pair>|SET <pair> <set-option> <set-option>?|SET <pair> <set-option> <set-option> <set-option>|"
     "SET <pair> NX PX <span>|SETNX <pair>|SETEX <string> <span> <value>|PSETEX <string> <span> <value>|"
     "MSET <pair> <pair>?|MSETNX <pair> <pair>?|GET <string>|MGET <string> <key>?|GETSET <pair>|GETDEL "
     "<string>|"
     "GETEX <string> <getex-option>? <getex-option>?|INCR <string>|DECR <string>|INCRBY <string> <integer>|"
     "DECRBY <string> <integer>"},
    {"<keys>",
     "DEL <key> <key>?|UNLINK <key> <key>?|EXISTS <key> <key>?|TYPE <key>|PERSIST <key>|TTL <key>|PTTL <key>|"
     "PEXPIRE <key> <span>|PEXPIRE <key> <span> <when> <when>?|EXPIRE <key> <span> <when>?|"
     "PEXPIREAT <key> <date> <when>?|EXPIREAT <key> <day> <when>?"},
    {"<hashes>",
     "HSET <hash> <field> <field>?|HMSET <hash> <field> <field>?|HSETNX <hash> <field>|"
     "HINCRBY <hash> <name> <integer>|HGET <hash> <name>|HMGET <hash> <name> <name>?|HGETALL <hash>|HKEYS "
     "<hash>|"
     "HVALS <hash>|HLEN <hash>|HEXISTS <hash> <name>|HDEL <hash> <name> <name>?|PEXPIRE <hash> <span>"},
    {"<lists>",
     "LPUSH <list> <name> <name>?|RPUSH <list> <name> <name>?|RPUSH <list> a b a <name>|LPOP <list> <index>?|"
     "RPOP <list> <index>?|LMOVE <list> <list> <end> <end>|RPOPLPUSH <list> <list>|LLEN <list>|"
     "LINDEX <list> <index>|LRANGE <list> <index> <index>|LREM <list> <index> <name>|"
     "LTRIM <list> <index> <index>|PEXPIRE <list> <span>|<blocking>"},
    {"<blocking>",
     "BLPOP <list> <list>? <patience>|BRPOP <list> <list>? <patience>|BRPOPLPUSH <list> <list> <patience>|"
     "BLMOVE <list> <list> <end> <end> <patience>"},
    {"<sets>",
     "SADD <set> <name> <name>?|SREM <set> <name> <name>?|SISMEMBER <set> <name>|SCARD <set>|"
     "PEXPIRE <set> <span>"},
    {"<zsets>",
     "ZADD <zset> <scored> <scored>? <scored>?|ZADD <zset> <scored> <scored>|"
     "ZADD <zset> <zadd-option> <zadd-option>? <scored> <scored>?|ZINCRBY <zset> <scored>|ZSCORE <zset> "
     "<name>|"
     "ZRANK <zset> <name>|ZREVRANK <zset> <name>|ZCARD <zset>|ZREM <zset> <name> <name>?|PEXPIRE <zset> "
     "<span>|"
     "<intersections>|<ranges>|<ranges>|<ranges>|<ranges>|<ranges>"},
    {"<intersections>",
     "ZINTERSTORE <zset> 2 <zset> <zset> <weights>? <aggregate>?|ZINTERSTORE <zset> 2 <zset> <set> "
     "<weights>?|"
     "ZINTERSTORE <zset> <integer> <zset>|ZINTERSTORE <zset> 3 z y z WEIGHTS <score> <score> <score>|"
     "SADD e a b 1"},
    {"<ranges>",
     "ZRANGE <zset> <index> <index> <scores>?|ZRANGE <zset> <index> <index> REV <limit>?|"
     "ZRANGE <zset> <bound> <bound> BYSCORE <limit>? <scores>?|ZRANGE <zset> <bound> <bound> REV BYSCORE "
     "<limit>?|"
     "ZREVRANGE <zset> <index> <index> <scores>?|ZRANGEBYSCORE <zset> <bound> <bound> <scores>? <limit>?|"
     "ZREVRANGEBYSCORE <zset> <bound> <bound> <scores>? <limit>?|ZCOUNT <zset> <bound> <bound>|"
     "ZREMRANGEBYSCORE <zset> <bound> <bound>|ZREMRANGEBYRANK <zset> <index> <index>|ZPOPMIN <zset> <index>?|"
     "ZPOPMAX <zset> <index>?"},
    {"<server>",
     "PUBLISH both <name>|PUBLISH one <name>|PUBLISH none <name>|TIME|PING <name>?|WAIT <index> <integer>"},
    {"<data>", "<strings>|<keys>|<hashes>|<lists>|<sets>|<zsets>|<server>"},
    {"<transactions>",
     "WATCH <key> <key>?|WATCH s h l e z|MULTI|MULTI|EXEC|EXEC|<ending>|<data>|<data>|<keys>"},
    {"<ending>", "EXEC|UNWATCH|DISCARD"},
    {"<scripts>",
     "EVAL $relay 0 <data>|EVAL $relay 0 <data>|EVALSHA #relay 0 <data>|EVAL $guarded 0 <data>|"
     "EVAL $script 1 <string> <value> <span>|EVAL $script 1 <key> <json> <score>|EVAL $script <integer> "
     "<key>? <value>?|"
     "EVALSHA #script 1 <key> <value> <span>|EVALSHA <name> <integer>|SCRIPT LOAD $script|SCRIPT LOAD $relay|"
     "script exists #relay #script|<flush>"},
    {"<flush>",
     "SCRIPT FLUSH|SCRIPT FLUSH async|EVAL $guarded 0 <ending>|EVAL $guarded 0 MULTI|EVAL $guarded 0 WATCH "
     "s|EVAL $guarded 0 SCRIPT FLUSH"},
    {"<json>",
     R"({"a":1,"b":[true,null,"x/y"]}|[]|{}|[1.5,1e20,0.1,1800000000123,123456789012345]|"\u00e9\n"|[1,|nan|0x1F|<value>)"},
    {"<family>",
     "<strings>|<keys>|<hashes>|<lists>|<set-family>|<zsets>|<zsets>|<server>|<transactions>|<transactions>|<"
     "scripts>"},
    // A script would see the order of a set.
    {"<set-family>", "<sets>|<sets>|<sets>|SMEMBERS <set>"},

    {"<conditional>",
     "SET <pair> <comparison>|SET <pair> <newer-option>? <comparison> <newer-option>?|DELEX <string> "
     "<comparison>?|"
     "DELIFEQ <string> <value>"},
    {"<newer-option>", "NX|XX|GET|GET|KEEPTTL|PX 5|EX 1|PX 0|PXAT @9|<comparison>"},
    {"<newer>",
     "<conditional>|<conditional>|<conditional>|<conditional>|SET <string> a|SET <pair> PX 5|GET <string>|"
     "HSET <key> a 1|PTTL <string>"},
};

constexpr std::string_view kRelay = "return redis.call(unpack(ARGV))";
constexpr std::string_view kGuardedRelay =
    "local reply = redis.pcall(unpack(ARGV)) return {type(reply), reply}";

constexpr auto kScripts = std::to_array<std::string_view>({
    "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0",
    "if redis.call('exists', KEYS[1]) == 0 or redis.call('hexists', KEYS[1], ARGV[1]) == 1 then "
    "redis.call('hincrby', KEYS[1], ARGV[1], 1) redis.call('pexpire', KEYS[1], ARGV[2]) return nil end "
    "return redis.call('pttl', KEYS[1])",
    "local t = redis.call('TIME') local now = t[1] * 1000 + t[2] / 1000 "
    "redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now) redis.call('ZADD', KEYS[1], now + ARGV[2], "
    "ARGV[1]) "
    "return redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES')",
    "redis.call('SET', KEYS[1], tonumber(ARGV[2]) / 3) error('late')",
    "return {KEYS, ARGV, tonumber(ARGV[2]), true, false, -3.99, {ok = 'fine'}, nil, 1}",
    "return cjson.encode(cjson.decode(ARGV[1]))",
    "return {cjson.decode(ARGV[1]), cjson.null, type(cjson.null)}",
    "return cjson.encode({owner = ARGV[1], count = tonumber(ARGV[2]), keys = KEYS, none = {}})",
    "return cjson.encode({[1] = 1, [#ARGV[1] + 1] = 2})",
    "return {redis.sha1hex(ARGV[1]), redis.sha1hex(#ARGV)}",
    "return redis.sha1hex(unpack(ARGV))",
    "return {bit.band(#ARGV[1], 6), bit.bxor(-1, #ARGV[1]), bit.lshift(1, #ARGV[1]), bit.tobit(2^40 + 5)}",
    "return {(pcall(redis.call, 'INCR', KEYS[1])), redis.pcall('LLEN', KEYS[1])}",
    "return redis.error_reply('MINE ' .. ARGV[1])",
    "return 1 +",
});

class SpellChecker {
 public:
  SpellChecker(Dice& dice, WallInstant now) : dice_(dice), now_(now.time_since_epoch().count()) {}

  void expand(std::string_view rule, std::optional<std::size_t> choice = std::nullopt) {
    const auto alternatives = split(kRules.at(rule), '|');
    const std::size_t chosen = choice ? *choice % alternatives.size() : dice_.roll(alternatives.size());
    for (const std::string_view word : split(alternatives[chosen], ' ')) {
      if (!word.starts_with('<')) {
        words.push_back(spelled(word));
      } else if (!word.ends_with('?') || dice_.roll(2) == 1) {
        expand(word.substr(0, word.find('?')));
      }
    }
  }

  // Drops, adds or replaces a word after the name, or changes the name's letter case.
  void damage() {
    const std::size_t name_size = folded(words[0]) == "script" ? 2 : 1;
    const std::size_t kind = dice_.roll(4);
    if (kind == 0) {
      words[0] = folded(words[0]);
    } else if (kind == 1 && words.size() > name_size) {
      words.pop_back();
    } else {
      expand("<junk>");
      if (kind == 2 || words.size() <= name_size + 1) return;
      std::swap(words.back(), words[name_size + dice_.roll(words.size() - 1 - name_size)]);
      words.pop_back();
    }
  }

  Words words;

 private:
  std::string spelled(std::string_view word) {
    if (word == "''") return {};
    if (word.starts_with("@@")) return std::to_string(now_ / 1000 + std::stoll(std::string(word.substr(2))));
    if (word.starts_with('@')) return std::to_string(now_ + std::stoll(std::string(word.substr(1))));
    // $ gives a script's text, and # its SHA-1.
    if (word.starts_with('$')) return std::string(script(word.substr(1)));
    if (word.starts_with('#')) return sha1_hex(script(word.substr(1)));
    return std::string(word);
  }

  std::string_view script(std::string_view name) {
    if (name == "relay") return kRelay;
    if (name == "guarded") return kGuardedRelay;
    return kScripts.at(dice_.roll(kScripts.size()));
  }

  Dice& dice_;
  std::int64_t now_;
};

}  // namespace

std::size_t Dice::roll(std::size_t sides) {
  constexpr std::size_t kRollsPerNumber = 4;
  const std::size_t roll = rolled_++;
  if (roll / kRollsPerNumber >= bits_.size()) return 0;
  return static_cast<std::uint16_t>(bits_.at(roll / kRollsPerNumber) >> (16 * (roll % kRollsPerNumber))) %
         sides;
}

Words make_command(Dice& dice, Scope scope, std::size_t theme, WallInstant now) {
  SpellChecker speller(dice, now);
  const bool damaged = dice.roll(10) == 1;
  if (scope == Scope::newer) {
    speller.expand("<newer>");
  } else {
    speller.expand("<family>", dice.roll(4) == 1 ? std::nullopt : std::optional(theme));
  }
  if (damaged) speller.damage();
  return std::move(speller.words);
}

Words watch_all_keys() {
  Words words{"WATCH"};
  for (const std::string_view key : split(kRules.at("<key>"), '|')) words.emplace_back(key);
  return words;
}

}  // namespace locklab::real
