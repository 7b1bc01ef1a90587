// Instructions are counted, but what Lua does inside one is not: it may compare two huge strings, say. Only a
// clock can bound all of that, and the model has none, so a program that wants the bound watches from
// outside.
#pragma once
#include <string>

namespace locklab {

struct StepWatcher {
  // Both arguments last until the step ends, and `line` follows the design's code.
  void (*begin)(const std::string& file, const int& line) = nullptr;
  void (*end)() = nullptr;
};

// Set it before any Lua runs.
inline StepWatcher step_watcher;

class WatchedStep {
 public:
  WatchedStep(const std::string& file, const int& line) {
    if (step_watcher.begin != nullptr) step_watcher.begin(file, line);
  }
  ~WatchedStep() {
    if (step_watcher.end != nullptr) step_watcher.end();
  }
  WatchedStep(const WatchedStep&) = delete;
  WatchedStep& operator=(const WatchedStep&) = delete;
};

}  // namespace locklab
