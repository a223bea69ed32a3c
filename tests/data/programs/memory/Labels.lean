-- `label` makes a new string at each call. `checksum` runs longer, and allocates nothing.
@[noinline] def label (item : String) : String := "item " ++ item ++ " is in stock"

@[noinline] def checksum (count : Nat) : UInt64 := Id.run do
  let mut sum : UInt64 := 0
  for i in [0:count] do
    sum := sum * 31 + i.toUInt64
  return sum

def main (arguments : List String) : IO Unit := do
  let mut size := 0
  for i in [0:50000] do
    size := size + (label (arguments.getD i "nut")).length
  IO.println s!"{size} {checksum (size * 4)}"
