// What a script needs of an exhaustive search, in which its numbers may be open and its texts may have
// symbols.
//
// An open number is a Lua number like any other: a NaN whose payload names it. So a script can copy it, and
// its type is right. Every instruction and library function that looks at a value asks here first.
#pragma once
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/open/arithmetic.hpp"
#include "model/servers/call.hpp"

namespace locklab::lua51 {

inline constexpr std::uint64_t kOpenTag = 0x7FFC'0000;  // the high half of an open number

constexpr bool is_open(double number) { return std::bit_cast<std::uint64_t>(number) >> 32U == kOpenTag; }
constexpr double open_number(std::uint32_t name) { return std::bit_cast<double>(kOpenTag << 32U | name); }
constexpr std::uint32_t name_of(double open) {
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(open));
}

// All of it may throw Unrepresentable. Any number that it takes or gives may be open or plain.
class OpenValues {
 public:
  virtual ~OpenValues() = default;

  virtual double calculate(Operation operation, double left, double right) = 0;
  virtual bool is_below(double left, double right, bool or_equal) = 0;
  virtual double exact(double number) = 0;
  // None for a text with no open number in it.
  virtual std::optional<double> number_in(std::string_view text) = 0;
  virtual std::string text_of(double number, Notation notation) = 0;
  virtual double number_of(const Reply& integer) = 0;
  virtual Reply reply_of(double number) = 0;

  // One of those has been of use, so the run may depend on more than its texts.
  [[nodiscard]] virtual bool has_computed() const = 0;

  // As in model/open/text_guards.hpp.
  [[nodiscard]] virtual bool is_plain(std::string_view text) const = 0;
  virtual void require_no_seal(std::string_view text) const = 0;
  virtual void require_no_symbol(std::string_view text) const = 0;
  virtual void require_no_look_alike(std::string_view text, std::string_view sources) const = 0;
  virtual void require_known_order(std::string_view first, std::string_view second) const = 0;
  [[nodiscard]] virtual std::string tokens_before(std::string_view text, std::size_t size) const = 0;
};

}  // namespace locklab::lua51
