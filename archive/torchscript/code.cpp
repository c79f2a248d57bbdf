#include "archive/torchscript/code.h"

#include "lang/parse.h"
#include "runtime/error.h"
#include "runtime/text/codecs.h"

namespace taper::archive::torchscript {

using Kind = Definition::Kind;

lang::List<lang::Expr> partsOf(const lang::Expr& expression) {
  const auto* tuple = expression.as<lang::Display>();
  return tuple && tuple->collection == lang::Collection::Tuple ? tuple->items : lang::List<lang::Expr>{&expression};
}

Code::Code(zip::Reader& zip) : zip_(zip) {
  constexpr std::string_view kFolder = "code/";
  for (const auto& [name, record] : zip.records()) {
    if (!name.starts_with(kFolder) || !name.ends_with(".py")) continue;
    File& file = files_.emplace_back(std::make_shared<lang::SourceFile>(name, zip.text(name)));
    lang::Diagnostics errors;
    file.tree = lang::parse(*file.source, errors);
    if (!errors.empty()) fail(errors.sorted().front()->span, errors.sorted().front()->text);
    std::string qualifier = name.substr(kFolder.size(), name.rfind('.') - kFolder.size());
    std::ranges::replace(qualifier, '/', '.');
    for (const lang::Stmt* statement : file.tree.body) declare(qualifier, *statement);
  }
}

void Code::declare(const std::string& qualifier, const lang::Stmt& statement) {
  // Older writers began each file with these.
  if (statement.as<lang::Import>() || statement.span.text().starts_with("op_version_set")) return;
  const auto* function = statement.as<lang::FunctionDef>();
  const auto* type = statement.as<lang::ClassDef>();
  if (!function && !type) fail(statement.span, "only classes and functions belong at the top level");
  const std::string name = qualifier + "." + identifier(function ? *function->name : *type->name);
  const auto [entry, isNew] = definitions_.try_emplace(name);
  if (!isNew) fail(statement.span, fmt::format("'{}' is defined twice", name));
  Definition& definition = entry->second;
  definition = {function ? Kind::Function : kindOf(*type), name, definitions_.size()};
  if (function) return definition.functions.push_back(function);
  for (const lang::Stmt* member : type->body) declareMember(definition, *member);
  for (const char* list : {"__parameters__", "__buffers__"})
    weights_.insert(definition.lists[list].begin(), definition.lists[list].end());
}

Kind Code::kindOf(const lang::ClassDef& type) const {
  const std::string_view base = type.bases.empty() ? "object" : type.bases.front()->span.text();
  if (base == "object" || base == "Interface") return Kind::Class;
  if (base == "Module") return Kind::Module;
  if (base == "ModuleInterface") return Kind::Interface;
  if (base == "NamedTuple") return Kind::NamedTuple;
  if (base != "Enum") fail(type.span, fmt::format("a class cannot derive from '{}'", base));
  return Kind::Enum;
}

void Code::declareMember(Definition& type, const lang::Stmt& statement) const {
  if (statement.as<lang::Pass>()) return;
  if (const auto* method = statement.as<lang::FunctionDef>()) {
    if (method->parameters.empty()) fail(statement.span, "a method needs a parameter for its object");
    return type.functions.push_back(method);
  }
  const auto* assignment = statement.as<lang::Assign>();
  if (!assignment) fail(statement.span, "only attributes and methods belong in a class");
  const lang::Expr& target = *assignment->targets.front();
  if (const auto* named = target.as<lang::Subscript>();
      named && named->object->span.text() == "__annotations__" && assignment->value)
    return type.attributes.push_back({text(*named->index), assignment->value});
  const std::string name = identifier(target);
  if (assignment->annotation || type.kind == Kind::Enum) {
    // A field's default is already in the code that makes the tuple.
    return type.attributes.push_back(
        {name, assignment->annotation, type.kind == Kind::NamedTuple ? nullptr : assignment->value});
  }
  const auto* list = assignment->value->as<lang::Display>();
  if (!list) fail(statement.span, "an attribute needs a type");
  for (const lang::Expr* item : list->items) type.lists[name].push_back(text(*item));
}

const Definition* Code::find(std::string_view qualifiedName) const {
  const auto found = definitions_.find(qualifiedName);
  return found == definitions_.end() ? nullptr : &found->second;
}

const Definition* Code::find(const lang::Expr& dottedName) const { return find(this->dottedName(dottedName)); }

void Code::fail(lang::Span span, std::string_view problem) const {
  rt::raise(rt::ErrorKind::RuntimeError, "{}, line {}: {}", zip_.placeOf(span.file->path()),
            span.file->position(span.begin).line, problem);
}

// From the text, because the parser has mangled the private names in a class as Python does.
std::string Code::identifier(const lang::Node& nameOrAttribute) const {
  const std::string_view text = nameOrAttribute.span.text();
  const auto* attribute = nameOrAttribute.as<lang::Attribute>();
  if (!attribute && !nameOrAttribute.as<lang::Name>()) fail(nameOrAttribute.span, "expected a name");
  const std::string& parsed = attribute ? attribute->name : nameOrAttribute.cast<lang::Name>().id;
  const std::string_view written = text.substr(text.rfind('.') + 1);
  return identifier(written.starts_with("__") && parsed.ends_with(written) ? written : parsed, nameOrAttribute.span);
}

std::string Code::identifier(std::string_view text, lang::Span span) const {
  const auto isPlain = [](unsigned char letter) {
    return letter < 0x80 && (letter == '_' || std::isalnum(letter) != 0);
  };
  if (text.empty() || text.starts_with(kReserved) || !std::ranges::all_of(text, isPlain))
    fail(span, fmt::format("'{}' cannot be used as a name", text));
  return std::string(text);
}

// An escape stands for a byte of UTF-8, where Python has taken it for a character.
std::string Code::text(const lang::Expr& literal) const {
  const auto* string = literal.as<lang::Literal>();
  if (!string || string->type != lang::LiteralKind::Str) fail(literal.span, "expected a string");
  std::string text = string->text;
  if (lang::countCodePoints(text) == text.size()) return text;
  if (!rt::guarded([&] { text = rt::Codec().decode(rt::Codec::named("latin1").encode(text, "strict"), "strict"); }))
    rt::takePending();
  return text;
}

std::string Code::dottedName(const lang::Expr& expression) const {
  if (expression.as<lang::Name>()) return identifier(expression);
  const auto* attribute = expression.as<lang::Attribute>();
  const std::string outer = attribute ? dottedName(*attribute->object) : "";
  return outer.empty() ? outer : outer + "." + identifier(expression);
}

}  // namespace taper::archive::torchscript
