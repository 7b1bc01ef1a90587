// Cuts a stream of RESP2 or RESP3 into its commands or replies. Debian's hiredis reads neither RESP3 nor
// commands, and keeps none of the bytes that a relay must pass on.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "model/servers/call.hpp"

namespace locklab::probe {

inline constexpr std::size_t kLargestFrame = 16 << 20;

struct Frame {
  std::string bytes;
  Reply value;        // in RESP2's terms, with long texts cut
  bool push = false;  // RESP3's mark of what answers no command

  [[nodiscard]] Words words() const;
};

// Each removes the first frame from `bytes`, or gives none if it is not complete. Bytes that are not the
// protocol are an InputError. A command may also be a line of words.
std::optional<Frame> take_reply(std::string_view& bytes);
std::optional<Frame> take_command(std::string_view& bytes);

}  // namespace locklab::probe
