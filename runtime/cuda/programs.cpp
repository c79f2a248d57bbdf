#include "runtime/cuda/programs.h"

#include <unordered_map>

#include "runtime/disk_cache.h"
#include "runtime/error.h"

namespace taper::rt::cuda {
namespace {

constexpr int kUsualArchitecture = 80;
constexpr std::int64_t kMostBlocks = 1 << 16;

constexpr Nvrtc::Header kHeaders[] = {
#include "runtime/kernels.inc"
};

}  // namespace

Program& Program::of(const std::string& source) {
  static std::mutex mutex;
  static auto& programs = *new std::unordered_map<std::string, std::unique_ptr<Program>>;
  std::unique_lock lock(mutex);
  if (const auto known = programs.find(source); known != programs.end()) return *known->second;
  // The program's thread goes on launching while another compiles.
  lock.unlock();
  auto program = std::make_unique<Program>(source);
  lock.lock();
  return *programs.try_emplace(source, std::move(program)).first->second;
}

Program& Program::of(std::string_view file, std::string_view definitions) {
  return of(fmt::format("#include \"runtime/cuda/kernels/generic.cuh\"\n{}#include \"runtime/cuda/kernels/{}\"\n",
                        definitions, file));
}

Program::Program(const std::string& source) {
  const int architecture = Driver::get().properties().architecture;
  std::string key = fmt::format("NVRTC {} sm_{}\n{}", Nvrtc::get().version(), architecture, source);
  for (const Nvrtc::Header& header : kHeaders) key += header.text;
  const std::optional<std::string> stored = DiskCache::ofUser().load(key);
  image_ = stored ? *stored : Nvrtc::get().compile(source, kHeaders, architecture, false);
  isFromDisk_ = stored.has_value();
  if (!stored) DiskCache::ofUser().store(key, image_);
}

Handle Program::kernel(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second;
  if (!module_) module_ = Driver::get().loadModule(image_);
  return kernels_.emplace(name, Driver::get().findKernel(module_, std::string(name))).first->second;
}

std::string compileToPtx(const std::string& source) {
  std::string text = Nvrtc::get().compile(
      source, kHeaders, isAvailable() ? Driver::get().properties().architecture : kUsualArchitecture, true);
  std::erase(text, 0);
  return text;
}

Grid gridFor(std::int64_t count) {
  return {std::min<std::int64_t>(piecesOf(count, kBlockThreads), kMostBlocks), kBlockThreads};
}

std::string alias(std::string_view name, DType dtype) { return fmt::format("using {} = {};\n", name, nameOf(dtype)); }

DType sameSizeAs(DType dtype) {
  constexpr std::array kBySize{DType::Int8, DType::Int16, DType::Int32, DType::Int64, DType::Complex128};
  return kBySize[std::countr_zero(static_cast<std::uint64_t>(sizeOf(dtype)))];
}

Long bitsOf(const Value& number, DType dtype) {
  Long bits = 0;
  storeElement(reinterpret_cast<std::byte*>(&bits), dtype, number);
  return bits;
}

template <int Operands>
Walk<Operands> walkOver(const Dims& sizes, const std::array<Dims, Operands>& strides) {
  Walk<Operands> walk{checkedCount(sizes)};
  const Dims order = memoryOrder(sizes, {strides.data(), 1});
  for (std::int64_t place = order.size(); walk.count > 0 && place-- > 0;) {
    const std::int64_t dimension = order[place];
    if (sizes[dimension] == 1) continue;
    bool merges = walk.rank > 0;
    for (int operand = 0; merges && operand < Operands; ++operand)
      merges = strides[operand][dimension] == walk.strides[walk.rank - 1][operand] * walk.sizes[walk.rank - 1];
    if (merges) {
      walk.sizes[walk.rank - 1] *= sizes[dimension];
      continue;
    }
    if (walk.rank == kMostAxes)
      raise(ErrorKind::RuntimeError, "a CUDA kernel takes at most {} dimensions that cannot be merged", kMostAxes);
    for (int operand = 0; operand < Operands; ++operand) walk.strides[walk.rank][operand] = strides[operand][dimension];
    walk.sizes[walk.rank++] = sizes[dimension];
  }
  return walk;
}

template Walk<1> walkOver<1>(const Dims&, const std::array<Dims, 1>&);
template Walk<2> walkOver<2>(const Dims&, const std::array<Dims, 2>&);
template Walk<3> walkOver<3>(const Dims&, const std::array<Dims, 3>&);
template Walk<4> walkOver<4>(const Dims&, const std::array<Dims, 4>&);

}  // namespace taper::rt::cuda
