#include "model/lua/source/compiled_design.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <mutex>
#include "model/lua/source/counters.hpp"
#include "model/support/embedded.hpp"
#include "model/support/text.hpp"

namespace locklab {

std::span<const EmbeddedFile> runtime_files();

namespace {

// Editors add a byte-order mark, which Lua skips only in files that it opens itself.
std::string_view without_mark(std::string_view source) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return source.starts_with(kMark) ? source.substr(kMark.size()) : source;
}

// Lua puts these on lines such as a lone `end`, or passes over them without calling the hook.
bool is_glue(Op op) {
  return op == Op::jmp || op == Op::return0 || op == Op::close || op == Op::varargprep ||
         op == Op::extraarg || op == Op::forloop || op == Op::tforcall || op == Op::tforloop ||
         (op >= Op::mmbin && op <= Op::mmbink);
}

// That of the client, or of Redis, perhaps from a script.
bool names_wall_clock(const std::string& text) {
  const std::string word = folded(text);
  return text == "now" || word == "time" || word.find("'time'") != std::string::npos ||
         word.find("\"time\"") != std::string::npos;
}

// It is many times the size of a design, and one command may compile hundreds of those.
const CompiledRuntime& runtime_for(Values values) {
  static std::mutex mutex;
  static std::map<Values, CompiledRuntime> compiled;
  const std::scoped_lock lock(mutex);
  return compiled.try_emplace(values, values).first->second;
}

}  // namespace

CompiledRuntime::CompiledRuntime(Values seen_as) : values(seen_as) {
  for (const EmbeddedFile& part : runtime_files()) {
    if (part.name.starts_with("open_") && !opens_times()) continue;
    runtime_chunks.push_back(values == Values::exact ? compile_stripped(part.text, "runtime")
                                                     : code.add(part.text, "runtime"));
  }
  runtime_end = static_cast<int>(code.instructions.size());
  code.texts.clear();
  if (values != Values::exact)
    shapes.of_runtime = std::make_shared<std::vector<FrameShape>>(frame_shapes(code, 0));
}

CompiledDesign::CompiledDesign(const Design& design, Values seen_as, Estimates allowed)
    : CompiledRuntime(runtime_for(seen_as)),
      file(design.file),
      instructions_left(design.instructions_left),
      estimates(std::move(allowed)) {
  if (design.harness) harness_chunk = code.add(*design.harness, "harness");
  design_address = static_cast<int>(code.instructions.size());
  design_chunk = code.add(without_mark(design.source), "design");
  texts = std::exchange(code.texts, {});
  guards = {renames_tokens(), std::ranges::any_of(texts, names_wall_clock)};
  if (opens_times()) mark_counters(code, design_address);
  if (values != Values::exact) shapes.of_design = frame_shapes(code, runtime_end);
}

bool CompiledDesign::calls_acquire() const {
  const auto may_reach_it = [this](const GlobalUse& use) {
    return use.address >= design_address && !use.written && (use.name == "acquire" || use.name == "_G");
  };
  return harness_chunk || code.last_use_of_env >= design_address ||
         std::ranges::any_of(code.globals, may_reach_it);
}

std::vector<int> dead_lines(const CompiledDesign& design, const std::vector<bool>& ran) {
  std::map<int, bool> line_ran;
  for (const Prototype& function : design.code.prototypes) {
    if (function.address < design.design_address) continue;
    // The last instruction is the return that Lua adds to every function.
    for (int address = function.address + 1; address < function.address + function.size; ++address) {
      const Instruction& instruction = design.code.instructions[address];
      if (ran[address] || !is_glue(instruction.op())) line_ran[instruction.line] |= ran[address];
    }
  }
  std::vector<int> lines;
  for (const auto& [line, has_run] : line_ran) {
    if (!has_run) lines.push_back(line);
  }
  return lines;
}

}  // namespace locklab
