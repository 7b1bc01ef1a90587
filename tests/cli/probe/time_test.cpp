// When a probe's time passes, and when it must not.
#include <sstream>

#include "tests/cli/probe/fixture.hpp"

namespace locklab::cli {
namespace {

TEST_F(Probing, EachWayToWaitIsOnTheVirtualClockOrRefusedByName) {
  ASSERT_TRUE(exits(0, shell("cc -Wall -Wextra -Werror '" + source_of("waits.c") + "' -lhiredis -o waits")));
  std::istringstream ways(shell("./waits").out);
  int count = 0;
  for (std::string way; ways >> way; ++count) {
    const Outcome outcome =
        locklab("probe --json --runs 1 --clients 1 --faults none --key lock -- ./waits '" + way + "'");
    if (way.starts_with("refused:")) {
      EXPECT_TRUE(refused(outcome, {"uses " + way.substr(way.find(':') + 1), "--real-time"}));
    } else {
      EXPECT_TRUE(exits(0, outcome, {R"("work": "40s")"})) << way;
    }
  }
  EXPECT_GT(count, 45);
}

// A service of the test's own, which answers each line after so many seconds of real time.
class ProbingBesideAService : public Probing {
 protected:
  [[nodiscard]] Outcome probe_with_service(const std::string& delay, const std::string& flags,
                                           const std::string& code) const {
    write("serve.py", R"(
import socketserver, subprocess, sys, threading, time
class Echo(socketserver.StreamRequestHandler):
    def handle(self):
        for line in self.rfile:
            time.sleep(float(sys.argv[1]))
            self.wfile.write(line)
server = socketserver.ThreadingUnixStreamServer('service', Echo)
server.daemon_threads = True
server.handle_error = lambda *_: None
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call(sys.argv[2:])))");
    return shell("rm -f service; /usr/bin/python3 serve.py " + delay +
                 " locklab probe --seed 1 --clients 2 --faults none " + flags + program(code));
  }
};

const std::string kAsksService = R"(
import socket
def ask():
    service = socket.socket(socket.AF_UNIX); service.settimeout(3600); service.connect('service')
    service.send(b'?\n'); service.recv(9)
while not take(1000): time.sleep(0.3)
)";

TEST_F(ProbingBesideAService, TimeStandsStillUntilItAnswers) {
  EXPECT_TRUE(
      exits(0, probe_with_service("0.03", "--runs 3", kAsksService + "inside(ask)"), {"0s inside the lock"}));
  // The idle connection of an event loop holds nothing up.
  EXPECT_TRUE(exits(0, probe_with_service("0.15", "--runs 2 --key lock", R"(
import asyncio
async def work():
    reader, writer = await asyncio.open_unix_connection('service')
    writer.write(b'?\n')
    await asyncio.wait_for(reader.readline(), 60)
    await asyncio.sleep(0.5)
while not take(1000): time.sleep(0.3)
inside(lambda: asyncio.run(work())))"),
                    {"500ms inside the lock"}));
}

TEST_F(ProbingBesideAService, ARunInWhichItDoesNotAnswerCannotBeJudged) {
  EXPECT_TRUE(exits(3, probe_with_service("60", "--key lock --runs 1 --property double-hold", R"(
import socket
if not take():
    service = socket.socket(socket.AF_UNIX); service.connect('service'); service.send(b'?\n'); service.recv(9)
inside(lambda: time.sleep(1)))"),
                    {"unknown", "something other than Redis"}));
}

TEST_F(ProbingBesideAService, NorCanOneInWhichItKeepsAHolderPastItsLease) {
  EXPECT_TRUE(exits(3,
                    probe_with_service("0.15", "--runs 1 --key lock",
                                       kAsksService + "inside(lambda: [ask() for _ in range(8)])"),
                    {"something other than Redis"}));
}

TEST_F(Probing, AClientThatAnotherWakesThroughAFileLockLosesNoTime) {
  EXPECT_EQ(violated("--clients 2 --runs 8 --faults none --key lock", program(R"(
import fcntl
arrived = time.time()
gate = open(os.environ['LOCKLAB_DIR'] + '/gate', 'a+')
fcntl.flock(gate, fcntl.LOCK_EX)
gate.seek(0)
freed = gate.read()
if freed and arrived < float(freed) < time.time() - 0.01: print('violated: woken late')
take(); inside(lambda: time.sleep(5))
gate.truncate(0); gate.write(str(time.time())); gate.close()
time.sleep(100))")),
            "");
}

TEST_F(Probing, WhatOnlyOversleepingCausesIsNotReported) {
  EXPECT_EQ(violated("--clients 2 --runs 6 --faults none", program(R"(
while not take():
    before = time.time()
    time.sleep(0.1)
    if time.time() - before > 0.2: print('violated: overslept')
inside(lambda: time.sleep(10)))")),
            "");
}

TEST_F(Probing, ANewcomerWhoPollsInVainIsShownInAFewSteps) {
  const Outcome outcome = locklab("probe --clients 2 --faults crash --property stuck --seed 1" + program(R"(
while not call('SETNX', 'lock', TOKEN): time.sleep(0.1)
inside())"));
  EXPECT_TRUE(exits(1, outcome, {"in 5 steps"}));
}

}  // namespace
}  // namespace locklab::cli
