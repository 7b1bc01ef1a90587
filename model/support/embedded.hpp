// A file that the build compiled into the program (see cmake/embed.cmake).
#pragma once
#include <span>
#include <string_view>

namespace locklab {

struct EmbeddedFile {
  std::string_view name;  // without its folder
  std::string_view text;
};

}  // namespace locklab
