#include "archive/bundle/image.h"

#include "runtime/error.h"
#include "runtime/tensor/views.h"

namespace taper::archive::bundle {
namespace {

// By rt::Tracking. A tensor's history is not saved.
constexpr auto kRoles = std::to_array<std::string_view>({"plain", "plain", "leaf", "parameter", "frozen parameter"});

}  // namespace

Parts::Parts(const Image& image, Reference node) : image_(image), index_(node.node) {
  if (index_ >= image.nodes.size()) fail("does not exist");
  node_ = &image.nodes[index_];
}

const Item& Parts::item() {
  if (empty()) fail("has too few parts");
  return node_->parts[next_++];
}

std::size_t Parts::indexBelow(std::size_t count) {
  const std::int64_t index = integer();
  if (index < 0 || std::cmp_greater_equal(index, count)) fail("refers to something that the bundle does not have");
  return index;
}

void Parts::fail(std::string_view problem) const {
  rt::raise(rt::ErrorKind::RuntimeError, "{}: record 'manifest.json': node {} {}", image_.path, index_, problem);
}

Node nodeOf(const rt::Tensor& tensor, std::size_t storage) {
  const rt::Layout& layout = tensor.layout;
  Node node{
      "tensor",
      {static_cast<std::int64_t>(storage), std::string(rt::nameOf(layout.device)),
       std::string(rt::nameOf(layout.dtype)), std::string(kRoles[static_cast<int>(layout.tracking)]), tensor.offset}};
  node.parts.insert(node.parts.end(), layout.sizes.begin(), layout.sizes.end());
  node.parts.insert(node.parts.end(), layout.strides.begin(), layout.strides.end());
  return node;
}

rt::Ref<rt::Tensor> tensorOf(Parts& parts, const Image& image,
                             const std::function<rt::Storage(std::size_t, const std::string&)>& storageOf) {
  const std::size_t number = parts.indexBelow(image.storages.size());
  const std::string& device = parts.text();
  const std::string& name = parts.text();
  const std::optional<rt::DType> dtype = rt::dtypeNamed(name);
  if (!dtype) parts.fail(fmt::format("has the dtype '{}', which Taper lacks", name));
  const auto* role = std::ranges::find(kRoles, parts.text());
  if (role == kRoles.end()) parts.fail("has an unknown role");
  const std::int64_t offset = parts.integer();
  std::array<rt::Dims, 2> dims;
  const std::size_t rank = (parts.left() + 1) / 2;
  for (std::size_t index = 0; index < 2 * rank; ++index) dims[index / rank].append(parts.integer());

  if (const rt::Storage& saved = image.storages[number]; *dtype == rt::DType::Bool && !image.path.empty())
    normaliseBools({saved.data(), saved.size()});
  const rt::Storage storage = storageOf(number, device);
  const std::int64_t count = static_cast<std::int64_t>(storage.size()) / rt::sizeOf(*dtype);
  const rt::Ref<rt::Tensor> all = rt::Tensor::on(storage, rt::Layout::contiguous(*dtype, {count}).on(storage.device()));
  rt::Ref<rt::Tensor> tensor;
  if (!rt::guarded([&] { tensor = rt::restride(*all, dims[0], dims[1], offset); })) {
    rt::takePending();
    parts.fail(fmt::format("does not fit the {} elements of 'data/{}'", count, number));
  }
  tensor->layout.tracking = static_cast<rt::Tracking>(role - kRoles.begin());
  return tensor;
}

}  // namespace taper::archive::bundle
