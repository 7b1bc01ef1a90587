// Which Redis to start.
#pragma once
#include <filesystem>
#include <string>

#include "model/support/time.hpp"

namespace locklab::real {

struct Program {
  std::filesystem::path path;  // absolute; links are not followed, since Redis acts on the name it is run by
  Millis timeout{};            // how long a server may take to start or to answer
};

// `named` is a path, or a name on PATH. If it is empty: redis-server, or else Debian's redis-check-rdb,
// which is the same program. Throws an InputError that says what to install.
std::filesystem::path find_server(const std::string& named);

// The path by which `program` runs as a server. It may be a link that this call makes in `folder`.
std::filesystem::path as_server(const std::filesystem::path& program, const std::filesystem::path& folder);

}  // namespace locklab::real
