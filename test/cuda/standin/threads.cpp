// Runs a grid. Each of a block's threads has a stack of its own, and runs until it reaches a barrier or a shuffle.
// A warp goes as far as it can before the next starts, and every other launch goes backwards, so a missing barrier or a
// dependence between blocks gives wrong results.
#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "device.h"

// Leaves the registers that a call preserves on this stack, and takes them from the other.
extern "C" void switchStacks(void** from, void* to);
asm(R"(
.text
.hidden switchStacks
.globl switchStacks
switchStacks:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
)");

namespace standin {
namespace {

constexpr unsigned kWarp = 32;
constexpr unsigned kMostThreads = 1024;
constexpr std::size_t kStackWords = 8192 + 24;  // Not a power of two, or the stacks would share the caches' sets.
constexpr std::size_t kSavedRegisters = 6;

enum class State : std::uint8_t { Ready, AtBarrier, AtShuffle, Done };

struct Thread {
  void* stack;
  State state;
  unsigned source;
  unsigned long long sent;
  unsigned long long received;
};

alignas(16) std::array<std::array<void*, kStackWords>, kMostThreads> stacks;
std::array<Thread, kMostThreads> threads;
void* scheduler = nullptr;
const Module* running = nullptr;
const Kernel* entry = nullptr;
void** given = nullptr;

Thread& wait(State state) {
  Thread& thread = threads[running->bridge->thread.x];
  thread.state = state;
  switchStacks(&thread.stack, scheduler);
  return thread;
}

void start() {
  entry->call(given);
  wait(State::Done);
}

unsigned long long shuffle(unsigned mask, unsigned long long bits, unsigned lane) {
  require(mask == 0xFFFFFFFF && lane < kWarp, "only shuffles of a whole warp are modelled");
  Thread& thread = threads[running->bridge->thread.x];
  thread.sent = bits;
  thread.source = lane;
  return wait(State::AtShuffle).received;
}

void check(const void* pointer, unsigned long bytes, unsigned long alignment) {
  const auto address = std::bit_cast<std::uintptr_t>(pointer);
  if (address - std::bit_cast<std::uintptr_t>(stacks.data()) < sizeof stacks) return;
  if (pointer >= running->bounds[0] && pointer < running->bounds[1]) return;
  require(memory::holds(address, bytes), "a kernel reaches outside the device's allocations");
  require(address % std::min(alignment, 8UL) == 0, "a kernel's access is misaligned");
}

void runWarp(std::span<Thread> warp, bool goesBack) {
  while (true) {
    for (std::size_t turn = 0; turn < warp.size(); ++turn) {
      Thread& thread = warp[goesBack ? warp.size() - 1 - turn : turn];
      running->bridge->thread.x = &thread - threads.data();
      if (thread.state != State::Done) switchStacks(&scheduler, thread.stack);
    }
    const auto shuffling = std::ranges::count(warp, State::AtShuffle, &Thread::state);
    if (shuffling == 0) return;
    require(shuffling == kWarp, "only a part of a warp reaches a shuffle");
    for (Thread& thread : warp) thread.received = warp[thread.source].sent;
  }
}

void runBlock(std::span<Thread> block, bool goesBack) {
  for (std::size_t index = 0; index < block.size(); ++index) {
    stacks[index][kStackWords - 2] = std::bit_cast<void*>(&start);
    block[index] = {static_cast<void*>(&stacks[index][kStackWords - 2 - kSavedRegisters]), State::Ready};
  }
  const std::size_t warps = (block.size() + kWarp - 1) / kWarp;
  while (true) {
    for (std::size_t turn = 0; turn < warps; ++turn) {
      const std::size_t first = (goesBack ? warps - 1 - turn : turn) * kWarp;
      runWarp(block.subspan(first, std::min<std::size_t>(kWarp, block.size() - first)), goesBack);
    }
    const auto waiting = std::ranges::count(block, State::AtBarrier, &Thread::state);
    if (waiting == 0) return;
    require(waiting == std::ssize(block), "only a part of a block reaches a barrier");
  }
}

}  // namespace

void runGrid(const Module& module, const Kernel& kernel, Triple grid, unsigned count, void** arguments) {
  static bool goesBack = false;
  goesBack = !goesBack;
  running = &module;
  entry = &kernel;
  given = arguments;
  *module.bridge = {{}, {}, {count, 1, 1}, grid, check, [] { wait(State::AtBarrier); }, shuffle};
  const std::size_t blocks = std::size_t{grid.x} * grid.y;
  for (std::size_t turn = 0; turn < blocks; ++turn) {
    const std::size_t block = goesBack ? blocks - 1 - turn : turn;
    module.bridge->block = {static_cast<unsigned>(block % grid.x), static_cast<unsigned>(block / grid.x), 0};
    runBlock(std::span(threads).first(count), goesBack);
  }
}

}  // namespace standin
