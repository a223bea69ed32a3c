-- `labels` makes a new string for each item. `checksum` runs longer, and allocates nothing.
def labels (item : String) : Nat → Nat → Nat
  | 0, size => size
  | count + 1, size => labels item count (size + (item ++ item).length)

def checksum : Nat → UInt64 → UInt64
  | 0, sum => sum
  | count + 1, sum => checksum count (sum * 31 + count.toUInt64)

def main (arguments : List String) : IO Unit := do
  let size := labels (arguments.getD 0 "walnut") 50000 0
  IO.println s!"{size} {checksum (size * 10) 0}"
