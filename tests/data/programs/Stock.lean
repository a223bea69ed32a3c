/-! `restock` keeps the old array for its result, so each update copies all of it. `sell` does not. -/
namespace Stock

@[noinline] def sell (stock : Array Nat) (item : Nat) : Array Nat := stock.modify item (· - 1)

@[noinline] def restock (stock : Array Nat) (item : Nat) : Array Nat × Array Nat :=
  (stock.set! item 100, stock)

def trade (items : Nat) : Nat := Id.run do
  let mut stock := #[]
  for item in [0:items] do
    stock := stock.push item
  let mut change := 0
  for item in [0:items] do
    let (after, before) := restock (sell stock item) item
    change := change + after[item]! + before[item]!
    stock := after
  return change

end Stock

def main (args : List String) : IO Unit := IO.println (Stock.trade (2000 + args.length))
