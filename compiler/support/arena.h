#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace sheave {

/// Owns many small objects and frees them together.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Uninitialised memory, aligned to 8 bytes.
  void* allocate(std::size_t bytes) {
    bytes = (bytes + 7) & ~std::size_t{7};
    if (bytes > static_cast<std::size_t>(end_ - next_)) grow(bytes);
    return std::exchange(next_, next_ + bytes);
  }

  template <class T, class... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(alignof(T) <= 8);
    T* object = new (allocate(sizeof(T))) T{std::forward<Arguments>(arguments)...};
    if constexpr (!std::is_trivially_destructible_v<T>) {
      finalizers_.push_back({object, [](void* pointer) { static_cast<T*>(pointer)->~T(); }});
    }
    return object;
  }

  /// A copy of a contiguous range.
  template <class Range, class T = typename Range::value_type>
  std::span<T> copy(const Range& items) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    auto* first = static_cast<T*>(allocate(items.size() * sizeof(T)));
    for (std::size_t i = 0; i < items.size(); ++i) new (first + i) T(items[i]);
    return {first, items.size()};
  }

 private:
  struct Finalizer {
    void* object;
    void (*destroy)(void*);
  };

  void grow(std::size_t bytes);

  char* next_ = nullptr;
  char* end_ = nullptr;
  std::vector<void*> chunks_;
  std::vector<Finalizer> finalizers_;
};

}  // namespace sheave
