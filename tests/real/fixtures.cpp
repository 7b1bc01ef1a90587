#include "tests/real/fixtures.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <thread>

#include "model/support/error.hpp"
#include "real/redis/program.hpp"

namespace locklab::real {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "scratch-XXXXXX";
  ensure(mkdtemp(pattern.data()) != nullptr, "a test can make a folder");
  path_ = pattern;
}

std::string ScratchFolder::script(const std::string& body) const {
  const fs::path file = path_ / "wrapper script";
  std::ofstream(file) << fmt::format("#!/bin/sh\nhere='{}'\nredis='{}'\n{}\n", path_.string(),
                                     as_server(find_server(""), path_).string(), body);
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

std::vector<int> ScratchFolder::noted_processes() const {
  std::ifstream file(path_ / "pids");
  return {std::istream_iterator<int>(file), {}};
}

// An orphan that has died stays listed, as a zombie, until something reaps it.
bool is_running(int process) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status);
  return !status.empty() && status.find(") Z ") == std::string::npos;
}

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 4000; ++tries) {
    if (condition()) return true;
    std::this_thread::sleep_for(Millis{5});
  }
  return false;
}

}  // namespace locklab::real
