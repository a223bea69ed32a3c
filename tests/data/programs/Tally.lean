/-! Lean compiles `tally` to `tally._redArg` alone, and that leaves the work to a lambda. -/
namespace Shop

@[noinline] def tax (cents : Nat) : Nat := cents.fold (fun i _ sum => sum + i % 7) 0

@[noinline] def sumOver (f : Nat → Nat) (count : Nat) : Nat := ((List.range count).map f).sum

@[noinline] def tally {α : Type} (items : List α) : Nat := sumOver (fun i => tax (i + items.length)) 500

end Shop

def main (args : List String) : IO Unit := IO.println (Shop.tally args)
