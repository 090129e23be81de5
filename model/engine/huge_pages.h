#pragma once

#include <sys/mman.h>

#include <memory_resource>
#include <new>

namespace tarrean {

/// Hands out consecutive memory, so that what is allocated in reading order is read in one sweep. With huge
/// pages under it, that sweep is up to half as fast again.
class HugePages {
 public:
  static constexpr std::size_t page = 2 << 20;

  /// Room that is never touched costs nothing. Under `page` / 2 in all, the pages are ordinary ones.
  explicit HugePages(std::size_t most_bytes)
      : size_(most_bytes + 2 * page),
        mapping_(mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        memory_(first_page(), size_ - page) {
    madvise(mapping_, size_, most_bytes < page / 2 ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  }
  HugePages(const HugePages&) = delete;
  ~HugePages() { munmap(mapping_, size_); }

  std::pmr::memory_resource* memory() { return &memory_; }

 private:
  void* first_page() const {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    return static_cast<char*>(mapping_) + -reinterpret_cast<std::uintptr_t>(mapping_) % page;
  }

  std::size_t size_;
  void* mapping_;
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace tarrean
