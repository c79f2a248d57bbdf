// `--explain`: what became of each line that works on tensors.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fuser/fuser.h"
#include "jit/analysis/uses.h"
#include "jit/inspect/inspector.h"
#include "jit/inspect/wording.h"

namespace taper::jit {
namespace {

constexpr std::size_t kMostNotes = 16;

std::string describePacked(const ir::Node& node) {
  constexpr auto kMethods = std::to_array<std::string_view>({"a convolution", "a depthwise convolution",
                                                             "a convolution by Winograd's 2 x 2 tiles",
                                                             "a convolution by Winograd's 4 x 4 tiles"});
  const auto finish = std::span(node.operands).last(4);
  std::vector<std::string_view> parts;
  if (!finish[0]->constant()) parts.emplace_back("a bias");
  if (!finish[1]->constant()) parts.emplace_back("a residual");
  if (std::isfinite(finish[2]->constant()->asFloat()) || std::isfinite(finish[3]->constant()->asFloat()))
    parts.emplace_back("a clamp");
  return fmt::format(
      "packed: {}{}{}",
      isOp(&node, "tensor.multiply_packed") ? "a matrix product" : kMethods.at(node.operands[7]->constant()->asInt()),
      parts.empty() ? "" : ", with ", fmt::join(parts, " and "));
}

class Explainer final : public Inspector {
 public:
  explicit Explainer(bool compiles) : usualReason_(compiles ? "it did not become hot" : "compiling is switched off") {}

  void beginRegion(const Region& /*region*/) override { isInRegion_ = true; }
  bool endRegion(const Region& /*region*/, bool /*succeeded*/) override { return isInRegion_ = false, true; }

  void endKernel(const ir::Node& /*node*/, std::span<const rt::Value> /*results*/) override {
    if (!isInRegion_) ++lines_[Line::of(place())].interpreted;
  }

  void compiled(lang::Span site, const Region& region, const Obstacle& end, const std::string& cause) override {
    std::set<Line> explained;
    for (const auto& node : region.function.body.nodes) explain(*node, explained);
    for (const Region::Operator& each : region.operators) {
      if (!explained.contains(lineOf(each.span)))
        note(lineOf(each.span), "absorbed: by a neighbouring product, or found to be redundant");
      lines_[lineOf(each.span)].isCompiled = true;
    }
    if (!end.what.empty()) note(lineOf(end.where), "a region ends: " + end.what);
    if (!cause.empty()) note(lineOf(site), "recompiled: " + cause);
  }

  void declined(lang::Span site, const Obstacle& obstacle, bool isLoneOperator) override {
    if (isLoneOperator) return note(lineOf(site), "not fused: an operator has nothing next to it to fuse with");
    if (obstacle.what.empty()) return;
    lines_[lineOf(obstacle.where)].obstacle = obstacle.what;
    if (!obstacle.followsTensors) return;
    const Line there = lineOf(obstacle.where);
    const bool isElsewhere = there < lineOf(site) || lineOf(site) < there;
    note(lineOf(site), isElsewhere ? fmt::format("not compiled as a whole: {} ({})", obstacle.what, there.name())
                                   : "not compiled: " + obstacle.what);
  }

  Report finish() override {
    std::string out;
    for (const auto& [line, facts] : lines_) {
      if (facts.notes.empty() && facts.interpreted == 0) continue;
      out += fmt::format("{}: {}\n", line.name(), line.text());
      for (const std::string& each : std::span(facts.notes).first(std::min(facts.notes.size(), kMostNotes)))
        out += fmt::format("  {}\n", each);
      if (facts.notes.size() > kMostNotes) out += fmt::format("  and {} more\n", facts.notes.size() - kMostNotes);
      if (facts.notes.empty() && !facts.isCompiled)
        out += fmt::format("  not compiled: {}\n", facts.obstacle.empty() ? usualReason_ : facts.obstacle);
    }
    return {out.empty() ? "No line worked on tensors.\n" : out};
  }

 private:
  struct Facts {
    std::vector<std::string> notes;
    std::string obstacle;
    std::int64_t interpreted = 0;
    bool isCompiled = false;
  };

  // What is in the library belongs to the line that has called it.
  Line lineOf(lang::Span span) const { return Line::of(span.file ? span : place()); }

  void note(Line line, const std::string& text) {
    std::vector<std::string>& notes = lines_[line].notes;
    if (std::ranges::count(notes, text) == 0) notes.push_back(text);
  }

  void explainIsolated(const ir::Node& node, std::set<Line>& explained) {
    std::map<Line, std::vector<const ir::OpDef*>> members;
    for (const auto& inner : node.regions.front().nodes) {
      if (inner->op->computesTensors) members[lineOf(inner->span)].push_back(inner->op);
    }
    const bool varies = std::ranges::any_of(node.operands, &ir::Type::varies, &ir::Value::type);
    const bool isRegular = node.form() == ir::Form::Group && fuser::isRegular(node);
    for (const auto& [line, ops] : members) {
      std::vector<std::string> others;
      for (const auto& [other, unused] : members) {
        if (other < line || line < other)
          others.push_back(other.file == line.file ? std::to_string(other.number) : other.name());
      }
      explained.insert(line);
      if (node.form() == ir::Form::Once) {
        note(line, "computed once, from weights: " + listOperators(ops));
      } else if (!isRegular) {
        note(line, fmt::format("not fused: {}, since the indexing is too irregular", listOperators(ops)));
      } else {
        note(line, fmt::format("fused{}: {}{}{}", varies ? " for sizes that vary" : "", listOperators(ops),
                               others.empty()       ? ""
                               : others.size() == 1 ? ", with line "
                                                    : ", with lines ",
                               fmt::join(others, ", ")));
      }
    }
  }

  void explain(const ir::Node& node, std::set<Line>& explained) {
    if (node.isIsolated()) return explainIsolated(node, explained);
    if (!node.op->computesTensors) return;
    explained.insert(lineOf(node.span));
    if (isOp(&node, "tensor.convolve_separable"))
      return note(lineOf(node.span), "packed: a depthwise convolution, row by row with its 1 x 1 neighbours");
    if (node.op->name().ends_with("_packed")) return note(lineOf(node.span), describePacked(node));
    note(lineOf(node.span),
         fmt::format("not fused: {}, since {}", shortName(*node.op),
                     fuser::canFuse(node) ? "it transposes, which has a kernel of its own" : fuser::refusalOf(node)));
  }

  std::string usualReason_;
  std::map<Line, Facts> lines_;
  bool isInRegion_ = false;
};

}  // namespace

std::unique_ptr<Inspector> makeExplainer(bool compiles) { return std::make_unique<Explainer>(compiles); }

}  // namespace taper::jit
