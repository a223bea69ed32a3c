# A script for Python's profilers, in which buy() leads to three quarters of the work.
def tax(rounds: int) -> int:
    return sum(len(str(i)) for i in range(rounds))


def buy() -> int:
    return tax(600000)


def sell() -> int:
    return tax(200000)


buy()
sell()
