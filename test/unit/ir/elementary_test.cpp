#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "ir/op.h"
#include "runtime/tensor/tensor.h"

namespace taper::ir {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Every 997th float, which covers each exponent and the denormals, and then the special values.
std::vector<float> samples() {
  std::vector<float> values{0.0F, -0.0F, 1.0F, -1.0F, kInfinity, -kInfinity, std::nanf("")};
  for (std::uint64_t bits = 1; bits <= UINT32_MAX; bits += 997)
    values.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return values;
}

// The error in units of the last place. Where the result is exactly 0, 1 or infinite, or is NaN, there may be none.
double errorOf(float got, double exact) {
  const auto rounded = static_cast<float>(exact);
  if (std::isnan(rounded) || std::isnan(got)) return std::isnan(rounded) == std::isnan(got) ? 0 : kInfinity;
  if (std::isinf(rounded) || exact == 0 || std::abs(exact) == 1)
    return std::bit_cast<std::uint32_t>(got) == std::bit_cast<std::uint32_t>(rounded) ? 0 : kInfinity;
  return std::abs(got - exact) / std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
}

void expectWithin(std::string_view name, double (*exact)(double), double bound) {
  static const std::vector<float> kSamples = samples();
  const rt::Value input = rt::Tensor::allocate(rt::Layout::contiguous(rt::DType::Float32, {std::ssize(kSamples)}));
  std::ranges::copy(kSamples, reinterpret_cast<float*>(input.as<rt::Tensor>().data()));
  rt::Value output;
  ASSERT_TRUE(op(name).run({&input, 1}, output));
  const auto* results = reinterpret_cast<const float*>(output.as<rt::Tensor>().data());
  std::pair<double, float> worst;
  for (std::size_t index = 0; index < kSamples.size(); ++index) {
    if (const double error = errorOf(results[index], exact(kSamples[index])); error > worst.first)
      worst = {error, kSamples[index]};
  }
  EXPECT_LE(worst.first, bound) << name << " at " << worst.second;
}

TEST(Elementary, Exp) { expectWithin("tensor.exp", std::exp, 1); }
TEST(Elementary, Expm1) { expectWithin("tensor.expm1", std::expm1, 3); }
TEST(Elementary, Log) { expectWithin("tensor.log", std::log, 1); }
TEST(Elementary, Log1p) { expectWithin("tensor.log1p", std::log1p, 2); }
TEST(Elementary, Tanh) { expectWithin("tensor.tanh", std::tanh, 5); }
TEST(Elementary, Erf) { expectWithin("tensor.erf", std::erf, 5); }
TEST(Elementary, Sin) { expectWithin("tensor.sin", std::sin, 2); }
TEST(Elementary, Cos) { expectWithin("tensor.cos", std::cos, 2); }

}  // namespace
}  // namespace taper::ir
