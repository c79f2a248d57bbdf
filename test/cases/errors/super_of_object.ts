super(object, 1).real()  # error: `super(object, 1).real()` mentions "no base class"
