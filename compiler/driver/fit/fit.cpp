#include "compiler/driver/fit/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "compiler/driver/fit/least_squares.h"
#include "compiler/driver/json.h"
#include "runtime/failure.h"

namespace sheave::driver {
namespace {

using runtime::Failure;
using Vector = std::vector<double>;

class Fitter {
 public:
  Fitter(Trials& trials, std::span<const Measurement> measurements) : trials_(trials), measurements_(measurements) {
    for (const Measurement& measurement : measurements) {
      for (const Measurement::Series& series : measurement.series) {
        if (number_of(series.column.name) == signals_.size())
          signals_.push_back({series.column.name, trials.description().texts[series.column.variable->unit]});
        Signal& signal = signals_[number_of(series.column.name)];
        double low = NAN, high = NAN;
        for (const double value : series.values) low = std::fmin(low, value), high = std::fmax(high, value);
        signal.range = std::max(signal.range, high > low ? high - low : std::abs(high));
      }
    }
    for (Signal& signal : signals_) signal.weight = 1 / (signal.range = signal.range > 0 ? signal.range : 1);
  }

  /// If any weight is given, a signal without one has the weight 1, and no noise is estimated.
  void set_weights(std::span<const std::string> texts) {
    has_weights_ = !texts.empty();
    for (Signal& signal : signals_) signal.weight = has_weights_ ? 1 : signal.weight;
    for (const std::string_view text : texts) {
      const std::size_t equals = find_unquoted(text, "=");
      const std::string name(trim(text.substr(0, equals)));
      const double weight = equals == text.size() ? 0 : parse_number(trim(text.substr(equals + 1))).value_or(0);
      if (weight <= 0)
        throw Failure(Code::Usage, "--weight takes NAME=NUMBER with a positive number, not " + in_quotes(text));
      if (number_of(name) == signals_.size())
        throw Failure(Code::Usage, in_quotes(name) + " has a weight, but is not a measured variable");
      signals_[number_of(name)].weight = weight;
    }
  }

  Fit run(std::size_t starts) {
    constexpr double kSameSum = 1e-3, kSamePoint = 1e-3;
    constexpr int kMostRestarts = 3;
    std::vector<Descent> ends;
    for (std::size_t number = 0; number < starts; ++number) {
      ends.push_back(descend(trials_.start(number), number % 2 == 1));
      if (number == 0 && starts > 1)
        ends.back() = std::ranges::min(ends.back(), descend(trials_.start(0), true), {}, &Descent::sum);
    }
    Descent best = std::ranges::min(ends, {}, &Descent::sum);
    if (best.sum == HUGE_VAL) trials_.give_up();
    Fit fit{.starts = starts};
    for (const Descent& end : ends) {
      const auto is_near = [](double a, double b) { return std::abs(a - b) <= kSamePoint; };
      fit.agreeing +=
          end.sum <= (1 + kSameSum) * best.sum || std::ranges::equal(end.point, best.point, is_near) ? 1 : 0;
    }
    if (!has_weights_ && signals_.size() > 1) reweigh(best);
    for (int more = 0; more < kMostRestarts && !best.converged; ++more) best = descend(best.point, false);
    if (!best.converged) refuse(best.point, "the search has not converged");
    describe(best.point, fit);
    return fit;
  }

 private:
  struct Signal {
    std::string name, unit;
    double range = 0, weight = 0;
  };

  [[noreturn]] void refuse(const Shares& point, const std::string& cause) const {
    Message message{.code = Code::NoConvergence, .text = "no fit is found: " + cause};
    for (std::size_t k = 0; k < point.size(); ++k) {
      const FreeParameter& parameter = trials_.parameters()[k];
      message.notes.push_back(
          {{}, "the best point has " + parameter.name + " = " + number_text(parameter.value(point[k]))});
    }
    message.notes.push_back({{}, fmt::format("{} of {} runs failed", trials_.failures(), trials_.runs())});
    throw Failure(std::move(message));
  }

  std::size_t number_of(const std::string& name) const {
    return static_cast<std::size_t>(std::ranges::find(signals_, name, &Signal::name) - signals_.begin());
  }

  std::size_t rows_of(const Measurement& measurement) const {
    return static_cast<std::size_t>(std::ceil(window_ * static_cast<double>(measurement.table.times().size())));
  }

