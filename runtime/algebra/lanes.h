// Arithmetic on four numbers at a time.
#pragma once

#include <cstddef>

namespace sheave::runtime {

inline constexpr std::size_t kLanes = 4;
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

/// Four neighbours in an array of doubles, at any alignment.
struct __attribute__((packed, may_alias)) LanesAt {
  Lanes all;
};
inline LanesAt& lanes_at(double* first) { return *reinterpret_cast<LanesAt*>(first); }
inline const LanesAt& lanes_at(const double* first) { return *reinterpret_cast<const LanesAt*>(first); }

/// The next multiple of four.
constexpr std::size_t in_whole_lanes(std::size_t count) { return (count + kLanes - 1) / kLanes * kLanes; }

[[gnu::target("avx2"), gnu::flatten]] inline auto run_with_avx2(const auto& kernel) { return kernel(); }

/// Calls a lambda, with AVX2 if the processor has it. That has no fused multiply-add, so the result is the same on all.
/// A large function that the lambda calls must be marked as always inlined.
inline auto run_wide(const auto& kernel) { return __builtin_cpu_supports("avx2") ? run_with_avx2(kernel) : kernel(); }

/// Calls body(i) for each i below `count`, several at a time. No call may read what another one writes.
inline void in_lanes(std::size_t count, auto body) {
  run_wide([&]() __attribute__((flatten)) {
    const auto own = body;  // The stores of the loop cannot reach a local copy of what it has captured.
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) own(i);
  });
}

}  // namespace sheave::runtime
