#include "compiler/driver/linear/response.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/text.h"
#include "runtime/failure.h"

namespace sheave::driver {
namespace {

using Complex = std::complex<double>;
using Function = FunctionRef<Complex(double)>;

constexpr double kDegrees = 180 / std::numbers::pi, kTurn = 360;

/// The response at frequencies that are close enough for its phase to be followed.
class Curve {
 public:
  struct Point {
    Complex value;
    double phase = 0;
  };

  explicit Curve(Function transfer) : transfer_(transfer) {}

  std::map<double, Point> points;

  void add(double frequency) {
    const Complex value = transfer_(frequency);
    if (std::isfinite(std::abs(value))) points.emplace(frequency, Point{value});
  }

  void refine() {
    constexpr double kMostDegrees = 8, kNearest = 1e-5;
    constexpr std::size_t kMostPoints = 20000;
    for (auto low = points.begin(); low != points.end() && points.size() < kMostPoints;) {
      const auto high = std::next(low);
      const std::size_t before = points.size();
      if (high != points.end() && high->first > (1 + kNearest) * low->first &&
          std::abs(kDegrees * std::arg(high->second.value * std::conj(low->second.value))) > kMostDegrees)
        add(std::sqrt(low->first * high->first));
      if (points.size() == before) ++low;
    }
  }

  /// It starts near a quarter turn for each integrator. Without damping, a peak takes half a turn and a dip gives one.
  void unwrap() {
    constexpr double kHalfTurn = 179.5, kLean = 45;
    if (points.size() < 2) return;
    const auto &first = *points.begin(), &second = *std::next(points.begin());
    const double slope =
        std::log(std::abs(second.second.value / first.second.value)) / std::log(second.first / first.first);
    double phase = std::isfinite(slope) ? kTurn / 4 * std::round(slope) - kLean : 0, gain = 0;
    bool rises = false;
    for (auto& [frequency, point] : points) {
      double turn = std::remainder(kDegrees * std::arg(point.value) - phase, kTurn);
      if (std::abs(turn) > kHalfTurn && rises == (turn > 0)) turn -= std::copysign(kTurn, turn);
      point.phase = phase += turn;
      rises = std::abs(point.value) > std::exchange(gain, std::abs(point.value));
    }
  }

  /// The frequencies at which `side` changes.
  std::vector<double> crossings(bool (*side)(Complex)) const {
    constexpr int kHalvings = 45;
    std::vector<double> found;
    for (auto at = points.begin(); at != points.end() && std::next(at) != points.end(); ++at) {
      const bool first = side(at->second.value);
      if (first == side(std::next(at)->second.value)) continue;
      double low = at->first, high = std::next(at)->first;
      for (int i = 0; i < kHalvings; ++i) {
        const double middle = std::sqrt(low * high);
        (side(transfer_(middle)) == first ? low : high) = middle;
      }
      found.push_back(low);
    }
    return found;
  }

