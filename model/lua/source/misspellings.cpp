#include "model/lua/source/misspellings.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "model/lua/source/source_text.hpp"
#include "model/spec/vocabulary.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kCheckSpelling{
    "check its spelling, and that a local of that name is declared above and in scope",
    "请检查拼写，以及 local 的作用范围。"};
constexpr DiagnosticId<> kOnlyInScripts{"only the text of an EVAL script has it", "只有 EVAL 脚本里才有它"};
constexpr DiagnosticId<1> kDivides{"// divides, and {0}", "// 表示整除。{0}"};
constexpr DiagnosticId<2> kUnsetGlobal{"{0} is never given a value, and is no part of the API: {1}",
                                       "{0}：这个名字从未被赋值，也不属于 API。{1}"};
constexpr DiagnosticId<2> kNeverUsed{
    "nothing uses {0}, so locklab would ignore it: did you mean {1}?",
    "没有代码用到 {0}。locklab 只认拼写正确的全局名字，因此会忽略这个定义。是不是想写 {1}？"};
constexpr DiagnosticId<2> kUnsetField{"lock.{0} is never given a value, so it is nil: did you mean lock.{1}?",
                                      "lock.{0} 从未被赋值，所以它是 nil：是不是想写 lock.{1}？"};
constexpr DiagnosticId<1> kCountsFromOne{"Lua counts from 1, so {0}[0] is nil: the first is {0}[1]",
                                         "Lua 从 1 开始计数，所以 {0}[0] 是 nil：第一个是 {0}[1]"};
constexpr DiagnosticId<1> kIsLocal{"{0} is local, so locklab would ignore it: remove the word local",
                                   "{0} 是局部的。locklab 只认全局名字，因此会忽略这个定义：请去掉 local。"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr auto kLookedFor = std::to_array<std::string_view>(
    {"acquire", "release", "request", "purchase", "setup", "invariant", "design"});

// What other languages, and Redis scripts, call things.
constexpr auto kOtherNames = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"null", "nil"}, {"none", "nil"}, {"undefined", "nil"}, {"unpack", "table.unpack"}});

struct Word {
  std::string_view name;
  std::string_view owner;  // if it is a field
  bool is_set = false;     // or may be
};

std::vector<Word> words_in(std::string_view code) {
  const auto is_letter = [](unsigned char it) { return std::isalnum(it) != 0 || it == '_'; };
  std::vector<Word> words;
  for (auto end = code.begin(); end != code.end();) {
    const auto begin = std::find_if(end, code.end(), is_letter);
    if (begin == code.end()) break;
    const bool is_field = !words.empty() && std::string_view(end, begin) == ".";
    end = std::find_if_not(begin, code.end(), is_letter);
    // In `lock.a, lock.b = 1, 2` only names, dots and commas come before the sign.
    const auto sign = std::find_if(
        end, code.end(), [&](char it) { return !is_letter(it) && it != '.' && it != ',' && it != ' '; });
    const std::string_view rest(sign, code.end());
    const bool is_set = (rest.starts_with('=') && !rest.starts_with("==")) ||
                        (is_field && words.size() > 1 && words[words.size() - 2].name == "function");
    words.push_back({{begin, end}, is_field ? words.back().name : "", is_set});
  }
  return words;
}

class SpellChecker {
 public:
  SpellChecker(const CompiledDesign& design, std::string_view source, const std::set<std::string>& api)
      : design_(design), api_(api), lines_(lexed_lines(source)) {
    for (const LexedLine& line : lines_) {
      for (const std::string_view name : names_in(line.code)) ++mentions_[name];
      for (const Word& word : words_in(line.code)) {
        if (word.is_set) fields_.insert(word.name);
      }
      for (const Word& word : words_in(line.strings)) fields_.insert(word.name);
    }
    for (const GlobalUse& use : design.code.globals) {
      if (use.address >= design.design_address) uses_.push_back(use);
    }
    std::ranges::stable_sort(uses_, {}, [&](const GlobalUse& use) { return line_of(use); });
    for (const GlobalUse& use : uses_) (use.written ? written_ : read_).insert(use.name);
  }

  void run() const {
    for (int number = 1; const LexedLine& line : lines_) {
      check_indexes(line, number);
      check_fields(line, number++);
    }
    // It may then set any global under a name that it computes.
    if (mentions_.contains("_G") || mentions_.contains("_ENV") ||
        design_.code.last_use_of_env >= design_.design_address)
      return;
    for (const GlobalUse& use : uses_) use.written ? check_definition(use) : check_reading(use);
    for (const std::string_view name : kLookedFor) check_not_local(name);
  }

 private:
  [[nodiscard]] int line_of(const GlobalUse& use) const {
    return design_.code.instructions[use.address].line;
  }

