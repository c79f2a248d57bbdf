// Dictionaries keep a type for each constant key, which is how keyword arguments keep theirs through `**kwargs`.
#include "frontend/checker.h"
#include "runtime/str.h"

namespace taper::frontend {

using rt::Tag;

Type Checker::keyedType(const Operand& dictionary, std::string_view key) {
  return types_.readKeyed(dictionary.type, key, &instance_);
}

Operand Checker::hasKey(const Operand& dictionary, std::string_view key) {
  return keyedType(dictionary, key).isNever() ? boolean(false)
                                              : emit("table.contains", {dictionary, text(key)}, Tag::Bool);
}

Operand Checker::readKey(const Operand& dictionary, std::string_view key) {
  const Type type = keyedType(dictionary, key);
  return type.isError() ? erroneous() : cast(emit("dict.get", {dictionary, text(key)}, types_.any()), type);
}

Operand Checker::takeKey(const Operand& dictionary, std::string_view key) {
  const Operand value = readKey(dictionary, key);
  emit("table.remove", {dictionary, text(key)}, Tag::None);
  return value;
}

// The stores of `dict.set` and `dict.merge`. False if the operator's signature says all that is known.
bool Checker::storeByKey(std::string_view op, const Operands& operands) {
  if (op == "dict.merge") {
    types_.storeEntries(operands[0].type, operands[1].type, &instance_);
    return true;
  }
  if (op != "dict.set" || !operands[1].constant.is(Tag::Str)) return false;
  checkStored(operands[0].type, kKeys, operands[1].type);
  types_.storeKeyed(operands[0].type, rt::textOf(operands[1].constant),
                    checkStored(operands[0].type, kValues, operands[2].type));
  return true;
}

std::optional<Operand> Checker::callWithConstantKey(const Operand& dictionary, std::string_view name,
                                                    const Operands& arguments) {
  const std::string_view key = rt::textOf(arguments.front().constant);
  const Action read = [&] { return readKey(dictionary, key); };
  const Action take = [&] { return takeKey(dictionary, key); };
  const Action fallback = [&] { return arguments.size() == 2 ? arguments[1] : none(); };
  const Action write = [&] { return primitive("dict.set", {dictionary, arguments[0], fallback()}); };
  if (arguments.size() > 2) return std::nullopt;
  if (name == "get") return branch(hasKey(dictionary, key), read, fallback);
  if (name == "setdefault") return branch(hasKey(dictionary, key), read, [&] { return write(), fallback(); });
  if (name == "pop") return arguments.size() == 1 ? take() : branch(hasKey(dictionary, key), take, fallback);
  if (name == "__getitem__" && arguments.size() == 1) return read();
  if (name == "__setitem__" && arguments.size() == 2) return write();
  return std::nullopt;
}

}  // namespace taper::frontend
