# What the tests of collapsed-diff share.
# shellcheck disable=SC2154 # bats sets output and stderr

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    rows 'main;buy;tax 100' 'main;sell 100' >old
}

# json FILTER ARGUMENT ...
json() {
    collapsed-diff --json "${@:2}" | jq -c "$1"
}

# holds ARGUMENT ...: the report is printed, and nothing else.
holds() {
    run -0 --separate-stderr collapsed-diff "$@"
    [[ $output == total:* ]]
    same '' "$stderr"
}

# breaks MESSAGES ARGUMENT ...: the report is printed too.
breaks() {
    run -3 --separate-stderr collapsed-diff "${@:2}"
    [[ $output == total:* ]]
    same "$1" "${stderr//collapsed-diff: over the limit of /}"
}

# changes ARGUMENT ...: "LABEL OLD NEW" of each function's inclusive cost, sorted.
changes() {
    collapsed-diff --json "$@" | jq -r '.functions[] | "\(.label) \(.inclusive.old) \(.inclusive.new)"' | LC_ALL=C sort
}
