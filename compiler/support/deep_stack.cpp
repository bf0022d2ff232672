#include "compiler/support/deep_stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>
#include <exception>

// AddressSanitizer must be told when the stack changes. These are null without it.
extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** old_bottom, std::size_t* old_size);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
}

namespace sheave {
namespace {

constexpr std::size_t kStackBytes = std::size_t{256} << 20;
constexpr std::size_t kGuardBytes = std::size_t{1} << 20;
/// After an exception from deeper than 64 MiB, AddressSanitizer reports faults that are none.
constexpr std::size_t kSanitizedBytes = std::size_t{60} << 20;

struct Call {
  FunctionRef<void()> work;
  const char* stack_end;
  std::exception_ptr thrown;
};

thread_local Call* current_call = nullptr;

void enter() {
  const bool sanitized = __sanitizer_start_switch_fiber != nullptr;
  const void* caller_bottom = nullptr;
  std::size_t caller_size = 0;
  if (sanitized) __sanitizer_finish_switch_fiber(nullptr, &caller_bottom, &caller_size);
  try {
    current_call->work();
  } catch (...) {
    current_call->thrown = std::current_exception();
  }
  if (sanitized) __sanitizer_start_switch_fiber(nullptr, caller_bottom, caller_size);
}

}  // namespace

void on_deep_stack(FunctionRef<void()> work) {
  if (current_call != nullptr) return work();
  void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return work();  // Under a tight `ulimit -v`; real models need little stack.
  mprotect(stack, kGuardBytes, PROT_NONE);

  ucontext_t caller{};
  ucontext_t callee{};
  getcontext(&callee);
  callee.uc_stack.ss_sp = stack;
  callee.uc_stack.ss_size = kStackBytes;
  callee.uc_link = &caller;
  makecontext(&callee, enter, 0);

  const bool sanitized = __sanitizer_start_switch_fiber != nullptr;
  const std::size_t unused = sanitized ? kStackBytes - kSanitizedBytes : kGuardBytes;
  Call call{work, static_cast<const char*>(stack) + unused, nullptr};
  current_call = &call;
  void* saved = nullptr;
  if (sanitized) __sanitizer_start_switch_fiber(&saved, stack, kStackBytes);
  swapcontext(&caller, &callee);
  if (sanitized) __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
  current_call = nullptr;
  munmap(stack, kStackBytes);
  if (call.thrown) std::rethrow_exception(call.thrown);
}

const char* stack_end() {
  if (current_call != nullptr) return current_call->stack_end;
  pthread_attr_t attributes;
  void* lowest = nullptr;
  std::size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return nullptr;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return static_cast<const char*>(lowest);
}

}  // namespace sheave
