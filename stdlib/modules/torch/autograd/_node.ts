"""What `grad_fn` gives."""


class Node:
    def __init__(self, rule):
        self._rule = rule

    def name(self): return "TaperBackward0"
    def __repr__(self): return f"<{self.name()} of {self._rule or 'an operator'}>"
