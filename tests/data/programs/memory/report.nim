# Line 13 keeps every row at once. checksum allocates more in all, but a little at a time.
import std/strutils

proc checksum(count: int): int {.noinline.} =
  for i in 1 .. count:
    let row = repeat('x', 5000)
    result += row.len

proc render(count: int): int {.noinline.} =
  var rows: seq[string]
  for i in 1 .. count:
    result += i
    rows.add align($i, 1000)

echo checksum(5000) + render(5000)
