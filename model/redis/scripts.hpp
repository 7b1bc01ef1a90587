// Runs EVAL text in Lua 5.1, as Redis does. It keeps compiled scripts, but nothing that a script could
// observe, so it is no part of the world's state. One thread may use it at a time.
#pragma once
#include <memory>

namespace locklab {

class Scripts {
 public:
  Scripts();
  ~Scripts();
  Scripts(const Scripts&) = delete;
  Scripts& operator=(const Scripts&) = delete;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace locklab
