// The parameters that several commands share, each beside the function that reads it.
#pragma once
#include <optional>

#include "cli/command.hpp"
#include "real/real_replay.hpp"
#include "reports/language.hpp"

namespace locklab::cli {

Parameter design_operand();
Parameter trace_operand();
Parameter json_flag();

Language language(const Arguments& arguments);

Parameter jobs_flag();
int jobs(const Arguments& arguments);

Parameter server_flag();
// Empty without --real.
std::optional<RealReplay> real_replay(const Arguments& arguments);

}  // namespace locklab::cli
