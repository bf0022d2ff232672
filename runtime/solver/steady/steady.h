// Finds the steady state or steady motion that a model settles to while its time stands still. docs/methods.md says
// how.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/engine/tangents.h"
#include "runtime/solver/steady/balance.h"

namespace sheave::runtime {

class ReadGraph;

class Steady {
 public:
  /// The engine has begun, and must outlive this.
  explicit Steady(Engine& engine);
  ~Steady();

  /// Moves the engine there. Throws a Failure that says what prevents it.
  void find();
  /// After that: turns the tangents of the states that it started from into those of the states that it found.
  void differentiate(Tangents& tangents);
  /// In place of `find`: says which state keeps the present point from being nearly steady, if one does. Discrete
  /// values count as constant.
  std::optional<std::string> unsteadiness();

 private:
  using Vector = std::vector<double>;

  /// How far a point is from steady motion.
  struct Verdict {
    Vector drift, correction;
    double distance = 0;  ///< The greatest correction of a state that does not drift, as a share of its size.
    std::size_t furthest = 0;
    /// The greatest change of a drift over the span, as a share of what it may be.
    double acceleration = 0;
    std::size_t accelerating = 0;
  };

  Vector present() const;
  double size(std::size_t i) const;
  bool linearize(const Vector& states, double span);
  Verdict judge(double tolerance);
  std::optional<Vector> implicit_step(double length, int& iterations);
  bool crosses(const Vector& states);
  bool switch_at(const Vector& states);
  double take(const Vector& end);
  bool polish(double span);
  bool conclude(double span);
  void take_back_drift();
  void forget_search(const ReadGraph& graph, const Vector& start);
  void warn_of_sources();
  std::string describe(std::size_t i) const;
  Message refusal(const std::string& cause, SiteId site) const;
  Message blame(const Verdict& verdict);

  Engine& engine_;
  std::unique_ptr<System> system_;
  std::vector<Slot> slots_;  ///< Of the system's states.
  std::optional<Balance> balance_;
  Vector start_, states_, rates_, drift_, peaks_, margins_;
  std::vector<bool> drifting_;
  double span_ = 0;
  std::optional<Message> obstacle_;  ///< Why the first attempt to conclude failed.
  SiteId last_switch_ = kNone;
};

}  // namespace sheave::runtime
