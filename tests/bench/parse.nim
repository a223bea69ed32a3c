# Builds, prints and parses JSON, so that nearly all the work is the standard library's.
import std/json

let orders = newJArray()
for order in 1 .. 100_000:
  orders.add %*{"order": order, "customer": "number " & $(order mod 97), "items": [1, 2, 3]}
echo parseJson($orders).len
