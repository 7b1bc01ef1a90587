#include "files/inputs.hpp"

#include <filesystem>

#include "files/files.hpp"
#include "model/support/error.hpp"
#include "model/support/json_file.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kDesignIsAFile{
    "there is no built-in design named {0}: if that file is a design, write {1}",
    "没有名为 {0} 的内置设计：如果那个文件是设计，请写 {1}"};
constexpr DiagnosticId<1> kNoStarter{"the lab {0} has no starter: give it a field named starter",
                                     "实验 {0} 没有起始代码：请给它加上 starter 字段"};
constexpr DiagnosticId<> kDesignFile{"design", "设计"};
constexpr DiagnosticId<> kLabFile{"lab", "实验"};
constexpr DiagnosticId<> kTraceFile{"trace", "轨迹"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr std::size_t kTraceLimitKib = kMaxJsonBytes / 1024;

const BuiltIn& built_in(const std::string& name) {
  try {
    return find_built_in(name);
  } catch (const InputError&) {
    for (const std::string& path : {name + ".lua", "./" + name}) {
      if (std::error_code error; std::filesystem::is_regular_file(path, error)) {
        throw InputError(err::kDesignIsAFile(name, path));
      }
    }
    throw;
  }
}

}  // namespace

bool names_a_file(const std::string& design) {
  return folded(design).ends_with(".lua") || design.find('/') != std::string::npos;
}

Design open_design(const std::string& design) {
  if (names_a_file(design)) {
    return load_design(std::filesystem::path(design).stem(), design, read_design_file(design));
  }
  return open_built_in(built_in(design));
}

std::string read_design_file(const std::string& path) {
  return read_file(path, err::kDesignFile(), kDesignLimitKib);
}

Lab open_lab(const std::string& lab) {
  if (folded(lab).ends_with(".json"))
    return parse_lab(std::filesystem::path(lab).stem(), read_file(lab, err::kLabFile(), kDesignLimitKib),
                     lab);
  const BuiltInLab& entry = find_lab(lab);
  Lab built = parse_lab(std::string(entry.name), entry.checks, entry.name);
  built.starter = entry.starter;
  return built;
}

std::string starter_of(const Lab& lab) {
  if (lab.starter.empty()) throw InputError(err::kNoStarter(lab.file));
  if (folded(lab.starter).ends_with(".lua") && lab.starter.find('\n') == std::string::npos)
    return read_design_file(std::filesystem::path(lab.file).parent_path() / lab.starter);
  return lab.starter.ends_with('\n') ? lab.starter : lab.starter + '\n';
}

Trace open_trace(const std::string& path) {
  return parse_trace(read_file(path, err::kTraceFile(), kTraceLimitKib), path);
}

}  // namespace locklab
