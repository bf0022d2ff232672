#include "runtime/algebra/frontal_factors.h"

#include <xmmintrin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "runtime/algebra/lanes.h"
#include "runtime/algebra/ranking.h"
#include "runtime/description.h"

namespace sheave::runtime {
namespace {

using Front = Fronts::Front;
using Strip = FrontalFactors::Strip;

constexpr std::uint32_t kWidestStrip = 8;

/// Fill dies away with the distance across a grid, into subnormal numbers, which many processors are very slow with.
/// While this exists, such results are zero.
class FlushToZero {
 public:
  FlushToZero() { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { _MM_SET_FLUSH_ZERO_MODE(before_); }

 private:
  unsigned before_ = _MM_GET_FLUSH_ZERO_MODE();
};

/// The sizes of a front's dense matrices. All rows are whole lanes, with at least three zeros at the end of a panel's.
struct Shape {
  explicit Shape(const Front& front)
      : pivots(front.pivots),
        size(front.size),
        stride(in_whole_lanes(size + kLanes - 1)),
        panel(in_whole_lanes(pivots) * stride),
        rest(in_whole_lanes(size - pivots)) {}

  std::size_t pivots, size;
  std::size_t stride, panel;  ///< The length of a panel's row, and of all of them.
  std::size_t rest;           ///< The side of the square that it hands on.
};

std::size_t triangle(std::size_t pivots) { return pivots * (pivots - 1) / 2; }
std::size_t lower_size(const Strip& strip) { return triangle(strip.pivots) + std::size_t{strip.pivots} * strip.later; }

/// Two panels, whose product is the sum of a[k*stride + i] * b[k*stride + j] over all k below `depth`.
struct Product {
  const double *a, *b;
  std::size_t stride, depth;
};

/// Subtracts the product from four rows, in `Width` times four columns from `column` on.
template <std::size_t Width>
[[gnu::always_inline]] inline void subtract_tile(const Product& product, std::size_t column, double* rows,
                                                 std::size_t stride) {
  Lanes sums[kLanes][Width] = {};
  const double *a = product.a, *b = product.b + column;
  for (std::size_t k = 0; k < product.depth; ++k, a += product.stride, b += product.stride) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kLanes; ++i) {
#pragma GCC unroll 4
      for (std::size_t j = 0; j < Width; ++j) sums[i][j] += a[i] * lanes_at(b + j * kLanes).all;
    }
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kLanes; ++i) {
#pragma GCC unroll 4
    for (std::size_t j = 0; j < Width; ++j) lanes_at(rows + i * stride + column + j * kLanes).all -= sums[i][j];
  }
}

[[gnu::always_inline]] inline void subtract_from_four_rows(const Product& product, double* rows, std::size_t stride,
                                                           std::size_t columns) {
  std::size_t column = 0;
  for (; column + 2 * kLanes <= columns; column += 2 * kLanes) subtract_tile<2>(product, column, rows, stride);
  if (column < columns) subtract_tile<1>(product, column, rows, stride);
}

/// Row k of `upper` is pivot k's row, from the diagonal on, and that of `lower` is its column, after the diagonal. What
/// comes before is of no account. Leaves the factors there, and their product subtracted from `rest`.
[[gnu::always_inline]] inline bool eliminate(const Shape& shape, double* upper, double* lower, double* rest,
                                             double most_growth) {
  const std::size_t stride = shape.stride, end = in_whole_lanes(shape.size);
  for (std::size_t first = 0; first < shape.pivots; first += kLanes) {
    if (first > 0) {
      const std::size_t corner = first * stride + first;
      subtract_from_four_rows({lower + first, upper + first, stride, first}, upper + corner, stride, end - first);
      subtract_from_four_rows({upper + first, lower + first, stride, first}, lower + corner, stride, end - first);
    }
    const std::size_t last = std::min(first + kLanes, shape.pivots);
    for (std::size_t k = first; k < last; ++k) {
      double *row = upper + k * stride, *column = lower + k * stride;
      const double pivot = row[k], inverse = 1 / pivot;
      if (!std::isnormal(pivot)) return false;
      for (std::size_t j = first; j <= k; ++j) row[j] = column[j] = 0;
      Lanes in_row{}, in_column{};
      for (std::size_t j = first; j < end; j += kLanes) {
        const Lanes u = lanes_at(row + j).all, l = lanes_at(column + j).all * inverse;
        lanes_at(column + j).all = l;
        in_row += u * u;
        in_column += l * l;
      }
      const double growth =
          (in_row[0] + in_row[1] + in_row[2] + in_row[3]) * (in_column[0] + in_column[1] + in_column[2] + in_column[3]);
      if (!(growth <= most_growth * most_growth)) return false;
      for (std::size_t i = k + 1; i < last; ++i) {
        const double l = column[i], u = row[i];
        for (std::size_t j = first; j < end; j += kLanes) {
          lanes_at(upper + i * stride + j).all -= l * lanes_at(row + j).all;
          lanes_at(lower + i * stride + j).all -= u * lanes_at(column + j).all;
        }
      }
      row[k] = pivot;
    }
  }
  for (std::size_t i = 0; i < shape.rest; i += kLanes) {
    const Product product{lower + shape.pivots + i, upper + shape.pivots, stride, shape.pivots};
    subtract_from_four_rows(product, rest + i * shape.rest, shape.rest, shape.rest);
  }
  return true;
}

/// `columns` and `rows` are the strip's corner in the two panels.
[[gnu::always_inline]] inline void store(const Strip& strip, const double* columns, const double* rows,
                                         std::size_t stride, double* lower, double* upper) {
  const std::size_t pivots = strip.pivots, end = pivots + strip.later;
  for (std::size_t i = 1; i < pivots; ++i) {
    for (std::size_t k = 0; k < i; ++k) *lower++ = columns[k * stride + i];
  }
  for (std::size_t i = pivots; i < end; i += kLanes) {
    for (std::size_t k = 0; k < pivots; ++k, lower += kLanes, upper += kLanes) {
      lanes_at(lower).all = lanes_at(columns + k * stride + i).all;
      lanes_at(upper).all = lanes_at(rows + k * stride + i).all;
    }
  }
  for (std::size_t k = pivots; k-- > 0;) {
    for (std::size_t j = pivots - 1; j > k; --j) *upper++ = rows[k * stride + j];
    *upper++ = 1 / rows[k * stride + k];
  }
}

/// Calls visit.operator()<Pivots>(), so that the loops over a strip's pivots are unrolled.
template <std::uint32_t... Less>
[[gnu::always_inline]] inline void with_width(std::uint32_t pivots, std::integer_sequence<std::uint32_t, Less...>,
                                              const auto& visit) {
  (void)((pivots == Less + 1 && (visit.template operator()<Less + 1>(), true)) || ...);
}
constexpr auto kWidths = std::make_integer_sequence<std::uint32_t, kWidestStrip>();

[[gnu::always_inline]] inline void substitute_forwards(std::span<const Strip> strips, const std::uint32_t* members,
                                                       const double* entry, double* x) {
  for (const Strip& strip : strips) {
    with_width(strip.pivots, kWidths, [&]<std::size_t Pivots>() __attribute__((always_inline)) {
      double own[Pivots];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < Pivots; ++i) {
        own[i] = x[strip.first + i];
#pragma GCC unroll 8
        for (std::size_t k = 0; k < i; ++k) own[i] -= *entry++ * own[k];
        x[strip.first + i] = own[i];
      }
      for (const std::uint32_t *row = members + strip.start, *end = row + strip.later; row < end; row += kLanes) {
        Lanes sum = own[0] * lanes_at(entry).all;
#pragma GCC unroll 8
        for (std::size_t k = 1; k < Pivots; ++k) sum += own[k] * lanes_at(entry + k * kLanes).all;
        entry += Pivots * kLanes;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < kLanes; ++i) x[row[i]] -= sum[i];
      }
    });
  }
}

