// Runs EVAL text in Lua 5.1, as Redis does. It keeps compiled scripts, but nothing that a script could
// observe, so it is no part of the world's state. One thread may use it at a time.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/lua/allowance.hpp"
#include "model/servers/redis/lua51/script.hpp"

namespace locklab {

// The name by which Redis knows a script.
std::string sha1_hex(std::string_view text);

class Scripts {
 public:
  explicit Scripts(Allowance allowance = nullptr);
  ~Scripts();
  Scripts(const Scripts&) = delete;
  Scripts& operator=(const Scripts&) = delete;

  // A Lua error is an error reply. Throws DesignMistake if the script passes a limit or uses what the model
  // lacks. That, and whatever `input.call` throws, passes every pcall and leaves this object usable.
  Reply run(const std::string& source, const lua51::Input& input);
  // The error reply, if `source` does not compile. It throws as run() does.
  std::optional<Reply> compile_error(const std::string& source);

  // sha1_hex, remembered. The result lasts until the next call.
  const std::string& sha_of(const std::string& source);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace locklab
