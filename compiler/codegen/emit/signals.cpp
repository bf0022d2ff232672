#include "compiler/codegen/emit/signals.h"

#include <cstddef>
#include <limits>
#include <map>

#include "compiler/codegen/emit/frame.h"
#include "compiler/codegen/plan/watches.h"

namespace sheave::codegen {
namespace {

Register field(Writer& writer, Register base, std::size_t offset) {
  return writer.element(writer.types.byte, base, writer.integer(static_cast<std::int64_t>(offset)));
}

Register is_high(Writer& writer, Register exponent) {
  return writer.either(writer.compare(Comparison::GreaterEqual, exponent, writer.real(SHEAVE_HIGH_POWER)),
                       writer.compare(Comparison::LessEqual, exponent, writer.real(-SHEAVE_HIGH_POWER)));
}

/// The body of a function of the context, a site, a source, a and b, which appends a SheaveSignal.
void write_appender(Writer& writer, SheaveWatch kind, bool has_site) {
  const MachineTypes& types = writer.types;
  const auto in_context = [&](std::size_t offset) { return field(writer, writer.parameter(0), offset); };
  Register source = writer.parameter(2), a = writer.parameter(3), b = writer.parameter(4);
  Register value = nullptr;
  if (kind == SheavePowerOf) {
    const auto as = [&](int other) { return writer.add(source, writer.word(other - SheavePowerOf)); };
    const auto growth = [&] {
      Register size = writer.add(writer.intrinsic("fabs", a), writer.real(std::numeric_limits<double>::min()));
      return Registers{as(SheaveGrowth), writer.multiply(b, writer.call_pure("log", {size}))};
    };
    const Registers chosen = writer.choose(is_high(writer, b), growth, [&] { return Registers{as(SheaveDivisor), a}; });
    source = chosen[0];
    value = a = chosen[1];
  } else if (kind == SheaveWhole) {
    value = a = writer.divide(a, b);
  } else {
    value = writer.subtract(a, b);
  }
  Register site = has_site ? writer.parameter(1) : writer.load(types.word, in_context(offsetof(SheaveContext, site)));
  Register rounding = writer.load(types.real, in_context(offsetof(SheaveContext, rounding)));
  Register last = writer.load(types.pointer, in_context(offsetof(SheaveContext, last_signal)));
  Register cursor = in_context(offsetof(SheaveContext, next_signal));
  Register signal = writer.load(types.pointer, cursor);
  writer.store(site, field(writer, signal, offsetof(SheaveSignal, site)));
  writer.store(source, field(writer, signal, offsetof(SheaveSignal, source)));
  writer.store(value, field(writer, signal, offsetof(SheaveSignal, value)));
  writer.store(writer.multiply(rounding, writer.intrinsic("fabs", a)),
               field(writer, signal, offsetof(SheaveSignal, noise)));
  Register full = writer.compare(Comparison::Equal, signal, last);
  writer.store(writer.select(full, last, field(writer, signal, sizeof(SheaveSignal))), cursor);
  writer.finish();
}

/// A module has one for each way of making a signal. The optimiser inlines them.
Register appender(Module& module, SheaveWatch kind, bool has_site) {
  if (kind != SheavePowerOf && kind != SheaveWhole) kind = SheaveCorner;
  const std::string name = (has_site ? "sheave_step_signal_" : "sheave_signal_") + std::to_string(kind);
  if (Register known = LLVMGetNamedFunction(module.get(), name.c_str())) return known;
  const MachineTypes& types = module.types();
  Register function = module.define(name, types.none, {types.pointer, types.word, types.word, types.real, types.real},
                                    Module::Linkage::Private);
  module.set_attribute(function, "alwaysinline");
  Writer writer(module, function);
  write_appender(writer, kind, has_site);
  return function;
}

}  // namespace

void Signals::begin_steps(bool watched) {
  varying_ = watched ? frame_.context_field(offsetof(SheaveContext, watching)) : nullptr;
}

void Signals::begin_function(const ir::Function& function) {
  varying_ = frame_.stack(frame_.types.integer);
  frame_.store(frame_.load(frame_.types.integer, frame_.context_field(offsetof(SheaveContext, varying))), varying_);
  influences_.emplace(function);
  divisors_.emplace(frame_, function);
}

Inputs Signals::influences_on(const ir::Expr* expr) {
  if (!expr || !varying_) return 0;
  return influences_ ? influences_->on(expr) : may_vary(expr) ? kAllInputs : 0;
}

Register Signals::varies(Inputs inputs) {
  Register varying = frame_.load(frame_.types.integer, varying_);
  if (inputs != kAllInputs) varying = frame_.both(varying, frame_.integer(static_cast<std::int64_t>(inputs)));
  return frame_.convert(varying, frame_.types.boolean);
}

void Signals::write_signal(Register source, SheaveWatch kind, Register a, Register b) {
  frame_.call(appender(frame_.module, kind, frame_.step != nullptr), frame_.types.none,
              {frame_.context, frame_.step ? frame_.site() : frame_.word(0), source, a, b});
}

void Signals::report(SheaveWatch kind, const ir::Expr* first, Register a, const ir::Expr* second, Register b) {
  Register source = frame_.word(frame_.unit.context.next_watch() << SHEAVE_WATCH_BITS | kind);
  const Inputs inputs = influences_on(first) | influences_on(second);
  if (inputs == 0) return;
  b = b ? frame_.convert(b, frame_.types.real) : frame_.real(kind == SheaveWhole ? 1 : 0);
  Register wanted = varies(inputs);
  const bool divides = kind == SheaveDivisor || kind == SheavePowerOf;
  if (Register flag = divides && divisors_ ? divisors_->flag_of(first) : nullptr) {
    // A high power is another signal than its base.
    Register high = is_high(frame_, b);
    if (high != frame_.boolean(true)) {
      Register reported = frame_.load(frame_.types.word, flag);
      const bool is_low = high == frame_.boolean(false);
      frame_.store(is_low ? frame_.word(1) : frame_.select(high, reported, frame_.word(1)), flag);
      wanted = frame_.both(wanted, is_low ? frame_.is_zero(reported) : frame_.either(frame_.is_zero(reported), high));
    }
  }
  frame_.when(wanted, [&] { write_signal(source, kind, frame_.convert(a, frame_.types.real), b); });
}

void Signals::report_opaque() {
  if (!varying_) return;
  Register source = frame_.word(frame_.unit.context.next_watch() << SHEAVE_WATCH_BITS | SheaveOpaque);
  frame_.when(varies(kAllInputs), [&] { write_signal(source, SheaveOpaque, frame_.real(0), frame_.real(0)); });
}

void Signals::note_assignment(const ir::Expr* target) {
  if (divisors_) divisors_->note_assignment(target);
}

void Signals::pass_on(ir::Exprs arguments) {
  std::map<Inputs, Inputs> theirs_by_ours;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (const Inputs ours = frame_.checked ? influences_on(arguments[i]) : 0) theirs_by_ours[ours] |= input_bit(i);
  }
  Register varying = nullptr;
  for (const auto& [ours, theirs] : theirs_by_ours) {
    Register part = frame_.multiply(frame_.convert(varies(ours), frame_.types.integer),
                                    frame_.integer(static_cast<std::int64_t>(theirs)));
    varying = varying ? frame_.either(varying, part) : part;
  }
  frame_.store(varying ? varying : frame_.integer(0), frame_.context_field(offsetof(SheaveContext, varying)));
}

void Signals::pass_on_all() {
  Register address = frame_.context_field(offsetof(SheaveContext, varying));
  Register any = frame_.convert(frame_.load(frame_.types.integer, address), frame_.types.boolean);
  frame_.store(frame_.negate(frame_.convert(any, frame_.types.integer)), address);
}

bool Signals::begin_loop(const ir::Statement& loop) {
  if (!varying_ || !is_iteration(loop)) return false;
  hushed_ = varying_;
  before_ = frame_.load(frame_.types.integer, varying_);
  return true;
}

void Signals::hush() { frame_.store(frame_.integer(0), std::exchange(varying_, nullptr)); }

void Signals::end_iteration() {
  varying_ = hushed_;
  frame_.store(before_, varying_);
  if (divisors_) divisors_->forget();  // The later tests have set flags, and reported nothing.
}

}  // namespace sheave::codegen
