#include "ir/type.h"

#include <fmt/format.h>

#include "runtime/tensor/tensor.h"

namespace taper::ir {

bool Type::isSubtypeOf(const Type& other) const {
  return (tags_ & ~other.tags_) == 0 && (!other.layout_ || isNever() || (layout_ && *layout_ == *other.layout_));
}

bool Type::admits(const rt::Value& value) const {
  return mayBe(value.tag()) && (!layout_ || value.as<rt::Tensor>().layout == *layout_);
}

Type Type::operator|(const Type& other) const {
  return isSubtypeOf(other) ? other : other.isSubtypeOf(*this) ? *this : ofTags(tags_ | other.tags_);
}

std::string Type::toString() const {
  if (layout_) {
    const std::string shape = std::string(rt::nameOf(layout_->dtype)) + rt::toString(layout_->sizes);
    const bool usual = *layout_ == rt::Layout::contiguous(layout_->dtype, layout_->sizes);
    return usual ? shape : fmt::format("{}{{{}}}", shape, fmt::join(layout_->strides, ", "));
  }
  std::vector<std::string_view> names;
  const bool isAny = any().isSubtypeOf(*this);
  if (isAny) names.emplace_back("Any");
  for (unsigned index = 2; index < rt::kTagCount + 2; ++index) {  // None and Unbound read best last.
    const auto tag = static_cast<rt::Tag>(index % rt::kTagCount);
    if (mayBe(tag) && (!isAny || tag == rt::Tag::Unbound)) names.push_back(rt::tagName(tag));
  }
  return names.empty() ? "Never" : fmt::format("{}", fmt::join(names, " | "));
}

std::optional<rt::Tag> tagNamed(std::string_view name) {
  for (unsigned index = 0; index < rt::kTagCount; ++index) {
    if (rt::tagName(static_cast<rt::Tag>(index)) == name) return static_cast<rt::Tag>(index);
  }
  return std::nullopt;
}

}  // namespace taper::ir
