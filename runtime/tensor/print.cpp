#include "runtime/tensor/print.h"

#include <fmt/format.h>

#include <limits>

#include "runtime/cpu/blocks.h"
#include "runtime/error.h"
#include "runtime/repr.h"

namespace taper::rt {
namespace {

constexpr std::string_view kPrefix = "tensor(";
constexpr std::int64_t kElided = -1;

// The notation and width that suit all the numbers shown: the elements, or their real or imaginary parts.
class Column {
 public:
  Column(std::vector<const std::byte*> shown, DType dtype) : dtype_(dtype) {
    if (isFloating(dtype)) {
      std::erase_if(shown, [&](const std::byte* address) { return at(address) == 0 || !std::isfinite(at(address)); });
      chooseNotation(shown);
    }
    for (const std::byte* address : shown) width = std::max(width, std::ssize(text(address)));
    if (printOptions.isScientific && isFloating(dtype)) isScientific_ = *printOptions.isScientific;
  }

  std::string text(const std::byte* address) const {
    if (dtype_ == DType::UInt64) return std::to_string(*reinterpret_cast<const std::uint64_t*>(address));
    if (!isFloating(dtype_) || !std::isfinite(at(address))) return repr(loadElement(address, dtype_));
    if (isScientific_) return fmt::format("{:.{}e}", at(address), printOptions.precision);
    return isWhole_ ? fmt::format("{:.0f}.", at(address)) : fmt::format("{:.{}f}", at(address), printOptions.precision);
  }

  std::ptrdiff_t width = 1;

 private:
  double at(const std::byte* address) const { return loadElement(address, dtype_).asFloat(); }

  void chooseNotation(std::span<const std::byte* const> shown) {
    double least = std::numeric_limits<double>::infinity();
    double greatest = 0;
    for (const std::byte* address : shown) {
      const double magnitude = std::abs(at(address));
      least = std::min(least, magnitude);
      greatest = std::max(greatest, magnitude);
      isWhole_ = isWhole_ && magnitude == std::ceil(magnitude);
    }
    isScientific_ = printOptions.isScientific.value_or(greatest / least > 1000 || greatest > 1e8 || least < 1e-4);
  }

  DType dtype_;
  bool isWhole_ = true;
  bool isScientific_ = false;
};

class Printer {
 public:
  explicit Printer(const Tensor& tensor) : layout_(tensor.layout), data_(tensor.data()) {
    for (std::int64_t part = 0; part < sizeOf(layout_.dtype); part += sizeOf(realType(layout_.dtype))) {
      std::vector<const std::byte*> shown;
      collect(data_ + part, 0, shown);
      columns_.emplace_back(std::move(shown), realType(layout_.dtype));
    }
  }

  std::string print() const { return print(data_, 0); }

 private:
  std::vector<std::int64_t> shownIndices(std::int64_t dimension) const {
    const std::int64_t size = layout_.sizes[dimension];
    const std::int64_t edge = printOptions.edgeItems;
    const bool elides = static_cast<double>(layout_.count()) > printOptions.threshold && size - edge > edge;
    std::vector<std::int64_t> indices;
    for (std::int64_t index = 0; index < size; ++index) {
      indices.push_back(elides && index == edge ? kElided : index);
      if (indices.back() == kElided) index = size - edge - 1;
    }
    return indices;
  }

  const std::byte* advance(const std::byte* address, std::int64_t dimension, std::int64_t index) const {
    return address + index * layout_.strides[dimension] * sizeOf(layout_.dtype);
  }

  void collect(const std::byte* address, std::int64_t dimension, std::vector<const std::byte*>& shown) const {
    if (dimension == layout_.rank()) return shown.push_back(address);
    for (const std::int64_t index : shownIndices(dimension)) {
      if (index != kElided) collect(advance(address, dimension, index), dimension + 1, shown);
    }
  }

  std::string element(const std::byte* address) const {
    const std::string real = fmt::format("{:>{}}", columns_.front().text(address), columns_.front().width);
    if (columns_.size() == 1) return real;
    const std::string imaginary = columns_.back().text(address + sizeOf(layout_.dtype) / 2);
    return fmt::format("{}{}{}j", real, imaginary.starts_with('-') ? "" : "+", imaginary);
  }

  std::string print(const std::byte* address, std::int64_t dimension) const {
    if (dimension == layout_.rank()) return element(address);
    const std::int64_t indent = std::ssize(kPrefix) + dimension;
    const std::int64_t inner = layout_.rank() - dimension - 1;
    const std::int64_t width = columns_.front().width + 2 + (columns_.size() == 1 ? 0 : columns_.back().width + 1);
    const std::int64_t perLine = inner > 0 ? 1 : std::max<std::int64_t>(1, (printOptions.lineWidth - indent) / width);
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
  std::vector<Column> columns_;
};

std::vector<std::string> suffixesOf(const Layout& layout) {
  const bool empty = layout.count() == 0;
  const DType dtype = layout.dtype;
  std::vector<std::string> suffixes;
  if (layout.device != Device::Cpu) suffixes.push_back(fmt::format("device='{}'", nameOf(layout.device)));
  if (empty && layout.rank() != 1) suffixes.push_back(fmt::format("size=({})", fmt::join(layout.sizes, ", ")));
  const bool isImplied =
      dtype == DType::Int64 || dtype == DType::Bool || dtype == promote(mode.defaultFloat, DType::Complex64);
  if (dtype != mode.defaultFloat && (empty || !isImplied))
    suffixes.push_back(fmt::format("dtype=torch.{}", nameOf(dtype)));
  if (requiresGradient(layout.tracking))
    suffixes.emplace_back(layout.tracking == Tracking::Derived ? "grad_fn=<TaperBackward0>" : "requires_grad=True");
  return suffixes;
}

}  // namespace

std::string describe(const Tensor& tensor) {
  if (AbstractScope::refusesPrinting()) raise(ErrorKind::RuntimeError, "it prints the elements of a tensor");
  std::string out = std::string(kPrefix) + (tensor.layout.count() == 0 ? "[]"
                                            : tensor.isAbstract()      ? "..."
                                                                  : Printer(*movedTo(tensor, Device::Cpu)).print());
  std::int64_t lastLine = std::ssize(out) - static_cast<std::int64_t>(out.rfind('\n') + 1) + 2;
  for (const std::string& suffix : suffixesOf(tensor.layout)) {
    const bool wraps = lastLine + std::ssize(suffix) + 2 > printOptions.lineWidth;
    out += (wraps ? ",\n" + std::string(kPrefix.size(), ' ') : ", ") + suffix;
    lastLine = (wraps ? std::ssize(kPrefix) : lastLine + 2) + std::ssize(suffix);
  }
  return (tensor.layout.tracking >= Tracking::Parameter ? "Parameter containing:\n" : "") + out + ")";
}

}  // namespace taper::rt
