#include "ir/signature.h"

#include <mutex>
#include <stdexcept>

#include "ir/op.h"

namespace taper::ir {
namespace {

class SignatureParser {
 public:
  explicit SignatureParser(std::string_view text) : whole_(text), rest_(text.substr(text.find('(') + 1)) {}

  Signature parse() {
    Signature signature;
    while (!accept(")")) {
      signature.variadic = accept("*");
      word();
      expect(":");
      signature.operands.push_back(pattern());
      accept(",");
    }
    expect("->");
    signature.result = pattern();
    return signature;
  }

 private:
  bool accept(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }

  [[noreturn]] void fail() const { throw std::logic_error("malformed signature: " + std::string(whole_)); }

  std::string_view word() {
    accept("");
    const std::string_view text = rest_.substr(0, rest_.find_first_of(" :,|[])"));
    rest_.remove_prefix(text.size());
    return text;
  }

  TypePattern pattern() {
    TypePattern members;
    do {
      members.arguments.push_back(member());
    } while (accept("|"));
    return members.arguments.size() == 1 ? members.arguments.front() : members;
  }

  TypePattern member() {
    using Kind = TypePattern::Kind;
    const std::string_view name = word();
    if (name == "Never") return {};
    if (name == "object" || name == "Any") return {.kind = name == "Any" ? Kind::Any : Kind::Object};
    if (name.size() == 1) return {.kind = Kind::Variable, .variable = name.front()};
    const std::optional<rt::Tag> tag = tagNamed(name);
    if (!tag) fail();
    TypePattern result{.kind = Kind::Tagged, .tag = *tag};
    if (!accept("[")) return result;
    do {
      result.variadic = accept("...");
      if (!result.variadic) result.arguments.push_back(pattern());
    } while (accept(","));
    expect("]");
    return result;
  }

  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace

Type TypePattern::bound(bool isOperand) const {
  if (kind == Kind::Tagged) return isOperand && tag == rt::Tag::Int ? Type(rt::Tag::Int) | rt::Tag::Bool : Type(tag);
  if (kind != Kind::Union) return Type::any();
  Type type;
  for (const TypePattern& member : arguments) type = type | member.bound(isOperand);
  return type;
}

const Signature& signatureOf(const OpDef& op) {
  static std::mutex mutex;
  static std::unordered_map<const OpDef*, Signature> parsed;
  const std::scoped_lock lock(mutex);
  auto found = parsed.find(&op);
  if (found == parsed.end()) found = parsed.emplace(&op, SignatureParser(op.signature).parse()).first;
  return found->second;
}

}  // namespace taper::ir
