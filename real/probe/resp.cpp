#include "real/probe/resp.hpp"

#include <charconv>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNotResp{
    "the program sent what is not Redis's protocol ({0}): LOCKLAB_REDIS takes no TLS",
    "程序发出的不是 Redis 协议（{0}）：LOCKLAB_REDIS 不支持 TLS"};
constexpr DiagnosticId<1> kFrameTooLarge{"a command or a reply has over {0} MiB, which is the limit",
                                         "某条命令或回复超过了 {0} MiB 的上限"};

}  // namespace locklab::err

namespace locklab::probe {
namespace {

class FrameReader {
 public:
  explicit FrameReader(std::string_view bytes) : all_(bytes), rest_(bytes) {}

  std::optional<Reply> value(int depth = 0) {
    constexpr int kDeepest = 64;
    const std::optional<std::string_view> header = line();
    if (!header) return std::nullopt;
    if (header->empty() || depth > kDeepest) refuse();
    const std::string_view body = header->substr(1);
    switch (const char type = header->front()) {
      case '+':
        return Reply::status(std::string(body));
      case '-':
        return Reply::error(std::string(body));
      case ':':
        return Reply::integer(number(body));
      case '#':
        return Reply::integer(body == "t" ? 1 : 0);
      case '_':
        return Reply{};
      case ',':
      case '(':
        return Reply::text(std::string(body));
      case '$':
      case '=':
      case '!':
        return blob(size(body), type == '!' ? Reply::Kind::error : Reply::Kind::text);
      case '*':
      case '~':
      case '>':
        return list(size(body), depth);
      case '%':
        return list(2 * size(body), depth);
      case '|':  // attributes, which stand before a reply
        return list(2 * size(body), depth) ? value(depth + 1) : std::nullopt;
      default:
        refuse();
    }
  }

  std::optional<Reply> line_of_words() {
    const std::optional<std::string_view> text = line();
    if (!text) return std::nullopt;
    Reply words = Reply::array({});
    for (const std::string_view word : split(*text, ' ')) {
      if (!word.empty()) words.items.push_back(Reply::text(std::string(word)));
    }
    return words;
  }

  std::optional<Frame> frame(std::optional<Reply> read, std::string_view& bytes) const {
    if (!read && all_.size() > kLargestFrame) too_large();
    if (!read) return std::nullopt;
    bytes = rest_;
    return Frame{std::string(all_.substr(0, all_.size() - rest_.size())), std::move(*read),
                 all_.starts_with('>')};
  }

  [[noreturn]] void refuse() const { throw InputError(err::kNotResp(excerpt(all_))); }

 private:
  [[noreturn]] static void too_large() { throw InputError(err::kFrameTooLarge(kLargestFrame >> 20U)); }

  std::optional<std::string_view> line() {
    const std::size_t end = rest_.find('\n');
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text.ends_with('\r') ? text.substr(0, end - 1) : text;
  }

  [[nodiscard]] std::int64_t number(std::string_view digits) const {
    std::int64_t read = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), read);
    if (error != std::errc{} || end != digits.end()) refuse();
    return read;
  }

  // -1 stands for nil.
  [[nodiscard]] std::int64_t size(std::string_view digits) const {
    const std::int64_t read = std::max<std::int64_t>(number(digits), -1);
    if (read > std::int64_t{kLargestFrame}) too_large();
    return read;
  }

  std::optional<Reply> blob(std::int64_t length, Reply::Kind kind) {
    constexpr std::int64_t kLongestKept = 4096;
    if (length < 0) return Reply{};
    if (std::ssize(rest_) < length + 2) return std::nullopt;
    Reply reply{.kind = kind, .bytes = std::string(rest_.substr(0, std::min(length, kLongestKept)))};
    rest_.remove_prefix(length + 2);
    return reply;
  }

  std::optional<Reply> list(std::int64_t count, int depth) {
    if (count < 0) return Reply{};
    Reply reply = Reply::array({});
    while (std::ssize(reply.items) < count) {
      std::optional<Reply> item = value(depth + 1);
      if (!item) return std::nullopt;
      reply.items.push_back(std::move(*item));
    }
    return reply;
  }

  std::string_view all_;
  std::string_view rest_;
};

}  // namespace

Words Frame::words() const {
  Words all;
  for (const Reply& item : value.items) all.push_back(item.bytes);
  return all;
}

std::optional<Frame> take_reply(std::string_view& bytes) {
  FrameReader reader(bytes);
  return reader.frame(reader.value(), bytes);
}

std::optional<Frame> take_command(std::string_view& bytes) {
  constexpr char kTlsHandshake = 0x16;
  FrameReader reader(bytes);
  if (bytes.starts_with(kTlsHandshake)) reader.refuse();
  return reader.frame(bytes.starts_with('*') ? reader.value() : reader.line_of_words(), bytes);
}

}  // namespace locklab::probe
