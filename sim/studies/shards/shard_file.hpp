// The file of one shard: its own result as JSON, and in the field "shard" what merging needs
// (docs/matrix.md).
#pragma once
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include <functional>
#include "model/support/error.hpp"
#include "model/support/language.hpp"
#include "model/support/text.hpp"
#include "model/trace/trace.hpp"
#include "sim/random/shard.hpp"

namespace locklab::err {

inline constexpr DiagnosticId<2> kDamagedShard{"the shard {0} is damaged, so run it again: {1}",
                                               "分片 {0} 已损坏，请重新运行：{1}"};

}  // namespace locklab::err

namespace locklab {

using Json = nlohmann::ordered_json;

struct ShardFile {
  std::string path;
  Shard shard;
  Json object;

  // All that decides the whole search, and so is the same in every shard of it.
  [[nodiscard]] const Json& search() const { return object.at("shard").at("search"); }

  // Format 1 has run numbers and verdicts that today's searches do not share. Only its question is taken.
  [[nodiscard]] bool is_outdated() const { return !search().contains("format"); }

  // Whatever `reader` finds wrong is blamed on this file.
  template <class Reader>
  auto read(const Reader& reader) const {
    try {
      return reader();
    } catch (const Json::exception& error) {
      refuse(Diagnostic::verbatim(as_utf8(error.what())));
    } catch (const InputError& error) {
      refuse(error.cause);
    }
  }

  [[noreturn]] void refuse(const Diagnostic& cause) const {
    throw InputError(err::kDamagedShard(path, cause));
  }
};

// The value of "shard". Each field of `search` is named for the flag or the operand that sets it.
Json shard_object(std::string_view command, Shard shard, const Json& search);

// Every shard of one search, once, in order. Anything else is an InputError that says what to do.
std::vector<ShardFile> open_shards(const std::vector<std::string>& paths,
                                   const std::function<std::string(const std::string&)>& read);

// A trace file's object, without the events. With no choices, it carries just a design and a scenario.
Json trace_object(const Trace& trace);
Trace trace_from(const Json& object);

// The design and the scenario of a search, with what is left to the search to choose.
Json subject_object(const Design& design, const Scenario& scenario);
Trace subject_from(const Json& object);

// Which of the saved results' properties some run put to the test.
Properties exercised_in(const Json& results);

std::uint64_t whole_number(const Json& value);

}  // namespace locklab
