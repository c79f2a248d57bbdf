// PyTorch's CPU random stream. Each draw takes as many words as it does there, so one seed gives the same tensors.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace taper::rt {

class RandomStream {
 public:
  // The thread's default stream, which the system seeds until a program does.
  static RandomStream& current();
  static std::unique_ptr<RandomStream>& ofThread();  // Null until it is first used.
  static std::uint64_t unpredictableSeed();

  explicit RandomStream(std::uint64_t seed);

  std::uint64_t seed() const { return seed_; }

  // In the form that PyTorch's generators save. `restore` raises RuntimeError for anything else.
  std::string state() const;
  void restore(std::string_view state);

  std::uint32_t next32();
  std::uint64_t next64();
  std::uint64_t nextBelow(std::uint64_t range);  // 0 stands for 2^64.

  // In [0, 1).
  double nextDouble();
  void fill(std::span<float> numbers);
  void fill(std::span<double> numbers);

  double nextNormal();
  double nextGamma(double shape);
  double nextPoisson(double rate);
  double nextBinomial(double trials, double chance);

  // The GPU's numbers are a function of these two, and are not in `state`.
  struct OnGpu {
    std::uint64_t seed;
    std::uint64_t draws = 0;
  };
  OnGpu& onGpu() { return onGpu_; }

 private:
  static constexpr std::size_t kWords = 624;

  void twist();

  std::uint64_t seed_;
  OnGpu onGpu_{seed_};
  std::array<std::uint32_t, kWords> words_;  // Of a Mersenne Twister.
  std::size_t next_ = kWords;
  bool hasSpareNormal_ = false;
  double spareNormal_ = 0;
};

}  // namespace taper::rt
