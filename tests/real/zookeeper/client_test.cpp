// What the model assumes of ZooKeeper, on a server that nothing steers.
#include "real/zookeeper/client.hpp"

#include <gtest/gtest.h>

#include "model/servers/zookeeper/order.hpp"

namespace locklab::real {
namespace {

class RealZooKeeper : public ::testing::Test {
 protected:
  Reply call(const zk::Request& request) { return client_.call(request).value(); }
  std::string join(const std::string& prefix) { return call({prefix, zk::Create{.sequential = true}}).bytes; }

  ZooKeeperServer server_{Millis{10'000}};
  ZooKeeperClient client_{server_, "", Millis{30'000}};
};

TEST_F(RealZooKeeper, AnEmptyContainerGoesWithItsSequenceAndALastingParentStays) {
  call({"/lasting", zk::Create{}});
  for (const std::string parent : {"/lasting", "/container"}) {
    EXPECT_EQ(join(parent + "/n-"), parent + "/n-0000000000");
    call({parent + "/n-0000000000", zk::Delete{}});
  }
  server_.await("delete the empty container", [&] { return call({"/container", zk::Exists{}}).number == 0; });
  EXPECT_EQ(join("/container/n-"), "/container/n-0000000000");
  EXPECT_EQ(join("/lasting/n-"), "/lasting/n-0000000001");
}

TEST_F(RealZooKeeper, ListsChildrenInTheModelsUsualOrder) {
  struct UsualTimeline : KnownTimeline {
    std::int64_t pick(std::int64_t /*count*/, std::int64_t usual) override { return usual; }
  } usual;
  Words names;
  for (int made = 0; made < 15; ++made) {
    names.push_back(join(made % 2 == 0 ? "/queue/n-" : "/queue/A01-uuid-").substr(std::size("/queue")));
    EXPECT_EQ(call({"/queue", zk::Children{}}), Reply::texts(zk::in_some_order(names, usual))) << made;
  }
  EXPECT_NE(zk::in_some_order(names, usual), names);
}

}  // namespace
}  // namespace locklab::real