[[gnu::always_inline]] inline void substitute_backwards(std::span<const Strip> strips, const std::uint32_t* members,
                                                        const double* entry, double* x) {
  for (std::size_t index = strips.size(); index-- > 0;) {
    const Strip& strip = strips[index];
    with_width(strip.pivots, kWidths, [&]<std::size_t Pivots>() __attribute__((always_inline)) {
      Lanes sums[Pivots] = {};
      for (const std::uint32_t *row = members + strip.start, *end = row + strip.later; row < end; row += kLanes) {
        const Lanes known = {x[row[0]], x[row[1]], x[row[2]], x[row[3]]};
#pragma GCC unroll 8
        for (std::size_t k = 0; k < Pivots; ++k) sums[k] += known * lanes_at(entry + k * kLanes).all;
        entry += Pivots * kLanes;
      }
      double own[Pivots];
#pragma GCC unroll 8
      for (std::size_t done = 0; done < Pivots; ++done) {
        const std::size_t k = Pivots - 1 - done;
        double value = x[strip.first + k] - ((sums[k][0] + sums[k][2]) + (sums[k][1] + sums[k][3]));
#pragma GCC unroll 8
        for (std::size_t j = 0; j < done; ++j) value -= *entry++ * own[j];
        x[strip.first + k] = own[done] = value * *entry++;
      }
    });
  }
}

}  // namespace

