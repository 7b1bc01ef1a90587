#include "tests/support/fuzz.hpp"

#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "tests/model/servers/redis/fixture.hpp"

namespace locklab {
namespace {

using RedisFuzz = RedisTest;

TEST_F(RedisFuzz, EveryCommandGetsAReply) {
  const testing::Samples sessions{
      "SET k 10 NX PX 100\nINCRBY k 5\nDECRBY k 2\nGETEX k EX 3\nPEXPIRE k 5 LT\nEXPIREAT k 9\nTTL k\nDEL k",
      "SETEX k 5 v\nSET k w GET KEEPTTL\nSET k v PXAT 99\nPEXPIREAT k 7\nPTTL k\nPERSIST k\nMGET k\nWAIT 1 0",
      "HSET h a 1 b 2\nHINCRBY h a 3\nHGETALL h\nHDEL h a\nSADD s a b\nSREM s a\nSMEMBERS s\nEXISTS h s",
      "RPUSH l a b c\nLRANGE l 0 -1\nLINDEX l 1\nLREM l -1 a\nLPOP l 2\nBLPOP l 0.5\nRPOP l",
      "ZADD z NX 1 a 2.5 b\nZRANGE z 0 -1 WITHSCORES\nZRANGEBYSCORE z (1 +inf LIMIT 0 1\nZINCRBY z 1 a",
      "ZADD z 1 a 2 b\nZINTERSTORE y 1 z WEIGHTS 2\nZREMRANGEBYRANK z 0 0\nZREMRANGEBYSCORE z -inf 2",
      "WATCH k\nMULTI\nINCR k\nEXEC\nEVAL return(redis.call('INCRBY',KEYS[1],ARGV[1])) 1 k 2\nPUBLISH c m",
      "EVAL return{1,2.5,cjson.encode({1}),string.rep('a',3)} 0\nSCRIPT LOAD return(tonumber(ARGV[1]))"};
  testing::fuzz(sessions, 3'000, [&](const std::string& session) {
    keys = {};
    memory = {};
    bool refused = false;
    for (const std::string_view line : split(session, '\n')) {
      if (line.find_first_not_of(" \t\r\v\f") == std::string_view::npos) continue;
      const std::string reply = run(line);
      refused = refused || reply.starts_with('-') || reply.starts_with('!');
      time.elapsed += Millis{1};
    }
    if (refused) throw InputError(Diagnostic::verbatim("a command got an error reply"));
  });
}

}  // namespace
}  // namespace locklab
