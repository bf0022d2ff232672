#include "runtime/engine/mixed_loop.h"

#include <algorithm>
#include <string_view>

#include "base/text.h"
#include "runtime/engine/discrete_reals.h"
#include "runtime/engine/own_effect.h"

namespace sheave::runtime {
namespace {

constexpr std::size_t kMostSearched = 5000, kMostSearchedInRealTime = 64;
/// Giving up on a nonlinear loop takes thousands of evaluations.
constexpr int kMostUnsolved = 32;

std::size_t hash_of(const std::vector<double>& values) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
}

}  // namespace

MixedSolver::MixedSolver(Machine& machine, const MixedLoop& loop)
    : machine_(machine),
      loop_(loop),
      most_iterations_(50 + 20 * loop.cut.size()),
      first_(loop.cut.size()),
      values_(first_.size()),
      next_(first_.size()),
      flipped_(loop.booleans) {
  seen_.reserve(most_iterations_);
}

bool MixedSolver::settle() {
  read(first_);
  unsolved_ = 0;
  fault_.reset();
  solves_reals_ = compared_ = false;
  if (iterate(false) || iterate(true)) return true;
  // Taking turns finds Reals only if they feed back weakly.
  solves_reals_ = loop_.reals > 0 && !machine_.real_time;
  if ((solves_reals_ && (iterate(false) || iterate(true))) || search_neighbours()) return true;
  for (std::size_t i = 0; i < first_.size(); ++i) machine_[loop_.cut[i]] = first_[i];
  if (fault_) return machine_.fail(*fault_);
  Explainer& explainer = machine_.explainer();
  const std::vector<std::string> names = explainer.names_of(loop_.cut);
  Message message = explainer.message(Code::NoConvergence, loop_.site,
                                      "no values of " + (names.empty() ? "the conditions here" : list_text(names)) +
                                          " agree with the equations that they switch");
  explainer.add_operands(message, loop_.site);
  for (const Relation& relation : machine_.description().relations) {
    if (std::ranges::count(loop_.cut, relation.result) > 0 && note_own_effect(machine_, relation, message)) break;
  }
  if (machine_.real_time) message.notes.push_back({{}, "with a fixed step, the search for them is cut short"});
  return machine_.fail(std::move(message));
}

void MixedSolver::read(std::vector<double>& values) const {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = machine_[loop_.cut[i]];
}

MixedSolver::Verdict MixedSolver::trial() {
  if (solves_reals_ && unsolved_ < kMostUnsolved) {
    if (solve_discrete_reals(machine_, loop_, values_)) {
      compared_ = true;
      read(next_);
      const bool kept = std::equal(values_.begin(), values_.end() - loop_.reals, next_.begin());
      return kept ? Verdict::Consistent : Verdict::Changed;
    }
    ++unsolved_;
  }
  for (std::size_t i = 0; i < values_.size(); ++i) machine_[loop_.cut[i]] = values_[i];
  const std::uint64_t given_up = machine_.loops_given_up;
  if (!machine_.attempt(loop_.body)) {
    if (!fault_) fault_ = machine_.failure();
    unsolved_ += machine_.failure().code == Code::NoConvergence || machine_.loops_given_up != given_up;
    return Verdict::Faulted;
  }
  compared_ = true;
  read(next_);
  return next_ == values_ ? Verdict::Consistent : Verdict::Changed;
}

/// Takes the values that each trial computes, until they repeat. `singly` changes only the first Boolean that differs,
/// which is Murty's rule: it ends for any network of ideal diodes and positive resistances.
bool MixedSolver::iterate(bool singly) {
  values_ = first_;
  for (seen_.clear(); seen_.size() < most_iterations_; values_.swap(next_)) {
    const Verdict verdict = trial();
    if (verdict != Verdict::Changed) return verdict == Verdict::Consistent;
    const std::size_t hash = hash_of(values_);
    if (std::ranges::count(seen_, hash) > 0) break;
    seen_.push_back(hash);
    const auto booleans_end = values_.begin() + loop_.booleans;
    const auto [old, fresh] = std::mismatch(values_.begin(), booleans_end, next_.begin());
    if (singly && old != booleans_end) std::copy(old + 1, booleans_end, fresh + 1);
  }
  return false;
}

/// With the Booleans of `values_`, lets the other discrete values follow.
bool MixedSolver::try_booleans() {
  constexpr int kRounds = 4;
  for (int round = 0; round < kRounds; ++round) {
    const Verdict verdict = trial();
    if (verdict != Verdict::Changed) return verdict == Verdict::Consistent;
    if (std::equal(next_.begin() + loop_.booleans, next_.end(), values_.begin() + loop_.booleans)) break;
    std::copy(next_.begin() + loop_.booleans, next_.end(), values_.begin() + loop_.booleans);
  }
  return false;
}

/// Tries the Booleans' combinations, those nearest to the first values first.
bool MixedSolver::search_neighbours() {
  std::size_t left = machine_.real_time ? kMostSearchedInRealTime : kMostSearched;
  for (std::size_t distance = 1; distance <= loop_.booleans; ++distance) {
    std::fill(std::fill_n(flipped_.begin(), distance, 1), flipped_.end(), 0);
    do {
      values_ = first_;
      for (std::size_t i = 0; i < flipped_.size(); ++i) {
        if (flipped_[i] != 0) values_[i] = values_[i] == 0 ? 1 : 0;
      }
      if (try_booleans()) return true;
      if (--left == 0 || unsolved_ >= kMostUnsolved) return false;
    } while (std::prev_permutation(flipped_.begin(), flipped_.end()));
  }
  return false;
}

}  // namespace sheave::runtime
