#!/usr/bin/env bats
load ../helpers
load producers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && rprof Rprof.out Rprofmem.out
}

PROFILE=$BATS_FILE_TMPDIR/Rprof.out

# summary_says EXPRESSION: "NAME VALUE" for each function whose value is not 0, where s is the summary.
summary_says() {
    Rscript -e "s <- summaryRprof('$PROFILE', memory = 'both')\$by.total; v <- $1" \
        -e "cat(sprintf('%s %.0f\n', gsub('\"', '', rownames(s)), v)[v > 0], sep = '')" | LC_ALL=C sort
}

pprof() {
    go tool pprof "$@" profile 2>err
}

@test "self and total time are summaryRprof's" {
    rprof2collapsed --no-header --strict --weight time "$PROFILE" | grep -v '^\[top level\]' >stacks
    grep -F 'shop;buy;tax' stacks
    same "$(summary_says 's[, "self.time"] * 1e6')" "$(self_costs <stacks)"
    same "$(summary_says 's[, "total.time"] * 1e6')" "$(inclusive_costs <stacks)"
}

@test "memory is summaryRprof's, which it gives in tenths of a MiB" {
    ours=$(rprof2collapsed --weight memory "$PROFILE" | inclusive_costs |
        awk '/^(buy|sell|shop|tax) / { printf "%s %.0f\n", $1, $2 / 104857.6 }')
    [[ $ours == *'shop '* ]]
    same "$(summary_says 's[, "mem.total"] * 10' | grep -E '^(buy|sell|shop|tax) ')" "$ours"
}

@test "Rprofmem's bytes add up" {
    same "$(awk '{ sum += $1 } END { print sum }' "$BATS_FILE_TMPDIR/Rprofmem.out")" \
        "$(rprof2collapsed -q "$BATS_FILE_TMPDIR/Rprofmem.out" | grep ';buy;tax' | total)"
}

@test "pprof shows R's total, its lines and its source" {
    rprof2collapsed --lines --weight samples "$PROFILE" | tee stacks | collapsed2pprof >profile
    pprof -top -lines >top
    grep -F "of $(total <stacks) total" top
    grep -E ' tax .*shop.R:5$' top
    pprof -list '^tax$' | grep -F 'tax <- function(n)'
    same '' "$(<err)"
}

@test "pprof keeps names whole, and shows units, start lines and thread labels" {
    rows '[w tid=7];f (a.R:9);<GC> 3000' 'f (a.R:4);add(var string) [shop] 1000' |
        collapsed2pprof --type cpu --unit microseconds >profile
    pprof -top >top
    grep -E '^ +3ms 75.00% .* <GC>$' top
    grep -E '^ +1ms 25.00% .* add\(var string\) \[shop\]$' top
    pprof -raw | grep -E 'f a.R:9(:0)? s=4'
    pprof -tags | grep -E '3(.0)?ms .*: w$'
}

@test "pprof shows the right times for the header's unit, for 10ns and for decimals" {
    total_shown() {
        collapsed2pprof "${@:2}" >profile
        pprof -top -unit="$1" | sed -n 's/^Showing .* of \(.*\) total$/\1/p'
    }
    milliseconds=$(Rscript -e "cat(round(summaryRprof('$PROFILE')\$sampling.time * 1000))")
    same "${milliseconds}ms" "$(rprof2collapsed "$PROFILE" | total_shown ms)"
    same 1s "$(total_shown s --unit 10ns <<<'a 100000000')"
    same 9.50ms "$(rows '# unit: ms' 'a 2.5' 'b 7' | total_shown ms)"
    same 2kB "$(rows '# unit: bytes' 'a 2048' | total_shown kb)"
}

@test "a deep sample has its true root or is under [truncated], in any version of R" {
    name=descend_one_more_level_of_the_tree
    Rscript -e "$name <- function(n) { if (n) $name(n - 1) else for (i in 1:2e6) i; NULL }" \
        -e "setup <- function(n) { $name(n); NULL }; main <- function() for (n in c(100, 262:275)) setup(n)" \
        -e 'main(); Rprof("out", interval = 0.01); for (turn in 1:3) main(); Rprof(NULL)'
    rprof2collapsed -q --no-header out | grep -F $name >stacks
    grep -q "^main;setup;$name" stacks
    run -1 grep -v -e "^main;setup;$name" -e '^\[truncated\];' stacks
    cut=$(grep -F $name out | grep -cv '"main" $' || true)
    same "$cut" "$(awk '/^\[truncated/ { sum += $NF } END { print sum + 0 }' stacks)"
}

@test "the Rprofmem file of forked workers has only stacks that they had" {
    Rscript -e 'fill <- function() numeric(200); label <- function() character(300)' \
        -e 'work <- function(i) for (j in 1:20000) { fill(); label() }; work(0)' \
        -e 'Rprofmem("out", threshold = 1000); x <- parallel::mclapply(1:2, work, mc.cores = 2); Rprofmem(NULL)'
    rprof2collapsed out 2>err | grep -E '(numeric|character) ' >stacks
    grep -F 'forked workers' err
    same "$(rows 'FUN;fill;numeric 0' 'FUN;label;character 0')" \
        "$(awk '/fill|label/ { sub(/.*;FUN;/, "FUN;"); print $1, $2 % (/fill/ ? 1648 : 2448) }' stacks)"
}
