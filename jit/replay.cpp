#include "jit/replay.h"

#include "runtime/error.h"
#include "runtime/tensor/views.h"

namespace taper::jit {
namespace {

using rt::Tensor;
using rt::Value;

constexpr int kRunsBeforeCapture = 2;
constexpr int kMostCaptures = 4;

// About what the device copies in the time that the host takes for a launch.
constexpr std::int64_t kBytesPerLaunch = std::int64_t{2} << 20U;

// A graph holds its memory for good, and kernels that need more than this hide their own launches.
constexpr std::size_t kMostReservedBytes = std::size_t{256} << 20U;

std::int64_t spanOf(const Value& tensor) {
  const rt::Layout& layout = tensor.as<Tensor>().layout;
  return layout.count() == 0 ? 0 : (rt::lastOffset(layout) + 1) * rt::sizeOf(layout.dtype);
}

Value placeFor(const Value& tensor) {
  return Tensor::on(rt::Storage::allocate(spanOf(tensor), rt::Device::Cuda), tensor.as<Tensor>().layout);
}

void copy(const Value& from, const Value& to) {
  rt::cuda::transfer(to.as<Tensor>().address(), rt::Device::Cuda, from.as<Tensor>().address(), rt::Device::Cuda,
                     spanOf(from));
}

}  // namespace

bool Replay::run(std::span<const Value> operands, std::span<Value> results) {
  const bool mayCapture = captures_ < kMostCaptures;
  if ((mayCapture || graph_) && !noteAddresses(operands)) graph_.reset(), results_.clear(), steadyRuns_ = 0;
  if (graph_) return launch(operands, results), true;

  const bool isCompiled = mayCapture && kernels_.isCompiled();
  const rt::cuda::Activity before = rt::cuda::activity;
  if (!kernels_.run(operands, results)) return false;
  if (!isCompiled || ++steadyRuns_ < kRunsBeforeCapture) return true;
  ++captures_;
  const bool isWorthIt = rt::cuda::activity.crossings == before.crossings &&
                         pays(operands, results, rt::cuda::activity.launches - before.launches);
  // A failure costs only speed.
  if (isWorthIt && !rt::guarded([&] { capture(operands, results.size()); })) rt::takePending();
  if (graph_ && graph_->reservedBytes() <= kMostReservedBytes) return true;
  graph_.reset(), results_.clear(), operands_.clear();
  captures_ = kMostCaptures;
  return true;
}

// False if an operand has moved for the first time.
bool Replay::noteAddresses(std::span<const Value> operands) {
  bool isSteady = true;
  operands_.resize(operands.size());
  for (std::size_t index = 0; index < operands.size(); ++index) {
    Operand& known = operands_[index];
    const std::byte* last = std::exchange(known.address, operands[index].as<Tensor>().address());
    if (last && last != known.address && !std::exchange(known.moves, true)) isSteady = false;
  }
  return isSteady;
}

bool Replay::pays(std::span<const Value> operands, std::span<const Value> results, std::int64_t launches) const {
  std::int64_t cost = 1;
  for (std::size_t index = 0; index < operands.size(); ++index)
    cost += operands_[index].moves ? 1 + spanOf(operands[index]) / kBytesPerLaunch : 0;
  for (const Value& result : results) cost += 1 + spanOf(result) / kBytesPerLaunch;
  return cost < launches;
}

void Replay::capture(std::span<const Value> operands, std::size_t resultCount) {
  std::vector<Value> places(operands.begin(), operands.end());
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (operands_[index].moves) places[index] = operands_[index].place = placeFor(operands[index]);
  }
  results_.resize(resultCount);
  graph_.emplace([&] {
    if (!kernels_.run(places, results_)) rt::raise(rt::ErrorKind::RuntimeError, "the kernels cannot be captured");
  });
}

void Replay::launch(std::span<const Value> operands, std::span<Value> results) {
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (operands_[index].moves) copy(operands[index], operands_[index].place);
  }
  graph_->launch();
  ++workshop_.replays;
  for (std::size_t index = 0; index < results.size(); ++index)
    copy(results_[index], results[index] = placeFor(results_[index]));
}

}  // namespace taper::jit
