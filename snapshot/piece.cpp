#include "snapshot/piece.h"

#include <fmt/core.h>

#include <algorithm>

namespace taper::snapshot {
namespace {

std::string lineEndsIn(std::string_view text) { return std::string(std::ranges::count(text, '\n'), '\n'); }  // NOLINT

void findStrings(const lang::Node& node, std::vector<lang::Span>& spans) {
  if (node.as<lang::Literal>() || node.as<lang::FormatString>()) return spans.push_back(node.span);
  lang::forEachChild(node, [&](const lang::Node& child) { findStrings(child, spans); });
}

std::uint32_t startOf(const lang::Node& node) {
  const lang::List<lang::Expr> decorators = decoratorsOf(node);
  return decorators.empty() ? node.span.begin : node.span.file->text().rfind('@', decorators.front()->span.begin);
}

}  // namespace

lang::List<lang::Expr> decoratorsOf(const lang::Node& definition) {
  if (const auto* function = definition.as<lang::FunctionDef>()) return function->decorators;
  const auto* type = definition.as<lang::ClassDef>();
  return type ? type->decorators : lang::List<lang::Expr>();
}

Piece::Piece(const lang::Node& node) : node_(&node), span_(node.span) {
  if (node.as<lang::FunctionDef>() || node.as<lang::ClassDef>()) span_.begin = startOfLine(startOf(node));
}

std::uint32_t Piece::startOfLine(std::uint32_t offset) const {
  return offset == 0 ? 0 : file().text().rfind('\n', offset - 1) + 1;
}

std::string_view Piece::marginAt(std::uint32_t offset) const {
  const std::string_view line = file().text().substr(startOfLine(offset));
  return line.substr(0, line.find_first_not_of(" \t\f"));
}

void Piece::replace(const lang::Expr& expression, const std::string& name) {
  const std::string ends = lineEndsIn(expression.span.text());
  edits_.emplace(expression.span.begin, Edit{expression.span.end, ends.empty() ? name : "(" + name + ends + ")"});
}

void Piece::removeDecorator(const lang::Expr& decorator) {
  const std::string_view text = file().text();
  const std::uint32_t begin = text.rfind('@', decorator.span.begin);
  const std::uint32_t end = text.find('\n', decorator.span.end);
  edits_.emplace(begin, Edit{end, lineEndsIn(text.substr(begin, end - begin))});
}

void Piece::addToClass(const lang::ClassDef& type, const std::string& statement) {
  const std::uint32_t first = startOf(*type.body.front());
  const bool isOnOneLine = startOfLine(first) + marginAt(first).size() != first;
  edits_.emplace(type.span.end, Edit{type.span.end, isOnOneLine ? "; " + statement
                                                                : fmt::format("\n{}{}", marginAt(first), statement)});
}

std::string Piece::edited(std::multimap<std::uint32_t, Edit> edits) const {
  edits.insert(edits_.begin(), edits_.end());
  std::string text;
  std::uint32_t at = span_.begin;
  for (const auto& [begin, edit] : edits) {
    if (begin < at) continue;
    text.append(file().text().substr(at, begin - at)).append(edit.text);
    at = edit.end;
  }
  return text.append(file().text().substr(at, span_.end - at));
}

std::string Piece::mark(std::string_view path) const {
  std::string shown(path);
  std::ranges::replace_if(shown, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  return fmt::format("{}{} {}\n", lang::kLineMark, address().line, shown);
}

std::string Piece::atTopLevel(std::string_view path) const {
  const bool isIndented = span_.begin == startOfLine(span_.begin) && !marginAt(span_.begin).empty();
  return (isIndented ? "if True:\n" : "") + mark(path) + edited({}) + "\n";
}

std::string Piece::inFunction(std::string_view path) const {
  if (!node_->as<lang::FunctionDef>()) return mark(path) + "    (" + edited({}) + ")\n";
  if (!marginAt(span_.begin).empty()) return mark(path) + edited({}) + "\n";
  std::vector<lang::Span> strings;
  findStrings(*node_, strings);
  std::multimap<std::uint32_t, Edit> margins;
  for (std::uint32_t at = span_.begin; at < span_.end; ++at) {
    const auto holds = [at](const lang::Span& string) { return string.begin < at && at < string.end; };
    if ((at == span_.begin || file().text()[at - 1] == '\n') && std::ranges::none_of(strings, holds))
      margins.emplace(at, Edit{at, "    "});
  }
  return mark(path) + edited(std::move(margins)) + "\n";
}

}  // namespace taper::snapshot
