#!/usr/bin/env bats
# The interop tests ask pprof itself.
load helpers

# The message, as decimal bytes.
message() {
    collapsed2pprof "$@" | gzip -dc | od -An -v -tu1 | xargs
}

@test "a frame's position and a thread become a location and labels" {
    type='10 4 8 1 16 2' mapping='26 8 8 1 56 1 64 1 72 1'
    locations='34 10 8 1 16 1 34 4 8 1 16 9 34 10 8 2 16 1 34 4 8 1 16 3'
    sample='18 19 10 2 2 1 16 172 2 26 4 8 3 16 4 26 4 8 5 16 6'
    function='42 8 8 1 16 7 32 8 40 3'
    strings='50 0 50 1 84 50 1 85 50 6 116 104 114 101 97 100 50 1 119 50 3 116 105 100 50 1 55 50 1 102 50 1 97'
    gives "$type $mapping $locations $sample $function $strings" message --type T --unit U \
        <<<'[w tid=7];f (a:9);f (a:3) 300'
}

@test "decimals, and totals past 63 bits, are scaled with a note" {
    warns '' 'multiplied by 10^1' piped 'collapsed2pprof >out' <<<'a 2.5'
    warns '' 'divided by 10^1' piped 'collapsed2pprof >out' <<<'a 18446744073709551615'
}

@test "stacks without weight are refused" {
    refuses 1 'every cost in the profile is zero' collapsed2pprof <<<'a;b 0'
}
