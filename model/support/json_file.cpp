#include "model/support/json_file.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kFieldTwice{"the field {0} is given twice: remove one",
                                      "字段 {0} 出现了两次：请删掉一个"};
constexpr DiagnosticId<1> kTooManyFields{"an object has more than {0} fields, which is the limit",
                                         "某个对象的字段超过了 {0} 个的上限"};
constexpr DiagnosticId<> kJsonCutShort{"the file ends too soon: it was cut short, or is not JSON",
                                       "文件过早结束：它被截断了，或者不是 JSON"};
constexpr DiagnosticId<1> kLineNotUtf8{"line {0} is not UTF-8: save the file as UTF-8",
                                       "第 {0} 行不是 UTF-8：请把文件另存为 UTF-8"};
constexpr DiagnosticId<4> kBadJson{"line {0} is not valid JSON at column {1}: {2}{3}",
                                   "第 {0} 行第 {1} 列不是合法的 JSON：{2}{3}"};
constexpr DiagnosticId<1> kJsonTooDeep{"values are nested more than {0} deep, which is the limit",
                                       "嵌套超过了 {0} 层的上限"};
constexpr DiagnosticId<> kEmptyFile{"the file is empty", "文件是空的"};
constexpr DiagnosticId<1> kJsonTooLarge{"the file is larger than {0} MiB, which is the limit",
                                        "文件超过了 {0} MiB 的上限"};
constexpr DiagnosticId<> kZeroBytes{
    "the file holds zero bytes, so it is UTF-16 or not text: save it as UTF-8",
    "文件里有零字节，所以它是 UTF-16 或不是文本：请另存为 UTF-8"};
constexpr DiagnosticId<> kTrailingComma{"\nRemove the comma after the last value.",
                                        "\n请删掉最后一个值后面的逗号。"};
constexpr DiagnosticId<> kJsonComment{"\nJSON has no comments: remove it.", "\nJSON 没有注释：请删掉它。"};
constexpr DiagnosticId<> kSingleQuotes{"\nWrite names and text in double quotes.",
                                       "\n名字和文本请用双引号。"};
constexpr DiagnosticId<> kFullWidthJson{
    "\nOutside a string, write spaces, quotes and punctuation in ASCII, and not full-width.",
    "\n字符串之外的空格、引号和标点请用半角，不要用全角。"};

}  // namespace locklab::err

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

// What people write that JSON forbids. `before` and `rest` meet at the byte at fault.
Diagnostic likely_cause(std::string_view before, std::string_view rest) {
  if ((rest.starts_with('}') || rest.starts_with(']')) && folded(before).ends_with(','))
    return err::kTrailingComma();
  if (rest.starts_with('/') || rest.starts_with('#')) return err::kJsonComment();
  if (rest.starts_with('\'')) return err::kSingleQuotes();
  if (static_cast<unsigned char>(rest.front()) >= 0x80) return err::kFullWidthJson();
  return {};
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
    if (!open_.back().insert(name).second) throw InputError(err::kFieldTwice(excerpt(name)));
    if (open_.back().size() > kMaxJsonFields) throw InputError(err::kTooManyFields(kMaxJsonFields));
    return true;
  }

  // `read` counts the bytes so far, the one at fault included.
  bool parse_error(std::size_t read, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    if (read > text_.size()) throw InputError(err::kJsonCutShort());
    const std::string_view before = text_.substr(0, read - 1);
    const std::size_t line_start = before.rfind('\n') + 1;
    const std::string_view line =
        text_.substr(line_start, text_.find_first_of("\r\n", before.size()) - line_start);
    const auto number = std::ranges::count(before, '\n') + 1;
    if (as_utf8(line) != line) throw InputError(err::kLineNotUtf8(number));
    throw InputError(err::kBadJson(number, read - line_start, excerpt(line),
                                   likely_cause(before, text_.substr(before.size()))));
  }

 private:
  bool open() {
    if (open_.size() == kMaxJsonDepth) throw InputError(err::kJsonTooDeep(kMaxJsonDepth));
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
  if (text.empty()) throw InputError(err::kEmptyFile());
  if (text.size() > kMaxJsonBytes) throw InputError(err::kJsonTooLarge(kMaxJsonBytes >> 20U));
  // The library takes a zero byte for the end of the text.
  if (text.find('\0') != std::string_view::npos) throw InputError(err::kZeroBytes());
  Inspector inspector(text);
  Json::sax_parse(text, &inspector);
  Json root = Json::parse(text);
  make_whole_numbers_integers(root);
  return root;
}

}  // namespace locklab
