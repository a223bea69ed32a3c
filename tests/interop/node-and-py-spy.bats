#!/usr/bin/env bats
# What Node and py-spy really write, by the recipes of profpipe(7) as typed.
load ../helpers
load jobs
load pages
load producers

# The stacks on stdin, each once and sorted. Their frames may be empty.
summed() {
    awk '{ weight = $NF; sub(/ [0-9]+$/, ""); sums[$0] += weight } END { for (stack in sums) print stack, sums[stack] }' | sort
}

@test "Node: the first row is the line that searches, and each stack has the samples that the file gives it" {
    do_job node sampled/orders.js
    cat answer
    first_row <answer | grep -E ' orders.js:7 +customers$'
    jq -r '(.nodes | map({key: (.children[]? | tostring), value: .}) | from_entries) as $parents |
        (.samples | group_by(.) | map({key: (.[0] | tostring), value: length}) | from_entries) as $counts |
        .nodes[] | select($counts[.id | tostring] and .callFrame.functionName != "(idle)") |
        "\([recurse($parents[.id | tostring] // empty).callFrame.functionName] | reverse[1:] | join(";")) \($counts[.id | tostring])"' \
        orders.cpuprofile | summed >expected
    (($(wc -l <expected) > 2))
    same "$(<expected)" "$(prof2collapsed -q --no-header -e samples orders.cpuprofile | sed 's/(anonymous[^)]*)//g' | summed)"
    collapsed-report --strict --source orders.cpuprofile | grep -E ' 7  > .*seen.includes'
}

@test "Node: the first row is the function that fills the heap, and the total is that of the file" {
    do_job node-heap sampled/orders.js
    cat answer
    first_row <answer | grep -E ' receipts$'
    gives "$(jq '[.head | recurse(.children[]).selfSize] | add' orders.heapprofile)" piped 'prof2collapsed --no-header orders.heapprofile | total'
}

@test "Node: stacks that are deeper than V8 records go under [truncated]" {
    rows 'function down(n) { return n ? down(n - 1) + 1 : fill(); }' \
        'function fill() { globalThis.kept = []; for (let i = 0; i < 3e6; i++) kept.push({ i }); return 0; }' 'down(600);' >deep.js
    node --cpu-prof --cpu-prof-name=cpu --heap-prof --heap-prof-name=heap deep.js
    for profile in cpu heap; do
        prof2collapsed -q $profile >stacks
        grep -q '^\[truncated\];down;.*;fill' stacks
        run -1 grep '^down' stacks
    done
}

@test "py-spy: the first row is the line that searches, in one function and in its thread" {
    needs_py_spy
    do_job py-spy sampled/orders.py
    cat answer
    first_row <answer | grep -E ' orders.py:8 +customers$'
    gives 1 piped "collapsed-report --json orders.json | jq '[.functions[] | select(.name == \"customers\")] | length'"
    prof2collapsed --threads orders.json | grep -E '^\[clerk tid=[0-9]+\];.*;customers [0-9]+$'
    gives "$(jq '[.profiles[].weights[]] | add * 1e6 | round' orders.json)" piped 'collapsed2nps orders.json | nps2collapsed --no-header | total'
}