 private:
  Function transfer_;
};

/// The limit towards 0 Hz, if the response levels off. At 0 Hz itself, a shaft that can turn leaves it undefined.
std::optional<double> static_gain(const Curve& curve) {
  constexpr double kLevel = 1e-4, kReal = 2e-2;
  if (curve.points.size() < 2) return std::nullopt;
  const Complex first = curve.points.begin()->second.value, second = std::next(curve.points.begin())->second.value;
  const bool is_level = std::abs(std::abs(second / first) - 1) < kLevel;
  return is_level && std::abs(first.imag()) < kReal * std::abs(first) ? std::optional(first.real()) : std::nullopt;
}

void find_margins(const Curve& curve, Function transfer, double highest, Response& response) {
  constexpr double kOnAxis = 1e-6, kLeastGain = 1e-10;
  for (const double frequency : curve.crossings([](Complex value) { return std::abs(value) > 1; })) {
    const double margin = kDegrees * std::arg(-transfer(frequency));
    if (!response.phase_margin || std::abs(margin) < std::abs(response.phase_margin->value))
      response.phase_margin = {margin, frequency};
  }
  const auto offer = [&](Complex value, double frequency) {
    const double gain = -value.real();
    if (!(std::abs(value.imag()) <= kOnAxis * gain) || gain < kLeastGain || gain > 1 / kLeastGain) return;
    if (!response.gain_margin || std::abs(std::log(gain)) < std::abs(std::log(response.gain_margin->value)))
      response.gain_margin = {1 / gain, frequency};
  };
  if (const std::optional<double> gain = static_gain(curve)) offer(*gain, 0);
  for (const double frequency : curve.crossings([](Complex value) { return value.imag() > 0; }))
    offer(transfer(frequency), frequency);
  if (std::isfinite(highest)) offer(transfer(highest), highest);
}

/// The decades of the plot: round the modes and the margins, but without those that are far faster than the slowest.
std::pair<double, double> range_of(std::span<const Mode> modes, const Response& response) {
  constexpr double kWidest = 1e6;
  std::vector<double> marks;
  for (const Mode& mode : modes) {
    if (mode.frequency > 0) marks.push_back(mode.frequency);
  }
  const double slowest = marks.empty() ? 1 : std::ranges::min(marks);
  std::erase_if(marks, [&](double frequency) { return frequency > kWidest * slowest; });
  if (response.phase_margin) marks.push_back(response.phase_margin->frequency);
  if (marks.empty()) marks.push_back(1);
  const auto [low, high] = std::ranges::minmax(marks);
  return {std::pow(10, std::floor(std::log10(low)) - 1), std::pow(10, std::ceil(std::log10(high)) + 1)};
}

}  // namespace

Response find_response(Function transfer, std::span<const Mode> modes, double highest,
                       std::span<const double> frequencies) {
  constexpr double kPerDecade = 50, kBeyond = 1e4, kLeastWidth = 1e-3, kRounding = 1e-9;
  for (const double frequency : frequencies) {
    if (frequency > 0 && frequency <= (1 + kRounding) * highest && std::isfinite(frequency)) continue;
    throw runtime::Failure(Code::Usage,
                           "the frequency " + number_text(frequency) + " Hz is " +
                               (frequency > highest ? "above half the rate of sampling, " + number_text(highest) + " Hz"
                                                    : "not a positive number"));
  }
  Response response;
  Curve curve(transfer);
  auto [low, high] = range_of(modes, response);
  low = std::min(low, highest / kPerDecade);
  for (const double frequency : frequencies) {
    curve.add(frequency);
    low = std::min(low, frequency);
    high = std::max(high, frequency);
  }
  const double top = std::isfinite(highest) ? highest : kBeyond * high;
  // The states of a sampled system hardly change in one step at a very low frequency, and rounding would show.
  const double bottom = low / (std::isfinite(highest) ? std::sqrt(kBeyond) : kBeyond);
  for (auto k = std::lround(kPerDecade * std::log10(bottom)); static_cast<double>(k) < kPerDecade * std::log10(top);
       ++k)
    curve.add(std::pow(10, static_cast<double>(k) / kPerDecade));
  curve.add(top);
  for (const Mode& mode : modes) {
    for (const double offset : {-1.0, -0.1, 0.1, 1.0}) {
      const double frequency = mode.frequency * (1 + offset * std::clamp(std::abs(mode.damping), kLeastWidth, 0.5));
      if (mode.imaginary > 0 && frequency < top) curve.add(frequency);
    }
  }
  curve.refine();
  curve.unwrap();
  find_margins(curve, transfer, highest, response);

  const auto append = [&](double frequency, const Curve::Point& point) {
    response.frequencies.push_back(frequency);
    response.gains.push_back(std::abs(point.value));
    response.phases.push_back(point.phase);
  };
  for (const double frequency : frequencies) {
    const auto found = curve.points.find(frequency);
    append(frequency, found != curve.points.end() ? found->second : Curve::Point{HUGE_VAL, NAN});
  }
  if (!frequencies.empty()) return response;
  const auto [first, last] = range_of(modes, response);
  for (const auto& [frequency, point] : curve.points) {
    const bool shown = std::isfinite(highest) || frequency <= (1 + kRounding) * last;
    if (frequency >= (1 - kRounding) * std::min(first, low) && shown) append(frequency, point);
  }
  return response;
}

}  // namespace sheave::driver
