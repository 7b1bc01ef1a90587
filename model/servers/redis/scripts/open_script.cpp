#include "model/servers/redis/scripts/open_script.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/servers/redis/scripts/scripts.hpp"

namespace locklab::redis {
namespace {

// The open numbers of one run of a script.
class ScriptValues final : public lua51::OpenValues {
 public:
  explicit ScriptValues(locklab::OpenValues& open) : arithmetic_(open.arithmetic), guards_(open.guards) {}

  double calculate(Operation operation, double left, double right) override {
    return value_of(arithmetic().result_of(operation, number_named(left), number_named(right)));
  }
  bool is_below(double left, double right, bool or_equal) override {
    return arithmetic().is_below(number_named(left), number_named(right), or_equal);
  }
  double exact(double number) override { return arithmetic().exact(number_named(number)).offset; }

  std::optional<double> number_in(std::string_view text) override {
    const std::optional<Number> number = Arithmetic::number_in(text);
    return number ? std::optional(value_of(*number)) : std::nullopt;
  }

  std::string text_of(double number, Notation notation) override {
    if (std::optional<std::string> text = arithmetic().text_of(number_named(number), notation)) return *text;
    const double value = exact(number);
    const std::string text =
        notation.kind == Notation::Kind::fixed
            ? fmt::format("{:.{}f}", value, notation.decimals)
            : fmt::format("{:.{}g}", value, notation.kind == Notation::Kind::word ? 17 : 14);
    guards_.require_no_look_alike(text);
    return text;
  }

  double number_of(const Reply& integer) override { return value_of(unseal(integer.bytes)); }

  // Redis cuts off the fraction.
  Reply reply_of(double value) override {
    const Number number = number_named(value);
    const bool rounds_up = number.form != Number::Form::unread && !number.is_whole() &&
                           arithmetic().is_below(number, Number{}, false);
    const Number whole = arithmetic().result_of(rounds_up ? Operation::ceil : Operation::floor, number);
    return whole.is_known() ? Reply::integer(std::llround(whole.offset)) : Reply::open(seal(whole));
  }

  [[nodiscard]] bool has_computed() const override { return has_computed_; }

  [[nodiscard]] bool is_plain(std::string_view text) const override { return guards_.is_plain(text); }
  void require_no_seal(std::string_view text) const override { locklab::require_no_seal(text); }
  void require_no_symbol(std::string_view text) const override { guards_.require_no_symbol(text); }
  void require_no_look_alike(std::string_view text, std::string_view sources) const override {
    guards_.require_no_look_alike(text, sources);
  }
  void require_known_order(std::string_view first, std::string_view second) const override {
    guards_.require_known_order(first, second);
  }
  [[nodiscard]] std::string tokens_before(std::string_view text, std::size_t size) const override {
    return guards_.tokens_before(text, size);
  }

 private:
  Arithmetic& arithmetic() {
    has_computed_ = true;
    return arithmetic_;
  }

  [[nodiscard]] Number number_named(double value) const {
    return lua51::is_open(value) ? numbers_.at(lua51::name_of(value)) : Number::known(value, false);
  }

  double value_of(const Number& number) {
    if (number.is_known()) return number.offset;
    has_computed_ = true;
    numbers_.push_back(number);
    return lua51::open_number(static_cast<std::uint32_t>(numbers_.size() - 1));
  }

  Arithmetic& arithmetic_;
  const TextGuards& guards_;
  std::vector<Number> numbers_;
  bool has_computed_ = false;
};

}  // namespace

Reply run_open_script(Database& database, const std::string& source, lua51::Input input) {
  // Lua would read the digits of a time in the script's own text as a plain number.
  if (has_open_time(source) || !find_seal(source).empty()) database.note_spelling(source);
  ScriptValues values(*database.context().open);
  input.open = &values;
  Reply reply = database.context().scripts.run(source, input);
  if (reply.kind == Reply::Kind::error) database.note_spelling(source);  // it names the script by its hash
  return reply;
}

}  // namespace locklab::redis
