// What a reviewer tells the team about one design (docs/commands.md).
#pragma once
#include "sim/studies/margin.hpp"
#include "sim/studies/matrix.hpp"

namespace locklab {

// The value of one duration beyond which something is violated.
struct Boundary {
  enum class Kind : std::uint8_t {
    found,
    never_reached,  // it holds at every value
    always_past,    // it holds at none
    unknown,
    no_matter,  // the design does not have that setting, or no property is about it
  };

  Kind kind = Kind::no_matter;
  Millis value{};  // the last that holds
  Properties properties;
};

// A built-in design that keeps under a fault all that the reviewed one keeps, and more.
struct Alternative {
  Fault fault{};
  Design design;
  Properties gained;
  std::optional<Fault> weakness;  // that breaks it, though the reviewed one survives that
};

struct Review {
  Matrix matrix;            // of one row
  Boundary shortest_lease;  // with no fault
  Boundary longest_pause;
  Boundary longest_block;           // by a crash
  std::vector<Result> any_clients;  // for each property, under the faults that it survives
  std::vector<Alternative> alternatives;
  double seconds = 0;

  [[nodiscard]] const Design& design() const { return matrix.plan.rows.front().design; }
};

// The limits of `options` are those of each search that it makes. Throws MistakenRun.
Review review(const MatrixPlan& plan, const MatrixOptions& options);

}  // namespace locklab
