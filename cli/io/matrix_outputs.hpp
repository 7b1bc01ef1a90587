// What `matrix`, `merge` and `demo` do around the search of a matrix.
#pragma once
#include <optional>
#include <vector>

#include "cli/io/site.hpp"
#include "cli/parsing/command.hpp"
#include "real/replay/real_replay.hpp"
#include "sim/studies/usual.hpp"

namespace locklab::cli {

// `parameters`, and after them the flags that say how far a cell is searched.
std::vector<Parameter> with_cell_flags(std::vector<Parameter> parameters,
                                       const MatrixOptions& defaults = usual_matrix_options());
// `options`, with those flags and --jobs laid over them.
MatrixOptions matrix_options(const Arguments& arguments, MatrixOptions options = usual_matrix_options());

// Each row has its design's defaults under the scenario's flags. --faults chooses the columns.
MatrixPlan matrix_plan(const std::vector<Design>& designs, const Arguments& arguments);

Matrix search_with_progress(const MatrixPlan& plan, MatrixOptions options, Language spoken);

// Where a whole matrix goes: real servers, the folder of --html, and standard output.
class MatrixOutputs {
 public:
  // Construct it before the work.
  explicit MatrixOutputs(const Arguments& arguments);

  void show(Matrix matrix) const;

 private:
  Language language_;
  bool json_;
  std::optional<RealReplay> real_;
  std::optional<Site> site_;
};

}  // namespace locklab::cli
