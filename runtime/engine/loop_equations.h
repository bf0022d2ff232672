// A nonlinear loop of the model, as the system that the nonlinear solver works on.
#pragma once

#include <vector>

#include "runtime/engine/loop.h"
#include "runtime/engine/nonlinear_system.h"

namespace sheave::runtime {

class LoopEquations final : public NonlinearSystem {
 public:
  /// `system` must outlive it.
  explicit LoopEquations(LoopSystem& system);

  /// Takes the attributes from the parameters as they are now.
  void read_attributes();

  std::span<const Attributes> attributes() const override { return unknowns_; }
  bool evaluate(std::span<const double> x, std::span<double> residuals) override {
    return system_.evaluate(x, residuals);
  }
  bool linearize() override { return system_.linearize(); }
  Factors& factors() override { return system_.factors(); }
  void measure_terms(std::span<double> terms) override;
  void measure_magnitudes(std::span<double> magnitudes) override;
  void refine(std::span<const double> step) override;
  bool others_within_bounds() override;

 private:
  /// One of Loop::bounded.
  struct Bounded {
    Slot slot;
    std::uint32_t node;  ///< Or kNone.
    Attributes attributes{};
  };

  Attributes attributes_of(const Loop::Unknown& variable) const;
  /// The sum of term(slope, source) over the edges of a node of the loop's Jacobian.
  double sum_edges(std::uint32_t node, const auto& term) const;
  void propagate_magnitudes();

  LoopSystem& system_;
  const Loop& loop_;
  double* slots_;
  std::vector<Attributes> unknowns_;
  std::vector<Bounded> bounded_;
  std::vector<double> work_;  ///< One for each node.
};

}  // namespace sheave::runtime
