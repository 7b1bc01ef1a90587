#include "model/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "model/embedded.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "model/vocabulary.hpp"

namespace locklab {

std::span<const EmbeddedFile> design_files();

namespace {

constexpr auto kLadder = std::to_array<std::string_view>(
    {"none", "setnx", "setnx-expire", "getset", "set-nx-px", "token-get-del", "token-lua", "watchdog",
     "token-wait", "redlock", "fencing", "fencing-writes"});

BuiltIn embedded_design(std::string_view name) {
  const auto files = design_files();
  const auto file = std::ranges::find(files, fmt::format("{}.lua", name), &EmbeddedFile::name);
  ensure(file != files.end(), "every design of the catalogue has a file");
  return {name, file->text};
}

}  // namespace

std::span<const BuiltIn> catalogue() {
  static const auto designs = [] {
    std::array<BuiltIn, kLadder.size()> all;
    std::ranges::transform(kLadder, all.begin(), embedded_design);
    return all;
  }();
  return designs;
}

const BuiltIn& find_built_in(std::string_view name) {
  const std::string wanted = folded(name);
  std::vector<std::string_view> names;
  for (const BuiltIn& design : catalogue()) {
    if (design.name == wanted) return design;
    names.push_back(design.name);
  }
  throw InputError(
      fmt::format("there is no built-in design named {}: {}", excerpt(name), suggest(name, names)));
}

}  // namespace locklab
