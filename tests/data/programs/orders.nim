# The time goes to the standard library's string comparisons, for the search on line 9.
import std/[algorithm, strutils]

proc customers(orders: int): seq[string] =
  for order in 1 .. orders:
    let name = capitalizeAscii("customer " & $(order * 7 mod 2003))
    if name.len == 0:
      continue
    if name notin result:
      result.add name
  result.sort()

echo customers(4000).len
