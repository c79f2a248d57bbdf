#include "stdlib/native/json/json.h"

#include "ir/bind.h"
#include "runtime/sequences.h"
#include "stdlib/native/bindings.h"

namespace taper::stdlib {

using rt::Value;

void addJsonBindings(ir::Registry& ops) {
  define(ops, "json.read(text: str, position: int, strict: bool, raw: bool) -> tuple[Any, int]",
         ir::kRaises | ir::kAllocates, [](rt::Str& text, ir::Int position, bool isStrict, bool isRaw) {
           const Value value = json::read(text, position, {isStrict, isRaw});
           return rt::Tuple::of({value, Value::ofInt(position)});
         });
  // If it is lenient, an object that JSON has no form for makes the result None.
  define(ops,
         "json.write(value: object, indent: str | None, item_separator: str, key_separator: str, skip_keys: int, "
         "ensure_ascii: int, allow_nan: int, sort_keys: int, lenient: bool) -> str | None",
         ir::kRaises | ir::kReads,
         [](const Value& value, const Value& indent, std::string_view itemSeparator, std::string_view keySeparator,
            bool skipsKeys, bool escapesUnicode, bool allowsNan, bool sortsKeys, bool isLenient) -> Value {
           json::WriteOptions options{{}, itemSeparator, keySeparator, skipsKeys, escapesUnicode, allowsNan, sortsKeys};
           if (indent.is(rt::Tag::Str)) options.indent = rt::textOf(indent);
           std::string stranger;
           if (const auto text = json::write(value, options, stranger)) return rt::Str::make(*text);
           if (isLenient) return Value::none();
           rt::raise(rt::ErrorKind::TypeError, "Object of type {} is not JSON serializable", stranger);
         });
}

}  // namespace taper::stdlib