  /// Leaves a prediction of each measurement.
  bool predict(const Shares& point, bool differentiates, bool aloud = false) {
    predictions_.resize(measurements_.size());
    for (std::size_t m = 0; m < measurements_.size(); ++m) {
      const auto run = [&](runtime::RunOptions options, const runtime::Host& host) {
        for (const FreeParameter& parameter : trials_.parameters()) {
          if (differentiates) options.sensitivities.push_back(parameter.name);
        }
        const Status status = measurements_[m].predict(trials_.description(), trials_.routines(), std::move(options),
                                                       host, rows_of(measurements_[m]), predictions_[m]);
        has_sensitivities_ &= !differentiates || status != Status::Unsupported;
        return status;
      };
      if (!trials_.attempt(point, run, aloud)) return false;
    }
    return true;
  }

  /// Calls `visit` with the signal's number, the datum, and the prediction with the datum's place in it.
  template <class Visit>
  void for_each_datum(Visit visit) const {
    for (std::size_t m = 0; m < measurements_.size(); ++m) {
      std::size_t place = 0;
      for (const Measurement::Series& series : measurements_[m].series) {
        const std::size_t signal = number_of(series.column.name);
        for (const double datum : std::span(series.values).first(rows_of(measurements_[m]))) {
          if (!std::isnan(datum)) visit(signal, datum, predictions_[m], place);
          ++place;
        }
      }
    }
  }

  std::optional<Vector> residuals(const Shares& point) {
    if (!predict(point, false)) return std::nullopt;
    Vector all;
    for_each_datum([&](std::size_t signal, double datum, const auto& prediction, std::size_t place) {
      all.push_back(signals_[signal].weight * (prediction.values[place] - datum));
    });
    return all;
  }

  std::optional<Vector> jacobian(const Shares& point) {
    if (!has_sensitivities_ || !predict(point, true)) return differences(point);
    Vector all;
    for (std::size_t k = 0; k < point.size(); ++k) {
      const double slope = trials_.parameters()[k].slope(point[k]);
      for_each_datum([&](std::size_t signal, double /*datum*/, const auto& prediction, std::size_t place) {
        all.push_back(signals_[signal].weight * slope * prediction.slopes[k][place]);
      });
    }
    return all;
  }

  /// For a model that has no sensitivities, such as one with a delay.
  std::optional<Vector> differences(const Shares& point) {
    constexpr double kStep = 1e-3;
    Vector all;
    for (std::size_t k = 0; k < point.size(); ++k) {
      Shares low = point, high = point;
      low[k] = std::max(point[k] - kStep, 0.0);
      high[k] = std::min(point[k] + kStep, 1.0);
      const std::optional<Vector> below = residuals(low), above = residuals(high);
      if (!below || !above) return std::nullopt;
      for (std::size_t i = 0; i < below->size(); ++i) all.push_back(((*above)[i] - (*below)[i]) / (high[k] - low[k]));
    }
    return all;
  }

  /// A model that swings out of step with the data is stuck in a false minimum. Over a short time it cannot, so one way
  /// down is to fit the beginning first, and ever more of it.
  Descent descend(Shares point, bool gradually) {
    constexpr double kFirstWindow = 0.125;
    const auto values = [this](const Shares& at) { return residuals(at); };
    const auto slopes = [this](const Shares& at) { return jacobian(at); };
    for (window_ = gradually ? kFirstWindow : 1; window_ < 1; window_ *= 2)
      point = minimize_squares({values, slopes}, point).point;
    return minimize_squares({values, slopes}, point);
  }

  /// Of each signal's residuals in the last predictions.
  Vector root_mean_squares() const {
    Vector sums(signals_.size()), counts(signals_.size());
    for_each_datum([&](std::size_t signal, double datum, const auto& prediction, std::size_t place) {
      sums[signal] += std::pow(prediction.values[place] - datum, 2);
      ++counts[signal];
    });
    for (std::size_t s = 0; s < sums.size(); ++s) sums[s] = std::sqrt(sums[s] / counts[s]);
    return sums;
  }

  /// The most likely parameters weigh each signal by one over its noise, and its residuals show that.
  void reweigh(Descent& best) {
    constexpr int kRounds = 2;
    constexpr double kLeastNoise = 1e-5;  // Of the range.
    for (int round = 0; round < kRounds && predict(best.point, false); ++round) {
      const Vector noise = root_mean_squares();
      for (std::size_t s = 0; s < noise.size(); ++s)
        signals_[s].weight = 1 / std::max(noise[s], kLeastNoise * signals_[s].range);
      if (Descent better = descend(best.point, false); better.sum < HUGE_VAL) best = std::move(better);
    }
  }

