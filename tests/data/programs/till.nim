# Three routines share the work, and tax has about a fifth of it.
const taxRounds = 50000

proc tax(cents: int): int {.noinline.} =
  for i in 0 ..< taxRounds:
    result += cents * i mod 7

proc discount(cents: int): int {.noinline.} =
  for i in 0 ..< 80_000:
    result += cents * i mod 11

proc receipt(cents: int): string {.noinline.} =
  for i in 0 ..< 10_000:
    result.add $(cents + i)

var sum = 0
for order in 1 .. 20:
  sum += tax(order) + discount(order) + receipt(order).len
echo sum
