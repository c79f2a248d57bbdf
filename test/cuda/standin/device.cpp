#include "device.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <deque>
#include <map>
#include <utility>

namespace standin {
namespace {

constexpr std::size_t kSpace = std::size_t{1} << 38U;
constexpr std::size_t kAlignment = 256;
constexpr std::size_t kPage = 4096;
constexpr std::size_t kMostQueued = 256;

// The second and third quarters of an aligned range are the visible space and the real one. A small argument with
// stale padding can look like a pointer, and this way translating it changes no int and no bool.
std::uintptr_t reserve() {
  constexpr std::size_t kRange = 4 * kSpace;
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void* start = mmap(nullptr, 2 * kRange, PROT_NONE, kFlags, -1, 0);
  require(start != MAP_FAILED, "there is no address space for the device's memory");
  const std::uintptr_t visible = (std::bit_cast<std::uintptr_t>(start) / kRange + 1) * kRange + kSpace;
  require(mprotect(std::bit_cast<void*>(visible + kSpace), kSpace, PROT_READ | PROT_WRITE) == 0,
          "the device's memory cannot be mapped");
  return visible;
}

// Addresses are never used twice, and allocations lie apart.
struct Space {
  using Range = std::pair<std::uintptr_t, std::uintptr_t>;

  static Space& get() {
    static Space& space = *new Space;
    return space;
  }

  Space() {
    struct sigaction action{};
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
    action.sa_sigaction = [](int /*signal*/, siginfo_t* cause, void* /*context*/) {
      if (std::bit_cast<std::uintptr_t>(cause->si_addr) - get().visible < kSpace)
        fail("the host touched device memory");
    };
    sigaction(SIGSEGV, &action, nullptr);
  }

  std::uintptr_t visible = reserve();
  std::uintptr_t real = visible + kSpace;
  std::size_t next = kAlignment;
  std::size_t used = 0;
  std::map<std::uintptr_t, std::uintptr_t> ends;
  std::array<Range, 8> recent{};
  std::size_t oldest = 0;
};

std::deque<Stream>& streams() {
  static auto& all = *new std::deque<Stream>;
  return all;
}

}  // namespace

void fail(const std::string& problem) {
  std::fprintf(stderr, "CUDA stand-in: %s\n", problem.c_str());
  _exit(70);
}

std::int64_t setting(const char* name, std::int64_t otherwise) {
  const char* value = std::getenv(name);
  return value ? std::stoll(value) : otherwise;
}

std::size_t memory::total() { return setting("STANDIN_MEMORY_MB", 8192) << 20U; }

std::size_t memory::used() { return Space::get().used; }

std::uintptr_t memory::allocate(std::size_t bytes) {
  Space& space = Space::get();
  if (bytes > total() - space.used || bytes > kSpace - kPage - space.next) return 0;
  const std::size_t start = std::exchange(space.next, space.next + (bytes / kAlignment + 2) * kAlignment);
  space.used += bytes;
  space.ends[space.real + start] = space.real + start + bytes;
  std::memset(std::bit_cast<void*>(space.real + start), 0xFF, bytes);
  return space.visible + start;
}

void memory::free(std::uintptr_t pointer) {
  Space& space = Space::get();
  const auto found = space.ends.extract(translated(pointer));
  require(!found.empty(), "what is freed was not allocated");
  space.used -= found.mapped() - found.key();
  space.recent = {};
  const std::uintptr_t first = (found.key() + kPage - 1) / kPage * kPage;
  if (found.mapped() > first)
    madvise(std::bit_cast<void*>(first), (found.mapped() - first) / kPage * kPage, MADV_DONTNEED);
}

std::uintptr_t memory::translated(std::uintptr_t word) {
  const Space& space = Space::get();
  return word - space.visible < kSpace ? word - space.visible + space.real : word;
}

bool memory::holds(std::uintptr_t address, std::size_t bytes) {
  Space& space = Space::get();
  const auto covers = [&](const Space::Range& range) {
    return address >= range.first && address + bytes <= range.second;
  };
  if (std::ranges::any_of(space.recent, covers)) return true;
  const auto after = space.ends.upper_bound(address);
  if (after == space.ends.begin() || !covers(*std::prev(after))) return false;
  space.recent[space.oldest++ % space.recent.size()] = *std::prev(after);
  return true;
}

std::byte* memory::at(const void* pointer, std::size_t bytes) {
  const std::uintptr_t address = translated(std::bit_cast<std::uintptr_t>(pointer));
  require(holds(address, bytes), "a copy or a library call reaches outside the device's allocations");
  return std::bit_cast<std::byte*>(address);
}

void Stream::add(std::function<void()> work) {
  queued.push_back(std::move(work));
  if (!isCapturing && queued.size() > kMostQueued) drain();
}

void Stream::drain() {
  require(!isCapturing, "the host waits for a stream that is being captured");
  for (const std::function<void()>& work : std::exchange(queued, {})) work();
}

Stream* makeStream() { return &streams().emplace_back(); }

Stream& streamOf(void* handle) {
  require(isBound, "the thread has no context");
  require(handle != nullptr, "work is put on the default stream");
  return *static_cast<Stream*>(handle);
}

}  // namespace standin
