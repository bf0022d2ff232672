#include "compiler/codegen/emit/unit.h"

#include <algorithm>
#include <cctype>

#include "compiler/codegen/emit/calls.h"
#include "compiler/codegen/emit/functions.h"
#include "compiler/symbolic/forms.h"

namespace sheave::codegen {

runtime::SiteId Context::site(Place place) {
  const auto [entry, added] = sites_.try_emplace(place.offset, static_cast<runtime::SiteId>(description_.sites.size()));
  if (added) {
    description_.sites.push_back({static_cast<std::uint32_t>(description_.locations.size())});
    description_.locations.push_back(sources_.locate(place));
  }
  return entry->second;
}

const Tally& Context::add_tally(const Piece& piece) {
  Tally& tally = tallies.value().emplace_back();
  tally.piece = piece;
  if (piece.function) tallies_[{piece.function, piece.checked}] = &tally;
  return tally;
}

const Tally* Context::tally_of(const ir::Function& function, bool checked) const {
  const auto entry = tallies_.find({&function, checked});
  return entry == tallies_.end() ? nullptr : entry->second;
}

std::string Context::import(const ir::Function& function) {
  if (std::find(imports_.begin(), imports_.end(), &function) == imports_.end()) imports_.push_back(&function);
  return externals_.symbol(function);
}

std::uint32_t Context::next_watch() {
  watches_ = std::max(watches_, watch_ + 1);
  return watch_++;
}

std::uint32_t Context::number(const ir::Function& function) {
  return numbers_.try_emplace(&function, static_cast<std::uint32_t>(numbers_.size())).first->second;
}

std::string Context::symbol(const ir::Function& function, bool checked) {
  std::string& symbol = symbols_[{&function, checked}];
  if (symbol.empty()) {
    // The name is for profilers. Some characters mean something to a linker.
    symbol = "sheave_function_" + std::to_string(symbols_.size()) + "." + function.name.str();
    std::ranges::replace_if(symbol, [](unsigned char each) { return std::isalnum(each) == 0 && each != '.'; }, '_');
    unwritten_.push_back({&function, checked, nullptr, calls.summary(function).own_nodes});
  }
  return symbol;
}

std::optional<Piece> Context::next_unwritten() {
  if (unwritten_.empty()) return std::nullopt;
  const Piece piece = unwritten_.front();
  unwritten_.pop_front();
  return piece;
}

bool Unit::copies(const ir::Function& function) {
  constexpr std::size_t kMostCopiedNodes = 100;
  if (!optimized || function.external) return false;
  const CallGraph::Summary summary = context.calls.summary(function);
  return !summary.recursive && summary.own_nodes <= kMostCopiedNodes && !context.calls.is_remembered(function);
}

Register Unit::function(const ir::Function& function, bool checked) {
  checked |= function.external.has_value();
  if (!copies(function)) {
    std::vector<MachineType> parameters = parameter_types(module.types(), function);
    return module.function(context.symbol(function, checked),
                           LLVMFunctionType(result_type(module.types(), function), parameters.data(),
                                            static_cast<unsigned>(parameters.size()), 0));
  }
  const Copy copy{&function, checked};
  Register& code = copies_[copy];
  if (!code) {
    code = define_function(*this, "", function, Module::Linkage::Private);
    unwritten_.push_back(copy);
  }
  return code;
}

void Unit::finish() {
  for (; !unwritten_.empty(); unwritten_.pop_front()) {
    const auto [function, checked] = unwritten_.front();
    write_function(*this, {function, checked}, copies_[unwritten_.front()]);
  }
}

Register Unit::literals(const ir::Expr* array) {
  constexpr double kMostElements = 256;
  if (symbolic::known_elements(array->type) > kMostElements) return nullptr;
  const auto [entry, added] = literals_.try_emplace(array);
  if (!added) return entry->second;
  const std::vector<std::uint64_t> cells = literal_cells(array);
  if (cells.empty()) return nullptr;
  return entry->second = module.constant("", module.bytes(cells.data(), cells.size() * sizeof(std::uint64_t)),
                                         Module::Linkage::Private);
}

}  // namespace sheave::codegen
