// The stand-in has to catch the faults that it is there for.
#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "runtime/cuda/programs.h"

namespace taper::rt::cuda {
namespace {

constexpr int kThreads = 64;

// Runs one block of a kernel on an int for each thread.
std::array<int, kThreads> run(const std::string& body) {
  std::array<int, kThreads> values{};
  std::iota(values.begin(), values.end(), 0);
  const std::shared_ptr<void> memory = allocate(sizeof values);
  transfer(memory.get(), Device::Cuda, values.data(), Device::Cpu, sizeof values);
  Program::of(
      "#include \"runtime/cuda/kernels/prelude.cuh\"\nextern \"C\" __global__ void test(int* data) { const int own = "
      "threadIdx.x; " +
      body + " }")
      .launch("test", {1, kThreads}, memory.get());
  transfer(values.data(), Device::Cpu, memory.get(), Device::Cuda, sizeof values);
  return values;
}

std::string reversal(const std::string& barrier) {
  return "__shared__ int all[64]; all[own] = data[own] + 1; " + barrier + " data[own] = all[63 - own];";
}

bool isReversed(const std::array<int, kThreads>& values) { return values.front() == kThreads && values.back() == 1; }

TEST(StandIn, BarriersOrderThreads) {
  EXPECT_TRUE(isReversed(run(reversal("__syncthreads();"))));
  EXPECT_FALSE(isReversed(run(reversal(""))));
}

TEST(StandIn, ShufflesStayWithinAWarp) {
  const std::array values = run("data[own] = __shfl_xor_sync(0xFFFFFFFF, data[own], 31);");
  EXPECT_EQ(values[0], 31);
  EXPECT_EQ(values[32], 63);
}

TEST(StandInDeathTest, CatchesAccessOutOfBounds) {
  EXPECT_DEATH(run("data[own + 1] = 0;"), "outside the device's allocations");
  EXPECT_DEATH(run("data[own] = data[own - 1];"), "outside the device's allocations");
  EXPECT_DEATH(run("__shared__ int few[63]; few[own] = own; __syncthreads(); data[own] = few[data[0]];"), "");
}

TEST(StandInDeathTest, CatchesMisalignedAccess) {
  EXPECT_DEATH(run("Pack<int, 4>::at(data + 2) = {{own, 1, 2, 3}};"), "");
  EXPECT_EQ(run("Pack<int, 4>::at(data + 4) = {{own, 1, 2, 3}};")[7], 3);
}

TEST(StandInDeathTest, CatchesDivergence) {
  EXPECT_DEATH(run("if (own < 40) __syncthreads();"), "only a part of a block");
  EXPECT_DEATH(run("if (own < 40) data[own] = __shfl_xor_sync(0xFFFFFFFF, own, 1);"), "only a part of a warp");
}

TEST(StandInDeathTest, CatchesTheHostReadingTheDevice) {
  EXPECT_DEATH(std::ignore = std::to_string(*static_cast<volatile int*>(allocate(4).get())),
               "the host touched device memory");
}

TEST(StandInDeathTest, RefusesWhatOnlyTheHostCompiles) { EXPECT_DEATH(run("throw own;"), "the real NVRTC refuses"); }

}  // namespace
}  // namespace taper::rt::cuda
