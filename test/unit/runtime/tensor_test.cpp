#include <gtest/gtest.h>

#include <atomic>

#include "runtime/cpu/parallel.h"
#include "runtime/error.h"
#include "runtime/tensor/views.h"

namespace taper::rt {
namespace {

TEST(Float16, EveryValueSurvivesWideningAndTiesGoToEven) {
  for (std::uint32_t bits = 0; bits < 0x7C00; ++bits) {
    const float value = Float16{static_cast<std::uint16_t>(bits)}.widened();
    ASSERT_EQ(Float16::of(value).bits, bits);
    const float next = bits == 0x7BFF ? 65536.0F : Float16{static_cast<std::uint16_t>(bits + 1)}.widened();
    ASSERT_EQ(Float16::of((value + next) / 2).bits, bits + bits % 2);
  }
}

TEST(Promotion, ALesserOperandCountsOnlyIfItIsOfAHigherKind) {
  using enum Standing;
  const auto of = [](Promotable left, Promotable right) { return promote(std::array{left, right}); };
  EXPECT_EQ(of({DType::Float16, Dimensioned}, {DType::Float64, ZeroDimensional}), DType::Float16);
  EXPECT_EQ(of({DType::Int64, Dimensioned}, {DType::Float64, ZeroDimensional}), DType::Float64);
  EXPECT_EQ(of({DType::UInt8, ZeroDimensional}, {DType::Int64, PythonScalar}), DType::UInt8);
  EXPECT_EQ(of({DType::UInt8, Dimensioned}, {DType::Int8, Dimensioned}), DType::Int16);
}

TEST(Views, AViewNeedsEvenSpacingInEachRun) {
  const Ref<Tensor> columns = Tensor::abstract({DType::Float32, {4, 6}, {12, 1}});
  EXPECT_EQ(toString(tryView(*columns, {2, 2, -1, 2})->layout.strides), "[24, 12, 2, 1]");
  EXPECT_FALSE(tryView(*columns, {24}));
  EXPECT_THROW(tryView(*columns, {5, -1}), Error);
}

TEST(Views, NoneReachesOutsideItsTensor) {
  const Ref<Tensor> tensor = Tensor::allocate(Layout::contiguous(DType::Float32, {6}));
  EXPECT_NO_THROW(restride(*tensor, {3}, {2}, 1));
  EXPECT_THROW(restride(*tensor, {3}, {2}, 2), Error);
  EXPECT_THROW(restride(*tensor, {3}, {INT64_MAX}, 0), Error);
  EXPECT_THROW(expand(*tensor, {INT64_MAX, 6}), Error);
}

TEST(Parallel, ThreadsShareARangeExactly) {
  setThreadCount(3);
  std::vector<std::atomic<int>> visits(1000);
  std::atomic<int> shares = 0;
  parallelFor(std::ssize(visits), 10, [&](std::int64_t begin, std::int64_t end) {
    ++shares;
    while (begin < end) ++visits[begin++];
  });
  EXPECT_EQ(shares, 3);
  EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), visits.size());
}

TEST(Parallel, AnotherThreadsExceptionReachesTheCaller) {
  setThreadCount(3);
  const auto failLast = [](std::int64_t /*begin*/, std::int64_t end) {
    if (end == 1000) throw std::bad_alloc();
  };
  EXPECT_THROW(parallelFor(1000, 10, failLast), std::bad_alloc);
}

}  // namespace
}  // namespace taper::rt
