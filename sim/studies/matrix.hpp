// Designs against faults: one search for each design with no fault, and one with each kind of fault.
//
// A cell is searched exhaustively, and what a limit leaves open is then searched at random, so no limit
// leaves a verdict `unknown`. One thread searches a cell, so the result does not depend on `jobs`.
#pragma once
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"

namespace locklab {

// A kind of fault, or none.
using Column = std::optional<Fault>;
std::string_view column_name(Column column);

struct Cell {
  Column fault;
  Result result;
  std::optional<UnknownReason> gave_up;  // why the exhaustive search did not end, if it did not
};

// The cells are numbered row by row.
struct MatrixPlan {
  struct Row {
    Design design;
    Scenario scenario;  // each cell has its own faults in place of these
  };
  std::vector<Row> rows;
  Faults faults{std::span<const Fault>(kFaults)};

  [[nodiscard]] std::vector<Column> columns() const;
  [[nodiscard]] std::size_t size() const { return rows.size() * columns().size(); }
  // The cell's design and scenario, with nothing found yet.
  [[nodiscard]] Cell blank_cell(std::size_t number) const;
};

struct Matrix {
  MatrixPlan plan;
  std::vector<Cell> cells;  // in order; all of them, or one shard's
  std::optional<RealStats> real;

  // Of a whole matrix.
  [[nodiscard]] std::span<const Cell> row(std::size_t number) const;
};

struct MatrixOptions {
  CheckOptions check{.max_states = 2'000'000};  // for each cell
  std::uint64_t runs = SearchOptions{}.runs;
  std::uint64_t seed = SearchOptions{}.seed;
  int jobs = 1;
  Shard shard;  // of the cells
  // Told, by one thread at a time, how many cells are done.
  std::function<void(std::uint64_t)> progress;
};

// Throws the MistakenRun of a cell in which a design has a mistake, and an InputError for a row whose
// budget lets no fault strike.
Matrix search_matrix(MatrixPlan plan, const MatrixOptions& options);

}  // namespace locklab
