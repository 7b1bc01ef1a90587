#include "model/trace/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "model/support/error.hpp"
#include "model/support/json_file.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"
#include "model/trace/event_json.hpp"
#include "model/trace/probe_events.hpp"
#include "model/trace/trace_field.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kNewerFormat{
    "it has format {0}, and this locklab reads format {1}: use a newer locklab",
    "它的格式是 {0}，而这个 locklab 只能读到格式 {1}：请使用更新的 locklab"};
constexpr DiagnosticId<> kNoTrace{"it has no format or no choices: give a file that was written by --trace",
                                  "它没有 format 或没有 choices：请给出由 --trace 写出的文件"};
constexpr DiagnosticId<2> kCannotReadTrace{"cannot read the trace {0}: {1}", "无法读取轨迹 {0}：{1}"};
constexpr DiagnosticId<> kHexPairs{"pairs of hexadecimal digits", "成对的十六进制数字"};
constexpr DiagnosticId<1> kAMove{"a move ({0})", "一种走法（{0}）"};

}  // namespace locklab::err

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

// ---- Writing ----

// A string, or {"hex": ...} for bytes that a JSON string cannot hold.
Json bytes_json(std::string_view bytes) {
  if (as_utf8(bytes) == bytes) return bytes;
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return {{"hex", hex}};
}

// Joined by line feeds, the lines are the source again.
Json source_json(std::string_view source) {
  Json lines = Json::array();
  for (const std::string_view line : split(source, '\n')) lines.push_back(bytes_json(line));
  return lines;
}

Json choice_json(const TimedChoice& timed) {
  const Choice& choice = timed.choice;
  const MoveForm& form = form_of(choice.move);
  Json object{{"at", timed.at.time_since_epoch().count()}, {"move", form.name}};
  if (names_client(choice.move)) object["client"] = std::string(1, letter(choice.thread.client));
  if (form.thread) object["thread"] = choice.thread.slot + 1;
  if (form.node) object["node"] = node_json(choice.node);
  if (form.replica) object["replica"] = choice.replica + 1;
  if (form.message) object["message"] = choice.message + 1;
  if (form.drift) object["drift"] = static_cast<int>(choice.drift);
  if (form.amount) object["amount"] = choice.amount.count();
  if (!timed.draws.empty()) object["draws"] = timed.draws;
  return object;
}

// A list with one item a line, whose key stands `indent` spaces in.
std::string list_text(const Json& items, int indent) {
  std::string text;
  for (const Json& item : items)
    text += fmt::format("{}\n{:{}}{}", text.empty() ? "" : ",", "", indent + 2, item.dump());
  return text.empty() ? "[]" : fmt::format("[{}\n{:{}}]", text, "", indent);
}

std::string design_text(const Design& design) {
  const std::string harness =
      design.harness ? ",\n    \"harness\": " + list_text(source_json(*design.harness), 4) : "";
  return fmt::format("\"design\": {{\n    \"name\": {},\n    \"file\": {},\n    \"source\": {}{}\n  }}",
                     bytes_json(design.name).dump(), bytes_json(design.file).dump(),
                     list_text(source_json(design.source), 4), harness);
}

std::string probe_text(const ClientProgram& program, const Trace& trace) {
  Json probe{{"command", Json::array()},
             {"real_time", program.real_time},
             {"server", {{"name", as_utf8(trace.ran_on.first)}, {"version", as_utf8(trace.ran_on.second)}}}};
  for (const std::string& word : program.command) probe["command"].push_back(bytes_json(word));
  if (program.keys) {
    probe["keys"] = Json::array();
    for (const std::string& key : *program.keys) probe["keys"].push_back(bytes_json(key));
    probe["keys_are_given"] = program.keys_are_given;
  }
  return "\"probe\": " + probe.dump();
}

std::string loop_text(const Trace& trace) {
  if (!trace.loop) return "";
  const Json loop{{"from", trace.loop->first_choice + 1}, {"period", trace.loop->period.count()}};
  return fmt::format("\n  \"loop\": {},", loop.dump());
}

// ---- Reading ----

