#include "runtime/tensor/print.h"

#include <fmt/format.h>

#include <limits>

#include "runtime/repr.h"

namespace taper::rt {
namespace {

constexpr std::int64_t kMostElementsShown = 1000;
constexpr std::int64_t kEdgeItems = 3;
constexpr std::int64_t kLineWidth = 80;
constexpr std::string_view kPrefix = "tensor(";
constexpr std::int64_t kElided = -1;

class Printer {
 public:
  explicit Printer(const Tensor& tensor) : layout_(tensor.layout), data_(tensor.data()) {
    std::vector<Value> shown;
    collect(data_, 0, shown);
    if (isFloating(layout_.dtype)) {
      std::erase_if(shown, [](const Value& value) { return value.asFloat() == 0 || !std::isfinite(value.asFloat()); });
      chooseNotation(shown);
    }
    for (const Value& value : shown) width_ = std::max(width_, std::ssize(text(value)));
  }

  std::string print() const { return print(data_, 0); }

 private:
  enum class Notation : std::uint8_t { Whole, Fixed, Scientific };

  std::vector<std::int64_t> shownIndices(std::int64_t dimension) const {
    const std::int64_t size = layout_.sizes[dimension];
    const bool elides = layout_.count() > kMostElementsShown && size > 2 * kEdgeItems;
    std::vector<std::int64_t> indices;
    for (std::int64_t index = 0; index < size; ++index) {
      indices.push_back(elides && index == kEdgeItems ? kElided : index);
      if (indices.back() == kElided) index = size - kEdgeItems - 1;
    }
    return indices;
  }

  const std::byte* advance(const std::byte* address, std::int64_t dimension, std::int64_t index) const {
    return address + index * layout_.strides[dimension] * sizeOf(layout_.dtype);
  }

  void collect(const std::byte* address, std::int64_t dimension, std::vector<Value>& shown) const {
    if (dimension == layout_.rank()) return shown.push_back(loadElement(address, layout_.dtype));
    for (const std::int64_t index : shownIndices(dimension)) {
      if (index != kElided) collect(advance(address, dimension, index), dimension + 1, shown);
    }
  }

  void chooseNotation(const std::vector<Value>& values) {
    double least = std::numeric_limits<double>::infinity();
    double greatest = 0;
    for (const Value& value : values) {
      least = std::min(least, std::abs(value.asFloat()));
      greatest = std::max(greatest, std::abs(value.asFloat()));
      if (value.asFloat() != std::ceil(value.asFloat())) notation_ = Notation::Fixed;
    }
    if (greatest / least > 1000 || greatest > 1e8 || least < 1e-4) notation_ = Notation::Scientific;
  }

  std::string text(const Value& value) const {
    if (!value.is(Tag::Float) || !std::isfinite(value.asFloat())) return repr(value);
    if (notation_ == Notation::Whole) return fmt::format("{:.0f}.", value.asFloat());
    return notation_ == Notation::Fixed ? fmt::format("{:.4f}", value.asFloat())
                                        : fmt::format("{:.4e}", value.asFloat());
  }

  std::string print(const std::byte* address, std::int64_t dimension) const {
    if (dimension == layout_.rank()) return fmt::format("{:>{}}", text(loadElement(address, layout_.dtype)), width_);
    const std::int64_t indent = std::ssize(kPrefix) + dimension;
    const std::int64_t inner = layout_.rank() - dimension - 1;
    const std::int64_t perLine = inner > 0 ? 1 : std::max<std::int64_t>(1, (kLineWidth - indent) / (width_ + 2));
    const std::string lineBreak =
        "," + std::string(std::max<std::int64_t>(inner, 1), '\n') + std::string(indent + 1, ' ');
    std::string out = "[";
    std::int64_t count = 0;
    for (const std::int64_t index : shownIndices(dimension)) {
      if (count != 0) out += count % perLine == 0 ? lineBreak : ", ";
      out += index != kElided ? print(advance(address, dimension, index), dimension + 1) : inner > 0 ? "..." : " ...";
      ++count;
    }
    return out + "]";
  }

  const Layout& layout_;
  const std::byte* data_;
  Notation notation_ = Notation::Whole;
  std::ptrdiff_t width_ = 1;
};

}  // namespace

std::string describe(const Tensor& tensor) {
  const bool empty = tensor.layout.count() == 0;
  const DType dtype = tensor.dtype();
  std::vector<std::string> suffixes;
  if (empty && tensor.rank() != 1) suffixes.push_back(fmt::format("size=({})", fmt::join(tensor.layout.sizes, ", ")));
  if (dtype != DType::Float32 && (empty || (dtype != DType::Int64 && dtype != DType::Bool))) {
    suffixes.push_back(fmt::format("dtype=torch.{}", nameOf(dtype)));
  }
  std::string out = std::string(kPrefix) + (empty ? "[]" : Printer(tensor).print());
  for (const std::string& suffix : suffixes) {
    const std::size_t lastLine = out.size() - (out.rfind('\n') + 1);
    const bool wraps = lastLine + suffix.size() + 4 > kLineWidth;
    out += (wraps ? ",\n" + std::string(kPrefix.size(), ' ') : ", ") + suffix;
  }
  return out + ")";
}

}  // namespace taper::rt
