// The one function that a page calls. It reads a request, and tells its answer or what was wrong with it.
#include <algorithm>
#include <charconv>
#include <new>

#include "files/files.hpp"
#include "playground/engine/commands.hpp"
#include "reports/text/terminal.hpp"
#include "sim/run/replay.hpp"

extern "C" void locklab_tell(const char* text, std::size_t size);

namespace locklab::err {

constexpr DiagnosticId<> kRequestFile{"request", "请求"};
constexpr DiagnosticId<> kPageOutOfMemory{
    "the browser has no more memory for it: try fewer clients, faults or attempts",
    "浏览器的内存不够了：请减少客户端、故障或尝试次数"};

}  // namespace locklab::err

namespace locklab::playground {
namespace {

constexpr std::size_t kLargestRequestKib = 512 << 10;

using Answer = Json (*)(const Json&);
constexpr auto kAnswers = std::to_array<std::pair<std::string_view, Answer>>({
    {"catalogue", answer_catalogue},
    {"read", answer_read},
    {"inspect", answer_inspect},
    {"check", answer_check},
    {"test", answer_test},
    {"report", answer_report},
    {"review", answer_review},
    {"explore", answer_explore},
    {"lab", answer_lab},
    {"class", answer_class},
    {"grade", answer_grade},
    {"gradebook", answer_gradebook},
});

Json error_json(const InputError& error, const Json& request) {
  return {{"text", words(plain(error.cause))},
          {"line", line_named_by(error.cause, request.value("design", ""))}};
}

Json last_message(const Json& request) {
  try {
    const auto known =
        std::ranges::find(kAnswers, request.value("command", ""), [](auto it) { return it.first; });
    ensure(known != kAnswers.end(), "a page asks only what the engine answers");
    return {{"answer", known->second(request)}};
  } catch (const MistakenRun& mistake) {
    Json error = error_json(mistake, request);
    error["steps"] = steps_json(mistake.run);
    return {{"error", error}};
  } catch (const InputError& error) {
    return {{"error", error_json(error, request)}};
  } catch (const std::bad_alloc&) {
    return {{"error", error_json(InputError(err::kPageOutOfMemory()), request)}};
  }
}

}  // namespace

int line_named_by(const Diagnostic& mistake, const std::string& file) {
  const std::string text = mistake.in(Language::en);
  int line = 0;
  if (text.starts_with(file + ':'))
    std::from_chars(text.data() + file.size() + 1, text.data() + text.size(), line);
  return line;
}

Json steps_json(const Trace& run) {
  return words({story_text(run, Language::en), story_text(run, Language::zh)});
}

void tell(const Json& message) {
  const std::string text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  locklab_tell(text.data(), text.size());
}

extern "C" void locklab_answer() {
  tell(last_message(Json::parse(read_file("/request.json", err::kRequestFile(), kLargestRequestKib))));
}

}  // namespace locklab::playground
