/-! Three functions share the work, and `tax` has about a fifth of it. -/
def taxRounds := 50000

@[noinline] def tax (cents : Nat) : Nat → Nat → Nat
  | 0, sum => sum
  | i + 1, sum => tax cents i (sum + cents * i % 7)

@[noinline] def discount (cents : Nat) : Nat :=
  (List.range 5000).foldl (fun sum i => sum + cents * i % 11) 0

@[noinline] def receipt (cents : Nat) : String :=
  String.join ((List.range 2000).map fun i => toString (cents + i))

def main : IO Unit := do
  let mut sum := 0
  for order in [1:21] do
    sum := sum + tax order taxRounds 0 + discount order + (receipt order).length
  IO.println sum
