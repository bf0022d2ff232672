#include "runtime/results/sink.h"

namespace sheave::runtime {

void MemorySink::begin(const Description& /*description*/, std::span<const Column> columns) {
  names.clear();
  data.clear();
  for (const Column& column : columns) names.push_back(column.name);
}

void MemorySink::row(std::span<const double> values) { data.insert(data.end(), values.begin(), values.end()); }

}  // namespace sheave::runtime
