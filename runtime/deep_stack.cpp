#include "runtime/deep_stack.h"

#include <sys/mman.h>

#include <exception>
#include <new>
#include <utility>

#ifdef TAPER_SANITIZE
#include <sanitizer/common_interface_defs.h>
#endif

// Calls `function(argument)` with the stack pointer that is in `*other`, and leaves its own there.
extern "C" void taperCallOnOtherStack(void* argument, void (*function)(void*), void** other);

#if defined(__x86_64__)
asm(R"(
  .pushsection .text
  .globl taperCallOnOtherStack
  .hidden taperCallOnOtherStack
  .type taperCallOnOtherStack, @function
taperCallOnOtherStack:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq (%rdx), %rsp
  movq %rbp, (%rdx)
  callq *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size taperCallOnOtherStack, . - taperCallOnOtherStack
  .popsection
)");
#else
#error "taperCallOnOtherStack has to be written for this processor"
#endif

namespace taper::rt {
namespace {

constexpr std::size_t kGuardBytes = std::size_t{1} << 20U;

struct Extent {
  const void* bottom = nullptr;
  std::size_t bytes = 0;
};

struct Stacks {
  Stacks() = default;
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks() {
    if (pages && present == Stack::Own) munmap(std::exchange(pages, nullptr), kDeepStackBytes);
  }

  void reserve() {
    void* const reserved = mmap(nullptr, kDeepStackBytes, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (reserved == MAP_FAILED) throw std::bad_alloc();
    mprotect(pages = reserved, kGuardBytes, PROT_NONE);
    otherTop = static_cast<std::byte*>(pages) + kDeepStackBytes;
    other = {pages, kDeepStackBytes};
  }

  Stack present = Stack::Own;
  void* pages = nullptr;
  void* otherTop = nullptr;  // Below the frames that are waiting there.
  Extent other;              // For the address sanitizer.
};

thread_local Stacks stacks;

#ifdef TAPER_SANITIZE
void leave(void** saved) { __sanitizer_start_switch_fiber(saved, stacks.other.bottom, stacks.other.bytes); }
void arrive(void* saved) { __sanitizer_finish_switch_fiber(saved, &stacks.other.bottom, &stacks.other.bytes); }
#else
void leave(void** /*saved*/) {}
void arrive(void* /*saved*/) {}
#endif

struct Task {
  void (*function)(const void*);
  const void* context;
  std::exception_ptr thrown;
};

[[gnu::noinline]] void perform(Task& task) noexcept {
  try {
    task.function(task.context);
  } catch (...) {
    task.thrown = std::current_exception();
  }
}

}  // namespace

void runOnStack(Stack stack, void (*function)(const void*), const void* context) {
  Stacks& own = stacks;
  if (own.present == stack) return function(context);
  if (!own.pages) own.reserve();
  Task task{function, context, nullptr};
  void* const top = own.otherTop;
  const Stack before = std::exchange(own.present, stack);
  void* saved = nullptr;
  leave(&saved);
  taperCallOnOtherStack(
      &task, [](void* given) { arrive(nullptr), perform(*static_cast<Task*>(given)), leave(nullptr); }, &own.otherTop);
  arrive(saved);
  own.present = before;
  own.otherTop = top;
  if (task.thrown) std::rethrow_exception(task.thrown);
}

}  // namespace taper::rt
