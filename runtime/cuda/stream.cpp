#include "runtime/cuda/stream.h"

#include "runtime/cuda/kernels/arguments.h"
#include "runtime/error.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt::cuda {
namespace {

// In the units of tensorWork: a launch, and the pass over memory that fusion would save.
constexpr std::int64_t kLaunchWork = 10'000;

thread_local Handle capturing = nullptr;

Handle streamForHost() {
  if (capturing) raise(ErrorKind::RuntimeError, "a CUDA graph cannot involve the host");
  ++activity.crossings;
  return mainStream();
}

void clear(void* record) {
  const Fault none{};
  Driver::get().upload(streamForHost(), record, &none, sizeof none);
}

Fault* faultRecord() {
  thread_local const std::shared_ptr<void> kRecord = [] {
    std::shared_ptr<void> record = allocate(sizeof(Fault));
    clear(record.get());
    return record;
  }();
  return static_cast<Fault*>(kRecord.get());
}

}  // namespace

bool isAvailable() {
  static const bool kIsAvailable = guarded([] { Driver::get(), Nvrtc::get(); }) || (takePending(), false);
  return kIsAvailable;
}

Handle mainStream() {
  static void* const kStream = Driver::get().makeStream();
  return kStream;
}

Handle beginWork() {
  ++activity.launches;
  tensorWork += kLaunchWork;
  return capturing ? capturing : mainStream();
}

void launch(Handle kernel, const Grid& grid, void** arguments) {
  if (grid.blocks > 0) Driver::get().launch(beginWork(), kernel, grid, arguments);
}

void transfer(void* to, Device toDevice, const void* from, Device fromDevice, std::size_t bytes) {
  if (bytes == 0) return;
  if (toDevice == fromDevice) return Driver::get().copy(beginWork(), to, from, bytes);
  if (toDevice == Device::Cuda) return Driver::get().upload(streamForHost(), to, from, bytes);
  Driver::get().download(streamForHost(), to, from, bytes);
}

void synchronise() { Driver::get().synchronise(streamForHost()); }

void checkingIndices(const std::function<void(Fault*)>& launch) {
  const DeferredChecks checks;
  launch(faultRecord());
  DeferredChecks::note();
  DeferredChecks::settleIfOutermost();
}

void DeferredChecks::note() {
  ++activity.checks;
  isPending = true;
}

void DeferredChecks::settle() {
  if (!std::exchange(isPending, false)) return;
  Fault fault{};
  transfer(&fault, Device::Cpu, faultRecord(), Device::Cuda, sizeof fault);
  if (fault.code == 0) return;
  clear(faultRecord());
  const auto kind = static_cast<ErrorKind>(fault.code - 1);
  if (fault.dimension < 0) raise(kind, "the offsets must rise from 0 to at most {}, the number of indices", fault.size);
  raise(kind, "index {} is out of bounds for dimension {} with size {}", fault.index, fault.dimension, fault.size);
}

void DeferredChecks::discard() noexcept {
  isPending = false;
  // The exception on its way out is the one to keep.
  try {
    clear(faultRecord());
  } catch (...) {
    return;
  }
}

Graph::Graph(const std::function<void()>& work) {
  thread_local void* const kStream = driver_.makeStream();
  const std::int64_t checksBefore = activity.checks;
  driver_.beginCapture(kStream);
  capturing = kStream;
  reservation_.begin();
  const bool isRecorded = guarded(work);
  Reservation::end();
  capturing = nullptr;
  const Error failure = isRecorded ? Error() : takePending();
  graph_ = driver_.endCapture(kStream);
  if (!isRecorded) driver_.destroyGraph(graph_), throw Error(failure);
  checks_ = activity.checks != checksBefore;
}

Graph::~Graph() { driver_.destroyGraph(graph_); }

void Graph::launch() const {
  const DeferredChecks checks;
  Driver::get().launchGraph(beginWork(), graph_);
  if (checks_) DeferredChecks::note();
  DeferredChecks::settleIfOutermost();
}

}  // namespace taper::rt::cuda
