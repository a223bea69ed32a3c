type
  Money* = object
    cents*: int
  Cart* = ref object
    items*: seq[Money]

proc `+`*(a, b: Money): Money {.noinline.} = Money(cents: a.cents + b.cents)
proc `$`*(money: Money): string {.noinline.} = $(money.cents div 100)
proc `[]=`*(cart: Cart, index: int, money: Money) {.noinline.} = cart.items[index] = money
proc `limit=`*(cart: Cart, count: int) {.noinline.} = cart.items.setLen(count)
proc größe*(cart: Cart): int {.noinline.} = cart.items.len

proc sumInto*(sum: var Money, cart: Cart, label: string) {.noinline.} =
  for item in cart.items:
    sum = sum + item
  doAssert label.len > 0