std::string read_bytes(const Field& field) {
  if (!field.has("hex")) return field.text();
  const std::string hex = field["hex"].text();
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    const std::string_view pair = std::string_view(hex).substr(i, 2);
    std::uint8_t byte = 0;
    if (std::from_chars(pair.data(), pair.data() + pair.size(), byte, 16).ptr - pair.data() != 2)
      field["hex"].refuse(err::kHexPairs());
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string read_source(const Field& field) {
  std::vector<std::string> lines;
  field.each([&](const Field& line) { lines.push_back(read_bytes(line)); });
  return fmt::format("{}", fmt::join(lines, "\n"));
}

Move read_move(const Field& field) {
  const std::string text = field.text();
  std::vector<std::string_view> names;
  for (const MoveForm& form : kMoveForms) {
    if (form.name == text) return static_cast<Move>(names.size());
    names.push_back(form.name);
  }
  field.refuse(err::kAMove(suggest(text, names)));
}

NodeId read_node(const Field& field, const Scenario& scenario) {
  for (const ServiceInfo& service : kServices) {
    if (service.server && field.json() == node_json(*service.server)) return *service.server;
  }
  return NodeId{field.ordinal(scenario.nodes)};
}

TimedChoice read_choice(const Field& field, const Scenario& scenario, Instant earliest) {
  constexpr int kSlots = std::numeric_limits<decltype(ThreadId::slot)>::max() + 1;
  TimedChoice timed;
  timed.at = Instant{Millis{field["at"].integer(earliest.time_since_epoch().count(), kMostMillis)}};
  Choice& choice = timed.choice;
  choice.move = read_move(field["move"]);
  const MoveForm& form = form_of(choice.move);
  if (names_client(choice.move)) choice.thread.client = read_client(field["client"], scenario);
  if (form.thread) choice.thread.slot = field["thread"].ordinal(kSlots);
  if (form.node) choice.node = read_node(field["node"], scenario);
  if (form.replica) choice.replica = field["replica"].ordinal(scenario.replicas);
  if (form.message) choice.message = field["message"].ordinal(kSlots);
  if (form.drift) choice.drift = static_cast<Drift>(field["drift"].integer(-9'999, 9'999));
  if (form.amount) choice.amount = Millis{field["amount"].integer(-kMostMillis, kMostMillis)};
  if (field.has("draws"))
    field["draws"].each([&](const Field& draw) { timed.draws.push_back(draw.integer()); });
  return timed;
}

void check_format(const Field& root) {
  if (root.has("format") && root["format"].integer(1, std::numeric_limits<int>::max()) > kTraceFormat)
    throw InputError(err::kNewerFormat(root["format"].integer(), kTraceFormat));
  if (!root.has("format") || !root.has("choices")) throw InputError(err::kNoTrace());
}

void read_probe(const Field& root, Trace& trace) {
  const Field probe = root["probe"];
  ClientProgram program{.real_time = probe["real_time"].flag()};
  probe["command"].each([&](const Field& word) { program.command.push_back(read_bytes(word)); });
  if (probe.has("keys")) {
    std::vector<std::string>& keys = program.keys.emplace();
    probe["keys"].each([&](const Field& key) { keys.push_back(read_bytes(key)); });
    program.keys_are_given = probe["keys_are_given"].flag();
  }
  trace.design = design_of_program(std::move(program));
  trace.ran_on = {probe["server"]["name"].text(), probe["server"]["version"].text()};
  trace.events = read_probe_events(root["events"], trace.scenario, trace.property);
}

Trace read_trace(const Field& root) {
  check_format(root);
  Trace trace{.format = static_cast<int>(root["format"].integer())};
  Settings settings = settings_from_json(root["scenario"].json());
  if (trace.format == 1) settings["isolation"] = name(Isolation::read_committed);  // it had no other
  trace.scenario = make_scenario(settings);
  if (!root["property"].json().is_null()) trace.property = parse_property(root["property"].text());
  root["choices"].each([&](const Field& choice) {
    const Instant earliest = trace.choices.empty() ? Instant{} : trace.choices.back().at;
    trace.choices.push_back(read_choice(choice, trace.scenario, earliest));
  });
  if (root.has("loop")) {
    trace.loop = {
        static_cast<std::size_t>(root["loop"]["from"].integer(1, std::ssize(trace.choices) + 1) - 1),
        Millis{root["loop"]["period"].integer(0, kMostMillis)}};
  }
  if (root.has("probe")) {
    read_probe(root, trace);
    return trace;
  }
  const Field design = root["design"];
  trace.design =
      load_design(read_bytes(design["name"]), read_bytes(design["file"]), read_source(design["source"]),
                  design.has("harness") ? std::optional(read_source(design["harness"])) : std::nullopt);
  return trace;
}

nlohmann::ordered_json saved_scenario(const Trace& trace) {
  nlohmann::ordered_json scenario = scenario_json(trace.scenario);
  if (trace.format == 1) scenario.erase("isolation");
  return scenario;
}

}  // namespace

Faults faults_in(const Trace& run) {
  Faults struck;
  for (const TimedChoice& step : run.choices) {
    if (const std::optional<Fault> fault = fault_of(step.choice.move); fault && is_stroke(step.choice.move))
      struck.add(*fault);
  }
  return struck;
}

std::string trace_text(const Trace& trace) {
  Json choices = Json::array();
  for (const TimedChoice& choice : trace.choices) choices.push_back(choice_json(choice));
  Json events = Json::array();
  for (const Event& event : trace.events) events.push_back(event_json(event));
  const Json property = trace.property ? Json(name(*trace.property)) : Json();

  constexpr std::string_view kLayout = R"({{
  "format": {},
  "property": {},
  "scenario": {},
  {},
  "choices": {},{}
  "events": {}
}}
)";
  return fmt::format(
      kLayout, trace.format, property.dump(), saved_scenario(trace).dump(),
      trace.design.program ? probe_text(*trace.design.program, trace) : design_text(trace.design),
      list_text(choices, 2), loop_text(trace), list_text(events, 2));
}

Trace parse_trace(std::string_view text, std::string_view file) {
  try {
    return read_trace(Field(parse_json_file(text), ""));
  } catch (const InputError& error) {
    throw InputError(err::kCannotReadTrace(file, error.cause));
  }
}

}  // namespace locklab
