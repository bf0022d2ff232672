// A value that tells where a model may change faster than a step can see. docs/methods.md says how they are used.
#pragma once

#include <cstdint>

#include "runtime/description.h"
#include "runtime/model.h"

namespace sheave::runtime {

struct Signal : SheaveSignal {
  /// Those that generated code reports come first.
  enum class Kind : std::uint8_t {
    Corner = SheaveCorner,
    Whole = SheaveWhole,
    Wave = SheaveWave,
    Growth = SheaveGrowth,
    Knee = SheaveKnee,
    Divisor = SheaveDivisor,
    Power = SheavePowerOf,  ///< It becomes a Growth or a Divisor as it is reported.
    Opaque = SheaveOpaque,
    Margin,    ///< An event is due where it is negative. Its noise is the relation's band.
    Unknown,   ///< Of a nonlinear loop, which stays on its branch only if it is followed closely.
    Branch,    ///< The sign of that loop's determinant, which differs between neighbouring branches.
    Recorded,  ///< The input of a delay, which will be interpolated between the looks at it.
    Replayed,  ///< How many rises and falls of its input have come out of a delay.
  };

  static constexpr int kKindBits = SHEAVE_WATCH_BITS;

  Signal() : SheaveSignal{kNone, 0, 0, 0} {}
  Signal(const SheaveSignal& reported) : SheaveSignal(reported) {}  // NOLINT(google-explicit-constructor)
  Signal(Kind kind, SiteId equation, std::uint32_t number, double now, double rounding)
      : SheaveSignal{equation, number << kKindBits | static_cast<std::uint32_t>(kind), now, rounding} {}

  Signal(SiteId equation, std::uint32_t operation, double now, double rounding)
      : SheaveSignal{equation, operation, now, rounding} {}

  static Kind kind_of(std::uint32_t source) { return static_cast<Kind>(source & ((1U << kKindBits) - 1)); }
  Kind kind() const { return kind_of(source); }
  /// The same for each turn of a loop, and for each call from one equation.
  std::uint64_t origin() const { return std::uint64_t{source} << 32U | site; }
};

}  // namespace sheave::runtime
