#include <malloc.h>
#include <unistd.h>

#include <barrier>
#include <fstream>
#include <thread>

#include "support.h"

namespace taper {
namespace {

constexpr int kThreads = 8;
constexpr int kWidth = 32;

// It has packed weights, fused kernels, scalar code, cycles, a pattern, and state that it writes in place.
constexpr std::string_view kSource = R"py(
import re
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(32, 32).requires_grad_(False)
        self.linear.weight.copy_(2 * torch.eye(32))
        self.linear.bias.fill_(1)
        self.register_buffer("calls", torch.zeros((), dtype=torch.int64))
        self.recent = {}

    def forward(self, x, label: str):
        self.calls += 1
        ring = [label]
        ring.append(ring)
        self.recent[int(self.calls) % 16] = ring
        digits = sum(int(digit) for digit in re.findall("[0-9]", label))
        return (self.linear(x).relu() * 2 - 1).sum(1), int(self.calls), digits

net = Net()
)py";

Model net() { return Model::compile(kSource, {.threads = 1}).get("net").as<Model>(); }

std::int64_t residentBytes() {
  malloc_trim(0);
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

// Gives the model's count of its calls, or -1 if a result is wrong.
int callOnce(const Model& model, int number) {
  const int level = number % 10;
  const int rows = 2 + number % 3;
  const Floats input(static_cast<std::size_t>(rows) * kWidth, static_cast<float>(level));
  const Value result = model(Tensor::wrap(input.data(), {rows, kWidth}), "n" + std::to_string(level) + "1");
  const bool isRight = floatsOf(result[0]) == Floats(rows, static_cast<float>(kWidth * (4 * level + 1))) &&
                       result[2].as<int>() == level + 1;
  return isRight ? result[1].as<int>() : -1;
}

TEST(Threads, ClonesMakeManyCallsInFlatMemory) {
  constexpr int kCalls = 25'000;
  const Model original = Model::loadBytes(net().saveBytes(), {.jit = Jit::Blocking, .threads = 1});
  std::vector<std::int64_t> resident;
  std::barrier measured(kThreads, [&]() noexcept { resident.push_back(residentBytes()); });
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      const Model own = original.clone();
      for (int call = 1; call <= kCalls; ++call) {
        if (callOnce(own, call + thread) != call) ++wrong;
        if (call % (kCalls / 2) == 0) measured.arrive_and_wait();
      }
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);
  // Over the last 100,000 calls. Later versions of regions are all that may be added.
  std::printf("resident memory: %.1f MB, then %.1f MB\n", resident.at(0) / 1e6, resident.at(1) / 1e6);
#if !defined(TAPER_SANITIZE) && !defined(TAPER_SANITIZE_THREADS)
  EXPECT_LT(resident.at(1) - resident.at(0), 3'000'000);
#endif
  EXPECT_EQ(callOnce(original, 0), 1);
}

TEST(Threads, OneInstanceTakesCallsInTurn) {
  constexpr int kCalls = 2000;
  const Model model = net();
  model.setTimeout(std::chrono::minutes(1));
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      for (int call = 0; call < kCalls; ++call) {
        if (callOnce(model, call) < 0 || !model.get("linear").as<Model>().has("weight")) ++wrong;
        if (call == 200 * thread && callOnce(model.clone(), call) < 0) ++wrong;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(callOnce(model, 0), kThreads * kCalls + 1);
}

}  // namespace
}  // namespace taper
