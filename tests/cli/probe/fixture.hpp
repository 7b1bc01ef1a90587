// Probes of small Python programs, which have all of small_client.py at hand.
#pragma once
#include "tests/cli/program.hpp"

namespace locklab::cli {

class Probing : public Program {
 protected:
  Probing() {
    std::filesystem::copy(LOCKLAB_SOURCE_DIR "/tests/cli/probe/small_client.py", at(""));
    std::filesystem::create_directory_symlink(LOCKLAB_SOURCE_DIR "/examples", at("examples"));
  }

  // The end of a command line that runs `code`.
  [[nodiscard]] std::string program(const std::string& code) const {
    write("lock.py", "import os, time\nfrom small_client import *\n" + code + "\n");
    return " -- /usr/bin/python3 -S lock.py";
  }

  [[nodiscard]] static std::string source_of(const std::string& name) {
    return LOCKLAB_SOURCE_DIR "/tests/programs/" + name;
  }

  // The violated properties, with spaces between them. None may be unknown, unless another is violated.
  [[nodiscard]] std::string violated(const std::string& flags, const std::string& command) const {
    const Outcome outcome = locklab("probe --json --seed 1 --trace run.json " + flags + command);
    if (outcome.code > 1) return outcome.out + outcome.err;
    const nlohmann::json result = nlohmann::json::parse(outcome.out);
    std::string names;
    for (const nlohmann::json& finding : result["results"]) {
      if (finding["verdict"] == "violated")
        names += (names.empty() ? "" : " ") + finding["property"].get<std::string>();
    }
    EXPECT_EQ(outcome.code, names.empty() ? 0 : 1);
    EXPECT_EQ(result["stats"]["cut_runs"], 0);
    return names;
  }
};

}  // namespace locklab::cli
