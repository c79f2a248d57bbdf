// Times a trivial tensor call through the C++ interface.
#include <taper/taper.h>

#include <algorithm>
#include <cstdio>

namespace {

// The median of 21 batches, after a second of warming up.
template <typename Call>
void report(const char* label, const Call& call) {
  using Clock = std::chrono::steady_clock;
  constexpr int kBatch = 100'000;
  for (const auto start = Clock::now(); Clock::now() - start < std::chrono::seconds(1);) call();
  std::array<double, 21> times{};
  for (double& time : times) {
    const auto start = Clock::now();
    for (int count = 0; count < kBatch; ++count) call();
    time = std::chrono::duration<double, std::micro>(Clock::now() - start).count() / kBatch;
  }
  std::ranges::sort(times);
  std::printf("%-44s %6.2f us\n", label, times[times.size() / 2]);
}

}  // namespace

int main() try {
  const taper::Model module = taper::Model::compile(R"(
import torch
def add_one(x: torch.Tensor) -> torch.Tensor: return x + 1
class AddOne(torch.nn.Module):
    def forward(self, x): return x + 1
layer = AddOne()
)");
  const auto layer = module.get("layer").as<taper::Model>();
  std::array<float, 4> elements{1, 2, 3, 4};
  const taper::Tensor input = taper::Tensor::wrap(elements.data(), {4});
  if (layer(input).as<taper::Tensor>().toVector<float>() != std::vector<float>{2, 3, 4, 5}) return 1;
  report("C++, a function", [&] { module.call("add_one", input); });
  report("C++, an nn.Module", [&] { layer(input); });
  report("C++, wrapping the buffer for each call", [&] { layer(taper::Tensor::wrap(elements.data(), {4})); });
  layer.setTimeout(std::chrono::seconds(10));
  report("C++, with a timeout", [&] { layer(input); });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
