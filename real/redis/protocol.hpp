// Redis's wire format, which hiredis writes and reads.
#pragma once
#include <memory>
#include <optional>
#include <string_view>

#include "model/servers/call.hpp"

struct redisReader;

namespace locklab::real {

std::string encode(const Words& command);

class ReplyReader {
 public:
  ReplyReader();

  void feed(std::string_view bytes);
  // None if no reply is complete, or after an error.
  std::optional<Reply> next();
  // Empty unless the bytes could not be read.
  [[nodiscard]] std::string_view error() const;

 private:
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
};

}  // namespace locklab::real
