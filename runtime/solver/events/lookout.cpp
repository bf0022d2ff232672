#include "runtime/solver/events/lookout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/engine/rows.h"

namespace sheave::runtime {
namespace {

/// The first stride, as a share of the run. No stride is cut below this merely to follow a value more closely.
constexpr double kFineShare = 1e-6;
constexpr double kGrowth = 4, kSafety = 0.8;
/// Without a history a signal cannot show that it bends, so the first strides after an event or a corner are short.
constexpr double kFreshShare = 1.0 / 8;

}  // namespace

Lookout::Lookout(Subject& subject, const Experiment& experiment, double blind_stride)
    : subject_(subject),
      experiment_(experiment),
      channels_(experiment.tolerance, kFineShare * experiment.duration()),
      record_([&subject](SiteId site) { return subject.text_of(site); }),
      time_(experiment.start),
      stride_(kFineShare * experiment.duration() / kFreshShare),
      paced_time_(experiment.start) {
  experiment_.interval = blind_stride;
}

void Lookout::restart(double time) {
  read_time_.reset();
  stops_.clear();
  read(time);
  record_.sift({}, true);
  accept(time, true, false);
  corner_.reset();
}

/// A run that goes on past its stop time, as an FMU's may, takes its own length as the scale.
double Lookout::longest_stride() const {
  const double scale = std::max(1.0, (time_ - experiment_.start) / experiment_.duration());
  return scale * (channels_.has_opaque() ? experiment_.interval : experiment_.horizon());
}

/// Corners are located this closely, and only insistent signals are followed in shorter strides.
double Lookout::grain(double time) const {
  constexpr double kShare = 1e-10;
  return std::max(kShare * (time - experiment_.start), experiment_.resolution(time));
}

bool Lookout::skip(double end) {
  if (!signals_.empty() || end - time_ > longest_stride()) return false;
  time_ = end;
  return true;
}

/// Whether a stride to `time` would leave no reading well between that and the last corner. An arch between two corners
/// is nothing at either.
bool Lookout::leaps_from_corner(double time) const {
  constexpr double kMostShare = 0.85;
  return time - time_ > kMostShare * (time - fresh_time_);
}

/// The end of the next stride. What is left is divided evenly, so that no sliver remains.
double Lookout::plan(double end) const {
  constexpr double kStretch = 1.01;
  if (!stops_.empty()) end = std::min(end, stops_.back());
  if (corner_) {
    const double way = corner_->low - time_;
    const bool leaps = leaps_from_corner(corner_->low) && way > 2 * grain(time_);
    end = std::min(end, leaps ? time_ + way / 2 : way > 0 ? corner_->low : corner_->high);
  }
  if (channels_.has_opaque() && end - time_ > kStretch * experiment_.interval && end <= experiment_.stop) {
    // These are usually the times of the rows, which then need no evaluations of their own.
    const double row = std::floor((time_ - experiment_.start) / experiment_.interval + (kStretch - 1)) + 1;
    end = std::min(end, std::max(row_time(experiment_, row), time_ + experiment_.resolution(time_)));
  }
  const double stride = std::max(std::min(stride_, longest_stride()), experiment_.resolution(time_));
  const double count = std::ceil((end - time_) / (kStretch * stride));
  return count <= 1 ? end : time_ + (end - time_) / count;
}

/// Has strides end at these shares of the way to `time`, which are in falling order. False if there are none, or the
/// nearest is too near.
bool Lookout::stop_at(std::span<const double> shares, double time) {
  if (shares.empty() || shares.back() * (time - time_) <= 2 * grain(time)) return false;
  for (const double share : shares) stops_.push_back(std::lerp(time_, time, share));
  return true;
}

bool Lookout::read(double time) {
  if (read_time_ == time) return true;
  const bool found = subject_.read(time, signals_);
  read_time_ = found ? std::optional(time) : std::nullopt;
  if (!found) signals_.clear();
  channels_.take(signals_);
  return found;
}

Lookout::Finding Lookout::accept(double time, bool afresh, bool event) {
  channels_.accept(time, afresh);
  record_.pass();
  time_ = time;
  while (!stops_.empty() && stops_.back() <= time + grain(time)) stops_.pop_back();
  if (afresh) {
    fresh_time_ = time;
    stride_ = kFreshShare * std::min(stride_, longest_stride());
  }
  return event ? Finding::Event : afresh ? Finding::Corner : Finding::Clear;
}

Lookout::Finding Lookout::move(double end) {
  constexpr double kLeastShare = 1.0 / 16, kClosedIn = 0.02, kFading = 0.95;
  constexpr int kMostPartings = 4;
  if (std::exchange(step_end_, end) != end) usual_step_ = std::max(step_ = end - time_, kFading * usual_step_);
  read_time_.reset();
  for (int tries = 0;; ++tries) {
    const bool in_corner = corner_ && time_ >= corner_->low;
    const double time = in_corner ? std::min(corner_->high, end) : plan(end), length = time - time_;
    const bool is_least = length <= 2 * experiment_.resolution(time);
    if (!read(time)) {
      if (is_least) return Finding::Fault;
      corner_.reset();
      stride_ = length / 2;
      continue;
    }
    using enum Channels::Stride;
    const bool arrives = corner_ && time == corner_->low;
    const Channels::Stride free = record_.is_in_crowd() ? InCrowd : Plain;
    const Channels::Verdict& verdict = channels_.judge(time, in_corner ? AcrossCorner : arrives ? UpToCorner : free);
    record_.hear(verdict, time);
    // If the steps have closed in on a corner by themselves, it matters although nothing was overlooked.
    if (!corner_ && step_ < kClosedIn * usual_step_) record_.distrust(verdict.corners);
    const Crossings& corners = record_.sift(verdict.corners, leaps_from_corner(time));
    if (free == InCrowd && !record_.is_in_crowd()) continue;  // It was judged too leniently.
    const bool objects = verdict.doubtful || verdict.load > 1, has_corners = !corners.empty();
    const bool is_fine = is_least || (length <= 2 * grain(time) && !verdict.insistent);
    // A signal that moves too far even in the shortest stride has jumped, which counts as a corner.
    const bool is_corner = in_corner || (is_fine && (objects || has_corners));
    if (is_corner) {
      corner_.reset();
      record_.acquit(verdict.corners);
      if (!in_corner) stride_ = std::max(stride_, kFineShare * longest_stride());
      stride_ = std::min(stride_, verdict.return_time);
      check_pace(verdict.objector);
    } else if ((verdict.doubtful || has_corners) && shake_backoff_.is_due()) {
      measure_errors(time);
      continue;
    } else if (tries < kMostPartings && stop_at(record_.partings(), time)) {
      stops_.insert(stops_.end() - std::ssize(record_.partings()), time);
      continue;
    } else if (const Search search = has_corners ? find_corner(corners, time, verdict.load <= 1) : Search::Jumps;
               search != Search::Jumps) {
      // The corners that come later might not show from any other reading.
      if (corners.size() > 1 && search == Search::Found) stops_.push_back(time);
      stride_ = search == Search::Fault ? length / 2 : 2 * length;
      continue;
    } else if (objects) {
      const bool aims = tries == 0 && verdict.doubtful && verdict.clear_share * verdict.load < kSafety;
      if (!aims || !stop_at({&verdict.clear_share, 1}, time))
        stride_ = length * std::clamp(kSafety / verdict.load, kLeastShare, 0.5);
      continue;
    } else {
      const double free_stride = tries == 0 || corner_ ? std::max(stride_, kGrowth * length) : 2 * length;
      stride_ = std::min(free_stride, kSafety * length / verdict.load);
      if (time < end && length < longest_stride() / 2) check_pace(verdict.objector);
    }
    if (verdict.events.empty()) return read(time) ? accept(time, is_corner, false) : Finding::Fault;
    if (const std::optional<double> event = find_event(verdict.events, time)) return accept(*event, false, true);
    stride_ = length / 2;
  }
}

/// At a true corner, a signal's distance from its level shrinks with the bracket. If every signal jumps across instead,
/// the cause is rounding noise or a feature that another signal shows. `is_resolved` says that no other shows one.
/// A guess that is good enough is not tried here, since the walk reads on both sides of it.
Lookout::Search Lookout::find_corner(const Crossings& found, double time, bool is_resolved) {
  constexpr double kTellingShare = 1.0 / 256;
  const double telling = kTellingShare * (time - time_);
  const double width = std::max(std::min(grain(time), telling), experiment_.resolution(time));
  CrossingSearch search(found, channels_.earlier_time(), {time_, time}, 0);
  record_.begin_trial(time);
  // A signal that stays at its level draws every guess to the end of the stride, so one that was late is not repeated.
  const bool was_late = corner_ && time == corner_->low;
  bool is_true = false;
  while (const std::optional<CrossingSearch::Guess> guess = search.guess()) {
    const Bracket bracket = search.bracket();
    if (guess->error <= width / 2 && !was_late) {
      channels_.trust(found[search.lead()].channel);
      corner_ = {std::max(bracket.low, guess->time - width / 2), std::min(bracket.high, guess->time + width / 2)};
      return Search::Found;
    }
    if (!is_true && bracket.width() <= std::max(telling, width)) {
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (!search.has_closed_in(i)) continue;
        is_true = true;
        channels_.trust(found[i].channel);
      }
      // A reading that lies exactly on a corner, as at a round time, shows only the jumps that the corner causes.
      if (!is_true && (bracket.high == time || bracket.low == time_)) {
        if (!probe(search, bracket.high == time ? time - width : time_ + width, width)) return Search::Fault;
        if (search.bracket().width() <= 2 * width) break;
      }
      if (!is_true && is_resolved) {
        for (const Channels::Crossing& crossing : found)
          channels_.suspect(crossing.channel, crossing.before - crossing.after);
      }
      if (!is_true) return Search::Jumps;
    }
    if (bracket.width() <= width) break;
    // A probe that falls just short of the corner serves as the reading before it.
    if (!probe(search, guess->time - width / 4, width)) return Search::Fault;
  }
  corner_ = search.bracket();
  return Search::Found;
}

