#!/usr/bin/env bats
# lean-profile --declarations against the real Lean, with the recipes of its manual as typed. Each
# run takes a few seconds to start, so a test asks several things of one.
# shellcheck disable=SC2154 # bats sets stderr
load ../helpers
load pages
load producers

check() {
    piped "$1" </dev/null
}

# recipe find|save|gate
recipe() {
    # shellcheck disable=SC1090 # it is made here
    source <(examples "$ROOT/man/lean-profile.1" "$1" | grep .)
}

# The first frames of the stacks on stdin, in the order of their lines.
commands_of() {
    sed -n '/^# /d; s/ [0-9]*$//; s/;.*//; s/^\(.*\) (.*:\([0-9]*\))$/\2 \1/p' | sort -nu
}

# cost_of FRAME: the inclusive cost, in the stacks on stdin.
cost_of() {
    grep -F "$1" | total
}

@test "one pipe has the slow one of ten declarations in its first row" {
    needs_lean
    cp "$DATA/programs/Ledger.lean" .
    run -0 --separate-stderr recipe find
    same '' "$stderr"
    same "$(rows 'rounding (Ledger.lean:9)' 'decide +kernel' Kernel)" "$(rows "${lines[@]:2:3}" | sed 's/.*%  *//')"
}

@test "the gate passes a proof that has moved, and names one that has grown" {
    needs_lean
    cp "$DATA/programs/Ledger.lean" .
    recipe save
    sed -n 9,10p "$DATA/programs/Ledger.lean" | cat - <(sed 9,10d "$DATA/programs/Ledger.lean") >Ledger.lean
    run -0 recipe gate
    [[ ${lines[0]} == *' heartbeats, '*@(0.0[0-9]|'(0')'%)' ]]
    sed -i 's/Fin 50/Fin 52/' Ledger.lean
    run -3 --separate-stderr recipe gate
    said 'over the limit of 5%: rounding grew by'
}

@test "each kind of command has its name and line, and #guard_msgs is undisturbed" {
    needs_lean
    run -0 --separate-stderr lean-profile --declarations --heartbeats "$DATA/programs/Commands.lean"
    same '' "$stderr"
    same "$(cat <<'END'
1 /-! A command of each kind that is named in a way of its ow…
2 namespace Shop
5 Shop.tax
6 Shop.any
7 outside
8 Shop.«a name: quoted 2»
9 Shop.α₁
10 Shop.Item
13 instance : Inhabited Item
15 end Shop
17 even, odd
22 wrapped
24 example (a : Nat) : a ≤ a + 1
27 #guard_msgs in #eval 1 + 2
31 traced
33 macro "zero" : command => `(def quoted := 0)
34 zero
END
)" "$(commands_of <<<"$output")"
    [[ $output == *':17);odd '* && $output == *':22);try omega;omega;Kernel '* ]]
}

@test "time is counted once, and goes to the tactic that took it" {
    needs_lean
    rows 'theorem waits : True ∧ True := by' '  constructor' '  · sleep 2000; trivial' '  · sleep 1000; trivial' \
        'theorem next : True := waits.1' >Wait.lean
    lean-profile --declarations Wait.lean >stacks
    (($(cost_of ';sleep_2000 ' <stacks) >= 2000000000))
    (($(cost_of 'waits (' <stacks) >= 3000000000 && $(total <stacks) < 4000000000))
}

@test "heartbeats of another thread count, and tracing does not push a proof over its limit" {
    needs_lean
    cat >Limit.lean <<'END'
set_option Elab.async true in
theorem apart : ∀ a b : Fin 20, a.val * b.val = b.val * a.val := by decide +kernel
theorem serial : ∀ a b : Fin 20, b.val * a.val = a.val * b.val := by decide +kernel
set_option maxHeartbeats 0
theorem close (a : Nat) : True := by
  iterate 20 have : a * 1 + 0 = a := by simp
  trivial
END
    lean-profile --declarations --heartbeats Limit.lean >stacks
    apart=$(cost_of 'apart (' <stacks) serial=$(cost_of 'serial (' <stacks)
    ((serial > 200000 && 10 * apart > 9 * serial && 10 * apart < 11 * serial))
    limit=$(($(cost_of ':5);have ' <stacks) / 1000))
    sed -i "1,3d; s/maxHeartbeats 0/maxHeartbeats $limit/" Limit.lean
    lean-profile --declarations --heartbeats Limit.lean >stacks
    # It has passed, though it failed while traced, and it does not seem to have got cheaper.
    ((limit > 0 && $(cost_of 'close (' <stacks) > 1000 * limit))
}

@test "the messages and the status are Lean's, and what the file prints stays out of the profile" {
    needs_lean
    cat >'my errors.lean' <<'END'
theorem wrong : 1 = 2 := by decide
theorem unproved : 1 = 1 := sorry
def unfinished := (1 +
def unused (x : Nat) := 1
#eval IO.println "printed 5"
END
    run -1 lean 'my errors.lean'
    expected=$output
    run -1 --separate-stderr lean-profile --declarations 'my errors.lean'
    same "$expected" "$stderr"
    same '# exit: status=1' "${lines[2]}"
    same "$(rows '1 wrong' '2 unproved' '3 unfinished' '4 unused' '5 #eval IO.println "printed 5"')" \
        "$(commands_of <<<"$output")"
    run -1 grep '^printed' <<<"$output"
}

@test "in a project, imports are built and its options hold; --strict fails on a warning" {
    needs_lean
    mkdir -p 'my shop/Shop'
    rows 'name = "shop"' 'leanOptions = { linter.missingDocs = true }' '[[lean_lib]]' 'name = "Shop"' >'my shop/lakefile.toml'
    rows '/-- A fifth. -/' 'def tax (n : Nat) := n / 5' >'my shop/Shop/Tax.lean'
    rows 'import Shop.Tax' 'def gross (n : Nat) := n + tax n' '#eval gross 10' >'my shop/Shop/Till.lean'
    run -1 --separate-stderr lean-profile --declarations -q --strict 'my shop/Shop/Till.lean'
    [[ $stderr == 'Shop/Till.lean:2:4: warning: missing doc string'* && $stderr != *12* && $stderr != *error* ]]
    [[ $output == *$'\ngross (Shop/Till.lean:2) '* ]]
}
