// What the IR knows of a value: the tags that it may have and, after specialisation, a tensor's layout or pattern.
// Element types, classes and signatures stay in the front end, because no layout depends on them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ir/pattern.h"

namespace taper::ir {

class Type {
 public:
  Type() = default;  // Never.
  Type(rt::Tag tag) : tags_(1U << static_cast<unsigned>(tag)) {}
  explicit Type(rt::Layout pattern) : Type(rt::Tag::Tensor) {
    isFixed_ = isFixed(pattern);
    pattern_ = std::make_shared<const rt::Layout>(std::move(pattern));
  }

  // Every tag but Unbound.
  static Type any() { return ofTags(((1U << rt::kTagCount) - 1) & ~1U); }
  static Type ofTags(std::uint32_t tags) {
    Type type;
    type.tags_ = tags;
    return type;
  }

  std::uint32_t tags() const { return tags_; }
  rt::Tag onlyTag() const { return static_cast<rt::Tag>(std::countr_zero(tags_)); }
  const rt::Layout* pattern() const { return pattern_.get(); }
  const rt::Layout* layout() const { return isFixed_ ? pattern_.get() : nullptr; }
  bool varies() const { return pattern_ && !isFixed_; }

  bool isNever() const { return tags_ == 0; }
  bool is(rt::Tag tag) const { return tags_ == Type(tag).tags_; }
  bool mayBe(rt::Tag tag) const { return (tags_ >> static_cast<unsigned>(tag) & 1U) != 0; }
  bool mayBeObject() const { return tags_ >> static_cast<unsigned>(rt::Tag::Str) != 0; }
  bool isSubtypeOf(const Type& other) const;
  bool admits(const rt::Value& value) const;

  Type operator|(const Type& other) const;
  bool operator==(const Type& other) const { return isSubtypeOf(other) && other.isSubtypeOf(*this); }

  // "int | None", "Any", "float32[2, 3]", or "float32[2, 3]{1, 2}" where the strides are not the usual ones.
  // What varies is "?", and a stride that does has its place after that, as in "float32[?, ?]{?1, 1}".
  std::string toString() const;

 private:
  std::uint32_t tags_ = 0;
  bool isFixed_ = false;
  std::shared_ptr<const rt::Layout> pattern_;  // Only if Tensor is the only tag.
};

std::optional<rt::Tag> tagNamed(std::string_view name);

}  // namespace taper::ir
