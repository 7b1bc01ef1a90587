// A sample of tests/twins/: what a probe finds in a design's twin on redis-py, check finds in the design.
#include "tests/cli/probe/fixture.hpp"

namespace locklab::cli {
namespace {

TEST_F(Probing, ATwinShowsNothingThatCheckMisses) {
  EXPECT_TRUE(
      exits(0,
            shell("/usr/bin/python3 '" LOCKLAB_SOURCE_DIR "/tests/twins/compare.py' locklab 12 "
                  "setnx:crash setnx:pause token-wait:failover"),
            {"setnx crash: found ['stuck']", "setnx pause: found []", "token-wait failover: found []"}));
}

}  // namespace
}  // namespace locklab::cli
