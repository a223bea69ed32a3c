-- The second theorem is by far the slowest to check.
theorem quick (a b : Nat) : a + b = b + a := by omega

theorem slow : ∀ a b : Fin 80, a.val * b.val = b.val * a.val := by decide +kernel

theorem also_quick (a : Nat) : a + 0 = a := by simp
