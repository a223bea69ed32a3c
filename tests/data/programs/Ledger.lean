-- Ten declarations, of which `rounding` is by far the slowest to check.
inductive Entry | credit (amount : Nat) | debit (amount : Nat)
def Entry.flip : Entry → Entry | credit n => debit n | debit n => credit n
def Entry.value : Entry → Int | credit n => n | debit n => -n
def balance (entries : List Entry) : Int := (entries.map Entry.value).sum
theorem flip_twice (e : Entry) : e.flip.flip = e := by cases e <;> rfl
theorem value_flip (e : Entry) : e.flip.value = -e.value := by
  cases e <;> simp [Entry.flip, Entry.value]
theorem rounding : ∀ a b : Fin 50, a.val / 10 + b.val / 10 ≤ (a.val + b.val) / 10 := by
  decide +kernel
theorem balance_nil : balance [] = 0 := rfl
theorem balance_cons (e : Entry) (es : List Entry) : balance (e :: es) = e.value + balance es := by
  simp [balance]
theorem change (paid price : Nat) (h : price ≤ paid) : paid - price + price = paid := by omega
