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

@test "a thread's labels do not pass to the stacks after it" {
    # Each sample: its size, its one location and its value; the first has two labels as well.
    [[ $(message - < <(rows '[w tid=7];f 1' 'f 2')) == *' 18 17 10 1 1 16 1 26 '*' 18 5 10 1 1 16 2 42 '* ]]
}

# values OPTION ...
values() {
    collapsed2pprof "$@" | pprof_values
}

@test "counts with decimals, and totals past 63 bits, are scaled with a note" {
    warns 'samples/count 25 70' 'multiplied by 10^1' values < <(rows 'a 2.5' 'b 7')
    warns 'samples/bytes 1000000000000000000 3' 'divided by 10^1' values -u bytes < <(rows 'a 1e19' 'b 30')
    gives 'samples/count 9000000000000000000' values <<<'a 9e18'
    collapsed2pprof -q <<<'a 0.25' | gzip -dc | grep -aF 'weights are multiplied by 10^2'
}

@test "a time goes into the largest unit of pprof's that keeps it whole" {
    gives 'samples/nanoseconds 70' values -u 10ns <<<'a 7'
    gives 'samples/milliseconds 140' values -u 20ms <<<'a 7'
    gives 'samples/seconds 7' values -u 1000ms <<<'a 7'
    gives 'samples/microseconds 7' values -u µs <<<'a 7'
    gives 'samples/microseconds 2500 7000' values -u ms < <(rows 'a 2.5' 'b 7')
    gives 'samples/milliseconds 7' values -u msec <<<'a 7'
    gives 'samples/seconds 1800' values -u hours <<<'a 0.5'
}

@test "a unit that pprof knows is written as it was typed" {
    gives 'samples/ms 7' values -u ms <<<'a 7'
    gives 'samples/Seconds 7' values -u Seconds <<<'a 7'
    gives 'cpu/microseconds 7' values -T cpu -u microseconds <<<'a 7'
}

@test "times too fine or too long for pprof are rounded, and stay times" {
    warns 'samples/nanoseconds 300000000' 'rounded to whole nanoseconds' values -u s <<<'a 0.30000000000000004'
    warns 'samples/nanoseconds 3 2' 'the total is unchanged' values -u ns < <(rows 'a 2.5' 'b 2.5')
    gives 'samples/microseconds 10000000000000000' values -u ns <<<'a 1e19'
    warns 'samples/seconds 1000000000000000000' 'divided by 10^1' values -u s <<<'a 1e19'
    warns 'samples/nanoseconds 1' 'multiplied by 10^2' values -u ns <<<'a 0.01'
}

@test "the header gives the type too" {
    gives 'time/nanoseconds 70' values < <(rows '# unit: 10ns' 'a 7')
    gives 'space/bytes 7' values < <(rows '# unit: bytes' 'a 7')
    gives 'kB/kB 7' values < <(rows '# unit: kB' 'a 7')
    gives 'samples/count 7' values < <(rows '# unit: samples' 'a 7')
    gives 'cpu/us 7' values --type cpu < <(rows '# unit: us' 'a 7')
}

@test "the type is the event's name, if that is a plain word" {
    gives 'alloc_space/bytes 7' values < <(rows '# unit: bytes' '# event: alloc_space' 'a 7')
    gives 'time/nanoseconds 70' values < <(rows '# unit: 10 ns' '# event: Time_(10ns)' 'a 7')
}

@test "a recording keeps its threads and lines" {
    collapsed2pprof -q "$DATA/shop.cg" | pprof2collapsed --threads --lines |
        grep -Fx '[thread tid=1];main (shop.c:11);buy (shop.c:20);tax (tax.c:5) 30'
}

@test "stacks without weight are refused" {
    refuses 1 'every cost in the profile is zero' collapsed2pprof <<<'a;b 0'
}

@test "a tree that is too large for pprof keeps its total, and about the cost of a leaf with many callers" {
    # 5,000 levels of recursion, of which each calls two leaves: 25 million frames as whole stacks.
    awk 'BEGIN {
        print "version: 1\ncreator: xdebug 3.2.0\nevents: Time_(10ns)"
        for (i = 0; i < 5000; i++) {
            print "fl=a.php\nfn=tax\n1 3\nfl=a.php\nfn=buy\n1 1\nfl=a.php\nfn=f\n1 0"
            if (i) print "cfl=a.php\ncfn=f\ncalls=1 0 0\n1", 4 * i
            print "cfl=a.php\ncfn=tax\ncalls=1 0 0\n1 3\ncfl=a.php\ncfn=buy\ncalls=1 0 0\n1 1"
        }
        print "summary: 20000"
    }' >in
    collapsed2pprof in >out 2>notes
    grep -F 'pprof cannot take the whole tree' notes
    collapsed-report --json out >report
    same '200000 ["sampled"]' "$(jq -r '"\(.total) \(.caveats)"' report)"
    jq -e '.functions[] | select(.name == "tax") | .self > 140000 and .self < 160000' report
}
