// The driver's calls. An empty CUDA_VISIBLE_DEVICES leaves it with no device, and STANDIN_MEMORY_MB sizes the device.
#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstring>
#include <deque>
#include <filesystem>
#include <memory>
#include <numeric>
#include <utility>

#include "device.h"

using namespace standin;

namespace {

constexpr std::size_t kMostParameterBytes = 4096;
constexpr unsigned kMostRows = 65535;

struct Function {
  const Module* module;
  const Kernel* kernel;
};

using Graph = std::shared_ptr<const Stream::Work>;

template <typename Handle, typename Object>
CUresult give(Handle* handle, Object* object) {
  *handle = reinterpret_cast<Handle>(object);
  return CUDA_SUCCESS;
}

template <typename T>
CUresult give(T* place, std::type_identity_t<T> value) {
  *place = value;
  return CUDA_SUCCESS;
}

CUresult enqueue(CUstream stream, std::function<void()> work) {
  streamOf(stream).add(std::move(work));
  return CUDA_SUCCESS;
}

std::byte* bytesAt(CUdeviceptr pointer, std::size_t count) { return memory::at(std::bit_cast<void*>(pointer), count); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned /*flags*/) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible && *visible == 0 ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}
CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
  return give<const char*>(text, "an error of the stand-in");
}
// The real NVRTC looks for the driver's cache.
CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuDeviceGetCount(int* count) { return give(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return give(device, ordinal); }
CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice /*device*/) { return give(bytes, memory::total()); }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) { return give(context, &isBound); }
CUresult cuCtxSetCurrent(CUcontext context) { return give(&isBound, context != nullptr); }

CUresult cuDeviceGetName(char* name, int length, CUdevice /*device*/) {
  std::snprintf(name, length, "Stand-in");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return give(value, 8);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return give(value, 0);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return give(value, 1);
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = memory::total();
  return give(free, memory::total() - memory::used());
}

CUresult cuMemAlloc(CUdeviceptr* pointer, std::size_t bytes) {
  if (!isBound) return CUDA_ERROR_INVALID_CONTEXT;
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  *pointer = memory::allocate(bytes);
  return *pointer != 0 ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

// It does not wait for the work that may still use the memory, since the real one does not promise to.
CUresult cuMemFree(CUdeviceptr pointer) { return memory::free(pointer), CUDA_SUCCESS; }

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
  return isBound ? give(stream, makeStream()) : CUDA_ERROR_INVALID_CONTEXT;
}
CUresult cuStreamSynchronize(CUstream stream) { return streamOf(stream).drain(), CUDA_SUCCESS; }

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes, CUstream stream) {
  require(!streamOf(stream).isCapturing, "a graph copies from pageable memory");
  return enqueue(stream, [to, staged = std::string(static_cast<const char*>(from), bytes)] {
    std::memcpy(bytesAt(to, staged.size()), staged.data(), staged.size());
  });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return enqueue(stream, [=] { std::memcpy(to, bytesAt(from, bytes), bytes); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  require(to + bytes <= from || from + bytes <= to, "a copy overlaps itself");
  return enqueue(stream, [=] { std::memcpy(bytesAt(to, bytes), bytesAt(from, bytes), bytes); });
}

// An image is its length, and then a shared library.
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  static auto& modules = *new std::deque<Module>;
  if (!isBound) return CUDA_ERROR_INVALID_CONTEXT;
  std::int64_t length = 0;
  std::memcpy(&length, image, sizeof length);
  std::string path = std::filesystem::temp_directory_path() / (std::to_string(modules.size()) + "-module-XXXXXX");
  const int file = mkstemp(path.data());
  require(write(file, static_cast<const char*>(image) + sizeof length, length) == length, "a module cannot be written");
  close(file);
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  unlink(path.c_str());
  if (!library) fail(dlerror());
  modules.push_back({library, static_cast<Bridge*>(dlsym(library, "standinBridge")),
                     static_cast<const char* const*>(dlsym(library, "standinBounds"))});
  return give(module, &modules.back());
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle, const char* name) {
  static auto& functions = *new std::deque<Function>;
  const auto* module = reinterpret_cast<const Module*>(handle);
  functions.push_back(
      {module, static_cast<const Kernel*>(dlsym(module->library, (std::string("standinKernel_") + name).c_str()))});
  return functions.back().kernel ? give(function, &functions.back()) : CUDA_ERROR_NOT_FOUND;
}

// Each word of the arguments that is a device pointer is made to point at the bytes themselves.
CUresult cuLaunchKernel(CUfunction handle, unsigned blocks, unsigned rows, unsigned layers, unsigned threads,
                        unsigned threadRows, unsigned threadLayers, unsigned sharedBytes, CUstream stream,
                        void** arguments, void** extra) {
  const auto& function = *reinterpret_cast<const Function*>(handle);
  const Kernel& kernel = *function.kernel;
  require(layers == 1 && threadRows == 1 && threadLayers == 1 && sharedBytes == 0 && !extra,
          "such a launch is not modelled");
  if (blocks == 0 || blocks > INT32_MAX || rows == 0 || rows > kMostRows || threads == 0 ||
      threads > kernel.mostThreads || std::reduce(kernel.sizes, kernel.sizes + kernel.count) > kMostParameterBytes)
    return CUDA_ERROR_INVALID_VALUE;
  std::vector<std::vector<std::uintptr_t>> copies;
  for (int index = 0; index < kernel.count; ++index) {
    std::vector<std::uintptr_t>& words = copies.emplace_back(kernel.sizes[index] / sizeof(std::uintptr_t) + 1);
    std::memcpy(words.data(), arguments[index], kernel.sizes[index]);
    for (std::uintptr_t& word : words) word = memory::translated(word);
  }
  return enqueue(stream, [=]() mutable {
    std::vector<void*> addresses;
    addresses.reserve(copies.size());
    for (std::vector<std::uintptr_t>& words : copies) addresses.push_back(words.data());
    runGrid(*function.module, *function.kernel, {blocks, rows, 1}, threads, addresses.data());
  });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  require(mode == CU_STREAM_CAPTURE_MODE_RELAXED, "only the relaxed mode of capture is modelled");
  streamOf(stream).drain();
  return give(&streamOf(stream).isCapturing, true);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  if (!std::exchange(streamOf(stream).isCapturing, false)) return CUDA_ERROR_ILLEGAL_STATE;
  return give(graph, new Graph(std::make_shared<Stream::Work>(std::exchange(streamOf(stream).queued, {}))));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* ready, CUgraph graph, unsigned long long /*flags*/) {
  return give(ready, new Graph(*reinterpret_cast<Graph*>(graph)));
}

CUresult cuGraphLaunch(CUgraphExec ready, CUstream stream) {
  return enqueue(stream, [graph = *reinterpret_cast<Graph*>(ready)] {
    for (const std::function<void()>& work : *graph) work();
  });
}

CUresult cuGraphDestroy(CUgraph graph) { return delete reinterpret_cast<Graph*>(graph), CUDA_SUCCESS; }
CUresult cuGraphExecDestroy(CUgraphExec ready) { return delete reinterpret_cast<Graph*>(ready), CUDA_SUCCESS; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
