#include "tests/support/fuzz.hpp"

#include "model/support/text.hpp"
#include "reports/matrix/text.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/script/script.hpp"
#include "reports/text/terminal.hpp"
#include "sim/run/replay.hpp"
#include "sim/studies/shards/matrix_shards.hpp"
#include "sim/studies/shards/test_shards.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using FileFuzz = Program;

void expect_utf8(const std::string& text) { EXPECT_EQ(as_utf8(text), text); }

TEST_F(FileFuzz, ATraceThatReplaysCanBeTold) {
  testing::fuzz(testing::sample_traces(), 300, [](const std::string& text) {
    const Replay again = replay(parse_trace(text, "run.json"));
    expect_utf8(result_text(again.result, {}));
    expect_utf8(run_page(again.trace, again.result, {}));
    script_text(again.trace, Language::en);
  });
}

TEST_F(FileFuzz, ShardsOfATestAreMergedOrRefused) {
  const std::string shard =
      locklab("test setnx --faults crash --property stuck --clients 1 --runs 10 --seed 1 --shard 1/1").out;
  testing::fuzz({shard}, 200, [&](const std::string& text) {
    const MergedSweep merged =
        merge_test_shards(open_shards({"part.json"}, [&](const std::string&) { return text; }));
    expect_utf8(result_text(explain(merged.design, merged.scenario, merged.options, merged.swept), {}));
  });
}

TEST_F(FileFuzz, ShardsOfAMatrixAreMergedOrRefused) {
  const std::string shard =
      locklab("matrix setnx --faults crash --clients 2 --max-states 100 --shard 1/1").out;
  testing::fuzz({shard}, 200, [&](const std::string& text) {
    expect_utf8(
        matrix_text(merge_matrix_shards(open_shards({"part.json"}, [&](const std::string&) { return text; })),
                    Language::en));
  });
}

}  // namespace
}  // namespace locklab::cli
