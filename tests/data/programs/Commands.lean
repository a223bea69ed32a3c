/-! A command of each kind that is named in a way of its own. Lean has no message for this file. -/
namespace Shop
/-- A comment, which mentions `def other`. -/
@[simp]
private def tax (n : Nat) := n / 5
protected noncomputable def any : Nat := Classical.choice ⟨0⟩
def _root_.outside := 1
def «a name; quoted 2» := 2
theorem α₁ : 1 = 1 := rfl
structure Item where
  price : Nat
  deriving Repr
instance : Inhabited Item where
  default := ⟨0⟩
end Shop
mutual
def even : Nat → Bool | 0 => true | n + 1 => odd n
private def odd : Nat → Bool | 0 => false | n + 1 => even n
end
set_option maxRecDepth 900 in
open Nat in
theorem wrapped (a b : Nat) : a + b = b + a ∧ a ≤ a + b := by constructor <;> (try omega); done
/-- Not a part of the name. -/
example (a : Nat) :
    a ≤ a + 1 := by omega
/-- info: 3 -/
#guard_msgs in
#eval 1 + 2
/-- trace: ⊢ True -/
#guard_msgs in
theorem traced : True := by trace_state; trivial
/-- Declares something, but only where it is used. -/
macro "zero" : command => `(def quoted := 0)
zero
