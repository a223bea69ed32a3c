-- Of the tactics here, `omega` takes by far the longest.
theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p := by
  cases h
  constructor <;> assumption

theorem pad (xs : List Nat) : (xs ++ []).length = xs.length := by
  simp

theorem coins (a b c : Nat) (_ : a % 2 = 1 ∨ a % 3 = 1 ∨ a % 5 = 1)
    (_ : b % 2 = 1 ∨ b % 3 = 1 ∨ b % 5 = 1) (_ : c % 2 = 1 ∨ c % 3 = 1 ∨ c % 5 = 1)
    (m : min a b + max b c + (a - c) + (c - b) = 0) : False := by
  omega
