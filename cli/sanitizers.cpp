// The sanitizers' settings. Left to them, a request that cannot be met would end the process, and not raise
// MemoryError.
#include <new>

// A report aborts, so that a test cannot take it for a program's own failure.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "abort_on_error=1:allocator_may_return_null=1:max_allocation_size_mb=8192";
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __ubsan_default_options() { return "abort_on_error=1"; }

// The other forms, and every `operator delete`, are still the sanitizer's.
void* operator new(std::size_t size) {
  void* const memory = operator new(size, std::nothrow);
  if (!memory) throw std::bad_alloc();
  return memory;
}
