// The searches as a user gets them with no flag, on the command line and in the playground.
#pragma once
#include "sim/studies/matrix.hpp"

namespace locklab {

// `is_endless` says that endless_request() gave a warning.
CheckOptions usual_check_options(const Scenario& scenario, bool is_endless);

// For the scenario's number of clients, or for any.
Result check_as_asked(const Design& design, const Scenario& scenario, const CheckOptions& options);

MatrixOptions usual_matrix_options();
MatrixOptions usual_review_options();

// Each fault of the first scenario must be able to strike in one of them. Otherwise it is an InputError.
void require_each_fault_can_strike(const std::vector<Scenario>& scenarios);

// A row for each design, and a column for each fault that `given` names, or else for all.
MatrixPlan plan_matrix(const std::vector<Design>& designs, const Settings& given);

}  // namespace locklab
