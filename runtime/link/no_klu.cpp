#include "runtime/algebra/lu.h"

namespace sheave::runtime {

std::unique_ptr<Lu> make_sparse_lu(const Pattern& /*pattern*/, Pivoting /*pivoting*/) { return nullptr; }

}  // namespace sheave::runtime
