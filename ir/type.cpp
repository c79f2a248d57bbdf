#include "ir/type.h"

#include <fmt/format.h>

#include "runtime/tensor/tensor.h"

namespace taper::ir {

bool Type::isSubtypeOf(const Type& other) const {
  if ((tags_ & ~other.tags_) != 0) return false;
  if (!other.pattern_ || isNever()) return true;
  return pattern_ && (*pattern_ == *other.pattern_ || (isFixed_ && matches(*other.pattern_, *pattern_)));
}

bool Type::admits(const rt::Value& value) const {
  if (!mayBe(value.tag())) return false;
  if (!pattern_) return true;
  const rt::Layout& actual = value.as<rt::Tensor>().layout;
  return isFixed_ ? actual == *pattern_ : matches(*pattern_, actual);
}

Type Type::operator|(const Type& other) const {
  return isSubtypeOf(other) ? other : other.isSubtypeOf(*this) ? *this : ofTags(tags_ | other.tags_);
}

std::string Type::toString() const {
  if (pattern_) {
    const auto text = [](const rt::Dims& numbers) {
      std::vector<std::string> items;
      for (const std::int64_t number : numbers)
        items.push_back(number >= 0         ? std::to_string(number)
                        : number == kVaries ? "?"
                                            : fmt::format("?{}", kVaries - number));
      return fmt::format("{}", fmt::join(items, ", "));
    };
    const std::string shape = fmt::format("{}[{}]", rt::nameOf(pattern_->dtype), text(pattern_->sizes));
    const bool isUsual = pattern_->strides == contiguousPattern(pattern_->dtype, pattern_->sizes).strides;
    return fmt::format("{}{}{}", pattern_->device == rt::Device::Cpu ? "" : "cuda.", shape,
                       isUsual ? "" : fmt::format("{{{}}}", text(pattern_->strides)));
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
