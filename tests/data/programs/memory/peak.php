<?php
// export() needs over 30 MiB, and frees it as it returns. remember() keeps 1 MiB. The script prints
// its peak.
function export($count)
{
    $rows = [];
    for ($i = 0; $i < $count; $i++)
        $rows[] = "item $i costs $i cents, and is one of the many in stock";
}

function remember()
{
    for ($i = 0; $i < 65536; $i++)
        $GLOBALS['cache'][] = $i;
}

export($argv[1] ?? 300000);
remember();
echo memory_get_peak_usage(), "\n";
