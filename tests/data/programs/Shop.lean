/-! A small shop: it parses orders, prices them and ranks the products. -/
namespace Shop

structure Order where
  product : String
  quantity : Nat
  cents : Nat

def Order.parse? (line : String) : Option Order :=
  match line.splitOn "," with
  | [product, quantity, cents] => do
    pure { product, quantity := ← quantity.toNat?, cents := ← cents.toNat? }
  | _ => none

def ledger (count : Nat) : List String :=
  (List.range count).map fun i => s!"item{i * 7919 % 211},{i % 9 + 1},{i * 31 % 5000}"

inductive Rule where
  | keep
  | percentOff (percent : Nat)
  | both (first second : Rule)

@[noinline] def Rule.apply : Rule → Nat → Nat
  | .keep, cents => cents
  | .percentOff percent, cents => cents - cents * percent / 100
  | .both first second, cents => second.apply (first.apply cents)

def Rule.stack : Nat → Rule
  | 0 => .keep
  | n + 1 => .both (stack n) (.both (.percentOff 1) (stack (n / 2)))

@[noinline] private def tax (cents : Nat) : Nat := cents * 19 / 100

@[noinline] def price (rule : Rule) (order : Order) : Nat :=
  let net := rule.apply (order.quantity * order.cents)
  net + tax net

def tally (totals : List (String × Nat)) (product : String) (cents : Nat) : List (String × Nat) :=
  match totals with
  | [] => [(product, cents)]
  | (name, sum) :: rest =>
    if name == product then (name, sum + cents) :: rest
    else (name, sum) :: tally rest product cents

@[noinline] def ranking (rule : Rule) (orders : List Order) : Array (String × Nat) :=
  let totals := orders.foldl (fun totals order => tally totals order.product (price rule order)) []
  totals.toArray.qsort fun a b => a.2 > b.2

@[noinline] def report (count : Nat) : IO Unit := do
  let orders := (ledger count).filterMap Order.parse?
  for (product, cents) in (ranking (Rule.stack 12) orders).extract 0 3 do
    IO.println s!"{product}: {cents}"

end Shop

def main (args : List String) : IO Unit :=
  Shop.report ((args.head? >>= String.toNat?).getD 5000)