  [[nodiscard]] std::string_view nearest_known(const std::string& name) const {
    for (const auto& [other, ours] : kOtherNames) {
      if (folded(name) == other) return ours;
    }
    std::vector<std::string_view> known{"true", "false", "nil"};
    known.insert(known.end(), api_.begin(), api_.end());
    for (const auto& [word, count] : mentions_) {
      if (word != name) known.push_back(word);
    }
    return nearest(name, known);
  }

  // As in `if DEBUG then`, or `count or 0`.
  [[nodiscard]] bool is_tested(const GlobalUse& use) const {
    const Instruction& reading = design_.code.instructions[use.address];
    const Instruction& next = design_.code.instructions[use.address + 1];
    return next.op() == Op::testset ? next.b() == reading.a()
                                    : next.op() == Op::test && next.a() == reading.a();
  }

  // A setting that is off, or the `unpack or table.unpack` of code that also runs in Lua 5.1.
  [[nodiscard]] bool is_switch(const GlobalUse& use) const {
    const bool capitals = std::ranges::none_of(use.name, [](char c) { return c >= 'a' && c <= 'z'; });
    return is_tested(use) && (use.name == "unpack" || (capitals && !mentions_.contains(folded(use.name))));
  }

  void check_reading(const GlobalUse& use) const {
    if (written_.contains(use.name) || api_.contains(use.name) || is_withheld(use.name)) return;
    if (std::ranges::count(kLookedFor, use.name) > 0 || is_switch(use)) return;
    const std::string& code = lines_.at(line_of(use) - 1).code;
    const std::string_view near = nearest_known(use.name);
    Diagnostic cure = err::kCheckSpelling();
    if (!near.empty()) cure = err::kDidYouMean(near);
    if (code.find("//") < code.rfind(use.name)) cure = err::kDivides(err::kLuaComment());
    if (use.name == "KEYS" || use.name == "ARGV") cure = err::kOnlyInScripts();
    throw DesignMistake(err::kUnsetGlobal(use.name, cure), line_of(use));
  }

  void check_definition(const GlobalUse& use) const {
    const std::string_view meant = read_.contains(use.name) ? "" : nearest(use.name, kLookedFor);
    if (meant.empty() || written_.contains(std::string(meant))) return;
    // A counter named `requests` is no typo.
    const Op made_by = design_.code.instructions[use.address - 1].op();
    if (made_by != Op::closure && meant != "design") return;
    throw DesignMistake(err::kNeverUsed(use.name, meant), line_of(use));
  }

  static void check_indexes(const LexedLine& line, int number) {
    for (const std::string_view list : {"KEYS", "ARGV"}) {
      const std::string script = line.strings.substr(0, line.strings.find("--"));
      if (script.find(std::string(list) + "[0]") != std::string::npos)
        throw DesignMistake(err::kCountsFromOne(list), number);
    }
  }

  // Only a near miss of a field that has a value, since a flag may well be left unset.
  void check_fields(const LexedLine& line, int number) const {
    for (const Word& word : words_in(line.code)) {
      if (word.owner != "lock" || word.is_set || fields_.contains(word.name)) continue;
      const std::vector<std::string_view> known(fields_.begin(), fields_.end());
      const auto same = std::ranges::find(known, folded(word.name), folded);
      const std::string_view meant = same != known.end()    ? *same
                                     : word.name.size() > 3 ? nearest(word.name, known)
                                                            : "";
      if (!meant.empty()) throw DesignMistake(err::kUnsetField(word.name, meant), number);
    }
  }

  void check_not_local(std::string_view name) const {
    const auto found = mentions_.find(name);
    if (found == mentions_.end() || found->second > 1) return;
    for (int number = 1; const LexedLine& line : lines_) {
      std::vector<std::string_view> names = names_in(line.code);
      std::erase(names, "function");
      if (names.size() > 1 && names[0] == "local" && names[1] == name) {
        throw DesignMistake(err::kIsLocal(name), number);
      }
      ++number;
    }
  }

  const CompiledDesign& design_;
  const std::set<std::string>& api_;
  std::vector<LexedLine> lines_;
  std::map<std::string_view, int> mentions_;
  std::set<std::string_view> fields_{"key",     "ttl",  "retry",   "work",   "attempts", "replicas",
                                     "holders", "user", "product", "shared", "token",    "fence"};
  std::vector<GlobalUse> uses_;
  std::set<std::string> read_;
  std::set<std::string> written_;
};

}  // namespace

void refuse_misspellings(const CompiledDesign& design, std::string_view source,
                         const std::set<std::string>& api) {
  SpellChecker(design, source, api).run();
}

bool is_withheld(std::string_view name) {
  constexpr auto kWithheld = std::to_array<std::string_view>(
      {"collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "loadstring", "os",
       "package", "require", "warn", "getfenv", "setfenv"});
  return std::ranges::count(kWithheld, name) > 0;
}

}  // namespace locklab
