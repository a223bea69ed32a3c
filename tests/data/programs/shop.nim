# Operators, a setter, a Unicode name, and a module whose path has an underscore and a digit.
import shop_util/money2

proc main() =
  let cart = Cart()
  cart.limit = 2000
  for i in 0 ..< cart.größe:
    cart[i] = Money(cents: i)
  var sum: Money
  sum.sumInto(cart, "all")
  echo $sum

main()
