// One compiled EVAL script in a Lua 5.1 state of its own.
//
// This folder is a shared library, because Lua 5.1 and 5.4 have symbols of the same names. Only this header
// may be included from outside it.
//
// Inside, a Lua error is a longjmp, so no function that may raise one holds an object with a destructor. A
// C++ exception flies through Lua's frames, where pcall cannot catch it, and leaves the state broken.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/servers/call.hpp"
#include "model/servers/redis/lua51/bounds.hpp"
#include "model/servers/redis/lua51/open_hook.hpp"

struct lua_State;

namespace locklab::lua51 {

struct Input {
  std::span<const std::string> keys;
  std::span<const std::string> arguments;
  std::function<Reply(const Words&)> call;              // runs a command for the script
  std::function<std::string(std::string_view)> digest;  // SHA-1, in hexadecimal
  OpenValues* open = nullptr;                           // for a script that was made for them
};

class Script {
 public:
  using Allocate = void*(void* memory, void* block, std::size_t old_size, std::size_t new_size);

  // The state lives wholly in `memory`, and is never closed. `sha` names the script in errors. With the
  // `guards` of its library, it is one for open values.
  Script(Allocate* allocate, void* memory, std::string_view source, std::string sha,
         std::span<const EmbeddedFile> guards = {});
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;

  // Before each run, the owner puts `memory` back as the constructor left it.
  Reply run(const Input& input);

  // About how many instructions the last run was worth.
  [[nodiscard]] std::int64_t effort() const { return meter_->effort(); }

  [[nodiscard]] const std::optional<Reply>& compile_error() const { return compile_error_; }

  // The constants of one for open values.
  [[nodiscard]] std::vector<std::string> texts() const;

 private:
  Reply runtime_error();

  lua_State* lua_;
  const Meter* meter_ = nullptr;
  std::string sha_;
  std::optional<Reply> compile_error_;
  std::optional<OpenHook> hook_;
  const Input* input_ = nullptr;  // of the run in progress
};

}  // namespace locklab::lua51