FrontalFactors::FrontalFactors(const Pattern& pattern, const PivotOrder& order)
    : fronts_(plan_fronts(pattern, order)),
      row_steps_(inverse_of(fronts_.order.rows)),
      column_steps_(inverse_of(fronts_.order.columns)),
      layouts_(fronts_.all.size(), {.first_child = kNone, .next_sibling = kNone}),
      in_parent_(fronts_.members.size()),
      pivots_(pattern.rows()),
      work_(pattern.rows() + 1) {
  place_values(pattern);
  place_rests();
  std::size_t entries = 0, largest = 0;
  for (const Front& front : fronts_.all) {
    largest = std::max(largest, Shape(front).panel);
    for (std::uint32_t done = 0; done < front.pivots; done += kWidestStrip) {
      const std::uint32_t end = std::min(done + kWidestStrip, front.pivots);
      strips_.push_back({front.first + done, end - done, static_cast<std::uint32_t>(in_whole_lanes(front.size - end)),
                         static_cast<std::uint32_t>(front.start + end)});
      entries += lower_size(strips_.back());
    }
  }
  panels_.resize(2 * largest);
  lower_.resize(entries);
  upper_.resize(entries + pattern.rows());
}

/// A value belongs to the front of its row or of its column, whichever comes first.
void FrontalFactors::place_values(const Pattern& pattern) {
  std::vector<std::uint32_t> front_of, owners;
  for (std::uint32_t index = 0; index < layouts_.size(); ++index) {
    front_of.insert(front_of.end(), fronts_.all[index].pivots, index);
  }
  for (std::uint32_t row = 0; row < pattern.rows(); ++row) {
    for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
      const std::uint32_t i = row_steps_[row], j = column_steps_[pattern.columns[k]], pivot = std::min(i, j);
      const Front& front = fronts_.all[front_of[pivot]];
      const Shape shape(front);
      const std::span<const std::uint32_t> members = fronts_.members_of(front);
      const std::size_t other = std::ranges::lower_bound(members, std::max(i, j)) - members.begin();
      const std::size_t place = (i > j ? shape.panel : 0) + (pivot - front.first) * shape.stride + other;
      placements_.push_back({k, static_cast<std::uint32_t>(place)});
      owners.push_back(front_of[pivot]);
      ++layouts_[owners.back()].placements;
    }
  }
  arrange(placements_, ranks_of(std::move(owners)));
}

/// What the fronts hand on lies on two stacks, for even and for odd depths, so that a front's never covers its
/// children's.
void FrontalFactors::place_rests() {
  const auto count = static_cast<std::uint32_t>(layouts_.size());
  std::vector<bool> odd(count);
  for (std::uint32_t index = count; index-- > 0;) {
    const Front& front = fronts_.all[index];
    if (front.parent == kNone) continue;
    odd[index] = !odd[front.parent];
    layouts_[index].next_sibling = std::exchange(layouts_[front.parent].first_child, index);
    const std::span<const std::uint32_t> theirs = fronts_.members_of(fronts_.all[front.parent]);
    std::uint32_t place = 0;
    for (std::size_t k = front.start + front.pivots; k < front.start + front.size; ++k) {
      while (theirs[place] != fronts_.members[k]) ++place;
      in_parent_[k] = place;
    }
  }
  std::array<std::size_t, 2> tops{}, heights{};
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::size_t side = Shape(fronts_.all[index]).rest, stack = odd[index] ? 1 : 0;
    Layout& layout = layouts_[index];
    layout.rest = std::exchange(tops[stack], tops[stack] + side * side);
    heights[stack] = std::max(heights[stack], tops[stack]);
    if (layout.first_child != kNone) tops[1 - stack] = layouts_[layout.first_child].rest;
  }
  for (std::uint32_t index = 0; index < count; ++index) layouts_[index].rest += odd[index] ? heights[0] : 0;
  rests_.resize(heights[0] + heights[1]);
}

