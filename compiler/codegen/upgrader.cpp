#include "compiler/codegen/upgrader.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <system_error>

#include "compiler/codegen/emit/routines.h"
#include "compiler/support/deep_stack.h"

namespace sheave::codegen {
namespace {

using namespace std::chrono_literals;

/// Optimising a piece costs as much as some 50,000 runs of it. Another processor is often free, so it starts earlier.
constexpr std::uint64_t kFewestCalls = 5000;
constexpr std::size_t kNodesAtOnce = 400;
constexpr std::chrono::nanoseconds kTimeForEachNode = 20us;
constexpr std::chrono::nanoseconds kShortestWait = 3ms, kLongestWait = 500ms;

}  // namespace

void Upgrader::start() {
  if (context_.tallies->empty()) return;
  try {
    thread_ = std::jthread([this](const std::stop_token& stop) { on_deep_stack([&] { work(stop); }); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): without a thread, the quick code serves.
  }
}

void Upgrader::work(const std::stop_token& stop) try {
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopping;
  while (!stop.stop_requested()) {
    const std::chrono::nanoseconds age = std::chrono::steady_clock::now() - start;
    if (const std::vector<Choice> choices = hottest(age); !choices.empty()) {
      upgrade(choices);
    } else {
      stopping.wait_for(lock, stop, std::clamp(age / 8, kShortestWait, kLongestWait), [] { return false; });
    }
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): whatever failed here, the quick code is right.
}

std::vector<Upgrader::Choice> Upgrader::called_at_least(std::uint64_t calls) const {
  std::vector<Choice> choices;
  for (Tally& tally : *context_.tallies) {
    const Choice choice{&tally, tally.work.load(std::memory_order_relaxed) / tally.piece.nodes};
    if (choice.calls >= calls && tally.code == nullptr) choices.push_back(choice);
  }
  return choices;
}

std::size_t Upgrader::unrolled_nodes(const Piece& piece) const {
  constexpr std::size_t kUsualTurns = 8;
  return piece.nodes + (piece.function ? kUsualTurns * context_.calls.summary(*piece.function).looped_nodes : 0);
}

/// The end of a program waits for the work in hand, so none is begun that would take long beside the program's age.
std::vector<Upgrader::Choice> Upgrader::hottest(std::chrono::nanoseconds age) const {
  std::vector<Choice> candidates = called_at_least(kFewestCalls);
  std::ranges::sort(candidates, std::greater(), &Choice::calls);
  const auto affordable = static_cast<std::size_t>(age / 2 / kTimeForEachNode);
  std::vector<Choice> choices;
  std::size_t nodes = 0;
  for (const Choice& choice : candidates) {
    const std::size_t more = nodes + unrolled_nodes(choice.tally->piece);
    if (more > affordable) continue;
    if (more > kNodesAtOnce && !choices.empty()) break;
    choices.push_back(choice);
    nodes = more;
  }
  return choices;
}

void Upgrader::upgrade_all() { upgrade(called_at_least(0)); }

void Upgrader::upgrade(const std::vector<Choice>& choices) {
  Unit unit(context_, Effort::Most);
  std::vector<std::string> symbols;
  for (const Choice& choice : choices) {
    symbols.push_back("sheave_upgrade_" + std::to_string(symbols_++));
    write_piece(unit, symbols.back(), choice.tally->piece, shapes_);
  }
  unit.finish();
  linker_.add(assemble(unit.module, Processor::Host, unit.effort));
  for (std::size_t i = 0; i < choices.size(); ++i) choices[i].tally->code = linker_.find(symbols[i].c_str());
}

}  // namespace sheave::codegen
