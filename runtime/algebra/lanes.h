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

template <auto Kernel, class... Arguments>
[[gnu::target("avx2")]] auto run_with_avx2(Arguments&&... arguments) {
  return Kernel(arguments...);
}

/// Calls a function that is always inlined, with AVX2 if the processor has it. That has no fused multiply-add, so the
/// result is the same on all.
template <auto Kernel, class... Arguments>
auto run_wide(Arguments&&... arguments) {
  return __builtin_cpu_supports("avx2") ? run_with_avx2<Kernel>(arguments...) : Kernel(arguments...);
}

}  // namespace sheave::runtime
