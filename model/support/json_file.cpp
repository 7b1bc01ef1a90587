#include "model/support/json_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

// What people write that JSON forbids. `before` and `rest` meet at the byte at fault.
std::string_view likely_cause(std::string_view before, std::string_view rest) {
  if ((rest.starts_with('}') || rest.starts_with(']')) && folded(before).ends_with(','))
    return "\nRemove the comma after the last value.";
  if (rest.starts_with('/') || rest.starts_with('#')) return "\nJSON has no comments: remove it.";
  if (rest.starts_with('\'')) return "\nWrite names and text in double quotes.";
  if (static_cast<unsigned char>(rest.front()) >= 0x80)
    return "\nOutside a string, write spaces, quotes and punctuation in ASCII, and not full-width.";
  return "";
}

// JSON has one kind of number, and some programs write 2 as 2.0.
void make_whole_numbers_integers(Json& value) {
  constexpr double kExactUpTo = 0x1p53;
  if (value.is_structured()) std::for_each(value.begin(), value.end(), make_whole_numbers_integers);
  if (!value.is_number_float()) return;
  const double number = value.get<double>();
  if (number != std::trunc(number) || std::abs(number) >= kExactUpTo) return;
  value = number < 0 ? Json(static_cast<std::int64_t>(number)) : Json(static_cast<std::uint64_t>(number));
}

// Reads the text once without keeping it. The library's values recurse on depth, look fields up one by
// one, and silently keep the last of two fields with one name.
class Inspector : public Json::json_sax_t {
 public:
  explicit Inspector(std::string_view text) : text_(text) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!open_.back().insert(name).second)
      throw InputError(fmt::format("the field {} is given twice: remove one", excerpt(name)));
    if (open_.back().size() > kMaxJsonFields)
      throw InputError(fmt::format("an object has more than {} fields, which is the limit", kMaxJsonFields));
    return true;
  }

  // `read` counts the bytes so far, the one at fault included.
  bool parse_error(std::size_t read, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    if (read > text_.size()) throw InputError("the file ends too soon: it was cut short, or is not JSON");
    const std::string_view before = text_.substr(0, read - 1);
    const std::size_t line_start = before.rfind('\n') + 1;
    const std::string_view line =
        text_.substr(line_start, text_.find_first_of("\r\n", before.size()) - line_start);
    const auto number = std::ranges::count(before, '\n') + 1;
    if (as_utf8(line) != line)
      throw InputError(fmt::format("line {} is not UTF-8: save the file as UTF-8", number));
    throw InputError(fmt::format("line {} is not valid JSON at column {}: {}{}", number, read - line_start,
                                 excerpt(line), likely_cause(before, text_.substr(before.size()))));
  }

 private:
  bool open() {
    if (open_.size() == kMaxJsonDepth)
      throw InputError(fmt::format("values are nested more than {} deep, which is the limit", kMaxJsonDepth));
    open_.emplace_back();
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::vector<std::set<std::string>> open_;  // the fields so far of each object or list that has not ended
};

}  // namespace

Json parse_json_file(std::string_view text) {
  if (text.empty()) throw InputError("the file is empty");
  if (text.size() > kMaxJsonBytes)
    throw InputError(fmt::format("the file is larger than {} MiB, which is the limit", kMaxJsonBytes >> 20U));
  // The library takes a zero byte for the end of the text.
  if (text.find('\0') != std::string_view::npos)
    throw InputError("the file holds zero bytes, so it is UTF-16 or not text: save it as UTF-8");
  Inspector inspector(text);
  Json::sax_parse(text, &inspector);
  Json root = Json::parse(text);
  make_whole_numbers_integers(root);
  return root;
}

}  // namespace locklab
