#include "fuser/cuda/gpu_kernel.h"

#include "fuser/cuda/emit.h"
#include "runtime/tensor/views.h"

namespace taper::fuser::cuda {

GpuKernel::GpuKernel(const Outline& outline, const Plan& plan)
    : Launcher(outline, plan.kernel), program_(rt::cuda::Program::of(emit(plan))) {
  const Kernel& kernel = plan.kernel;
  for (const Mapping& mapping : plan.mappings) {
    const Nest& nest = kernel.nests[nests_.size()];
    nests_.push_back({"nest" + std::to_string(nests_.size()), parametersOf(kernel, nest),
                      kernel.symbols.factorise(mapping.items.count()), kernel.symbols.factorise(mapping.team),
                      mapping.threads});
    const auto notePacked = [&](const Chain& chain) {
      for (const Statement& statement : *chain.body) {
        const int buffer = statement.access.buffer;
        if (chain.pack > 1 && isAccess(statement) && kernel.buffers[buffer].role == Buffer::Role::Input &&
            plan.isPacked(nest, statement.access, chain.loops.back()->variable, chain.pack))
          packed_.push_back(buffer);
      }
    };
    notePacked(mapping.items);
    for (const auto& pass : mapping.passes) notePacked(pass.second);
  }
}

void GpuKernel::run(std::span<const rt::Value> operands, std::uint64_t* slots, const std::uint64_t* symbols) const {
  // A tensor's type does not say where in its storage it starts. One that starts at an odd place is copied.
  std::vector<std::shared_ptr<void>> copies;
  for (const std::size_t index : packed_) {
    if (slots[index] % kPackBytes == 0) continue;
    const auto& tensor = operands[index].as<rt::Tensor>();
    const std::byte* const start = std::bit_cast<std::byte*>(slots[index]);
    const std::size_t bytes =
        tensor.address() + (rt::lastOffset(tensor.layout) + 1) * rt::sizeOf(tensor.dtype()) - start;
    void* const copy = copies.emplace_back(rt::cuda::allocate(bytes)).get();
    rt::cuda::transfer(copy, rt::Device::Cuda, start, rt::Device::Cuda, bytes);
    slots[index] = std::bit_cast<std::uint64_t>(copy);
  }
  for (const CompiledNest& nest : nests_) {
    std::array<void*, kMostSlots> arguments;
    std::ranges::transform(nest.parameters, arguments.begin(), [&](std::size_t slot) { return slots + slot; });
    const std::int64_t threads = nest.items.valueFor(symbols) * nest.team.valueFor(symbols);
    rt::cuda::launch(program_.kernel(nest.name), {rt::cuda::piecesOf(threads, nest.threads), nest.threads},
                     arguments.data());
  }
}

}  // namespace taper::fuser::cuda
