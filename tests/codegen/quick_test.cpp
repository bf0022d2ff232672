// Random functions, in quick code and in LLVM's.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <string>

#include "compiler/codegen/llvm/machine.h"
#include "compiler/codegen/llvm/writer.h"

namespace sheave::codegen::test {
namespace {

constexpr std::size_t kGiven = 12, kResults = 40;
/// An offset that does not fit in an instruction.
constexpr std::int64_t kFar = std::int64_t{1} << 40U;

struct Cells {
  std::array<double, kResults> reals;
  std::array<std::int64_t, kResults> integers;
};

/// Writes a function of a Cells, which keeps more values alive than there are registers.
class RandomFunction {
 public:
  RandomFunction(Module& module, unsigned seed)
      : random_(seed),
        code_(module,
              module.define("random", module.types().none, {module.types().pointer}, Module::Linkage::Exported)),
        types_(module.types()) {
    write_callee();
    for (std::size_t i = 0; i < kGiven; ++i) {
      reals_.push_back(code_.load(types_.real, cell(i)));
      integers_.push_back(code_.load(types_.integer, cell(kResults + i)));
    }
    reals_.push_back(code_.real(-0.0));
    integers_.push_back(code_.integer(-kFar));
    for (int i = 0; i < 80; ++i) add_value(2);
    for (std::size_t i = 0; i < kResults; ++i) {
      code_.store(real(), cell(i));
      code_.store(integer(), cell(kResults + i));
    }
    code_.finish();
  }

 private:
  Register cell(std::size_t index) {
    const std::int64_t detour = random_() % 4 == 0 ? kFar : 0;
    Register away =
        code_.element(types_.integer, code_.parameter(0), code_.subtract(runtime_zero(), code_.integer(detour)));
    return code_.element(types_.integer, away, code_.integer(static_cast<std::int64_t>(index) + detour));
  }

  Register runtime_zero() {
    Register place = code_.stack(types_.integer);
    code_.store(code_.integer(0), place);
    return code_.load(types_.integer, place);
  }

  Register real() { return reals_[random_() % reals_.size()]; }
  Register integer() { return integers_[random_() % integers_.size()]; }

  Register condition() {
    const auto comparison = static_cast<Comparison>(random_() % 6);
    if (random_() % 2 == 0) return code_.compare(comparison, real(), real());
    if (random_() % 2 == 0) return code_.is_outside(integer(), integer());
    return code_.compare(comparison, code_.convert(integer(), types_.word), code_.convert(integer(), types_.word));
  }

  /// It has more parameters of each kind than fit in registers, and its result depends on their order.
  void write_callee() {
    std::vector<MachineType> parameters;
    for (std::size_t i = 0; i < kGiven; ++i) parameters.insert(parameters.end(), {types_.real, types_.integer});
    callee_ = code_.module.define("", types_.real, parameters, Module::Linkage::Private);
    Writer callee(code_.module, callee_);
    Register total = callee.real(1);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      Register positive = callee.compare(Comparison::Greater, callee.parameter(i), Writer::zero(parameters[i]));
      total = callee.add(callee.add(total, total), callee.convert(positive, types_.real));
    }
    callee.finish(total);
  }

  /// Values that are made in a branch or a loop are of no use after it.
  Registers scoped(int depth) {
    const Registers reals = reals_, integers = integers_;
    for (int i = 0; i < 5; ++i) add_value(depth);
    Registers last{reals_.back(), integers_.back()};
    reals_ = reals;
    integers_ = integers;
    return last;
  }

  void add_value(int depth) {
    static constexpr std::array kArithmetic{&Writer::add, &Writer::subtract, &Writer::multiply, &Writer::divide};
    switch (random_() % (depth > 0 ? 11 : 9)) {
      case 0:
      case 1:
        return reals_.push_back((code_.*kArithmetic.at(random_() % 4))(real(), real()));
      case 2:
        return integers_.push_back((code_.*kArithmetic.at(random_() % 3))(integer(), integer()));
      case 3:
        reals_.push_back(code_.negate(code_.intrinsic("sqrt", code_.intrinsic("fabs", real()))));
        return integers_.push_back(code_.divide(integer(), code_.integer(-7)));
      case 4:
        reals_.push_back(code_.select(code_.either(condition(), code_.invert(condition())), real(), real()));
        return integers_.push_back(code_.select(code_.both(condition(), condition()), integer(), integer()));
      case 5: {
        const auto [result, overflow] =
            code_.overflowing(std::array{"sadd", "ssub", "smul"}.at(random_() % 3), integer(), integer());
        integers_.push_back(result);
        return integers_.push_back(code_.convert(overflow, types_.integer));
      }
      case 6: {
        Register word = code_.add(code_.convert(integer(), types_.word), code_.word(0x7fffffff));
        return reals_.push_back(code_.convert(word, types_.real));
      }
      case 7:
        return reals_.push_back(code_.call_pure("atan2", {real(), code_.real(1)}));
      case 8: {
        Registers arguments;
        for (std::size_t i = 0; i < kGiven; ++i) arguments.insert(arguments.end(), {real(), integer()});
        return reals_.push_back(code_.call(callee_, types_.real, arguments));
      }
      case 9: {
        const auto branch = [&] { return scoped(depth - 1); };
        const Registers merged = code_.choose(condition(), branch, branch);
        reals_.push_back(merged[0]);
        return integers_.push_back(merged[1]);
      }
      default: {
        Register total = code_.stack(types_.integer);
        code_.store(integer(), total);
        code_.repeat(code_.both(integer(), code_.integer(3)), [&](Register index) {
          Register term = code_.multiply(scoped(depth - 1)[1], index);
          code_.store(code_.add(code_.load(types_.integer, total), term), total);
        });
        return integers_.push_back(code_.load(types_.integer, total));
      }
    }
  }

  std::mt19937 random_;
  Writer code_;
  const MachineTypes& types_;
  Register callee_ = nullptr;
  Registers reals_, integers_;
};

Cells outcome(unsigned seed, Effort effort) {
  using Limits = std::numeric_limits<std::int64_t>;
  Module module;
  const RandomFunction function(module, seed);
  Linker linker({});
  linker.add(assemble(module, Processor::Generic, effort));
  Cells cells{{0, -0.0, 1, 1, -2.5, 0.1, 3, 7.25, -1e-3, 1e300, HUGE_VAL, std::nan("")},
              {0, 1, 1, -1, 2, 3, -5, 1000, 0x7fffffff, 0x80000000, Limits::max(), Limits::min()}};
  reinterpret_cast<void (*)(Cells*)>(linker.find("random"))(&cells);
  return cells;
}

TEST(QuickCode, AgreesWithLlvm) {
  const auto bits_of = [](double value) { return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value); };
  for (unsigned seed = 0; seed < 25; ++seed) {
    const Cells quick = outcome(seed, Effort::Quick), expected = outcome(seed, Effort::Loops);
    ASSERT_EQ(quick.integers, expected.integers) << seed;
    for (std::size_t i = 0; i < kResults; ++i) ASSERT_EQ(bits_of(quick.reals[i]), bits_of(expected.reals[i])) << seed;
  }
}

}  // namespace
}  // namespace sheave::codegen::test
