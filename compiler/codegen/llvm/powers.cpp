#include "compiler/codegen/llvm/powers.h"

#include <cmath>
#include <limits>
#include <map>

#include "base/power.h"
#include "compiler/codegen/llvm/writer.h"

namespace sheave::codegen {
namespace {

/// The operations of sheave_power, in its order.
Register write_power(Writer& writer, Register base, double exponent) {
  const auto general = [&] { return Registers{writer.call_pure("pow", {base, writer.real(exponent)})}; };
  const double size = std::abs(exponent);
  if (!(size <= kLargestProductPower) || std::trunc(4 * size) != 4 * size) return general()[0];
  const auto quarters = static_cast<unsigned>(4 * size);
  Register result = writer.real(1);
  const auto times = [&](Register factor) {
    result = result == writer.real(1) ? factor : writer.multiply(result, factor);
  };
  Register square = base;
  for (unsigned bits = quarters / 4; bits != 0; bits /= 2, square = writer.multiply(square, square)) {
    if (bits % 2 != 0) times(square);
  }
  if (exponent == 0 || exponent == 1) return result;
  if (quarters % 4 != 0) {
    Register root = writer.intrinsic("sqrt", base);
    if (quarters % 4 >= 2) times(root);
    if (quarters % 2 != 0) times(writer.intrinsic("sqrt", root));
  }
  using Limits = std::numeric_limits<double>;
  Register magnitude = writer.intrinsic("fabs", result);
  Register normal = writer.both(writer.compare(Comparison::GreaterEqual, magnitude, writer.real(Limits::min())),
                                writer.compare(Comparison::LessEqual, magnitude, writer.real(Limits::max())));
  const auto product = [&] { return Registers{exponent < 0 ? writer.divide(writer.real(1), result) : result}; };
  return writer.choose(writer.likely(normal), product, general)[0];
}

}  // namespace

void specialize_powers(Module& module) {
  Register general = LLVMGetNamedFunction(module.get(), "sheave_power");
  if (!general) return;
  Registers calls;
  for (LLVMUseRef use = LLVMGetFirstUse(general); use; use = LLVMGetNextUse(use)) {
    if (LLVMIsAConstantFP(LLVMGetOperand(LLVMGetUser(use), 1))) calls.push_back(LLVMGetUser(use));
  }
  MachineType real = module.types().real;
  std::map<Register, Register> by_exponent;
  for (Register call : calls) {
    Register exponent = LLVMGetOperand(call, 1);
    Register& special = by_exponent[exponent];
    if (!special) {
      special = module.define("", real, {real, real}, Module::Linkage::Private);
      module.set_attribute(special, "alwaysinline");
      Writer writer(module, special);
      writer.finish(write_power(writer, writer.parameter(0), *Writer::known_real(exponent)));
    }
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), special);  // What is called follows the arguments.
  }
}

}  // namespace sheave::codegen