  void describe(const Shares& point, Fit& fit) {
    constexpr double kNoEffect = 1e-7;  // Of the signals' ranges, for a change from bound to bound.
    const std::optional<Vector> slopes = jacobian(point), misfit = residuals(point);
    if (!misfit || !predict(point, false, true)) trials_.give_up();
    if (!slopes) refuse(point, "the runs beside the best point fail, so its slopes are unknown");
    double size = 0;
    for_each_datum(
        [&](std::size_t signal, auto&&...) { size += std::pow(signals_[signal].weight * signals_[signal].range, 2); });
    const Uncertainty uncertainty = uncertainty_of(*misfit, *slopes, kNoEffect * std::sqrt(size));
    for (std::size_t k = 0; k < point.size(); ++k) {
      const FreeParameter& parameter = trials_.parameters()[k];
      // An error that spans the bounds says no more than they do.
      const double error = uncertainty.errors[k] < 1 ? uncertainty.errors[k] * parameter.slope(point[k]) : NAN;
      fit.parameters.push_back(
          {parameter.name, parameter.unit, parameter.value(point[k]), error, parameter.is_at_bound(point[k])});
    }
    fit.correlations = uncertainty.correlations;
    const Vector noise = root_mean_squares();
    for (std::size_t s = 0; s < noise.size(); ++s)
      fit.signals.push_back({signals_[s].name, signals_[s].unit, noise[s]});
    fit.runs = trials_.runs();
    fit.failures = trials_.failures();
    fit.chart = chart();
  }

  /// A panel for each series of the last predictions.
  runtime::Chart chart() const {
    runtime::Chart chart{.title = trials_.description().name};
    Vector& times = chart.times;
    for (const Measurement& each : measurements_)
      times.insert(times.end(), each.table.times().begin(), each.table.times().end());
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    for (std::size_t m = 0; m < measurements_.size(); ++m) {
      const Measurement& measurement = measurements_[m];
      std::size_t place = 0;
      for (const Measurement::Series& series : measurement.series) {
        runtime::Chart::Curve data{series.column.name + " in " + measurement.name, Vector(times.size(), NAN), true};
        runtime::Chart::Curve model{"the fit", data.values};
        for (std::size_t i = 0; i < series.values.size(); ++i) {
          const auto row =
              static_cast<std::size_t>(std::ranges::lower_bound(times, measurement.table.times()[i]) - times.begin());
          data.values[row] = series.values[i];
          model.values[row] = predictions_[m].values[place++];
        }
        chart.panels.push_back({signals_[number_of(series.column.name)].unit, {std::move(data), std::move(model)}});
      }
    }
    return chart;
  }

  Trials& trials_;
  std::span<const Measurement> measurements_;
  std::vector<Signal> signals_;
  std::vector<Measurement::Prediction> predictions_;
  double window_ = 1;  ///< The share of each table's rows that counts.
  bool has_weights_ = false, has_sensitivities_ = true;
};

}  // namespace

Fit fit(Trials& trials, std::span<const Measurement> measurements, std::span<const std::string> weights,
        std::size_t starts) {
  if (measurements.empty()) throw Failure(Code::Usage, "say what was measured, with --data FILE.csv");
  Fitter fitter(trials, measurements);
  fitter.set_weights(weights);
  return fitter.run(starts);
}

std::string json_of(const Fit& fit) {
  const std::size_t count = fit.parameters.size();
  std::vector<std::string> parameters, undetermined, correlations, residuals;
  for (const Fit::Parameter& each : fit.parameters) {
    correlations.push_back(json_numbers(std::span(fit.correlations).subspan(parameters.size() * count, count)));
    parameters.push_back(fmt::format(R"({}: {{"value": {}, "standard_error": {}, "at_bound": {}}})",
                                     json_string(each.name), json_number(each.value), json_number(each.standard_error),
                                     each.is_at_bound));
    if (std::isnan(each.standard_error)) undetermined.push_back(each.name);
  }
  for (const Fit::Signal& signal : fit.signals)
    residuals.push_back(json_string(signal.name) + ": " + json_number(signal.rms));
  return json_document({{"parameters", json_lines("{}", parameters)},
                        {"undetermined", json_strings(undetermined)},
                        {"correlations", json_lines("[]", correlations)},
                        {"rms_residuals", json_lines("{}", residuals)},
                        {"starts", std::to_string(fit.starts)},
                        {"agreeing_starts", std::to_string(fit.agreeing)},
                        {"runs", std::to_string(fit.runs)},
                        {"failed_runs", std::to_string(fit.failures)}});
}

}  // namespace sheave::driver