/// Leaves the subject read just past the first of the events, and returns that time. Nothing after a fault.
std::optional<double> Lookout::find_event(const Crossings& found, double time) {
  constexpr double kAim = 0.05;  // Of the relation's band.
  band_time_ = (time - time_) * found.front().noise / (found.front().before - found.front().after);
  const double resolution = experiment_.resolution(time) / 2;
  CrossingSearch search(found, channels_.earlier_time(), {time_, time}, kAim);
  while (search.bracket().width() > resolution) {
    const std::optional<CrossingSearch::Guess> guess = search.guess();
    if (!guess) break;
    if (!probe(search, guess->time, resolution)) return std::nullopt;
  }
  const double event = search.bracket().high;
  return read(event) ? std::optional(event) : std::nullopt;
}

/// Reads near `time`, and far enough from the bracket's ends to narrow it. False if the model has a fault there.
bool Lookout::probe(CrossingSearch& search, double time, double resolution) {
  time = std::clamp(time, search.bracket().low + resolution / 2, search.bracket().high - resolution / 2);
  if (!read(time)) return false;
  search.note(time, channels_);
  return true;
}

/// The errors of the states, and those that a loop's iteration leaves, are smooth along a stride, and so would pass for
/// a true signal. This finds their effect by reading again. The subject was last read at `time`.
void Lookout::measure_errors(double time) {
  constexpr double kMargin = 100;
  const std::vector<double> values = channels_.values();
  subject_.shake(1 / kMargin);
  bool matters = false;
  read_time_.reset();
  read(time);  // After a fault no channel has a value.
  read_time_.reset();
  const std::vector<double> shaken = channels_.values();
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    const double level = kMargin * std::abs(shaken[i] - values[i]);
    if (level > std::abs(values[i]) && !record_.was_ever_felt(i)) matters |= channels_.ignore(i, level);
  }
  shake_backoff_.note(matters);
}

void Lookout::check_pace(std::uint32_t objector) {
  constexpr std::uint64_t kCheckedStrides = 100'000;
  constexpr double kMostStrides = 1e9;  // For the whole run, at this pace.
  if (++strides_ < kCheckedStrides) return;
  strides_ = 0;
  const double progress = time_ - std::exchange(paced_time_, time_);
  if (kCheckedStrides * experiment_.duration() > kMostStrides * progress && objector < channels_.size()) {
    if (!channels_.mute(objector)) subject_.give_up(channels_.site(objector));
  }
}

}  // namespace sheave::runtime
