#include "archive/torchscript/translate.h"

#include "archive/torchscript/expressions.h"
#include "archive/torchscript/function.h"
#include "runtime/repr.h"

namespace taper::archive::torchscript {
namespace {

using Kind = Definition::Kind;

// Any other name with an underscore at each end would replace a part of Python's or a layer's own machinery.
bool isPublic(std::string_view method) {
  constexpr auto kProtocols =
      std::to_array<std::string_view>({"__len__", "__contains__", "__getitem__", "__setitem__"});
  return !method.starts_with('_') || !method.ends_with('_') || std::ranges::count(kProtocols, method) != 0;
}

// The name, the type, the type as it is written, and the value if there is one.
void writeDeclaration(Output& out, const Attribute& declared) {
  out.write("(", rt::quote(declared.name), ", ");
  out.type(declared.type);
  out.write(", ", rt::quote(declared.type ? declared.type->span.text() : "Any"), ", ");
  if (declared.value) translateConstant(out, *declared.value);
  out.write(")");
}

void writeEntrance(Output& out, const lang::FunctionDef& method, const std::string& name) {
  out.newLine();
  out.write("def ", name, "(self, /, *given, **named):");
  out.indent([&] {
    out.newLine();
    out.write(kConstantsParameter, " = self._constants_");
    out.newLine();
    out.write("return ", out.helper("enter"), "(self.", generatedName(0, name), ", ", rt::quote(name), ", (");
    out.each(std::span(method.parameters).subspan(1), [&](const lang::Parameter* parameter) {
      writeDeclaration(out, {parameter->name, parameter->annotation, parameter->fallback});
    });
    out.write("), ");
    out.type(method.returns);
    out.write(", given, named)");
  });
}

void writeSchema(Output& out, const Definition& type) {
  out.newLine(), out.write("@staticmethod");
  out.newLine(), out.write("def _schema_(", kConstantsParameter, "): return (", rt::quote(type.qualifiedName), ", (");
  out.each(type.attributes, [&](const Attribute& attribute) { writeDeclaration(out, attribute); });
  out.write("), ");
  for (const char* list : {"__parameters__", "__buffers__", "__forward_pre_hooks__", "__forward_hooks__"}) {
    out.write("(");
    if (const auto found = type.lists.find(list); found != type.lists.end())
      out.each(found->second, [&](const std::string& name) { out.write(rt::quote(name)); });
    out.write("), ");
  }
  out.write(")");
}

void writeMembers(Output& out, const Definition& type) {
  for (const Attribute& member : type.attributes) {
    const lang::Expr& written = member.value ? *member.value : *member.type;
    if (member.name.starts_with('_') && member.name.ends_with('_'))
      out.code.fail(written.span, fmt::format("'{}' cannot be used as a name", member.name));
    out.newLine(), out.write(out.code.identifier(member.name, written.span));
    if (type.kind == Kind::NamedTuple) {
      out.write(": object");
    } else if (written.as<lang::Literal>()) {
      out.write(" = "), translateConstant(out, written);
    } else {
      out.code.fail(written.span, "an enum's value must be a literal");
    }
  }
  if (type.kind == Kind::NamedTuple) writeSchema(out, type);
}

void writeClass(Output& out, const Definition& type) {
  out.newLine(), out.write("__slots__ = (");
  out.each(type.attributes, [&](const Attribute& attribute) { out.write(quotedSlot(attribute.name)); });
  out.write(")");
  writeSchema(out, type);
  for (const lang::FunctionDef* method : type.functions) {
    const std::string name = out.code.identifier(*method->name);
    translateFunction(out, *method, generatedName(0, name), Constants::OfReceiver);
    if (isPublic(name)) writeEntrance(out, *method, name);
  }
}

}  // namespace

void translate(Output& out) {
  for (const auto& entry : out.code.definitions()) {
    const Definition& definition = entry.second;
    const Kind kind = definition.kind;
    if (kind == Kind::Function)
      translateFunction(out, *definition.functions.front(), generatedName(definition), Constants::Parameter);
    if (kind == Kind::Function || kind == Kind::Interface) continue;
    out.newLine();
    out.write("class ", generatedName(definition), "(",
              kind == Kind::Module  ? "RecursiveScriptModule"
              : kind == Kind::Class ? "ScriptObject"
              : kind == Kind::Enum  ? "Enum"
                                    : "NamedTuple",
              "):");
    out.indent([&] {
      kind == Kind::Module || kind == Kind::Class ? writeClass(out, definition) : writeMembers(out, definition);
    });
  }
}

}  // namespace taper::archive::torchscript
