#!/usr/bin/env bats
# collapsed2svg's files in Chromium and in Firefox. The tests themselves are in browser/.
load ../helpers
load producers

# in_browser BROWSER FILE
in_browser() {
    FLAME_BROWSER=$1 node "$BATS_TEST_DIRNAME/browser/$2"
}

@test "a flame graph's figures and widths are those of its input" {
    in_browser chromium numbers.js
}

@test "its functions, lines and calls have the costs that collapsed-report gives them" {
    in_browser chromium functions.js
}

@test "a flame graph answers to keys, its URL and the window" {
    in_browser chromium controls.js
}

@test "a flame graph can be read, with its script and without" {
    in_browser chromium looks.js
}

@test "its figures, functions and controls are the same in Firefox" {
    for file in numbers.js functions.js controls.js; do in_browser firefox-esr $file; done
}

@test "Lean's whole tree has the report's figures, and two runs of it differ in no marked frame" {
    needs_lean
    cg-record -o old -- lean -j1 "$DATA/programs/Proof.lean" &
    cg-record -o new -- lean -j1 "$DATA/programs/Proof.lean"
    wait $!
    in_browser chromium lean.js
}