void FrontalFactors::take_from_children(std::uint32_t index) {
  const Shape shape(fronts_.all[index]);
  double *upper = panels_.data(), *lower = upper + shape.panel, *rest = rests_.data() + layouts_[index].rest;
  for (std::uint32_t child = layouts_[index].first_child; child != kNone; child = layouts_[child].next_sibling) {
    const Front& front = fronts_.all[child];
    const std::size_t count = front.size - front.pivots, stride = in_whole_lanes(count);
    const std::uint32_t* places = &in_parent_[front.start + front.pivots];
    const double* given = rests_.data() + layouts_[child].rest;
    std::size_t pivots = 0;
    for (; pivots < count && places[pivots] < shape.pivots; ++pivots) {
      double *row = upper + places[pivots] * shape.stride, *column = lower + places[pivots] * shape.stride;
      row[places[pivots]] += given[pivots * stride + pivots];
      for (std::size_t j = pivots + 1; j < count; ++j) {
        row[places[j]] += given[pivots * stride + j];
        column[places[j]] += given[j * stride + pivots];
      }
    }
    for (std::size_t i = pivots; i < count; ++i) {
      double* row = rest + (places[i] - shape.pivots) * shape.rest;
#pragma GCC unroll 4
      for (std::size_t j = pivots; j < count; ++j) row[places[j] - shape.pivots] += given[i * stride + j];
    }
  }
}

bool FrontalFactors::factor(std::span<const double> values, double most_growth) {
  const FlushToZero flush;
  const Placement* placement = placements_.data();
  auto strip = strips_.begin();
  double *lower = lower_.data(), *upper = upper_.data() + upper_.size();
  for (std::uint32_t index = 0; index < layouts_.size(); ++index) {
    const Front& front = fronts_.all[index];
    const Shape shape(front);
    double *rows = panels_.data(), *columns = rows + shape.panel, *rest = rests_.data() + layouts_[index].rest;
    std::fill_n(rows, 2 * shape.panel, 0.0);
    std::fill_n(rest, shape.rest * shape.rest, 0.0);
    for (const Placement* end = placement + layouts_[index].placements; placement < end; ++placement) {
      rows[placement->place] = values[placement->value];
    }
    take_from_children(index);
    if (!run_wide([&] { return eliminate(shape, rows, columns, rest, most_growth); })) return false;
    for (std::size_t k = 0; k < shape.pivots; ++k) pivots_[front.first + k] = rows[k * shape.stride + k];
    for (std::size_t done = 0; done < shape.pivots; done += kWidestStrip, ++strip) {
      const std::size_t corner = done * shape.stride + done;
      upper -= lower_size(*strip) + strip->pivots;
      run_wide([&] { store(*strip, columns + corner, rows + corner, shape.stride, lower, upper); });
      lower += lower_size(*strip);
    }
  }
  return true;
}

void FrontalFactors::solve(double* b, const double* scales) {
  const FlushToZero flush;
  const std::size_t size = pivots_.size();
  for (std::size_t i = 0; i < size; ++i) work_[row_steps_[i]] = scales[i] * b[i];
  run_wide([&] { substitute_forwards(strips_, fronts_.members.data(), lower_.data(), work_.data()); });
  work_[size] = 0;  // The lanes beyond a front's members lead here.
  run_wide([&] { substitute_backwards(strips_, fronts_.members.data(), upper_.data(), work_.data()); });
  for (std::size_t j = 0; j < size; ++j) b[j] = work_[column_steps_[j]];
}

}  // namespace sheave::runtime
