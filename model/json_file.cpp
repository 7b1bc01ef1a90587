#include "model/json_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "model/error.hpp"
#include "model/text.hpp"

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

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
    const std::string_view line = text_.substr(line_start, text_.find('\n', before.size()) - line_start);
    const auto number = std::ranges::count(before, '\n') + 1;
    if (as_utf8(line) != line)
      throw InputError(fmt::format("line {} is not UTF-8: save the file as UTF-8", number));
    throw InputError(
        fmt::format("line {} is not valid JSON at column {}: {}", number, read - line_start, excerpt(line)));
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
  return Json::parse(text);
}

}  // namespace locklab
