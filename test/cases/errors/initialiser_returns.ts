class Box:
    def __init__(self):
        return self


Box()  # error: `Box()` mentions "None"
