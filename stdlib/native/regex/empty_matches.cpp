#include "stdlib/native/regex/empty_matches.h"

#include <algorithm>
#include <span>

#include "runtime/host.h"
#include "stdlib/native/regex/scanner.h"

namespace taper::regex {
namespace {

using Form = Node::Form;

constexpr std::size_t kMostBranches = 1000;

// One of the ways to match a pattern.
struct Branch {
  bool isEmpty;
  Node node;
};
using Branches = std::vector<Branch>;

bool mayBeEmpty(const Node& node) {
  if (node.form == Form::Choice) return std::ranges::any_of(node.children, mayBeEmpty);
  if (node.form == Form::Repeat && node.least == 0) return true;
  return node.form != Form::Set && std::ranges::all_of(node.children, mayBeEmpty);
}

bool hasAnchor(const Node& node) { return node.form == Form::Anchor || std::ranges::any_of(node.children, hasAnchor); }

Node sequence(std::vector<Node> parts) { return {Form::Sequence, std::move(parts)}; }

Node repeated(Node body, std::int64_t least, std::int64_t most, bool isLazy = false) {
  return {.form = Form::Repeat, .children = {std::move(body)}, .least = least, .most = most, .isLazy = isLazy};
}

Node choiceOf(std::span<const Branch> branches, bool empty) {
  Node choice{Form::Choice};
  for (const Branch& branch : branches) {
    if (branch.isEmpty == empty) choice.children.push_back(branch.node);
  }
  return choice;
}

Branches branchesOf(const Node& node);

Branches followedBy(const Node& first, const Node& rest, bool endsIfEmpty) {
  const Branches tails = endsIfEmpty ? Branches{{true, {}}} : branchesOf(rest);
  Branches branches;
  for (const Branch& head : branchesOf(first)) {
    if (head.isEmpty) {
      for (const Branch& tail : tails) branches.push_back({tail.isEmpty, sequence({head.node, tail.node})});
    } else {
      branches.push_back({false, sequence({head.node, rest})});
    }
    if (branches.size() > kMostBranches) Scanner::fail("the pattern has too many ways to match nothing", 0);
  }
  return branches;
}

// In order of preference.
Branches branchesOf(const Node& node) {
  const rt::NestingGuard guard;
  if (!mayBeEmpty(node)) return {{false, node}};
  if (node.children.empty() || (node.form == Form::Repeat && node.most == 0)) return {{true, node}};
  const Node& first = node.children.front();
  if (node.form == Form::Sequence)
    return followedBy(first, sequence({node.children.begin() + 1, node.children.end()}), false);
  Branches branches;
  if (node.form == Form::Repeat) {
    const std::int64_t most = node.most == Node::kUnbounded ? node.most : node.most - 1;
    const Node rest = repeated(first, std::max<std::int64_t>(node.least - 1, 0), most, node.isLazy);
    branches = followedBy(first, rest, node.least == 0);
    if (node.least == 0) branches.insert(node.isLazy ? branches.begin() : branches.end(), {true, {}});
    return branches;
  }
  for (const Node& child : node.children) {
    for (Branch& branch : branchesOf(child)) {
      if (node.form == Form::Group) branch.node = {Form::Group, {branch.node}, node.index};
      branches.push_back(std::move(branch));
    }
  }
  return branches;
}

// The branches after `exit` are taken only if the rest of the pattern fails without them.
Node iterationsOf(const Branches& branches, Branches::const_iterator exit) {
  const Node eager = repeated(choiceOf({branches.begin(), exit}, false), 0, Node::kUnbounded);
  const Node reluctant = choiceOf({exit, branches.end()}, false);
  if (reluctant.children.empty()) return eager;
  return sequence({eager, repeated(sequence({reluctant, eager}), 0, Node::kUnbounded, true)});
}

}  // namespace

std::optional<Node> withoutEmptyMatches(const Node& node) {
  const Branches branches = branchesOf(node);
  if (std::ranges::is_sorted(branches, {}, &Branch::isEmpty)) return std::nullopt;
  return choiceOf(branches, false);
}

std::optional<Node> withoutEmptyIterations(const Node& repeat) {
  const Node& body = repeat.children.front();
  if (repeat.isLazy || repeat.most != Node::kUnbounded || !mayBeEmpty(body)) return std::nullopt;
  const Branches branches = branchesOf(body);
  const Node empty = choiceOf(branches, true);
  const auto firstExit = std::ranges::find_if(branches, &Branch::isEmpty);
  const auto sureExit =
      std::ranges::find_if(branches, [](const Branch& each) { return each.isEmpty && !hasAnchor(each.node); });
  Node loop = sequence({iterationsOf(branches, sureExit), repeated(empty, 0, 1)});
  // An exit that depends on an anchor is tried first, at the earliest place where the anchor holds.
  if (!choiceOf({firstExit, sureExit}, false).children.empty())
    loop = {Form::Choice, {sequence({iterationsOf(branches, firstExit), empty}), loop}};
  return sequence({repeated(body, repeat.least, repeat.least), loop});
}

}  // namespace taper::regex
