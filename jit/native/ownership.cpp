// Removes the counting of references wherever another is sure to outlast one.
//
// A slot is borrowed if all its values are copied or loaded from slots that are held, unchanged, for as long as it is.
// Nothing may meanwhile take a loaded object out of its container. A container is held a little longer than the
// interpreter would hold it, if that lets an item be borrowed and nothing meanwhile could notice.
#include <set>

#include "jit/native/plan.h"

namespace taper::jit::native {
namespace {

using Keeper = Node::Keeper;

bool has(const Slots& sorted, SlotId slot) { return std::ranges::binary_search(sorted, slot); }

// Whether it could tell that a generator, which some container was the last to hold, has been closed late.
bool mayNotice(const Node& node) {
  const Opcode opcode = node.instruction->original;
  const bool computes = node.kind == Node::Kind::Inline || node.kind == Node::Kind::Kernel;
  return node.isHazard || (computes && (opcode == Opcode::GlobalGet || opcode == Opcode::GlobalSet ||
                                        node.instruction->node->op->has(ir::kReads | ir::kWrites | ir::kRandom)));
}

class Lender {
 public:
  explicit Lender(Unit& unit) : unit_(unit), sources_(unit.slots.size()), loans_(unit.slots.size()) {
    for (Slot& slot : unit.slots) slot.isOwned = slot.isOwned && slot.mayHoldReference();
    for (const NodeId id : unit.order) addSources(unit.nodes[id]);
  }

  void run() {
    for (findLoans(); takeBack(findBroken());) findLoans();
    for (const NodeId id : unit_.order) {
      Node& node = unit_.nodes[id];
      std::set<SlotId> held(node.held.begin(), node.held.end());
      for (const SlotId slot : node.held) {
        for (const SlotId owner : loans_[slot].owners) {
          if (held.insert(owner).second) unit_.slots[owner].isOptional = true;
        }
      }
      node.held.assign(held.begin(), held.end());
    }
  }

 private:
  struct Source {
    SlotId slot;
    std::optional<Keeper> load;
  };

  struct Loan {
    bool operator==(const Loan&) const = default;

    std::set<SlotId> owners;
    bool isLoaded = false;
    bool isContent = false;  // It comes through a place that can be changed.
  };

  bool isBorrowed(SlotId slot) const { return unit_.slots[slot].mayHoldReference() && !unit_.slots[slot].isOwned; }

  void addSources(const Node& node) {
    for (const SlotId result : node.results) {
      if (node.keeper == Keeper::Result) {
        unit_.slots[result].isOwned = unit_.slots[result].mayHoldReference();
      } else if (node.keeper != Keeper::Nothing) {
        sources_[result].push_back({node.keeper == Keeper::Global ? kNone : node.operands.front(), node.keeper});
      }
    }
    for (const Edge& edge : node.edges) {
      for (const Move& move : edge.moves) sources_[move.to].push_back({move.from});
    }
  }

  Loan loanOf(SlotId slot) const {
    Loan loan;
    for (const auto& [from, load] : sources_[slot]) {
      loan.isLoaded = loan.isLoaded || load;
      loan.isContent = loan.isContent || (load && load != Keeper::Item);
      if (from == kNone) continue;
      if (unit_.slots[from].isOwned) loan.owners.insert(from);
      loan.owners.insert(loans_[from].owners.begin(), loans_[from].owners.end());
      loan.isLoaded = loan.isLoaded || loans_[from].isLoaded;
      loan.isContent = loan.isContent || loans_[from].isContent;
    }
    return loan;
  }

  void findLoans() {
    std::ranges::fill(loans_, Loan());
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
      for (SlotId slot = 0; slot < std::ssize(loans_); ++slot) {
        if (!isBorrowed(slot)) continue;
        Loan loan = loanOf(slot);
        if (loan != loans_[slot]) loans_[slot] = std::move(loan), hasChanged = true;
      }
    }
  }

  bool breaks(const Node& node, const Edge& edge, const Loan& loan) const {
    const auto isOwner = [&](SlotId slot) { return loan.owners.contains(slot); };
    return std::ranges::any_of(node.results, isOwner) || std::ranges::any_of(edge.moves, isOwner, &Move::to);
  }

  std::set<SlotId> findBroken() const {
    std::set<SlotId> broken;
    for (const NodeId id : unit_.order) {
      const Node& node = unit_.nodes[id];
      for (const SlotId slot : node.held) {
        const Loan& loan = loans_[slot];
        const bool outlasts = !std::ranges::all_of(loan.owners, [&](SlotId owner) { return has(node.held, owner); });
        if ((node.isHazard && loan.isContent) || (outlasts && (mayNotice(node) || !loan.isLoaded))) broken.insert(slot);
      }
      for (const Edge& edge : node.edges) {
        for (const SlotId slot : unit_.nodes[edge.to].held) {
          if (!loans_[slot].owners.empty() && breaks(node, edge, loans_[slot])) broken.insert(slot);
        }
      }
    }
    return broken;
  }

  // One whose source is broken too may be able to borrow from that, once it is owned.
  bool takeBack(const std::set<SlotId>& broken) {
    Slots first;
    std::ranges::copy_if(broken, std::back_inserter(first), [&](SlotId slot) {
      return std::ranges::none_of(sources_[slot],
                                  [&](const Source& each) { return each.slot != slot && broken.contains(each.slot); });
    });
    if (first.empty()) first.assign(broken.begin(), broken.end());
    for (const SlotId slot : first) unit_.slots[slot].isOwned = true;
    return !first.empty();
  }

  Unit& unit_;
  std::vector<std::vector<Source>> sources_;
  std::vector<Loan> loans_;
};

}  // namespace

void holdSlots(Unit& unit) { Lender(unit).run(); }

}  // namespace taper::jit::native
