// Remembers the runs of one script, as far as they compute with no open number. What it does follows from its
// keys, its arguments and the replies that it gets, so a run that was seen before only makes the same calls
// again, and runs no Lua.
#pragma once
#include <functional>
#include <unordered_map>

#include "model/servers/redis/lua51/script.hpp"

namespace locklab {

class ScriptMemo {
 public:
  struct Outcome {
    Reply reply;
    std::int64_t instructions = 0;
  };
  using Interpreter = std::function<Outcome(const lua51::Input&)>;

  // As interpret(input). Each call of the script reaches `input.call` once.
  Outcome run(const lua51::Input& input, const Interpreter& interpret);

 private:
  // What the script does next, after it has got `cause`.
  struct Step {
    Reply cause;
    std::optional<Words> call;
    Outcome outcome;  // if it makes no call
    std::vector<Step> next;
  };

  // `replies` led to the fork, which has no step for the last of them.
  Outcome learn(const lua51::Input& input, const Interpreter& interpret, std::vector<Step>* fork,
                const std::vector<Reply>& replies);

  std::unordered_map<std::string, std::vector<Step>> first_steps_;  // by keys and arguments
  std::size_t bytes_ = 0;
  std::string key_;
};

}  // namespace locklab
