#pragma once

// Replaces operator new, so only one file of a suite may include it.

#include <cstdlib>
#include <new>

namespace tarrean {

inline thread_local std::size_t allocation_count = 0;

/// By the calling thread.
inline std::size_t allocations_so_far() { return allocation_count; }

}  // namespace tarrean

#ifdef TARREAN_THREAD_SANITIZER
// Its runtime has an operator new of its own, which calls this.
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++tarrean::allocation_count; }
#else
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++tarrean::allocation_count;
  return std::malloc(size);
}
void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif
