#!/usr/bin/env bats
# collapsed2svg's files in Chromium. The tests themselves are in browser/.
load ../helpers

@test "a flame graph's figures and widths are those of its input" {
    node "$BATS_TEST_DIRNAME/browser/numbers.js"
}

@test "a flame graph answers to keys, its URL and the window" {
    node "$BATS_TEST_DIRNAME/browser/controls.js"
}

@test "a flame graph can be read, with its script and without" {
    node "$BATS_TEST_DIRNAME/browser/looks.js"
}
