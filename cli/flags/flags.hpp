// The parameters that several commands share, each beside the function that reads it.
#pragma once
#include <initializer_list>
#include <optional>

#include "cli/parsing/command.hpp"
#include "model/support/language.hpp"
#include "real/replay/real_replay.hpp"
#include "sim/random/shard.hpp"

namespace locklab::cli {

Parameter design_operand();
Parameter trace_operand();
Parameter json_flag();
Parameter junit_flag();
Parameter counterexample_trace_flag();
Parameter counterexample_page_flag();

Language language(const Arguments& arguments);

Parameter jobs_flag();
int jobs(const Arguments& arguments);

// Each is empty without its flag.
std::optional<std::uint64_t> given_runs(const Arguments& arguments);
std::optional<std::uint64_t> given_seed(const Arguments& arguments);

Parameter shard_flag();
// It refuses the flags in `for_merge`, which only the whole result can serve.
std::optional<Shard> given_shard(const Arguments& arguments,
                                 std::initializer_list<std::string_view> for_merge);

Parameter server_flag();
Parameter database_flag();
real::DatabaseKind given_database(const Arguments& arguments);
// Empty without --real.
std::optional<RealReplay> real_replay(const Arguments& arguments);

}  // namespace locklab::cli
